//! Values that are written into a program.

#![allow(missing_docs)]

use cl_core::internal::{Scalar, Type};
use cl_core::{Element, Value};
use std::cmp::Ordering;

/// An element, an `Ordering` or `None`.
#[derive(Clone, Debug)]
pub struct Constant {
    pub(super) ty: Type,
    /// The bits of its numbers, depth first in the order of declaration.
    pub(super) leaves: Vec<u64>,
}

impl Constant {
    /// Takes what has passed through [`fixed`].
    pub fn of<T: Value>(value: T) -> Self {
        let (ty, mut leaves) = (T::device_type(), Vec::new());
        let layout = match &ty {
            Type::Option(_) => return Self { ty, leaves },
            Type::Ordering => &Type::Scalar(Scalar::I8),
            element => element,
        };
        assert!(layout.has_host_layout());
        // SAFETY: `layout` describes `value`.
        unsafe { layout.read_leaves((&raw const value).cast(), &mut leaves) };
        Self { ty, leaves }
    }
}

/// The type of a [`Constant`]. `Kind` only keeps the implementations apart.
///
/// # Safety
/// If `IS_OPTION` holds, `Self` is `Option<Self::Payload>`.
#[diagnostic::on_unimplemented(
    message = "a constant in `cl!` cannot be of type `{Self}`",
    note = "it can be an element, an `Ordering` or `None`"
)]
pub unsafe trait Fixed<Kind> {
    const IS_OPTION: bool = false;
    type Payload;
}

// SAFETY: it claims nothing.
#[diagnostic::do_not_recommend]
unsafe impl<T: Element> Fixed<()> for T {
    type Payload = ();
}

// SAFETY: it claims nothing.
#[diagnostic::do_not_recommend]
unsafe impl Fixed<Ordering> for Ordering {
    type Payload = ();
}

// SAFETY: this is that `Option`.
#[diagnostic::do_not_recommend]
unsafe impl<T: Value> Fixed<Option<()>> for Option<T> {
    const IS_OPTION: bool = true;
    type Payload = T;
}

/// Refuses, at compile time, a value that is no [`Constant`].
pub const fn fixed<T: Fixed<Kind>, Kind>(value: T) -> T {
    if T::IS_OPTION {
        // SAFETY: `Fixed` promises that this is its type.
        let option = unsafe { &*(&raw const value).cast::<Option<T::Payload>>() };
        assert!(option.is_none(), "a constant `Option` in `cl!` must be `None`: write `Some(..)`");
    }
    value
}
