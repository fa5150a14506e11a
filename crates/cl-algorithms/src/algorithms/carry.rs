//! What a scan starts from.

use crate::codegen::{Binder, Constant, Generator, Stage};
use crate::sequence::same_length;
use cl_core::{Element, Result, Slice};

/// What goes before the first item of a scan: a `T`, or a [`Slice`] of one `T`, which the device
/// reads without a wait. A slice of any other length is an error. Sealed.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let add = cl!(|a, b| a + b);
/// let first = queue.range(1..4u32).inclusive_scan(add)?;
/// let second = queue.range(4..6u32).inclusive_scan_from(first.slice(2..), add)?;
/// assert_eq!(second.to_vec()?, [10, 15]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
pub trait Carry<T>: IntoStage<T> {}

/// The hidden part of [`Carry`].
pub trait IntoStage<T> {
    /// A stage whose name is an expression for the value.
    fn into_stage(self) -> Result<impl Stage>;
}

impl<T: Element> Carry<T> for T {}

impl<T: Element> IntoStage<T> for T {
    fn into_stage(self) -> Result<impl Stage> {
        Ok(Constant(self))
    }
}

impl<T: Element> Carry<T> for Slice<'_, T> {}

impl<T: Element> IntoStage<T> for Slice<'_, T> {
    fn into_stage(self) -> Result<impl Stage> {
        same_length(self.len(), 1).map(|()| Only(self))
    }
}

/// The one element of a slice.
struct Only<'a, T>(Slice<'a, T>);

impl<T: Element> Stage for Only<'_, T> {
    fn emit(&self, generator: &mut Generator) -> String {
        format!("{}[0]", generator.slice_argument::<T>().pointer)
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.slice(self.0);
    }
}
