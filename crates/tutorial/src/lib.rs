//! The program of `docs/tutorial.md`. Each of its doctests is a reader's `main.rs` after one more step.

/// A reader's `main.rs` after the last step.
pub const PROGRAM: &str = include_str!(concat!(env!("OUT_DIR"), "/main.rs"));

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/steps.md"))]
struct Steps;
