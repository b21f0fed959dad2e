//! Compiles TableGen pattern files to Rust matcher tables.
