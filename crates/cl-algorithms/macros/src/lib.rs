//! The procedural macros of cl-algorithms.
