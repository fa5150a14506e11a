//! Run-time descriptions of [`Value`] types.

#![allow(missing_docs)]

use super::{Enum, Value};

/// A number or `bool`. `usize` and `isize` are the fixed-width integer of the host's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

impl Scalar {
    pub const USIZE: Self = if usize::BITS == 64 { Self::U64 } else { Self::U32 };
    pub const ISIZE: Self = if usize::BITS == 64 { Self::I64 } else { Self::I32 };

    /// The C type that holds it. A `bool` is 0 or 1; 16-bit floats are kept as their bits.
    pub fn c_name(self) -> &'static str {
        match self {
            Self::Bool | Self::U8 => "uchar",
            Self::U16 | Self::F16 | Self::Bf16 => "ushort",
            Self::U32 => "uint",
            Self::U64 => "ulong",
            Self::I8 => "char",
            Self::I16 => "short",
            Self::I32 => "int",
            Self::I64 => "long",
            Self::F32 => "float",
            Self::F64 => "double",
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 8,
            Self::U16 | Self::I16 | Self::F16 | Self::Bf16 => 16,
            Self::U32 | Self::I32 | Self::F32 => 32,
            Self::U64 | Self::I64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The unsigned integer of at least that many bits.
    pub fn unsigned(bits: u32) -> Self {
        match bits {
            ..=8 => Self::U8,
            9..=16 => Self::U16,
            17..=32 => Self::U32,
            _ => Self::U64,
        }
    }

    /// # Safety
    /// `at` points at a number of this type. It need not be aligned.
    pub(super) unsafe fn read(self, at: *const u8) -> u64 {
        // SAFETY: the integer has the number's size.
        unsafe {
            match self.bits() {
                8 => at.read().into(),
                16 => at.cast::<u16>().read_unaligned().into(),
                32 => at.cast::<u32>().read_unaligned().into(),
                _ => at.cast::<u64>().read_unaligned(),
            }
        }
    }
}

/// The shape of a [`Value`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A `uchar` that is always 0.
    Unit,
    Scalar(Scalar),
    /// A `char`: -1, 0 or 1.
    Ordering,
    /// `struct { uchar is_some; T value; }`
    Option(Box<Type>),
    /// `struct { T item[N]; }`
    Array(Box<Type>, usize),
    /// An OpenCL vector, such as `float4`.
    Vector(Scalar, usize),
    /// A tuple or a derived struct; see [`Field::c_name`].
    Struct(Struct),
    Enum(Enum),
    /// `struct { global T *item; ulong len; }`
    List(Box<Type>),
}

impl Type {
    /// Whether the C type has the layout of the Rust one.
    pub fn has_host_layout(&self) -> bool {
        match self {
            Self::Unit | Self::Ordering | Self::Option(_) | Self::List(_) => false,
            Self::Scalar(_) | Self::Vector(..) | Self::Enum(_) => true,
            Self::Array(item, _) => item.has_host_layout(),
            Self::Struct(shape) => shape.fields.iter().all(|field| field.ty.has_host_layout()),
        }
    }

    /// Whether any part of it is a float.
    pub fn holds_floats(&self) -> bool {
        self.holds(Scalar::is_float)
    }

    /// Whether `test` holds for any number in it.
    pub(super) fn holds(&self, test: fn(Scalar) -> bool) -> bool {
        match self {
            Self::Unit | Self::Ordering | Self::List(_) => false,
            Self::Scalar(scalar) | Self::Vector(scalar, _) => test(*scalar),
            Self::Option(part) | Self::Array(part, _) => part.holds(test),
            Self::Struct(shape) => shape.fields.iter().any(|field| field.ty.holds(test)),
            Self::Enum(choice) => choice.holds(test),
        }
    }

    /// The parts of an array, a vector or a struct, each with its offset on the host.
    pub fn placed_parts(&self) -> Vec<(usize, Type)> {
        let row = |item: &Type, len| (0..len).map(|i| (i * item.c_size(), item.clone())).collect();
        match self {
            Self::Array(item, len) => row(item, *len),
            Self::Vector(lane, lanes) => row(&Self::Scalar(*lane), *lanes),
            Self::Struct(shape) => shape.fields.iter().map(|f| (f.offset, f.ty.clone())).collect(),
            _ => Vec::new(),
        }
    }

    /// Appends the bits of a value's numbers, depth first in the order of their declaration. An
    /// enum gives its words.
    ///
    /// # Safety
    /// `at` points at a value of this type, which has the host's layout. It need not be aligned.
    pub unsafe fn read_leaves(&self, at: *const u8, leaves: &mut Vec<u64>) {
        // SAFETY: each part lies inside the value at its offset, and no padding is read.
        unsafe {
            match self {
                Self::Scalar(scalar) => leaves.push(scalar.read(at)),
                Self::Enum(choice) => leaves.extend(choice.read_words(at)),
                _ => (self.placed_parts().iter())
                    .for_each(|(offset, part)| part.read_leaves(at.add(*offset), leaves)),
            }
        }
    }

    /// The size of the C type.
    pub fn c_size(&self) -> usize {
        self.c_size_and_align().0
    }

    pub(super) fn c_size_and_align(&self) -> (usize, usize) {
        match self {
            Self::Unit | Self::Ordering => (1, 1),
            Self::List(_) => (16, 8),
            Self::Enum(choice) => (choice.size, choice.align),
            Self::Scalar(scalar) => (scalar.bits() as usize / 8, scalar.bits() as usize / 8),
            Self::Vector(lane, lanes) => {
                let size = lane.bits() as usize / 8 * lanes.next_power_of_two();
                (size, size)
            }
            Self::Option(value) => {
                let (size, align) = value.c_size_and_align();
                (size + align, align)
            }
            Self::Array(item, len) => {
                let (size, align) = item.c_size_and_align();
                (size * len, align)
            }
            Self::Struct(shape) if self.has_host_layout() => (shape.size, shape.align),
            Self::Struct(shape) => {
                let fields = shape.fields.iter().map(|field| field.ty.c_size_and_align());
                // Members are declared by rising alignment, which wastes the least.
                let (end, align) = fields
                    .fold((0usize, 1), |(end, most), (size, align)| (end + size, align.max(most)));
                (end.next_multiple_of(align), align)
            }
        }
    }
}

/// A tuple or struct, with its fields in the order of their declaration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// `None` for a tuple.
    pub name: Option<&'static str>,
    pub fields: Vec<Field>,
    pub size: usize,
    pub align: usize,
    /// Whether it is a `Reverse`, which orders against its field.
    pub is_reversed: bool,
}

impl Struct {
    pub fn new<T>(name: Option<&'static str>, fields: Vec<Field>) -> Self {
        Self { name, fields, size: size_of::<T>(), align: align_of::<T>(), is_reversed: false }
    }
}

/// One field of a [`Struct`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The Rust name, or the position in a tuple.
    pub name: &'static str,
    pub offset: usize,
    pub ty: Type,
}

impl Field {
    pub fn new<T: Value>(name: &'static str, offset: usize) -> Self {
        Self { name, offset, ty: T::device_type() }
    }

    /// The C name of the field at `position`. Rust's names may be C keywords or macros.
    pub fn c_name(position: usize) -> String {
        format!("f{position}")
    }
}
