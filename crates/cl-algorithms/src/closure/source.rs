//! A closure's tree, with the types and constants of one instantiation.

#![allow(missing_docs)]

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
    pub fn new(function: &'static Function, slots: &[Type], constants: &[Constant]) -> Self {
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

/// A value that is written into the program.
#[derive(Clone, Debug)]
pub struct Constant {
    pub(super) ty: Type,
    /// The bits of its numbers, depth first in the order of declaration.
    pub(super) leaves: Vec<u64>,
}

impl Constant {
    pub fn of<T: Element>(value: T) -> Self {
        let (ty, mut leaves) = (T::device_type(), Vec::new());
        // SAFETY: `Element` promises that `ty` describes the layout of `value`.
        unsafe { read_leaves(&ty, (&raw const value).cast(), &mut leaves) };
        Self { ty, leaves }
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
            Type::Unit | Type::Ordering | Type::Option(_) => unreachable!("not an `Element`"),
        }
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
