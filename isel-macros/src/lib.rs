//! The macro that compiles TableGen pattern files during a build.
