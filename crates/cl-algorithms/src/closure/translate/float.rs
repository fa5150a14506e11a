//! The methods of floats: OpenCL's built-ins, and the functions of `float.cl`.

use super::Translator;
use super::operand::{BOOL, Operand, scalar, unsigned};
use super::value::list;
use crate::closure::tree::Operator;
use cl_core::internal::{Scalar, Type};

/// Where a float is used, as `unfolded.cl` tells them apart.
#[derive(Clone, Copy)]
enum Role {
    Argument,
    Term,
}

/// The name of the built-in function that does what a method does.
fn built_in(method: &str) -> Option<&str> {
    Some(match method {
        "abs" => "fabs",
        "round_ties_even" => "rint",
        "powf" => "pow",
        "exp_m1" => "expm1",
        "ln" => "log",
        "ln_1p" => "log1p",
        "floor" | "ceil" | "round" | "trunc" | "copysign" | "sqrt" | "cbrt" | "hypot" | "exp"
        | "exp2" | "log2" | "log10" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan"
        | "atan2" | "sinh" | "cosh" | "tanh" | "asinh" | "acosh" | "atanh" => method,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn float_method(&mut self, name: &str, args: &[Operand], result: &Type) -> Operand {
        let x = &args[0];
        match name {
            "to_bits" | "from_bits" => self.reinterpret(x, scalar(result)),
            "total_cmp" => self.total_order(x, &args[1]),
            "sin_cos" => {
                let both = ["sin", "cos"].map(|name| self.float_method(name, args, &x.ty));
                self.assemble(result, &both)
            }
            _ if *result == BOOL => self.classify(name, x),
            _ => {
                let mut args: Vec<_> = args.iter().map(|arg| self.widen(arg)).collect();
                if matches!(name, "mul_add" | "sin" | "cos" | "tan")
                    && args[0].scalar() == Scalar::F32
                {
                    self.g.include(cl_kernels::closure::LINKED);
                    args[0] =
                        self.temporary(args[0].ty.clone(), format!("rust_linked({})", args[0]));
                }
                let value = self.rounded(name, &args);
                self.cast(&value, result)
            }
        }
    }

    /// A method of `f32` or `f64` that gives the same type.
    fn rounded(&mut self, name: &str, args: &[Operand]) -> Operand {
        let (x, ty) = (&args[0], args[0].scalar());
        let times = |single: f32, double: f64| {
            let factor = if ty == Scalar::F32 { single.into() } else { double };
            format!("{x} * {}", Operand::float(factor, ty))
        };
        let code = match (name, built_in(name)) {
            // Compilers know these themselves.
            ("abs" | "copysign" | "sqrt", Some(function)) => format!("{function}({})", list(args)),
            (_, Some(function)) => return self.float_call(function, args, Role::Argument),
            ("to_degrees", _) => times(1f32.to_degrees(), 1f64.to_degrees()),
            ("to_radians", _) => times(1f32.to_radians(), 1f64.to_radians()),
            _ => {
                let prefix = format!("rust_{}_", ty.c_name());
                let macros = [("METHOD(name)", &*format!("{prefix}##name")), ("SELF", ty.c_name())];
                self.instantiate(cl_kernels::closure::FLOAT, &macros);
                let role = if name == "mul_add" { Role::Term } else { Role::Argument };
                return self.float_call(&format!("{prefix}{name}"), args, role);
            }
        };
        self.temporary(x.ty.clone(), code)
    }

    /// An operator on two `f32`s or `f64`s.
    pub(super) fn float_operator(&mut self, operator: Operator, operands: [Operand; 2]) -> Operand {
        let role = match operator {
            Operator::Rem => return self.rounded("rem", &operands),
            Operator::Div => Role::Argument,
            _ => Role::Term,
        };
        let is_ordinary = |x: &Operand| x.float.is_some_and(|x| (1e-30..1e30).contains(&x.abs()));
        let [x, y] = operands.each_ref().map(|x| match is_ordinary(x) {
            true => x.code.clone(),
            false => self.unfolded(x, role),
        });
        self.temporary(operands[0].ty.clone(), format_args!("{x} {} {y}", operator.symbol()))
    }

    fn float_call(&mut self, function: &str, args: &[Operand], role: Role) -> Operand {
        let hidden = Vec::from_iter(args.iter().map(|x| self.unfolded(x, role)));
        self.temporary(args[0].ty.clone(), format_args!("{function}({})", hidden.join(", ")))
    }

    /// The code of `x`, hidden from the optimisers that would go wrong if they knew its value.
    fn unfolded(&mut self, x: &Operand, role: Role) -> String {
        if !x.is_float() {
            return x.code.clone();
        }
        self.g.include(cl_kernels::closure::UNFOLDED);
        let hide = match role {
            Role::Argument => "rust_argument",
            Role::Term => "rust_term",
        };
        format!("{hide}({}, {x})", x.scalar().c_name())
    }

    /// By the bits, which is right for every width and where subnormals are flushed to zero.
    fn classify(&mut self, name: &str, x: &Operand) -> Operand {
        let ty = unsigned(x.scalar());
        let fraction_bits = match x.scalar() {
            Scalar::Bf16 => 7,
            Scalar::F16 => 10,
            Scalar::F32 => 23,
            _ => 52,
        };
        let (sign, least_normal) = (1 << (ty.bits() - 1), 1 << fraction_bits);
        let [mask, infinity, least_normal] =
            [sign - 1, sign - least_normal, least_normal].map(|bits| Operand::integer(bits, ty));
        let bits = self.reinterpret(x, ty);
        let size = format!("({bits} & {mask})");
        let code = match name {
            "is_sign_positive" => format!("{bits} <= {mask}"),
            "is_sign_negative" => format!("{bits} > {mask}"),
            "is_nan" => format!("{size} > {infinity}"),
            "is_infinite" => format!("{size} == {infinity}"),
            "is_finite" => format!("{size} < {infinity}"),
            "is_normal" => format!("{size} >= {least_normal} && {size} < {infinity}"),
            "is_subnormal" => format!("{size} != 0 && {size} < {least_normal}"),
            _ => panic!("`cl!` accepted `{name}`, which has no translation"),
        };
        self.temporary(BOOL, code)
    }
}
