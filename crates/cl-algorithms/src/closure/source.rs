//! A closure's tree, with the types and constants of one instantiation.

#![allow(missing_docs)]

use super::constant::Constant;
use super::definition::Definition;
use super::host::proof::any;
use super::tree::Function;
use cl_core::Value;
use cl_core::internal::Type;
use std::marker::PhantomData;

#[derive(Debug)]
pub struct Source {
    pub(super) function: &'static Function,
    pub(super) slots: Vec<Type>,
    pub(super) constants: Vec<Constant>,
    /// For each call and operator, the `#[device]` function that it means.
    pub(super) callees: Vec<Option<Definition>>,
    /// For each constructor and pattern with a path, the position of the variant that it names.
    pub(super) variants: Vec<Option<usize>>,
}

impl Source {
    pub fn new(
        _proofs: impl FnOnce(),
        function: &'static Function,
        slots: &[fn() -> Type],
        constants: &[Constant],
        callees: &[Option<Definition>],
        variants: &[Option<usize>],
    ) -> Self {
        let slots = slots.iter().map(|describe| describe()).collect();
        let (callees, variants) = (callees.to_vec(), variants.to_vec());
        Self { function, slots, constants: constants.to_vec(), callees, variants }
    }
}

/// Learns the type that rustc infers for the expression that passes through it.
#[derive(Debug)]
pub struct Slot<T>(PhantomData<fn() -> T>);

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

macro_rules! split {
    ($($part:ident)*) => {
        impl<$($part),*> Slot<($($part),*)> {
            #[inline(always)]
            pub const fn split(self) -> ($(Slot<$part>),*) {
                ($(Slot::<$part>::NEW),*)
            }
        }
    };
}

split!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Ab Ac Ad Ae Af);

impl Slot<()> {
    #[inline(always)]
    pub const fn is_spare(self) {}
}

impl<T> Slot<T> {
    pub const NEW: Self = Self(PhantomData);

    #[inline(always)]
    pub fn is(self, value: T) -> T {
        // CPU runtimes keep the values of a whole work-group on one stack, and crash when it overflows.
        const { assert!(size_of::<T>() <= 4096, "a value in `cl!` is limited to 4 KiB: use a buffer") };
        value
    }

    /// The same for a value that is only matched, and may be of any size.
    #[inline(always)]
    pub fn matches(self, value: T) -> T {
        value
    }

    #[inline(always)]
    pub fn each<I: IntoIterator<Item = T>>(self, items: I) -> I {
        items
    }

    pub fn any(self) -> T {
        any()
    }

    pub fn device_type(self) -> fn() -> Type
    where
        T: Value,
    {
        T::device_type
    }

    /// The position of the variant that `matches`. A struct has none, and nor has `Some`.
    pub fn variant(self, matches: fn(T) -> bool) -> Option<usize>
    where
        T: Value,
    {
        (0..).map_while(T::__cl_sample).position(matches)
    }
}
