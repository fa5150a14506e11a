//! A closure's tree, with the types and constants of one instantiation.

#![allow(missing_docs)]

use super::constant::Constant;
use super::tree::Function;
use cl_core::internal::{Field, Struct, Type};
use cl_core::{Element, Value};
use std::marker::PhantomData;

#[derive(Debug)]
pub struct Source {
    pub(super) function: &'static Function,
    pub(super) slots: Vec<Type>,
    pub(super) constants: Vec<Constant>,
}

impl Source {
    pub fn new(
        _proofs: impl FnOnce(),
        function: &'static Function,
        slots: &[Type],
        constants: &[Constant],
    ) -> Self {
        Self { function, slots: slots.to_vec(), constants: constants.to_vec() }
    }
}

/// Learns the type that rustc infers for the expression that passes through it.
#[derive(Clone, Copy, Debug)]
pub struct Slot<T>(PhantomData<T>);

impl<T: Value> Slot<T> {
    /// CPU runtimes keep the values of a whole work-group on one stack, and crash when it overflows.
    pub const NEW: Self = {
        assert!(size_of::<T>() <= 4096, "a value in `cl!` is limited to 4 KiB: use a buffer");
        Self(PhantomData)
    };

    #[inline(always)]
    pub fn is(self, value: T) -> T {
        value
    }

    pub fn device_type(self) -> Type {
        T::device_type()
    }
}

/// For `#[derive(Element)]`.
pub fn element_field<T: Element>(name: &'static str, offset: usize) -> Field {
    Field::new::<T>(name, offset)
}

/// For `#[derive(Element)]`.
pub fn element_struct<T>(name: &'static str, fields: &[Field]) -> Type {
    Type::Struct(Struct::new::<T>(Some(name), fields.to_vec()))
}
