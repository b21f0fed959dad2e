//! What the tests of values know of numbers, of float modes and of the two targets' own nodes.

pub mod hardware;
pub mod modes;
pub mod numbers;
