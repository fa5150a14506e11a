//! The walk over expressions.

use super::operand::{Operand, scalar};
use super::place::{field_position, option_parts};
use super::value::{literal, literal_for_cast, part_types};
use super::{Captured, Diverges, Flow, Translator};
use crate::closure::tree::{Expr, Operator, Range, Relation};
use cl_core::Fault;
use cl_core::internal::{Scalar, Type};

impl Translator<'_> {
    /// Evaluates `expr`, to an operand that no later statement changes.
    pub(super) fn value(&mut self, expr: &Expr) -> Flow {
        if let Expr::At(origin, operation) = *expr {
            return self.at(origin, |this| this.value(operation));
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
                other => panic!("`cl!` took {other:?} for a value"),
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
            Expr::Repeat(item, slot) => {
                let item = self.value(item)?;
                self.repeat(&item, &slots[slot])
            }
            Expr::Struct(fields, rest, slot) => self.struct_literal(fields, rest, &slots[slot])?,
            Expr::Len(items) => self.len(items)?,
            Expr::IsEmpty(items) => {
                let len = self.len(items)?;
                self.compare(Relation::Eq, &len, &Operand::integer(0, Scalar::USIZE))
            }
            Expr::Negate(operand) => self.value(operand).map(|x| self.negate(&x))?,
            Expr::Not(operand) => self.value(operand).map(|x| self.not(&x))?,
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(operator, &left, &right)?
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
            Expr::Call(helper, args) => self.call(helper, args)?,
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
            Expr::At(..) => unreachable!("`value` unwraps it"),
        })
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Operand>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn struct_literal(&mut self, fields: &[(&str, Expr)], rest: Option<&Expr>, ty: &Type) -> Flow {
        let mut given = vec![None; part_types(ty).len()];
        for (name, value) in fields {
            given[field_position(ty, name)] = Some(self.value(value)?);
        }
        let rest = rest.map(|rest| self.value(rest)).transpose()?;
        let rest = rest.map(|rest| self.parts(&rest)).unwrap_or_default();
        let part =
            |(position, given): (usize, Option<_>)| given.unwrap_or_else(|| rest[position].clone());
        Ok(self.assemble(ty, &given.into_iter().enumerate().map(part).collect::<Vec<_>>()))
    }

    fn contains(&mut self, range: &Range, value: &Expr) -> Flow {
        let (start, end) = (self.value(&range.start)?, self.value(&range.end)?);
        let value = self.value(value)?;
        let above = self.compare(Relation::Le, &start, &value);
        let below = self.compare(Relation::up_to(range.inclusive), &value, &end);
        self.binary(Operator::And, &above, &below)
    }

    fn call(&mut self, helper: usize, args: &[Expr]) -> Flow {
        let Captured::Helper(helper) = &self.captures[helper] else {
            panic!("`cl!` called what is not a closure")
        };
        let args = self.values(args)?;
        assert!(args.iter().map(|arg| &arg.ty).eq(&helper.parameters), "`cl!` mistook a type");
        let args: String = args.iter().map(|arg| format!(", {arg}")).collect();
        self.cost.add(helper.cost);
        let code = format!("{}(env{args})", helper.name);
        let result = self.temporary(helper.result.clone(), code);
        if helper.can_fault {
            self.can_fault = true;
            self.nested("if (env->faulted)", Self::leave_with_zero);
        }
        Ok(result)
    }
}
