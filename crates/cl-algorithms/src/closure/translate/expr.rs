//! The walk over expressions.

use super::items::Row;
use super::operand::{Operand, scalar};
use super::place::{field_position, option_parts};
use super::text::SEARCHES;
use super::value::{literal, literal_for_cast, part_types, shape_of};
use super::{Captured, Diverges, Flow, Translator};
use crate::closure::tree::{Expr, Operator, Range, Relation};
use cl_core::Fault;
use cl_core::internal::Type;

impl Translator<'_> {
    /// Evaluates `expr`, to an operand that no later statement changes.
    pub(super) fn value(&mut self, expr: &Expr) -> Flow {
        match *expr {
            Expr::At(origin, operation) => return self.at(origin, |this| this.value(operation)),
            Expr::Overloaded(callee, operation) if self.source.callees[callee].is_none() => {
                return self.value(operation);
            }
            _ => {}
        }
        self.enclosing += 1;
        // Past the limit the code is left unfinished, and its cost keeps it from being built.
        let value =
            if self.cost.reach(self.enclosing) { self.evaluate(expr) } else { Err(Diverges) };
        self.enclosing -= 1;
        value
    }

    fn evaluate(&mut self, expr: &Expr) -> Flow {
        let slots = &self.source.slots;
        Ok(match *expr {
            Expr::Unit => Operand::unit(),
            Expr::Bool(value) => Operand::bool(value),
            Expr::Literal(value, slot) => literal(value, &slots[slot]),
            Expr::LiteralForCast(value, slot) => literal_for_cast(value, scalar(&slots[slot])),
            Expr::Constant(index) => self.constant(index),
            Expr::Capture(index) => match &self.captures[index] {
                Captured::Value(code, ty) => Operand::new(code.clone(), ty.clone()),
                other => {
                    let row = Row::captured(other).expect("a capture is a value or a buffer");
                    self.list(&row, &Operand::position(0), &row.len)
                }
            },
            Expr::Variable(index) if !self.source.function.variables[index].assigned => {
                self.place(expr)?
            }
            Expr::Variable(_) | Expr::Field(..) | Expr::Index(..) => {
                let place = self.place(expr)?;
                self.copy(&place)
            }
            Expr::Items(items, slot) => {
                let items = self.values(items)?;
                self.assemble(&slots[slot], &items)
            }
            Expr::Construct(items, variant, slot) => {
                let items = self.values(items)?;
                self.construct(&slots[slot], self.source.variants[variant], &items)
            }
            Expr::Repeat(item, slot) => {
                let item = self.value(item)?;
                self.repeat(&item, &slots[slot])
            }
            Expr::Struct(fields, rest, variant, slot) => {
                self.struct_literal(fields, rest, self.source.variants[variant], &slots[slot])?
            }
            Expr::View(base, span) => self.view(base, span, false)?,
            Expr::GetView(base, span) => self.view(base, span, true)?,
            Expr::Negate(operand) => self.value(operand).map(|x| self.negate(&x))?,
            Expr::Not(operand) => self.value(operand).map(|x| self.not(&x))?,
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(operator, &left, &right)?
            }
            Expr::Compare(relation, list, &Expr::Text(text)) => {
                self.value(list).map(|list| self.compare_with_text(relation, &list, text))?
            }
            Expr::Compare(relation, &Expr::Text(text), list) => {
                let relation = relation.mirrored();
                self.value(list).map(|list| self.compare_with_text(relation, &list, text))?
            }
            Expr::Compare(relation, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.compare(relation, &left, &right)
            }
            Expr::Contains(range, value) => self.contains(range, value)?,
            Expr::And(left, right) => self.short_circuit("", left, right)?,
            Expr::Or(left, right) => self.short_circuit("!", left, right)?,
            Expr::Cast(operand, slot) => {
                self.value(operand).map(|x| self.cast(&x, &slots[slot]))?
            }
            Expr::Assign(target, value) => {
                let value = self.value(value)?;
                self.assign(target, &value)?;
                Operand::unit()
            }
            Expr::Update(operator, place, operand) => {
                let (operand, place) = (self.value(operand)?, self.place(place)?);
                let value = self.binary(operator, &place, &operand)?;
                self.store(&place, &value);
                Operand::unit()
            }
            Expr::Call(callee, helper, args) => self.call(callee, helper, args)?,
            Expr::Overloaded(callee, operation) => {
                let definition = self.source.callees[callee].expect("`value` unwraps the others");
                self.overloaded(definition, operation)?
            }
            Expr::Method(name, [Expr::Capture(index), args @ ..], slot)
                if let Captured::Keyed(map) = &self.captures[*index] =>
            {
                self.keyed_method(map, name, args, &slots[slot])?
            }
            Expr::Method(name, [Expr::Capture(index), args @ ..], slot)
                if let Captured::Shaped(grid) = &self.captures[*index] =>
            {
                self.grid_method(grid, name, args, &slots[slot])?
            }
            Expr::Method(name @ ("len" | "is_empty" | "get" | "first" | "last"), args, slot) => {
                self.items_method(name, args, &slots[slot])?
            }
            Expr::Method(name, [list, pattern], slot) if SEARCHES.contains(&name) => {
                self.search(name, list, pattern, &slots[slot])?
            }
            Expr::Method(name, args, slot) => {
                let args = self.values(args)?;
                let result = self.method(name, &args, &slots[slot])?;
                assert_eq!(result.ty, slots[slot], "`cl!` mistook the type of `{name}`");
                result
            }
            Expr::LazyMethod(name, args, parameters, body, slot) => {
                let args = self.values(args)?;
                self.lazy_method(name, &args, (parameters, body), &slots[slot])?
            }
            Expr::Atomic(name, capture, args) => self.atomic(name, capture, args)?,
            Expr::Block(statements, value) => {
                self.values(statements)?;
                self.value(value)?
            }
            Expr::Bind(pattern, value) => {
                let value = self.value(value)?;
                self.bind(pattern, &value);
                Operand::unit()
            }
            Expr::Let(pattern, value) => {
                let value = self.value(value)?;
                let matches = self.test(pattern, &value);
                self.nested(format_args!("if ({matches})"), |this| this.bind(pattern, &value));
                matches
            }
            Expr::If(condition, then, otherwise) => {
                let condition = self.value(condition)?;
                self.branch(&condition, |this| this.value(then), |this| this.value(otherwise))?
            }
            Expr::Match(value, arms) => self.choose(value, arms)?,
            Expr::Labelled(id, body) => self.labelled(id, body)?,
            Expr::Loop(id, body) => self.forever(id, None, body)?,
            Expr::While(id, condition, body) => self.forever(id, Some(condition), body)?,
            Expr::For(id, pattern, items, body) => self.for_each(id, pattern, items, body)?,
            Expr::Break(id, value) => {
                return Err(self.value(value).map(|x| self.jump_out(id, &x))?);
            }
            Expr::Continue(id) => return Err(self.jump_back(id)),
            Expr::Return(value) => return Err(self.value(value).map(|x| self.leave(&x))?),
            Expr::Try(option) => {
                let (is_some, value) = option_parts(&self.value(option)?);
                self.nested(format_args!("if (!{is_some})"), Self::leave_with_zero);
                value
            }
            Expr::Panic => return Err(self.fault(Fault::Panic, None)),
            Expr::Text(_) => panic!("`cl!` took a byte string for a value"),
            Expr::At(..) => unreachable!("`value` unwraps it"),
        })
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Operand>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn struct_literal(
        &mut self,
        fields: &[(&str, Expr)],
        rest: Option<&Expr>,
        variant: Option<usize>,
        ty: &Type,
    ) -> Flow {
        let shape = shape_of(ty, variant);
        let mut given = vec![None; part_types(&shape).len()];
        for (name, value) in fields {
            given[field_position(&shape, name)] = Some(self.value(value)?);
        }
        let rest = rest.map(|rest| self.value(rest)).transpose()?;
        let rest = rest.map(|rest| self.parts(&rest)).unwrap_or_default();
        let part =
            |(position, given): (usize, Option<_>)| given.unwrap_or_else(|| rest[position].clone());
        Ok(self.construct(
            ty,
            variant,
            &given.into_iter().enumerate().map(part).collect::<Vec<_>>(),
        ))
    }

    fn contains(&mut self, range: &Range, value: &Expr) -> Flow {
        let (start, end) = (self.value(&range.start)?, self.value(&range.end)?);
        let value = self.value(value)?;
        let above = self.compare(Relation::Le, &start, &value);
        let below = self.compare(Relation::up_to(range.inclusive), &value, &end);
        self.binary(Operator::And, &above, &below)
    }
}
