//! The methods of `Option`, `Ordering` and `bool`, and those that all comparable types have.

use super::compare::UNORDERED;
use super::operand::{BOOL, Operand};
use super::place::option_parts;
use super::{Flow, Translator};
use crate::closure::tree::{Expr, Pattern, Relation};
use cl_core::Fault;
use cl_core::internal::Type;

impl Translator<'_> {
    pub(super) fn method(&mut self, name: &str, args: &[Operand], result: &Type) -> Flow {
        let equal = Operand::ordering(0);
        Ok(match (name, args) {
            ("from" | "into" | "cast_from" | "cast_signed" | "cast_unsigned", [x])
            | ("from_f32" | "to_f32" | "to_f64", [x]) => self.cast(x, result),

            ("min", [x, y]) => self.extreme(Relation::Lt, x, y),
            // A hand-written `Ord` can tie two variants, and then `std` gives the second.
            ("max", [x, y]) if !matches!(x.ty, Type::Scalar(_)) => self.extreme(Relation::Ge, x, y),
            ("max", [x, y]) => self.extreme(Relation::Gt, x, y),
            ("clamp", [x, min, max]) => self.clamp(x, min, max)?,
            ("cmp", [x, y]) => self.order(x, y),
            ("partial_cmp", [x, y]) => {
                let order = self.order(x, y);
                let is_some = self.temporary(BOOL, format_args!("{order} != {UNORDERED}"));
                let order = self.select(&is_some, &order, &equal);
                self.option(&order, &is_some)
            }

            ("is_some", [option]) => option_parts(option).0,
            ("is_none", [option]) => self.not(&option_parts(option).0),
            ("unwrap" | "expect", [option, ..]) => {
                let (is_some, value) = option_parts(option);
                let is_none = self.not(&is_some);
                self.fault_if(&is_none, Fault::UnwrapNone)?;
                value
            }
            ("unwrap_or", [option, default]) => {
                let (is_some, value) = option_parts(option);
                self.select(&is_some, &value, default)
            }
            ("or", [option, other]) => self.select(&option_parts(option).0, option, other),
            ("then_some", [condition, value]) => self.option(value, condition),

            ("reverse", [order]) => self.temporary(Type::Ordering, format_args!("-{order}")),
            ("then", [order, next]) => self.select(order, order, next),
            ("is_eq", [order]) => self.compare(Relation::Eq, order, &equal),
            ("is_ne", [order]) => self.compare(Relation::Ne, order, &equal),
            ("is_lt", [order]) => self.compare(Relation::Lt, order, &equal),
            ("is_le", [order]) => self.compare(Relation::Le, order, &equal),
            ("is_gt", [order]) => self.compare(Relation::Gt, order, &equal),
            ("is_ge", [order]) => self.compare(Relation::Ge, order, &equal),

            ("parse", [text]) => self.parse(text, result),
            (_, [text]) if name.starts_with("trim_ascii") => self.trim(name, text),
            (_, [byte]) if name.contains("_ascii") => self.byte_method(name, byte),

            _ if name == "from_bits" || args[0].is_float() => self.float_method(name, args, result),
            _ => self.integer_method(name, args, result)?,
        })
    }

    fn clamp(&mut self, x: &Operand, min: &Operand, max: &Operand) -> Flow {
        let ordered = self.compare(Relation::Le, min, max);
        let crossed = self.not(&ordered);
        self.fault_if(&crossed, Fault::InvalidArgument)?;
        if !x.is_float() {
            let raised = self.extreme(Relation::Gt, x, min);
            return Ok(self.extreme(Relation::Lt, &raised, max));
        }
        // Unlike `min` and `max`, this keeps a NaN.
        let (below, above) =
            (self.compare(Relation::Lt, x, min), self.compare(Relation::Gt, x, max));
        let raised = self.select(&below, min, x);
        Ok(self.select(&above, max, &raised))
    }

    /// A method that runs its closure in place, on one side of a branch.
    pub(super) fn lazy_method(
        &mut self,
        name: &str,
        args: &[Operand],
        (parameters, body): (&[Pattern], &Expr),
        result: &Type,
    ) -> Flow {
        let receiver = &args[0];
        // A `bool` and an `Ordering` are their own conditions in C.
        let (condition, value) = match receiver.ty {
            Type::Option(_) => option_parts(receiver),
            _ => (receiver.clone(), receiver.clone()),
        };
        let run = |this: &mut Self| {
            parameters.iter().for_each(|pattern| this.bind(pattern, &value));
            let value = this.value(body)?;
            let wraps = name == "map" || name == "then";
            Ok(if wraps { this.option(&value, &Operand::bool(true)) } else { value })
        };
        match name {
            "map" | "and_then" | "then" | "is_some_and" => {
                self.branch(&condition, run, |this| Ok(this.zero(result)))
            }
            "is_none_or" => self.branch(&condition, run, |_| Ok(Operand::bool(true))),
            "map_or" => self.branch(&condition, run, |_| Ok(args[1].clone())),
            "unwrap_or_else" => self.branch(&condition, |_| Ok(value.clone()), run),
            "or_else" | "then_with" => self.branch(&condition, |_| Ok(receiver.clone()), run),
            _ => panic!("`cl!` accepted `{name}`, which has no translation"),
        }
    }
}
