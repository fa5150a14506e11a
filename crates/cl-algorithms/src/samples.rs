//! The items of histograms.

use crate::closure::Number;
use cl_core::Element;

/// What a histogram counts: a [`Number`], or an array with one for each channel. Sealed.
#[diagnostic::on_unimplemented(
    message = "a histogram counts numbers or arrays of them, not `{Self}`"
)]
pub trait Samples: Element + Channels {
    /// The number in each channel.
    type Sample: Number;
}

/// The hidden part of [`Samples`].
pub trait Channels {
    const CHANNELS: usize;
}

impl<T: Number> Samples for T {
    type Sample = T;
}

impl<T: Number> Channels for T {
    const CHANNELS: usize = 1;
}

impl<T: Number, const N: usize> Samples for [T; N] {
    type Sample = T;
}

impl<T: Number, const N: usize> Channels for [T; N] {
    const CHANNELS: usize = N;
}
