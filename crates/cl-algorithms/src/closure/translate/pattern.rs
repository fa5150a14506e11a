//! Whether a value matches a pattern, and what that binds.

use super::Translator;
use super::operand::Operand;
use super::place::option_parts;
use super::value::literal;
use crate::closure::tree::{Bound, Operator, Pattern, Relation};

impl Translator<'_> {
    /// Tests have no effects, so all parts are tested, even the value in a `None`.
    pub(super) fn test(&mut self, pattern: &Pattern, value: &Operand) -> Operand {
        let mut matches = match pattern {
            Pattern::Equal(bound) => self.against(Relation::Eq, value, Some(bound)),
            Pattern::Range { start, end, inclusive } => {
                let above = self.against(Relation::Ge, value, start.as_ref());
                let below = self.against(Relation::up_to(*inclusive), value, end.as_ref());
                self.logical(Operator::And, &above, &below)
            }
            Pattern::None => self.not(&option_parts(value).0),
            Pattern::Some(_) => option_parts(value).0,
            Pattern::Or(cases) => cases.iter().fold(Operand::bool(false), |any, case| {
                let matches = self.test(case, value);
                self.logical(Operator::Or, &any, &matches)
            }),
            _ => Operand::bool(true),
        };
        for (inner, part) in self.inner_patterns(pattern, value) {
            let inner = self.test(inner, &part);
            matches = self.logical(Operator::And, &matches, &inner);
        }
        matches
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
        for (inner, part) in self.inner_patterns(pattern, value) {
            self.bind(inner, &part);
        }
    }

    /// The patterns in `pattern` that all have to match, each with its part of `value`.
    fn inner_patterns(
        &mut self,
        pattern: &Pattern,
        value: &Operand,
    ) -> Vec<(&'static Pattern, Operand)> {
        match *pattern {
            Pattern::Bind(_, inner) => vec![(inner, value.clone())],
            Pattern::Some(inner) => vec![(inner, option_parts(value).1)],
            Pattern::Items { front, back } => {
                let mut parts = self.parts(value);
                let last = parts.split_off(parts.len() - back.len());
                front.iter().zip(parts).chain(back.iter().zip(last)).collect()
            }
            Pattern::Fields(fields) => {
                fields.iter().map(|(name, inner)| (inner, self.field(value, name))).collect()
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

fn binds(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Bind(..) => true,
        Pattern::Some(inner) => binds(inner),
        Pattern::Items { front, back } => front.iter().chain(*back).any(binds),
        Pattern::Fields(fields) => fields.iter().any(|(_, inner)| binds(inner)),
        Pattern::Or(cases) => cases.iter().any(binds),
        Pattern::Any | Pattern::Equal(_) | Pattern::Range { .. } | Pattern::None => false,
    }
}
