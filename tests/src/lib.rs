//! Tests across the workspace's crates.
