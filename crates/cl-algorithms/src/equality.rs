//! Types with a built-in equality.

use crate::closure::private::Comparable;

/// A type that has `==` on a device: a number, `bool`, or a tuple, array, `Option` or `List` of such.
/// So has an enum without fields that is `PartialOrd`, and a type with [`#[device]`](crate::device)
/// above its `#[derive(PartialEq, PartialOrd)]`. Sealed.
///
/// As on the host, NaN equals nothing, and -0 equals +0.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `==` on a device",
    note = "for a type of yours, put `#[device]` above its `#[derive(PartialEq, PartialOrd)]`"
)]
pub trait Equatable: Comparable {}

#[diagnostic::do_not_recommend]
impl<T: Comparable> Equatable for T {}
