//! A target-independent back end from LLVM IR text to MIR.
