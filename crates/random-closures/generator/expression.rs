//! Expressions. Each is safe to put beside any operator.

use crate::operations::{Accuracy, Slot};
use crate::types::{Class, Scalar, Type};
use crate::writer::{DIVIDED, Writer, watch};

/// An operation, by its index, with its two types.
type Choice = (usize, Type, Type);

impl Writer {
    pub(crate) fn expression(&mut self, ty: &Type, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        self.scoped(|this| {
            // Rust borrows some operands, so an expression assigns to no variable from outside it.
            this.scope.variables.iter_mut().for_each(|variable| variable.mutable = false);
            this.scope.constant |= this.random.percent(8);
            match this.random.below(100) {
                0..10 => this.leaf(ty),
                10..32 => format!("({})", this.control(ty, depth)),
                32..55 if ty.scalar().is_none() => this.construct(ty, depth),
                _ => match this.choose(Some(ty), false) {
                    Some(choice) => this.apply(choice, depth),
                    None => this.construct(ty, depth),
                },
            }
        })
    }

    /// One of the operations that were written least, with its type.
    pub(crate) fn rare_operation(&mut self, depth: usize) -> (String, Type) {
        let (index, t, u) = self.choose(None, false).expect("any result will do");
        let ty = self.operations[index].result.resolve(&t, &u);
        (self.apply((index, t, u), depth), ty)
    }

    pub(crate) fn approximation(&mut self, ty: &Type, depth: usize) -> String {
        let choice = self.choose(Some(ty), true).expect("it is a float");
        self.scoped(|this| {
            this.scope.constant = this.random.percent(35);
            this.apply(choice, depth)
        })
    }

    fn choose(&mut self, result: Option<&Type>, approximate: bool) -> Option<Choice> {
        let mut choices = Vec::new();
        for (index, operation) in self.operations.clone().into_iter().enumerate() {
            let (mut guesses, u) = (vec![self.ty(operation.t)], self.ty(operation.u));
            if let Some(result) = result {
                guesses.push(result.clone());
                guesses.extend(result.parts().into_iter().map(|part| part.1));
                if let Type::Enum(_, all) = result {
                    guesses.extend(all.iter().cloned());
                }
                guesses.extend(result.scalar().and_then(Scalar::counterpart).map(Type::Scalar));
                if let Type::Option(value) = result {
                    guesses.push(*value.clone());
                }
            }
            let fits = |t: &Type| {
                let given = operation.result.resolve(t, &u);
                let is_allowed = self.with_f64 || !given.is(Class::Only(Scalar::F64));
                result.map_or(is_allowed, |result| given == *result)
            };
            let t = guesses.into_iter().find(|t| t.is(operation.t) && fits(t));
            if (operation.accuracy == Accuracy::Approximate) == approximate {
                choices.extend(t.map(|t| (index, t, u)));
            }
        }
        if result.is_none() || approximate || self.random.percent(50) {
            let least = choices.iter().map(|choice| self.uses[choice.0]).min();
            choices.retain(|choice| Some(self.uses[choice.0]) == least);
        }
        (!choices.is_empty()).then(|| self.random.pick(&choices))
    }

    fn apply(&mut self, (index, t, u): Choice, depth: usize) -> String {
        self.uses[index] += 1;
        let operation = self.operations[index].clone();
        let mut text = operation.text.replace("$T", &t.to_string());
        for (position, &slot) in operation.operands.iter().enumerate() {
            text = text.replace(&format!("${position}"), &self.operand(slot, &t, &u, depth));
        }
        let divides = operation.accuracy == Accuracy::Division && !t.is(Class::Only(Scalar::F64));
        let text = format!("{}({text})", if divides { DIVIDED } else { "" });
        watch(text, &operation.result.resolve(&t, &u))
    }

    pub(crate) fn operand(&mut self, slot: Slot, t: &Type, u: &Type, depth: usize) -> String {
        let ty = slot.resolve(t, u);
        if let Slot::Lambda(parameter, _) = slot {
            return self.scoped(|this| {
                (this.scope.result, this.scope.loops) = (None, Vec::new());
                let name = parameter.map(|slot| this.declare(&slot.resolve(t, u), false));
                format!("|{}| {}", name.unwrap_or_default(), this.expression(&ty, depth))
            });
        }
        let (x, is_safe) = (self.expression(&ty, depth), self.random.percent(93));
        match slot {
            Slot::Divisor if is_safe && self.random.percent(50) => format!("({x} | 1)"),
            Slot::Divisor | Slot::Positive if is_safe => format!("{x}.max(1)"),
            Slot::Present if is_safe => format!("{x}.or(Some({}))", self.leaf(t)),
            Slot::Count if self.random.percent(70) => format!("({x} % 67)"),
            Slot::Coarse => format!("{t}::cast_from(f16::cast_from({x}))"),
            Slot::NotNan => format!("(match {x} {{ x if x.is_nan() => {t}::MAX, x => x }})"),
            _ => x,
        }
    }

