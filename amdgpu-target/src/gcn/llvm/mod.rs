//! What is needed only because llc prepares the IR and finishes the code.

pub(super) mod guards;
pub(super) mod llc;
pub(super) mod mir;
mod sgpr_hazard;
