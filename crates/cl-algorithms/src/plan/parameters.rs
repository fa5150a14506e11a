//! The types of parameters that all engines share.

use super::types::CName;
use super::{Argument, Location, Parameter, Signature, groups};
use crate::shaped::MOST_AXES;
use std::marker::PhantomData;

/// A `global T *`.
pub(crate) struct Memory<T> {
    pub(super) location: Location,
    element: PhantomData<T>,
}

/// A `global T *` to an element inside some memory.
#[derive(Clone, Copy)]
pub(crate) struct Pointer<T> {
    pub(super) memory: Memory<T>,
    pub(super) start: usize,
}

/// A number of items. Where the true one lives on the device, this is its bound, and the kernel's
/// body sees the true one.
#[derive(Clone, Copy)]
pub(crate) struct Length(pub(crate) usize);

/// The low bits of a number, for an integer type that differs among programs.
#[derive(Clone, Copy)]
pub(crate) struct Narrowed<T>(u64, PhantomData<T>);

/// An array of a number for each axis.
#[derive(Clone, Copy)]
pub(crate) struct PerAxis(pub(crate) [usize; MOST_AXES]);

#[derive(Clone, Copy)]
pub(crate) struct Epoch;

groups! {
    /// How items are split among work-groups. No chunk is empty, unless the true length is 0.
    Chunks { len: Length, size: usize, count: usize } then FIT_CHUNKS;
    /// Where the count and the result of a call go. Either may be null.
    Outcome { count: Memory<u64>, result: Pointer<u8> };
    /// The table of `published.cl`.
    Published { words: Memory<u64>, epoch: Epoch };
}

impl Outcome {
    pub(crate) const NOWHERE: Self = Self { count: Memory::NULL, result: Pointer::NULL };
}

impl Chunks {
    pub(crate) fn of_size(len: usize, size: usize) -> Self {
        Self { len: Length(len), size, count: len.div_ceil(size) }
    }
}

impl<T> Memory<T> {
    pub(crate) const NULL: Self = Self::at(Location::Null);

    pub(super) const fn at(location: Location) -> Self {
        Self { location, element: PhantomData }
    }

    pub(crate) const fn from(self, start: usize) -> Pointer<T> {
        Pointer { memory: self, start }
    }

    pub(crate) fn is_null(self) -> bool {
        self.location == Location::Null
    }
}

impl<T> Clone for Memory<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Memory<T> {}

impl<T> Pointer<T> {
    pub(crate) const NULL: Self = Memory::NULL.from(0);

    pub(crate) fn skip(self, count: usize) -> Self {
        self.memory.from(if self.memory.is_null() { 0 } else { self.start + count })
    }
}

impl<T> From<u64> for Narrowed<T> {
    fn from(bits: u64) -> Self {
        Self(bits, PhantomData)
    }
}

macro_rules! plain {
    ($($ty:ty as $name:literal, |$value:pat_param| $argument:expr;)*) => {$(
        impl Parameter for $ty {
            fn c_type() -> String {
                $name.into()
            }

            fn pass(self, arguments: &mut Vec<Argument>) {
                let $value = self;
                arguments.push($argument);
            }
        }
    )*};
}

plain! {
    bool as "uint", |flag| Argument::Uint(flag.into());
    u32 as "uint", |number| Argument::Uint(number);
    u64 as "ulong", |number| Argument::Ulong(number);
    usize as "ulong", |number| Argument::Ulong(number as u64);
    Epoch as "uint", |_| Argument::Epoch;
}

impl<T: CName> Parameter for Memory<T> {
    fn c_type() -> String {
        format!("global {} *", T::NAME)
    }

    fn pass(self, arguments: &mut Vec<Argument>) {
        arguments.push(Argument::Memory(self.location));
    }
}

impl<T: CName> Parameter for Pointer<T> {
    fn c_type() -> String {
        Memory::<T>::c_type()
    }

    fn declare(name: &str, signature: &mut Signature) {
        Memory::<T>::declare(&format!("{name}_memory"), signature);
        usize::declare(&format!("{name}_start"), signature);
        let ty = Self::c_type();
        signature.opening += &format!("  {ty}{name} = {name}_memory + {name}_start;\n");
    }

    fn pass(self, arguments: &mut Vec<Argument>) {
        self.memory.pass(arguments);
        self.start.pass(arguments);
    }
}

impl Parameter for Length {
    fn c_type() -> String {
        usize::c_type()
    }

    fn declare(name: &str, signature: &mut Signature) {
        usize::declare(&format!("{name}_bound"), signature);
        signature.opening += &format!("  const ulong {name} = true_length({name}_bound);\n");
    }

    fn pass(self, arguments: &mut Vec<Argument>) {
        self.0.pass(arguments);
    }
}

impl Parameter for PerAxis {
    fn c_type() -> String {
        usize::c_type()
    }

    fn declare(name: &str, signature: &mut Signature) {
        let names = Vec::from_iter((0..MOST_AXES).map(|axis| format!("{name}_{axis}")));
        names.iter().for_each(|name| usize::declare(name, signature));
        signature.opening += &format!("  const ulong {name}[] = {{{}}};\n", names.join(", "));
    }

    fn pass(self, arguments: &mut Vec<Argument>) {
        self.0.into_iter().for_each(|number| number.pass(arguments));
    }
}

impl<T: CName> Parameter for Narrowed<T> {
    fn c_type() -> String {
        T::NAME.into()
    }

    fn declare(name: &str, signature: &mut Signature) {
        u64::declare(&format!("{name}_bits"), signature);
        signature.opening += &format!("  const {} {name} = {name}_bits;\n", T::NAME);
    }

    fn pass(self, arguments: &mut Vec<Argument>) {
        self.0.pass(arguments);
    }
}
