//! The types that Rust and the kernels share. The C side of each is generated.

use crate::codegen::Generator;
use cl_core::Value;
use cl_core::internal::Type;

/// What an engine needs to know of a Rust type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[allow(unpredictable_function_pointer_comparisons, reason = "at worst a program is cached twice")]
pub(crate) struct ItemType {
    pub(crate) bytes: usize,
    pub(crate) align: usize,
    pub(super) describe: fn() -> Type,
}

impl ItemType {
    pub(crate) fn of<T: Value>() -> Self {
        Self { bytes: size_of::<T>().max(1), align: align_of::<T>(), describe: T::device_type }
    }

    /// The widest unsigned integer of at most `bytes`.
    pub(crate) fn unsigned(bytes: usize) -> Self {
        match bytes {
            1 => Self::of::<u8>(),
            2 | 3 => Self::of::<u16>(),
            4..8 => Self::of::<u32>(),
            _ => Self { align: 8, ..Self::of::<u64>() },
        }
    }

    /// What holds the positions up to `len`. Half the range of 32 bits leaves room for an overhang.
    pub(crate) fn index(len: usize) -> Self {
        Self::unsigned(if len >= 1 << 31 { 8 } else { 4 })
    }

    pub(crate) fn holds_enum(self) -> bool {
        fn is_within(ty: &Type) -> bool {
            matches!(ty, Type::Enum(_)) || ty.placed_parts().iter().any(|part| is_within(&part.1))
        }
        is_within(&(self.describe)())
    }
}

/// A type of the kernels, with its size in one program.
#[derive(Clone, Copy)]
pub(crate) struct CType {
    pub(super) name: &'static str,
    pub(crate) bytes: usize,
    align: usize,
    /// If it is an array.
    len: Option<usize>,
}

pub(crate) const UCHAR: CType = CType::number::<u8>();
pub(crate) const UINT: CType = CType::number::<u32>();
pub(crate) const INT: CType = CType::number::<i32>();
pub(crate) const ULONG: CType = CType::number::<u64>();

impl CType {
    pub(crate) const fn number<T: CName>() -> Self {
        Self { name: T::NAME, bytes: size_of::<T>(), align: size_of::<T>(), len: None }
    }

    pub(crate) fn array(self, len: usize) -> Self {
        Self { bytes: self.bytes * len, len: Some(len), ..self }
    }
}

/// Stands for a type's name in the kernels.
pub(crate) trait CName: Copy {
    const NAME: &'static str;

    /// The type of this name, where it means `ty`.
    fn like(ty: ItemType) -> CType {
        CType { name: Self::NAME, bytes: ty.bytes, align: ty.align, len: None }
    }

    /// Makes this name mean `ty`.
    fn define(generator: &mut Generator, ty: ItemType) {
        let name = generator.type_name(&(ty.describe)());
        generator.append(format_args!("typedef {name} {};", Self::NAME));
    }
}

macro_rules! built_in {
    ($($ty:ty as $name:literal),*) => {$(
        impl CName for $ty {
            const NAME: &'static str = $name;
        }
    )*};
}

built_in!(u8 as "uchar", u32 as "uint", i32 as "int", u64 as "ulong", [u32; 2] as "uint2");

/// Declares the names of types that a program defines.
macro_rules! c_names {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) enum $name {}

        impl $crate::plan::types::CName for $name {
            const NAME: &'static str = stringify!($name);
        }
    )*};
}
pub(crate) use c_names;

c_names!(Item, Total, Index, Output);

/// A struct that only the kernels read, and for which a plan makes room.
pub(crate) struct Record {
    name: &'static str,
    fields: Vec<(&'static str, CType)>,
}

/// The [`Record`] `Name { field: c_type, .. }`.
macro_rules! record {
    ($name:ident { $($field:ident: $ty:expr),* $(,)? }) => {
        $crate::plan::types::Record::new::<$name>(vec![$((stringify!($field), $ty)),*])
    };
}
pub(crate) use record;

impl Record {
    pub(crate) fn new<T: CName>(fields: Vec<(&'static str, CType)>) -> Self {
        Self { name: T::NAME, fields }
    }

    pub(crate) fn ty(&self) -> CType {
        let types = || self.fields.iter().map(|(_, ty)| ty);
        let align = types().map(|ty| ty.align).max().unwrap_or(1);
        let end = types().fold(0usize, |end, ty| end.next_multiple_of(ty.align) + ty.bytes);
        CType { name: self.name, bytes: end.next_multiple_of(align), align, len: None }
    }

    /// The program does not build unless its compiler agrees that the struct fits in that size.
    pub(crate) fn define(&self, generator: &mut Generator) {
        let member = |(field, ty): &(_, CType)| match ty.len {
            Some(len) => format!("{} {field}[{len}]", ty.name),
            None => format!("{} {field}", ty.name),
        };
        let (name, bytes) = (self.name, self.ty().bytes);
        generator.define_struct(name, &Vec::from_iter(self.fields.iter().map(member)));
        generator
            .append(format_args!("typedef char {name}Fits[sizeof({name}) <= {bytes} ? 1 : -1];"));
    }
}
