// What the instructions do, after AMD's ISA manuals. Only `isel verify` reads these files.

def : RustSource<"../../amdgpu-target/src/gcn/subtarget.rs">;
def : RustSource<"../../amdgpu-target/src/gcn/buffer.rs">;

include "meanings/operands.td"
include "meanings/bitwise.td"
include "meanings/integer.td"
include "meanings/compare.td"
include "meanings/float.td"
include "meanings/memory.td"
include "meanings/buffer.td"
include "meanings/finished.td"
