//! The methods of a captured `Atomic`: the functions of `atomic.cl`.

use super::operand::{Operand, scalar, unsigned};
use super::{Flow, Translator};
use crate::closure::tree::Expr;

impl Translator<'_> {
    pub(super) fn atomic(&mut self, name: &str, capture: usize, args: &[Expr]) -> Flow {
        let row = self.row(&Expr::Capture(capture))?;
        let item = row.item_type();
        let ty = scalar(item);
        let prefix = format!("rust_atomic_{}_", ty.c_name());
        let macros = [
            ("METHOD(name)", &*format!("{prefix}##name")),
            ("SELF", ty.c_name()),
            ("SELF_UNSIGNED", unsigned(ty).c_name()),
            ("SELF_BITS", &ty.bits().to_string()),
            ("SELF_IS_FLOAT", if ty.is_float() { "1" } else { "0" }),
        ];
        self.instantiate(cl_kernels::closure::ATOMIC, &macros);

        let args = self.values(args)?;
        let element = self.element(&row, &args[0])?;
        let operands: String = args[1..].iter().map(|arg| format!(", {arg}")).collect();
        let function = if name == "store" { "swap" } else { name };
        let previous =
            self.temporary(item.clone(), format!("{prefix}{function}(&{element}{operands})"));
        Ok(if name == "store" { Operand::unit() } else { previous })
    }
}
