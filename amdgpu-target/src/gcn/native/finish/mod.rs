//! The passes over code that has its registers and its layout.

pub(super) mod resources;
