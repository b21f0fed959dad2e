// Turning lints off. This file stands alone, so a description over LLVM's prelude can include it too.

#ifndef ISEL_LINTS_TD
#define ISEL_LINTS_TD

// def : Pat<...>, Allow<["hidden_pattern"]>;
class Allow<list<string> lints> { list<string> AllowedLints = lints; }

// def : AllowEverywhere<["unused_fragment"]>;
class AllowEverywhere<list<string> lints> : Allow<lints>;

#endif
