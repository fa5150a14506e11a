//! Operators that work field by field, each with an operation that a device has an atomic for.

use super::source::Source;
use super::tree::{Expr, Literal, Operator, Pattern};
use cl_core::internal::{Scalar, Type};

/// Expressions and calls that nest deeper are not looked into.
const DEEPEST: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Add,
    Min,
    Max,
}

/// What an operator does with the number at one offset of both its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plain {
    pub(crate) offset: usize,
    pub(crate) scalar: Scalar,
    pub(crate) operation: Operation,
}

impl Plain {
    /// Which of two zeros is the least depends on their order.
    pub(super) fn commutes(&self) -> bool {
        self.operation == Operation::Add || !self.scalar.is_float()
    }
}

/// What is known of a value.
#[derive(Clone)]
enum Known {
    /// A part of the left or the right operand.
    Input { is_left: bool, offset: usize, ty: Type },
    /// Numbers, each with its offset in this value.
    Results(Vec<(usize, Plain)>),
}

impl Known {
    fn part(&self, position: usize) -> Option<Self> {
        let Self::Input { is_left, offset, ty } = self else { return None };
        let (inner, ty) = ty.placed_parts().into_iter().nth(position)?;
        Some(Self::Input { is_left: *is_left, offset: offset + inner, ty })
    }

    fn field(&self, name: &str) -> Option<Self> {
        let Self::Input { ty, .. } = self else { return None };
        self.part(position_of(ty, name)?)
    }
}

fn position_of(ty: &Type, name: &str) -> Option<usize> {
    let Type::Struct(shape) = ty else { return None };
    shape.fields.iter().position(|field| field.name == name)
}

impl Source {
    /// One for each number of `ty`, if this operator on two of those does nothing else.
    pub(super) fn plain(&self, ty: Type) -> Option<Vec<Plain>> {
        let operands =
            [true, false].map(|is_left| Known::Input { is_left, offset: 0, ty: ty.clone() });
        let Known::Results(results) = self.applied(&operands, DEEPEST)? else { return None };
        results
            .into_iter()
            .map(|(offset, plain)| (offset == plain.offset).then_some(plain))
            .collect()
    }

    fn applied(&self, arguments: &[Known], depth: usize) -> Option<Known> {
        let function = self.function;
        let mut reader = Reader { source: self, variables: vec![None; function.variables.len()] };
        for (pattern, argument) in function.parameters.iter().zip(arguments) {
            reader.bind(pattern, argument)?;
        }
        reader.read(&function.body, depth)
    }
}

/// It gives up on all but a few forms, none of which has an effect or can fault.
struct Reader<'a> {
    source: &'a Source,
    variables: Vec<Option<Known>>,
}

