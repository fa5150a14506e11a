//! `as`, and the other conversions between numbers.

use super::Translator;
use super::operand::{Operand, limits, scalar};
use cl_core::internal::{Scalar, Type};

const F32: Type = Type::Scalar(Scalar::F32);

/// The prefix of the support functions of `f16` or `bf16`.
fn narrow_name(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Scalar(Scalar::F16) => Some("rust_f16"),
        Type::Scalar(Scalar::Bf16) => Some("rust_bf16"),
        _ => None,
    }
}

impl Translator<'_> {
    pub(super) fn cast(&mut self, x: &Operand, to: &Type) -> Operand {
        if x.ty == *to {
            return x.clone();
        }
        if let Type::Enum(choice) = &x.ty {
            let tag = self.tag(choice, x);
            return self.cast(&tag, to);
        }
        let x = self.widen(x);
        if let Some(name) = narrow_name(to) {
            let x = self.cast(&x, &F32);
            self.g.include(cl_kernels::closure::NARROW_FLOAT);
            return self.temporary(to.clone(), format_args!("{name}_from_f32({x})"));
        }
        let (target, name) = (scalar(to), self.g.type_name(to));
        assert!(target != Scalar::Bool, "nothing else converts to `bool`");
        if target.is_float() || x.ty == Type::Ordering {
            let x = self.widened(&x, target);
            return self.temporary(to.clone(), format_args!("({name}){x}"));
        }
        if x.is_float() {
            return self.saturate(&x, target);
        }
        match x.constant() {
            Some(value) => Operand::integer(value, target),
            None => {
                let code = format!("({name}){}", self.widened(&x, target));
                self.temporary(to.clone(), code).within(Some(x.bounds()))
            }
        }
    }

    /// The code of a number that is about to be converted to `target`.
    pub(super) fn widened(&mut self, x: &Operand, target: Scalar) -> String {
        if x.ty.c_size() > 1 || target.bits() == 8 {
            return x.code.clone();
        }
        self.g.include(cl_kernels::closure::WIDENED);
        format!("rust_widened({x})")
    }

    /// Spelled out, since drivers' `convert_T_sat` differ on NaN and at the limits.
    fn saturate(&mut self, x: &Operand, to: Scalar) -> Operand {
        let (min, max) = limits(to);
        if let Some(value) = x.float {
            return Operand::integer((value as i128).clamp(min, max), to);
        }
        let [low, high] = [min, max + 1].map(|power| Operand::float(power as f64, x.scalar()));
        let [min, max] = [min, max].map(|limit| Operand::integer(limit, to));
        // See `widened.cl`.
        let name = if to == Scalar::I8 { "int" } else { to.c_name() };
        let code =
            format!("{x} >= {high} ? {max} : {x} > {low} ? ({name}){x} : isnan({x}) ? 0 : {min}");
        self.temporary(Type::Scalar(to), code)
    }

    /// An `f16` or `bf16` as `f32`, and anything else as it is.
    pub(super) fn widen(&mut self, x: &Operand) -> Operand {
        let Some(name) = narrow_name(&x.ty) else { return x.clone() };
        self.g.include(cl_kernels::closure::NARROW_FLOAT);
        self.temporary(F32, format_args!("{name}_to_f32({x})"))
    }

    /// The same bits as another type of the same width.
    pub(super) fn reinterpret(&mut self, x: &Operand, to: Scalar) -> Operand {
        let (from, name) = (self.g.type_name(&x.ty), to.c_name());
        self.temporary(Type::Scalar(to), format_args!("as_{name}(({from}){x})"))
    }
}
