//! What was written against clkit 0.1. `docs/testing.md` describes the promises that it keeps.

pub mod proofs;

#[cfg(doctest)]
#[doc = include_str!("../examples/manual.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../examples/rustdoc.md")]
struct Rustdoc;
