//! What is needed only because llc finishes the code.

mod class_numbers;
mod for_assembler;
pub(super) mod guards;
pub(super) mod llc;
pub(super) mod mir;
pub(super) mod newer_intrinsics;
mod sgpr_hazard;
