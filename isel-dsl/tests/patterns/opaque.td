// The same machine without RustCodeBlocks, so that LLVM's rules apply, and with LLVM's iPTR.
#define OPAQUE_CODE
include "isel/types.td"
include "isel/nodes.td"
include "isel/machine.td"
include "isel/patterns.td"
include "isel/fragments.td"
def iPTR : ValueType<0> { int Value = 254; }
include "machine.td"
