//! What becomes of a panic.

use super::operand::Operand;
use super::{Diverges, Flow, Translator};
use crate::closure::tree::Origin;
use cl_core::Fault;
use cl_core::internal::FaultSite;

/// An index and a length.
type Values<'a> = Option<[&'a Operand; 2]>;

impl Translator<'_> {
    /// Blames `origin` for the faults of `operation`, but for those of operands with their own.
    pub(super) fn at<T>(
        &mut self,
        origin: &'static Origin,
        operation: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.origin.replace(origin);
        let result = operation(self);
        self.origin = outer;
        result
    }

    pub(super) fn fault(&mut self, kind: Fault, values: Values<'_>) -> Diverges {
        let Origin { file, line, message } = *self.origin.expect("`cl!` locates what can fault");
        let site = self.g.fault_site(FaultSite { kind, file, line, message });
        self.can_fault = true;
        self.line(match values {
            Some([index, len]) => format!("raise_fault_with(env, {site}, {index}, {len});"),
            None => format!("raise_fault(env, {site});"),
        });
        self.leave_with_zero()
    }

    /// Follows a call of code that can fault.
    pub(super) fn leave_if_faulted(&mut self) {
        self.can_fault = true;
        self.nested("if (env->faulted)", Self::leave_with_zero);
    }

    /// Faults if `condition` holds. One that is known not to costs nothing, not even a wait.
    pub(super) fn fault_if(&mut self, condition: &Operand, kind: Fault) -> Flow<()> {
        self.fault_with(condition, kind, None)
    }

    pub(super) fn fault_with(
        &mut self,
        condition: &Operand,
        kind: Fault,
        values: Values<'_>,
    ) -> Flow<()> {
        let raise = |this: &mut Self| this.fault(kind, values);
        match condition.constant() {
            Some(0) => {}
            Some(_) => return Err(raise(self)),
            None => _ = self.nested(format_args!("if ({condition})"), raise),
        }
        Ok(())
    }
}
