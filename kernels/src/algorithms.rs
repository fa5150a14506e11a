//! The engines of cl-algorithms. Each is written against names that a generated prelude defines.

/// The start of every generated program.
pub const COMMON: &str = include_str!("algorithms/common.cl");