    /// An index into `len` items, which is seldom out of bounds.
    pub(crate) fn index(&mut self, len: usize, depth: usize) -> String {
        let ty = self.ty(Class::Unsigned);
        let (x, len) = (self.expression(&ty, depth), len + usize::from(self.random.percent(6)));
        match self.random.below(3) {
            0 => format!("({x} % {len}) as usize"),
            1 => format!("{x}.min({}) as usize", len - 1),
            _ => format!("{x} as usize & {}", len - 1),
        }
    }

    /// A value from its parts.
    pub(crate) fn construct(&mut self, ty: &Type, depth: usize) -> String {
        match ty {
            Type::Scalar(_) => self.leaf(ty),
            Type::Ordering => {
                format!("Ordering::{}", self.random.pick(&["Less", "Equal", "Greater"]))
            }
            Type::Enum(..) => {
                let (text, fields) = self.random.pick(&ty.variants());
                let fields = Vec::from_iter(fields.iter().map(|ty| self.expression(ty, depth)));
                ty.variant(text, &fields, true)
            }
            Type::Option(value) if self.random.percent(25) => format!("None::<{value}>"),
            Type::Option(value) => format!("Some({})", self.expression(value, depth)),
            Type::Array(item, len) if *len > 4 || self.random.percent(25) => {
                format!("[{}; {len}]", self.expression(item, depth))
            }
            Type::Record(fields) if depth > 0 && self.random.percent(50) => {
                let (right, rest) = (self.expression(&fields[1], depth), self.leaf(ty));
                format!("(Record {{ right: {right}, ..{rest} }})")
            }
            _ => {
                let parts = ty.parts().into_iter().map(|(_, part)| self.expression(&part, depth));
                let whole = ty.assemble(&Vec::from_iter(parts));
                if let Type::Record(_) = ty { format!("({whole})") } else { whole }
            }
        }
    }

    /// A branch, a block, a loop, a call or a part of a larger value.
    fn control(&mut self, ty: &Type, depth: usize) -> String {
        let may_give_up = matches!(self.scope.result, Some(Type::Option(_)));
        match self.random.below(11) {
            _ if may_give_up && self.random.percent(50) => {
                format!("{}?", self.expression(&ty.clone().option(), depth))
            }
            _ if self.scope.table.is_some() && self.random.percent(30) => self.read_list(ty, depth),
            0 | 1 => {
                let then = self.scoped(|this| {
                    format!("if {} {{ {} }}", this.condition(depth), this.expression(ty, depth))
                });
                format!("{then} else {{ {} }}", self.expression(ty, depth))
            }
            2 | 3 => self.match_on(depth, |this| this.expression(ty, depth)),
            4 => format!("{{ {} {} }}", self.statement(depth), self.expression(ty, depth)),
            5 => {
                let (label, condition) = (self.name(), self.expression(&Type::BOOL, depth));
                let [early, late] = [(); 2].map(|()| self.expression(ty, depth));
                format!("'{label}: {{ if {condition} {{ break '{label} {early}; }} {late} }}")
            }
            6 => {
                let (round, label) = (self.declare(&Type::Scalar(Scalar::U8), false), self.name());
                let (done, value) =
                    (self.expression(&Type::BOOL, depth), self.expression(ty, depth));
                format!(
                    "{{ let mut {round} = 0u8; '{label}: loop {{ {round} += 1; \
                     if {round} > 3 || {done} {{ break '{label} {value}; }} }} }}"
                )
            }
            7 => {
                let len = 2 + self.random.below(3);
                let array = self.expression(&Type::Array(ty.clone().into(), len), depth.min(1));
                format!("{array}[{}]", self.index(len, depth))
            }
            8 | 9 if let Some((parameter, result)) = self.scope.helper.clone() => {
                let argument = self.expression(&parameter, depth);
                let otherwise = self.leaf(ty);
                let name = self.declare(&result, false);
                let value = format!("{{ {} {} }}", self.mix_last(), self.expression(ty, depth));
                format!(
                    "match helper({argument}) {{ Some({name}) => {value}, None => {otherwise} }}"
                )
            }
            _ if *ty == Type::BOOL => {
                let subject = self.ty(Class::Any);
                let value = self.expression(&subject, depth);
                format!("matches!({value}, {})", self.scoped(|this| this.arm_head(&subject, depth)))
            }
            _ => {
                let whole = Type::Tuple(vec![self.ty(Class::Any), ty.clone()]);
                format!("{}.1", self.expression(&whole, depth))
            }
        }
    }
}
