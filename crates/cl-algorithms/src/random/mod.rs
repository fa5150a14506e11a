//! Random numbers that are the same on the host and on every device.
//!
//! A draw is a [`Func`](crate::Func) from an index to a value. It has no state, so it runs in any
//! order: map it over a range, call it inside [`cl!`](crate::cl), or call it on the host.
//!
//! ```
//! use cl_algorithms::prelude::*;
//! use cl_algorithms::random::Philox;
//!
//! let queue = Queue::best()?;
//! let die = Philox::new(42).uniform_integer(1..=6u32)?;
//! let rolls = queue.range(0..100usize).map(die).collect()?.to_vec()?;
//! assert_eq!(rolls[17], die(17));
//! # Ok::<(), cl_algorithms::Error>(())
//! ```

mod discrete;
mod distributions;
mod philox;

pub use discrete::Weights;
pub use philox::{Philox, philox4x32_10};

use cl_core::{Error, Result};

fn require(holds: bool, name: &'static str, problem: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::InvalidArgument { name, problem: problem() }) }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/random.md")]
struct Manual;
