//! `if`, `match`, `&&` and `||`.

use super::operand::{BOOL, Operand, either};
use super::pattern::has_alternatives;
use super::{Diverges, Flow, Translator};
use crate::closure::tree::{Arm, Expr};
use cl_core::internal::Type;

/// Where several paths leave their value. It is empty as long as none gets there.
#[derive(Default)]
pub(super) struct Join(Option<Operand>);

impl Join {
    pub(super) fn is_reached(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn value(self) -> Flow {
        self.0.ok_or(Diverges)
    }
}

impl Translator<'_> {
    pub(super) fn arrive(&mut self, join: &mut Join, value: Flow) {
        let Ok(value) = value else { return };
        let place = match join.0.take() {
            Some(place) => {
                let known = either(place.known, value.known);
                place.within(known)
            }
            None if value.ty == Type::Unit => Operand::unit(),
            None => {
                let name = self.fresh("joined");
                self.declare(name, &value.ty).within(value.known)
            }
        };
        self.store(&place, &value);
        join.0 = Some(place);
    }

    pub(super) fn branch(
        &mut self,
        condition: &Operand,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let mut join = Join::default();
        self.nested(format_args!("if ({condition})"), |this| {
            let value = then(this);
            this.arrive(&mut join, value);
        });
        let before = self.statements.len();
        let is_empty = self.nested("else", |this| {
            let start = this.statements.len();
            let value = otherwise(this);
            this.arrive(&mut join, value);
            this.statements.len() == start
        });
        if is_empty {
            self.statements.truncate(before);
        }
        join.value()
    }

    /// Evaluates `right` only if `left` holds, or with `not` only if it does not.
    pub(super) fn short_circuit(&mut self, not: &str, left: &Expr, right: &Expr) -> Flow {
        let left = self.value(left)?;
        let result = self.temporary(BOOL, left);
        self.nested(format_args!("if ({not}{result})"), |this| {
            if let Ok(right) = this.value(right) {
                this.store(&result, &right);
            }
        });
        Ok(result)
    }

    /// Arms follow one another and jump to the end: nesting hundreds would exceed C's limits.
    pub(super) fn choose(&mut self, value: &Expr, arms: &[Arm]) -> Flow {
        let value = self.value(value)?;
        let (mut join, end) = (Join::default(), self.fresh("matched"));
        let (last, others) = arms.split_last().ok_or(Diverges)?;
        for arm in others {
            let matches = self.test(&arm.pattern, &value);
            self.nested(format_args!("if ({matches})"), |this| {
                this.bind(&arm.pattern, &value);
                _ = this.guarded(arm, &value, |this| {
                    if let Ok(result) = this.value(&arm.body) {
                        this.arrive(&mut join, Ok(result));
                        this.line(format_args!("goto {end};"));
                    }
                });
            });
        }
        // A match is exhaustive, and guards do not count towards that: what is left matches the
        // last arm, or nothing is left.
        let jumps = join.is_reached();
        self.bind(&last.pattern, &value);
        let result = self.value(&last.body);
        self.arrive(&mut join, result);
        if jumps {
            self.line(format_args!("{end}:;"));
        }
        join.value()
    }

    /// Runs `body` if the arm's guard holds. Rust tries it for each alternative that matches.
    fn guarded(&mut self, arm: &Arm, value: &Operand, body: impl FnOnce(&mut Self)) -> Flow<()> {
        let Some(guard) = &arm.guard else {
            body(self);
            return Ok(());
        };
        let mut retry = None;
        if arm.guard_has_effects && has_alternatives(&arm.pattern) {
            let ways = self.count_matches(&arm.pattern, value)?;
            let (left, label) = (self.temporary(ways.ty.clone(), ways), self.fresh("guard"));
            // Not a loop, which would catch the `break` and `continue` of the guard and the body.
            self.line(format_args!("{label}: __attribute__((unused));"));
            retry = Some(format!("if (--{left} != 0) goto {label};"));
        }
        let holds = self.value(guard)?;
        self.nested(format_args!("if ({holds})"), body);
        retry.into_iter().for_each(|jump| self.line(jump));
        Ok(())
    }
}
