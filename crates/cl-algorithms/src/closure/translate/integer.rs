//! The methods of integers. Most are functions of the same name in `integer.cl`.

use super::operand::{BOOL, Operand, limits, scalar, unsigned, wrapping};
use super::value::list;
use super::{Flow, Translator};
use crate::closure::tree::{Operator, Relation};
use cl_core::Fault;
use cl_core::internal::{Scalar, Type};

impl Translator<'_> {
    pub(super) fn integer_method(&mut self, name: &str, args: &[Operand], result: &Type) -> Flow {
        let x = &args[0];
        if let Some(operation) = name.strip_prefix("checked_") {
            let (value, overflows) = self.overflowing(operation, args);
            let fits = self.not(&overflows);
            return Ok(self.option(&value, &fits));
        }
        if let Some(operation) = name.strip_prefix("overflowing_") {
            let (value, overflows) = self.overflowing(operation, args);
            return Ok(self.assemble(result, &[value, overflows]));
        }
        match name {
            "wrapping_add" => return self.binary(Operator::Add, x, &args[1]),
            "wrapping_sub" => return self.binary(Operator::Sub, x, &args[1]),
            "wrapping_mul" => return self.binary(Operator::Mul, x, &args[1]),
            "to_le_bytes" | "to_be_bytes" => return Ok(self.split_bytes(name, x, result)),
            "from_le_bytes" | "from_be_bytes" => return Ok(self.join_bytes(name, x, result)),
            "div_euclid" | "rem_euclid" => self.check_division(x, &args[1])?,
            "wrapping_div" | "wrapping_rem" | "div_ceil" | "next_multiple_of" => {
                self.check_divisor(&args[1])?;
            }
            "isqrt" => self.check_sign(Relation::Lt, x)?,
            "ilog2" | "ilog10" => self.check_sign(Relation::Le, x)?,
            _ => {}
        }
        let name = match name {
            "pow" => "wrapping_pow",
            "abs" => "wrapping_abs",
            name => name,
        };
        let value = self.support_call(name, args, result);
        let counts_bits = name.ends_with("_zeros") || name.ends_with("_ones");
        Ok(value.within(match name {
            "rem_euclid" if args[1].bounds().0 > 0 => Some((0, args[1].bounds().1 - 1)),
            _ => counts_bits.then_some((0, x.scalar().bits().into())),
        }))
    }

    fn overflowing(&mut self, operation: &str, args: &[Operand]) -> (Operand, Operand) {
        let value = self.support_call(&format!("wrapping_{operation}"), args, &args[0].ty);
        (value, self.support_call(&format!("{operation}_overflows"), args, &BOOL))
    }

    /// Faults if `x` stands in the `refused` relation to zero.
    fn check_sign(&mut self, refused: Relation, x: &Operand) -> Flow<()> {
        let refused = self.compare(refused, x, &Operand::integer(0, x.scalar()));
        self.fault_if(&refused, Fault::InvalidArgument)
    }

    fn support_call(&mut self, name: &str, args: &[Operand], result: &Type) -> Operand {
        let ty = args[0].scalar();
        let prefix = format!("rust_{}_", ty.c_name());
        let (min, max) = limits(ty);
        let macros = [
            ("METHOD(name)", &*format!("{prefix}##name")),
            ("SELF", ty.c_name()),
            ("SELF_UNSIGNED", unsigned(ty).c_name()),
            ("SELF_WRAPPING", wrapping(ty).c_name()),
            ("SELF_IS_SIGNED", if ty.is_signed_integer() { "1" } else { "0" }),
            ("SELF_BITS", &ty.bits().to_string()),
            ("SELF_MIN", &Operand::integer(min, ty).code),
            ("SELF_MAX", &Operand::integer(max, ty).code),
        ];
        self.g.include(cl_kernels::closure::WRAPPED);
        self.instantiate(cl_kernels::closure::INTEGER, &macros);
        self.temporary(result.clone(), format_args!("{prefix}{name}({})", list(args)))
    }

    fn split_bytes(&mut self, name: &str, x: &Operand, result: &Type) -> Operand {
        let wide = wrapping(x.scalar()).c_name();
        let byte = |shift| {
            Operand::new(format!("(uchar)(({wide}){x} >> {shift})"), Type::Scalar(Scalar::U8))
        };
        self.assemble(result, &byte_shifts(name, x.scalar()).map(byte).collect::<Vec<_>>())
    }

    fn join_bytes(&mut self, name: &str, bytes: &Operand, result: &Type) -> Operand {
        let ty = scalar(result);
        let bytes = self.parts(bytes);
        let term = |(byte, shift)| {
            format!("(({}){} << {shift})", wrapping(ty).c_name(), self.widened(byte, ty))
        };
        let terms: Vec<_> = bytes.iter().zip(byte_shifts(name, ty)).map(term).collect();
        self.temporary(result.clone(), format_args!("({})({})", ty.c_name(), terms.join(" | ")))
    }
}

/// Where each byte lies in the integer, in the order that the method's name asks for.
fn byte_shifts(name: &str, ty: Scalar) -> impl Iterator<Item = u32> {
    let flip = if name.ends_with("_be_bytes") { ty.bits() - 8 } else { 0 };
    (0..ty.bits()).step_by(8).map(move |shift| shift ^ flip)
}
