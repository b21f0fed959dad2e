//! Instruction selection for AMD GPUs, in the place of LLVM's own pass.
