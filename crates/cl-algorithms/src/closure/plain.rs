//! Operators that a device has an atomic for.

use super::source::Source;
use super::tree::{Expr, Operator, Pattern};

/// What a closure does, if that is one built-in operation on its two parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plain {
    Add,
    Min,
    Max,
}

impl Source {
    pub(super) fn plain(&self) -> Option<Plain> {
        let &[Pattern::Bind(a, Pattern::Any), Pattern::Bind(b, Pattern::Any)] =
            self.function.parameters
        else {
            return None;
        };
        let (plain, x, y) = match *self.bare(&self.function.body) {
            Expr::Binary(Operator::Add, x, y) => (Plain::Add, x, y),
            Expr::Method("wrapping_add", [x, y], _) => (Plain::Add, x, y),
            Expr::Method("min", [x, y], _) => (Plain::Min, x, y),
            Expr::Method("max", [x, y], _) => (Plain::Max, x, y),
            _ => return None,
        };
        let (&Expr::Variable(x), &Expr::Variable(y)) = (self.bare(x), self.bare(y)) else {
            return None;
        };
        ([x, y] == [a, b] || [x, y] == [b, a]).then_some(plain)
    }

    /// Without the nodes that change nothing.
    fn bare<'a>(&self, expr: &'a Expr) -> &'a Expr {
        match *expr {
            Expr::At(_, inner) | Expr::Block([], inner) => self.bare(inner),
            Expr::Overloaded(callee, inner) if self.callees[callee].is_none() => self.bare(inner),
            _ => expr,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cl;

    #[test]
    fn only_one_operation_on_both_parameters_is_plain() {
        assert_eq!(cl!(|a: u32, b: u32| a + b).plain(), Some(Plain::Add));
        assert_eq!(cl!(|a: i64, b: i64| { b.wrapping_add(a) }).plain(), Some(Plain::Add));
        assert_eq!(cl!(|a: i32, b: i32| a.min(b)).plain(), Some(Plain::Min));
        assert_eq!(cl!(|a: u32, b: u32| b.max(a)).plain(), Some(Plain::Max));
        assert_eq!(cl!(|a: u32, _b: u32| a + a).plain(), None);
        assert_eq!(cl!(|a: u32, b: u32| a + b + 1).plain(), None);
        assert_eq!(cl!(|a: u32, b: u32| a.saturating_add(b)).plain(), None);
        let shadowed = cl!(|a: u32, b: u32| {
            let b = b / 2;
            a + b
        });
        assert_eq!(shadowed.plain(), None);
    }
}
