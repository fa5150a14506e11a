//! Host values as C constants.

use super::{Declarations, Element, Scalar, Type};

impl Declarations {
    /// An expression with the type and the value of `value`.
    pub fn constant<T: Element>(&mut self, value: &T) -> String {
        // SAFETY: an element is what its description says.
        unsafe { self.constant_at(&T::device_type(), std::ptr::from_ref(value).cast()) }
    }

    /// # Safety
    /// `at` points at a value of `ty`, which has the host's layout. It need not be aligned.
    pub(crate) unsafe fn constant_at(&mut self, ty: &Type, at: *const u8) -> String {
        let name = self.name(ty);
        // SAFETY: the caller's promise.
        let initializer = unsafe { self.initializer(ty, at) };
        if initializer.starts_with('{') { format!("(({name}){initializer})") } else { initializer }
    }

    /// # Safety
    /// As for [`constant_at`](Self::constant_at).
    unsafe fn initializer(&self, ty: &Type, at: *const u8) -> String {
        // SAFETY: each part is at its offset inside the value, and no padding is read.
        unsafe {
            let list = |item: &Type, len: usize| {
                let items = (0..len).map(|i| self.initializer(item, at.add(i * item.c_size())));
                Vec::from_iter(items).join(", ")
            };
            match ty {
                Type::Scalar(scalar) => literal(*scalar, at),
                Type::Vector(lane, lanes) => {
                    format!("(({}{lanes})({}))", lane.c_name(), list(&Type::Scalar(*lane), *lanes))
                }
                Type::Array(item, len) => format!("{{{{{}}}}}", list(item, *len)),
                Type::Struct(shape) => {
                    let members = shape.fields.iter().enumerate().map(|(position, field)| {
                        let value = self.member_initializer(&field.ty, at.add(field.offset));
                        format!(".{} = {value}", self.field_name(shape, position))
                    });
                    format!("{{{}}}", Vec::from_iter(members).join(", "))
                }
                Type::Enum(choice) => {
                    let words = choice.read_words(at).into_iter().map(|word| format!("{word}UL"));
                    format!("{{{{{}}}}}", Vec::from_iter(words).join(", "))
                }
                _ => unreachable!("it is no element"),
            }
        }
    }

    /// # Safety
    /// As for [`constant_at`](Self::constant_at).
    unsafe fn member_initializer(&self, ty: &Type, at: *const u8) -> String {
        // SAFETY: each item is at its offset inside the value.
        unsafe {
            let Some((item, len)) = self.bare_array(ty) else { return self.initializer(ty, at) };
            let items = (0..len).map(|i| self.member_initializer(item, at.add(i * item.c_size())));
            format!("{{{}}}", Vec::from_iter(items).join(", "))
        }
    }
}

/// # Safety
/// `at` points at a `scalar`.
unsafe fn literal(scalar: Scalar, at: *const u8) -> String {
    macro_rules! read {
        ($ty:ty) => {
            // SAFETY: the type has the scalar's size, and any bits are valid for it.
            unsafe { at.cast::<$ty>().read_unaligned() }
        };
    }
    // C reads `-x` as an operator and a number, so the least integer has no literal.
    match scalar {
        Scalar::Bool => read!(u8).to_string(),
        Scalar::U8 => format!("((uchar){})", read!(u8)),
        Scalar::I8 => format!("((char){})", read!(i8)),
        Scalar::U16 | Scalar::F16 | Scalar::Bf16 => format!("((ushort){})", read!(u16)),
        Scalar::I16 => format!("((short){})", read!(i16)),
        Scalar::U32 => format!("{}U", read!(u32)),
        Scalar::U64 => format!("{}UL", read!(u64)),
        Scalar::I32 => match read!(i32) {
            i32::MIN => format!("(-{} - 1)", i32::MAX),
            value @ 0.. => value.to_string(),
            value => format!("({value})"),
        },
        Scalar::I64 => match read!(i64) {
            i64::MIN => format!("(-{}L - 1)", i64::MAX),
            value => format!("({value}L)"),
        },
        // `Debug` prints the shortest digits that give the value back, with a point or an exponent.
        Scalar::F32 => match read!(f32) {
            value if value.is_finite() => format!("({value:?}f)"),
            value => not_finite(value.into(), "float"),
        },
        Scalar::F64 => match read!(f64) {
            value if value.is_finite() => format!("({value:?})"),
            value => not_finite(value, "double"),
        },
    }
}

fn not_finite(value: f64, ty: &str) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    format!("({sign}({ty}){})", if value.is_nan() { "NAN" } else { "INFINITY" })
}
