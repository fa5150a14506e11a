//! Statements. What they compute goes into the variable `digest`, so that a wrong value shows.

use crate::operations::Slot;
use crate::types::{Class, Scalar, Type};
use crate::writer::{Place, Writer, watch};

impl Writer {
    pub(crate) fn statement(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.below(if depth == 0 { 5 } else { 14 }) {
            0 | 1 if let Some(place) = self.place(|place| place.mutable) => {
                self.assign(place, depth)
            }
            2 if let Some(jump) = self.jump() => {
                format!("if {} {{ {jump}; }}", self.expression(&Type::BOOL, depth))
            }
            5 => {
                let then =
                    self.scoped(|this| format!("{} {}", this.condition(inner), this.block(inner)));
                format!("if {then} else {}", self.block(inner))
            }
            6 => self.match_on(inner, |this| this.block(inner)),
            7..10 => self.scoped(|this| this.repetition(inner)),
            10 if let Some(jump) = self.jump() => {
                let ty = self.ty(Class::Any);
                let value = self.expression(&ty.clone().option(), inner);
                let value = format!("{value}.or({}.then_some({}))", self.likely(), self.leaf(&ty));
                let name = self.declare(&ty, false);
                format!("let Some({name}) = {value} else {{ {jump} }}; {}", self.mix_last())
            }
            11 => {
                let (ty, condition) = (self.ty(Class::Any), self.expression(&Type::BOOL, inner));
                let [a, b] = [(); 2].map(|()| self.expression(&ty, inner));
                let name = self.declare(&ty, false);
                let mix = self.mix_last();
                format!(
                    "let {name}; if {condition} {{ {name} = {a}; }} else {{ {name} = {b}; }} {mix}"
                )
            }
            12 => match (self.likely(), self.random.below(3)) {
                (likely, 0) => format!("assert!({likely}, \"on purpose\");"),
                (likely, 1) => format!("if !{likely} {{ panic!(\"on purpose\") }}"),
                (likely, _) => format!("if !{likely} {{ unreachable!(\"on purpose\"); }}"),
            },
            _ => self.declaration(depth),
        }
    }

    pub(crate) fn declaration(&mut self, depth: usize) -> String {
        let (value, ty) = self.rare_operation(depth.saturating_sub(1));
        let mutable = self.random.percent(50);
        let name = self.declare(&ty, mutable);
        format!("let {}{name} = {value}; {}", if mutable { "mut " } else { "" }, self.mix_last())
    }

    /// Adds the variable that was declared last to the digest.
    pub(crate) fn mix_last(&mut self) -> String {
        let Place { text, ty, .. } = self.scope.variables.last().expect("one was declared");
        mix(text, ty)
    }

    /// A condition that holds for most inputs.
    fn likely(&mut self) -> String {
        let value = self.place(|place| place.ty.is(Class::Integer));
        value.map_or("true".into(), |place| format!("({} % 13 != 5)", place.text))
    }

    fn block(&mut self, depth: usize) -> String {
        let count = 1 + self.random.below(2);
        let steps = self.scoped(|this| Vec::from_iter((0..count).map(|_| this.statement(depth))));
        format!("{{ {} }}", steps.join(" "))
    }

    fn jump(&mut self) -> Option<String> {
        if self.scope.loops.is_empty() {
            let result = self.scope.result.clone()?;
            return Some(format!("return {}", self.leaf(&result)));
        }
        let label = self.random.pick(&self.scope.loops);
        Some(format!("{} '{label}", self.random.pick(&["break", "continue"])))
    }

    fn assign(&mut self, whole: Place, depth: usize) -> String {
        let (text, ty) = match &whole.ty {
            Type::Array(item, len) if self.random.percent(70) => {
                (format!("{}[{}]", whole.text, self.index(*len, depth.min(1))), *item.clone())
            }
            _ => (whole.text.clone(), whole.ty.clone()),
        };
        let other =
            self.place(|place| place.mutable && place.ty == ty).filter(|_| text == whole.text);
        let (operator, slot) = match self.random.below(8) {
            0 if let Some(other) = other => {
                let value = self.expression(&ty, depth);
                let other = other.text;
                return format!("({text}, {other}) = ({other}, {value}); {}", mix(&text, &ty));
            }
            7 if ty.is(Class::Element) => {
                let (value, new) = (self.expression(&ty, depth), mix(&whole.text, &whole.ty));
                let old = mix("old", &ty);
                return format!(
                    "{{ let value = {value}; let old = replace(&mut {text}, value); {old} }} {new}"
                );
            }
            1..4 if ty.is(Class::Number) => (self.random.pick(&["+", "-", "*"]), Slot::T),
            4 if ty.is(Class::Integer) => (self.random.pick(&["/", "%"]), Slot::Divisor),
            5 if ty.is(Class::Integer) => (self.random.pick(&["<<", ">>"]), Slot::Count),
            6 if ty.is(Class::Integer) || ty == Type::BOOL => {
                (self.random.pick(&["&", "|", "^"]), Slot::T)
            }
            _ => ("", Slot::T),
        };
        let value = self.operand(slot, &ty, &ty, depth);
        // For `f16`, Rust evaluates the place first, and that can panic for another reason.
        format!(
            "{{ let value = {value}; {text} {operator}= value; }} {}",
            mix(&whole.text, &whole.ty)
        )
    }

