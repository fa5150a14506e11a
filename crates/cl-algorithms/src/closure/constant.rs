//! Values that are written into a program.

#![allow(missing_docs)]

use cl_core::internal::Type;
use cl_core::{Element, Value};
use std::cmp::Ordering;
use std::ops::Deref;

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
        assert!(ty.has_host_layout() || matches!(ty, Type::Ordering | Type::Option(_)));
        // SAFETY: such a `ty` describes the layout of `value`, but for an `Option`, which is not read.
        unsafe { read_leaves(&ty, (&raw const value).cast(), &mut leaves) };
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

/// What a path in a pattern names. Nothing says of which `Option` a `None` is there, so the first
/// `pattern_constant` that fits makes it an `Option<()>`. Other types go on to the second.
pub struct Named<T>(Typed<T>);

pub struct Typed<T>(T);

impl<T> Named<T> {
    pub fn new(value: T) -> Self {
        Self(Typed(value))
    }
}

impl Named<Option<()>> {
    pub fn pattern_constant(&self) -> Constant {
        self.0.pattern_constant()
    }
}

impl<T> Deref for Named<T> {
    type Target = Typed<T>;

    fn deref(&self) -> &Typed<T> {
        &self.0
    }
}

impl<T: Value> Typed<T> {
    pub fn pattern_constant(&self) -> Constant {
        Constant::of(self.0)
    }
}

/// # Safety
/// `at` points to a value that is laid out as `ty`.
unsafe fn read_leaves(ty: &Type, at: *const u8, leaves: &mut Vec<u64>) {
    // SAFETY: each part lies inside the value at the offset that `ty` gives, and only numbers are
    // read, never padding.
    unsafe {
        let mut repeated = |item: &Type, len: usize| {
            (0..len).for_each(|index| read_leaves(item, at.add(index * item.c_size()), leaves));
        };
        match ty {
            Type::Array(item, len) => repeated(item, *len),
            Type::Vector(lane, lanes) => repeated(&Type::Scalar(*lane), *lanes),
            Type::Struct(shape) => {
                shape.fields.iter().for_each(|f| read_leaves(&f.ty, at.add(f.offset), leaves));
            }
            Type::Scalar(scalar) => leaves.push(match scalar.bits() {
                8 => at.read().into(),
                16 => at.cast::<u16>().read().into(),
                32 => at.cast::<u32>().read().into(),
                _ => at.cast::<u64>().read(),
            }),
            Type::Ordering => leaves.push(at.read().into()),
            Type::Unit | Type::Option(_) => {}
        }
    }
}
