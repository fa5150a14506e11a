//! Patterns, and what holds them: conditions and `match`.

use crate::types::{Class, Scalar, Type};
use crate::writer::Writer;

impl Writer {
    /// The condition of an `if`. It declares what it binds.
    pub(crate) fn condition(&mut self, depth: usize) -> String {
        if self.random.percent(65) {
            return self.expression(&Type::BOOL, depth);
        }
        let ty = self.ty(Class::Any);
        let value = self.expression(&ty, depth);
        let test = format!("let {} = {value}", self.pattern(&ty, true));
        if self.random.percent(30) { format!("{test} && {}", self.condition(depth)) } else { test }
    }

    pub(crate) fn match_on(&mut self, depth: usize, body: impl Fn(&mut Self) -> String) -> String {
        let ty = self.ty(Class::Any);
        let mut text = format!("match {} {{ ", self.expression(&ty, depth));
        for _ in 0..=self.random.below(2) {
            text +=
                &self.scoped(|this| format!("{} => {}, ", this.arm_head(&ty, depth), body(this)));
        }
        text + &self.scoped(|this| format!("{} => {} }}", this.declare(&ty, false), body(this)))
    }

    /// A pattern, perhaps with a guard. The digest shows how often that ran.
    pub(crate) fn arm_head(&mut self, ty: &Type, depth: usize) -> String {
        if self.random.percent(15) {
            return self.crossed(ty);
        }
        let pattern = self.pattern(ty, true);
        // A guard must not assign to what is matched.
        self.scoped(|this| {
            this.scope.variables.iter_mut().for_each(|variable| variable.mutable = false);
            match this.random.below(4) {
                0 => format!("{pattern} if {}", this.expression(&Type::BOOL, depth)),
                1 => {
                    let holds = this.expression(&Type::BOOL, depth);
                    format!("{pattern} if {{ digest = digest * 3 + 1; {holds} }}")
                }
                _ => pattern,
            }
        })
    }

    /// Two alternatives that bind one variable, to different parts if those are alike.
    fn crossed(&mut self, ty: &Type) -> String {
        let parts = ty.parts();
        let Some((_, bound)) = parts.first() else { return self.pattern(ty, true) };
        let name = self.declare(bound, false);
        let last = parts.iter().rposition(|part| part.1 == *bound).expect("the first is one");
        let alternatives = [0, last].map(|position| {
            let part = |(i, (_, ty)): (usize, &(_, Type))| {
                if i == position { name.clone() } else { self.pattern(ty, false) }
            };
            ty.assemble(&Vec::from_iter(parts.iter().enumerate().map(part)))
        });
        alternatives.join(" | ")
    }

    /// A pattern that may not match. It declares what it binds.
    pub(crate) fn pattern(&mut self, ty: &Type, may_bind: bool) -> String {
        match self.random.below(12) {
            0 => "_".into(),
            1 | 2 if may_bind => self.declare(ty, false),
            3 if may_bind => format!("{} @ {}", self.declare(ty, false), self.pattern(ty, false)),
            4 | 5 => format!("({} | {})", self.shape(ty, false), self.shape(ty, false)),
            _ => self.shape(ty, may_bind),
        }
    }

    fn shape(&mut self, ty: &Type, may_bind: bool) -> String {
        match ty {
            Type::Ordering => self.construct(ty, 0),
            Type::Enum(..) => {
                let (text, fields) = self.random.pick(&ty.variants());
                let fields = Vec::from_iter(fields.iter().map(|ty| self.pattern(ty, may_bind)));
                ty.variant(text, &fields, false)
            }
            Type::Option(_) if self.random.percent(30) => "None".into(),
            Type::Option(value) => format!("Some({})", self.pattern(value, may_bind)),
            Type::Scalar(Scalar::Bool) => self.random.percent(50).to_string(),
            Type::Scalar(Scalar::F16 | Scalar::Bf16) => "_".into(),
            // No `-0.0`: it matches `0.0`, yet rustc passes over it after an arm for `0.0`.
            Type::Scalar(Scalar::F32 | Scalar::F64) => self
                .random
                .pick(&["0.0", "-1.0", "1.0", "(-2.5..=1.5)", "(..0.0)", "(0.5..)"])
                .into(),
            &Type::Scalar(integer) => {
                let (a, b) = (self.integer(integer), self.integer(integer));
                match self.random.below(6) {
                    0 => a.to_string(),
                    1 => format!("{integer}::{}", self.random.pick(&["MIN", "MAX"])),
                    2 => format!("({a}..)"),
                    3 => format!("({integer}::MIN..={a})"),
                    4 if a != b => format!("({}..{})", a.min(b), a.max(b)),
                    _ => format!("({}..={})", a.min(b), a.max(b)),
                }
            }
            _ => {
                let parts = ty.parts();
                let may_skip = !matches!(ty, Type::Record(_) | Type::Unit);
                let start = self.random.below(parts.len() + 1);
                let skipped = (may_skip && self.random.percent(40))
                    .then(|| start..start + self.random.below(parts.len() - start + 1));
                let mut patterns = Vec::new();
                for (i, (_, part)) in parts.iter().enumerate() {
                    if !skipped.as_ref().is_some_and(|skipped| skipped.contains(&i)) {
                        patterns.push(self.pattern(part, may_bind));
                    }
                }
                if skipped.is_some() {
                    patterns.insert(start, "..".into());
                }
                ty.assemble(&patterns)
            }
        }
    }
}