    /// A loop of a few rounds.
    fn repetition(&mut self, depth: usize) -> String {
        let (label, rounds) = (self.name(), 1 + self.random.below(6));
        let (before, head, first) = match self.random.below(6) {
            0..3 if let Some(item) = self.scope.table.clone() => {
                let items = format!("{}.iter().copied()", self.list(depth));
                let adaptors = self.random.pick(&[".rev()", ".step_by(2)", ""]);
                let pair =
                    self.declare(&Type::Tuple(vec![Type::Scalar(Scalar::Usize), item]), false);
                let adaptors = match self.random.percent(50) {
                    true => format!(".enumerate(){adaptors}"),
                    false => format!("{adaptors}.enumerate()"),
                };
                (String::new(), format!("for {pair} in {items}{adaptors}"), String::new())
            }
            0 => {
                let item = self.ty(Class::Any);
                let array =
                    self.expression(&Type::Array(item.clone().into(), rounds.min(3)), depth);
                (
                    String::new(),
                    format!("for {} in {array}", self.declare(&item, false)),
                    String::new(),
                )
            }
            1 => {
                let round = self.declare(&Type::Scalar(Scalar::I32), false);
                let goes_on = self.expression(&Type::BOOL, depth);
                let head = format!("while {round} < {rounds} && ({round} == 0 || {goes_on})");
                (format!("let mut {round} = 0i32;"), head, format!("{round} += 1;"))
            }
            2 => {
                let (ty, next) = (self.ty(Class::Unsigned), self.name());
                let before = format!("let mut {next} = Some({} % 9);", self.expression(&ty, depth));
                let item = self.declare(&ty, false);
                let head = format!("while let Some({item}) = {next}");
                (before, head, format!("{next} = {item}.checked_sub(2);"))
            }
            _ => {
                let (ty, low) = (self.ty(Class::Integer), self.name());
                let before = format!("let {low} = {};", self.expression(&ty, depth));
                let limit = self.random.pick(&["..", "..="]);
                let step = format!(".step_by({})", self.random.pick(&[1, 2, 3, usize::MAX]));
                let is_short = ty.scalar().is_some_and(|scalar| scalar.bits() <= 16);
                let adaptors = match self.random.below(6) {
                    0 => ".rev()".into(),
                    1 => step,
                    2 => format!(".rev(){step}"),
                    3 if is_short => format!("{step}.rev()"),
                    _ => String::new(),
                };
                let range = format!("({low}{limit}{low}.saturating_add({rounds})){adaptors}");
                (before, format!("for {} in {range}", self.declare(&ty, false)), String::new())
            }
        };
        let mix = self.mix_last();
        self.scope.loops.push(label.clone());
        format!("{{ {before} '{label}: {head} {{ {first} {mix} {} }} }}", self.block(depth))
    }
}

/// The statements that add every number in `place` to the digest. All NaNs count as one.
fn mix(place: &str, ty: &Type) -> String {
    let add = |bits: String| format!("digest = digest * 31 + {bits};");
    match ty {
        _ if ty.is(Class::Float) => {
            let value = watch(place.into(), ty);
            add(format!("if {place} != {place} {{ 1 }} else {{ {value}.to_bits() as u64 }}"))
        }
        Type::Scalar(_) | Type::Ordering => add(format!("{place} as u64")),
        Type::Option(value) => {
            format!("if let Some(x) = {place} {{ digest += 1; {} }}", mix("x", value))
        }
        Type::Enum(..) => {
            let arm = |(i, (text, fields)): (usize, (&str, &[Type]))| {
                let names = Vec::from_iter((0..fields.len()).map(|i| format!("field{i}")));
                let mixed: String =
                    names.iter().zip(fields).map(|(name, ty)| mix(name, ty)).collect();
                format!("{} => {{ digest += {i}; {mixed} }} ", ty.variant(text, &names, false))
            };
            format!(
                "match {place} {{ {}}}",
                String::from_iter(ty.variants().into_iter().enumerate().map(arm))
            )
        }
        Type::Array(item, _) => format!("for x in {place} {{ {} }}", mix("x", item)),
        _ => ty.parts().iter().map(|(suffix, ty)| mix(&format!("{place}{suffix}"), ty)).collect(),
    }
}
