//! Types with a built-in equality.

use crate::closure::private::Comparable;

/// A type that has `==` on a device: a number, `bool`, or a tuple, array or `Option` of such. Sealed.
///
/// As on the host, NaN equals nothing, and -0 equals +0. For a struct, compare a tuple of its fields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `==` on a device",
    note = "for a struct, compare a tuple of its fields"
)]
pub trait Equatable: Comparable {}

impl<T: Comparable> Equatable for T {}
