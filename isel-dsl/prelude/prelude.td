// All that a pattern file starts from. The classes and defs have the names that LLVM gives them.

#ifndef ISEL_PRELUDE_TD
#define ISEL_PRELUDE_TD

// Code blocks and predicate strings are Rust expressions.
def RustCodeBlocks;

include "isel/lints.td"
include "isel/types.td"
include "isel/nodes.td"
include "isel/intrinsics.td"
include "isel/machine.td"
include "isel/patterns.td"
include "isel/rewrites.td"
include "isel/fragments.td"
include "isel/facts.td"

#ifdef ISEL_VERIFY
include "isel/meanings.td"
#endif
// `isel verify` also reads a file as a build does, but lets it state meanings.
#ifdef ISEL_MEANING_CLASSES
include "isel/meanings.td"
#endif

#endif
