//! Whether a value matches a pattern, and what that binds.

use super::enums::variant_of;
use super::operand::Operand;
use super::place::{field_position, option_parts};
use super::value::{literal, shape_of};
use super::{Flow, Translator};
use crate::closure::constant::Constant;
use crate::closure::tree::{Bound, Operator, Pattern, Relation};
use cl_core::internal::{Scalar, Type};

impl Translator<'_> {
    /// Tests have no effects, so all parts are tested, even the value in a `None`.
    pub(super) fn test(&mut self, pattern: &Pattern, value: &Operand) -> Operand {
        let is_option = matches!(value.ty, Type::Option(_));
        let mut matches = match pattern {
            // The only constant `Option` is `None`.
            Pattern::Equal(_) if is_option => self.not(&option_parts(value).0),
            Pattern::Equal(Bound::Constant(index))
                if let Constant { ty: Type::Enum(choice), leaves } =
                    &self.source.constants[*index]
                    && let position = variant_of(choice, leaves)
                    && choice.variants[position].shape.fields.is_empty() =>
            {
                self.is_variant(choice, value, position)
            }
            Pattern::Named(variant, _) => match (&value.ty, self.source.variants[*variant]) {
                (Type::Enum(choice), Some(position)) => self.is_variant(choice, value, position),
                (Type::Option(_), Some(_)) => self.not(&option_parts(value).0),
                (Type::Option(_), None) => option_parts(value).0,
                (Type::Ordering, Some(position)) => {
                    self.compare(Relation::Eq, value, &Operand::ordering(position as i128 - 1))
                }
                _ => Operand::bool(true),
            },
            Pattern::Equal(bound) => self.against(Relation::Eq, value, Some(bound)),
            Pattern::Range { start, end, inclusive } => {
                let above = self.against(Relation::Ge, value, start.as_ref());
                let below = self.against(Relation::up_to(*inclusive), value, end.as_ref());
                self.logical(Operator::And, &above, &below)
            }
            Pattern::Or(cases) => cases.iter().fold(Operand::bool(false), |any, case| {
                let matches = self.test(case, value);
                self.logical(Operator::Or, &any, &matches)
            }),
            _ => Operand::bool(true),
        };
        for (inner, part) in self.inner_patterns(pattern, value, can_fail) {
            let inner = self.test(inner, &part);
            matches = self.logical(Operator::And, &matches, &inner);
        }
        matches
    }

    /// In how many ways `value` matches, as a `u64`: a way takes one of each set of alternatives.
    pub(super) fn count_matches(&mut self, pattern: &Pattern, value: &Operand) -> Flow {
        if let Pattern::Or(cases) = pattern {
            return cases.iter().try_fold(Operand::integer(0, Scalar::U64), |sum, case| {
                let ways = self.count_matches(case, value)?;
                self.binary(Operator::Add, &sum, &ways)
            });
        }
        let matches = self.test(pattern, value);
        let mut product = self.cast(&matches, &Type::Scalar(Scalar::U64));
        for (inner, part) in self.inner_patterns(pattern, value, has_alternatives) {
            if has_alternatives(inner) {
                let ways = self.count_matches(inner, &part)?;
                product = self.binary(Operator::Mul, &product, &ways)?;
            }
        }
        Ok(product)
    }

    /// Sets the variables of a pattern that `value` matches.
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Operand) {
        match pattern {
            Pattern::Bind(variable, _) => self.set_variable(*variable, value),
            // The first alternative that matches goes last, and wins.
            Pattern::Or(cases) if binds(pattern) => {
                for case in cases.iter().rev() {
                    let matches = self.test(case, value);
                    self.nested(format_args!("if ({matches})"), |this| this.bind(case, value));
                }
            }
            _ => {}
        }
        for (inner, part) in self.inner_patterns(pattern, value, binds) {
            self.bind(inner, &part);
        }
    }

    /// The patterns in `pattern` that all have to match, each with its part of `value`. There are
    /// none unless they are `wanted`, since it takes code to get at the fields of a variant.
    fn inner_patterns(
        &mut self,
        pattern: &Pattern,
        value: &Operand,
        wanted: fn(&Pattern) -> bool,
    ) -> Vec<(&'static Pattern, Operand)> {
        let (pattern, variant) = match *pattern {
            Pattern::Bind(_, inner) => return vec![(inner, value.clone())],
            Pattern::Named(variant, inner) => (inner, self.source.variants[variant]),
            _ => (pattern, None),
        };
        let mut parts = || match (&value.ty, variant) {
            (Type::Enum(choice), Some(position)) => self.payload(choice, value, position),
            _ => self.parts(value),
        };
        match *pattern {
            _ if !wanted(pattern) => Vec::new(),
            Pattern::Items { front, back } => {
                let mut parts = parts();
                let last = parts.split_off(parts.len() - back.len());
                front.iter().zip(parts).chain(back.iter().zip(last)).collect()
            }
            Pattern::Fields(fields) => {
                let (parts, shape) = (parts(), shape_of(&value.ty, variant));
                let part = |name| parts[field_position(&shape, name)].clone();
                fields.iter().map(|(name, inner)| (inner, part(name))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn against(&mut self, relation: Relation, value: &Operand, bound: Option<&Bound>) -> Operand {
        let bound = match bound {
            None => return Operand::bool(true),
            Some(Bound::Literal(bound)) => literal(*bound, &value.ty),
            Some(Bound::Constant(index)) => self.constant(*index),
        };
        self.compare(relation, value, &bound)
    }
}

fn can_fail(pattern: &Pattern) -> bool {
    contains(pattern, |part| {
        matches!(part, Pattern::Equal(_) | Pattern::Range { .. } | Pattern::Named(..))
    })
}

fn binds(pattern: &Pattern) -> bool {
    contains(pattern, |part| matches!(part, Pattern::Bind(..)))
}

pub(super) fn has_alternatives(pattern: &Pattern) -> bool {
    contains(pattern, |part| matches!(part, Pattern::Or(_)))
}

fn contains(pattern: &Pattern, wanted: fn(&Pattern) -> bool) -> bool {
    let inside = |inner| contains(inner, wanted);
    wanted(pattern)
        || match pattern {
            Pattern::Bind(_, inner) | Pattern::Named(_, inner) => inside(inner),
            Pattern::Items { front, back } => front.iter().chain(*back).any(inside),
            Pattern::Fields(fields) => fields.iter().any(|(_, inner)| inside(inner)),
            Pattern::Or(cases) => cases.iter().any(inside),
            Pattern::Any | Pattern::Equal(_) | Pattern::Range { .. } => false,
        }
}
