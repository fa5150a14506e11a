//! Rust's meaning of the methods that closures call. A program includes only the files it uses.

/// The methods of one atomic type.
pub const ATOMIC: &str = include_str!("closure/atomic.cl");
/// The sink that runs a closure for its effects.
pub const EFFECT: &str = include_str!("closure/effect.cl");
/// The start of a closure that a user's kernel calls.
pub const EXPORT: &str = include_str!("closure/export.cl");
/// The methods of `f32` or `f64` that OpenCL has no built-in for.
pub const FLOAT: &str = include_str!("closure/float.cl");
/// A guard against Intel's vectoriser, for loops that change an array.
pub const IN_TURN: &str = include_str!("closure/in_turn.cl");
/// The methods of one integer type.
pub const INTEGER: &str = include_str!("closure/integer.cl");
/// A function that Mesa's library lacks.
pub const LINKED: &str = include_str!("closure/linked.cl");
/// The search of a map or set.
pub const LOOK_UP: &str = include_str!("closure/look_up.cl");
/// Conversions between `f32` and the bits of `f16` and `bf16`.
pub const NARROW_FLOAT: &str = include_str!("closure/narrow_float.cl");
/// Searches and comparisons in lists of bytes.
pub const TEXT: &str = include_str!("closure/text.cl");
/// A guard against the optimisers of PoCL and Mesa, for floats that may be constants.
pub const UNFOLDED: &str = include_str!("closure/unfolded.cl");
/// A guard against Mesa's optimiser, for values that are widened from 8 bits.
pub const WIDENED: &str = include_str!("closure/widened.cl");
/// A guard against NVIDIA's optimiser, for integer results that may have wrapped.
pub const WRAPPED: &str = include_str!("closure/wrapped.cl");