impl Reader<'_> {
    fn bind(&mut self, pattern: &Pattern, value: &Known) -> Option<()> {
        match *pattern {
            Pattern::Any => Some(()),
            Pattern::Bind(variable, inner) => {
                self.variables[variable] = Some(value.clone());
                self.bind(inner, value)
            }
            Pattern::Named(_, inner) => self.bind(inner, value),
            Pattern::Items { front, back: [] } => {
                front.iter().enumerate().try_for_each(|(i, part)| self.bind(part, &value.part(i)?))
            }
            Pattern::Fields(fields) => {
                fields.iter().try_for_each(|(name, part)| self.bind(part, &value.field(name)?))
            }
            _ => None,
        }
    }

    fn read(&mut self, expr: &Expr, depth: usize) -> Option<Known> {
        let (source, inner) = (self.source, depth.checked_sub(1)?);
        match *expr {
            Expr::At(_, expr) => self.read(expr, depth),
            Expr::Overloaded(callee, expr) => match (source.callees[callee], expr) {
                (None, _) => self.read(expr, depth),
                (_, Expr::Binary(_, x, y)) => self.call(callee, [*x, *y], inner),
                (_, Expr::Method(_, args, _)) => self.call(callee, *args, inner),
                _ => None,
            },
            Expr::Call(callee, _, args) => self.call(callee, args, inner),
            Expr::Variable(variable) => self.variables[variable].clone(),
            Expr::Field(base, name) => self.read(base, inner)?.field(name),
            Expr::Index(base, &Expr::Literal(Literal::Integer(index), _)) => {
                self.read(base, inner)?.part(index.try_into().ok()?)
            }
            Expr::Block(statements, value) => {
                for statement in statements {
                    let Expr::Bind(pattern, value) = statement else { return None };
                    let value = self.read(value, inner)?;
                    self.bind(pattern, &value)?;
                }
                self.read(value, inner)
            }
            Expr::Binary(Operator::Add, x, y) => self.operation(Operation::Add, [x, y], inner),
            Expr::Method("wrapping_add", [x, y], _) => {
                self.operation(Operation::Add, [x, y], inner)
            }
            Expr::Method("min", [x, y], _) => self.operation(Operation::Min, [x, y], inner),
            Expr::Method("max", [x, y], _) => self.operation(Operation::Max, [x, y], inner),
            Expr::Items(parts, slot) | Expr::Construct(parts, _, slot) => {
                let parts = parts.iter().enumerate().map(|(position, part)| (Some(position), part));
                self.assembled(&source.slots[slot], parts, inner)
            }
            Expr::Struct(fields, None, _, slot) => {
                let ty = &source.slots[slot];
                self.assembled(
                    ty,
                    fields.iter().map(|(name, part)| (position_of(ty, name), part)),
                    inner,
                )
            }
            _ => None,
        }
    }

    fn call<'e>(
        &mut self,
        callee: usize,
        args: impl IntoIterator<Item = &'e Expr>,
        depth: usize,
    ) -> Option<Known> {
        let definition = self.source.callees[callee]?;
        let args: Option<Vec<_>> = args.into_iter().map(|arg| self.read(arg, depth)).collect();
        (definition.source)().applied(&args?, depth)
    }

    fn operation(
        &mut self,
        operation: Operation,
        sides: [&Expr; 2],
        depth: usize,
    ) -> Option<Known> {
        match [self.read(sides[0], depth)?, self.read(sides[1], depth)?] {
            [
                Known::Input { is_left, offset, ty: Type::Scalar(scalar) },
                Known::Input { is_left: other_is_left, offset: other_offset, .. },
            ] if is_left != other_is_left && offset == other_offset => {
                Some(Known::Results(vec![(0, Plain { offset, scalar, operation })]))
            }
            _ => None,
        }
    }

    fn assembled<'e>(
        &mut self,
        ty: &Type,
        parts: impl ExactSizeIterator<Item = (Option<usize>, &'e Expr)>,
        depth: usize,
    ) -> Option<Known> {
        let (places, mut all) = (ty.placed_parts(), Vec::new());
        if places.len() != parts.len() {
            return None;
        }
        for (position, part) in parts {
            let Known::Results(results) = self.read(part, depth)? else { return None };
            let start = places[position?].0;
            all.extend(results.into_iter().map(|(offset, plain)| (start + offset, plain)));
        }
        Some(Known::Results(all))
    }
}

#[cfg(test)]
mod tests {
    use super::Operation::{self, *};
    use crate::{Body, Element, Func, cl, device};

    fn operations<T: Element>(
        operator: Func<(T, T), T, impl Body<(T, T), T>>,
    ) -> Option<Vec<Operation>> {
        Some(operator.plain()?.iter().map(|plain| plain.operation).collect())
    }

    #[derive(Clone, Copy, Element)]
    struct Span {
        low: i32,
        ends: [u32; 2],
    }

    #[device]
    impl std::ops::Add for Span {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            let Span { low, ends: [first, second] } = other;
            Span { ends: [self.ends[0] + first, second.max(self.ends[1])], low: low.min(self.low) }
        }
    }

    #[test]
    fn an_operation_on_each_field_is_plain() {
        assert_eq!(operations(cl!(|a: u32, b: u32| a + b)), Some(vec![Add]));
        assert_eq!(operations(cl!(|a: i64, b: i64| b.wrapping_add(a))), Some(vec![Add]));
        let pairs = cl!(|(a, b): (u32, i64), c: (u32, i64)| (a.max(c.0), b + c.1));
        assert_eq!(operations(pairs), Some(vec![Max, Add]));
        assert_eq!(operations(cl!(|a: Span, b: Span| a + b)), Some(vec![Add, Max, Min]));
    }

    #[test]
    fn nothing_else_is() {
        type Two = (u32, u32);
        assert_eq!(operations(cl!(|a: u32, _b: u32| a + a)), None);
        assert_eq!(operations(cl!(|a: u32, b: u32| a + b + 1)), None);
        assert_eq!(operations(cl!(|a: u32, b: u32| a.saturating_add(b))), None);
        assert_eq!(operations(cl!(|a: Two, b: Two| (a.1 + b.1, a.0 + b.0))), None);
        assert_eq!(operations(cl!(|a: Two, b: Two| (a.0 + b.1, a.1 + b.0))), None);
        assert_eq!(operations(cl!(|a: Two, b: Two| (a.0 + b.0, a.1))), None);
        assert_eq!(operations(cl!(|a: Two, b: Two| a.max(b))), None);
        let changed = cl!(|a: u32, mut b: u32| {
            b /= 2;
            a + b
        });
        assert_eq!(operations(changed), None);
    }
}
