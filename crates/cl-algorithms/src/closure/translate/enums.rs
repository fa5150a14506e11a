//! Enums, which are rows of words on a device: their tags and fields go in and out by shifts.

use super::Translator;
use super::compare::UNORDERED;
use super::operand::{Operand, unsigned};
use super::value::list;
use crate::closure::tree::{Operator, Relation};
use cl_core::internal::{Enum, Type};
use std::cmp::Ordering;

/// The tag of the variant at `position`.
fn tag_at(choice: &Enum, position: usize) -> Operand {
    Operand::from_bits(choice.variants[position].tag, choice.tag)
}

/// The variant of a constant with these words.
pub(super) fn variant_of(choice: &Enum, words: &[u64]) -> usize {
    let bits = words[0] >> choice.locate(0, choice.tag).1 & u64::MAX >> (64 - choice.tag.bits());
    choice.variants.iter().position(|variant| variant.tag == bits).expect("a value has a variant")
}

impl Translator<'_> {
    pub(super) fn tag(&mut self, choice: &Enum, value: &Operand) -> Operand {
        let tags = (0..choice.variants.len()).map(|position| tag_at(choice, position).bounds().0);
        let bounds = tags.clone().min().zip(tags.max());
        self.extract(choice, value, 0, &Type::Scalar(choice.tag)).within(bounds)
    }

    pub(super) fn is_variant(
        &mut self,
        choice: &Enum,
        value: &Operand,
        position: usize,
    ) -> Operand {
        let tag = self.tag(choice, value);
        self.compare(Relation::Eq, &tag, &tag_at(choice, position))
    }

    /// The fields that `value` has as that variant. Any bits are valid for them.
    pub(super) fn payload(
        &mut self,
        choice: &Enum,
        value: &Operand,
        position: usize,
    ) -> Vec<Operand> {
        let fields = choice.variants[position].shape.fields.iter();
        fields.map(|field| self.extract(choice, value, field.offset, &field.ty)).collect()
    }

    fn extract(&mut self, choice: &Enum, value: &Operand, offset: usize, ty: &Type) -> Operand {
        if let Type::Scalar(number) = *ty {
            let (word, shift) = choice.locate(offset, number);
            let (name, bits) = (number.c_name(), unsigned(number).c_name());
            let code = format!("as_{name}(({bits})({value}.item[{word}] >> {shift}))");
            return self.temporary(ty.clone(), code);
        }
        let part = |(at, part): (usize, Type)| self.extract(choice, value, offset + at, &part);
        let parts = Vec::from_iter(ty.placed_parts().into_iter().map(part));
        match ty {
            Type::Vector(..) => self.vector(ty, &parts),
            _ => self.assemble(ty, &parts),
        }
    }

    /// The variant at `position`, from all its fields.
    pub(super) fn variant(
        &mut self,
        choice: &Enum,
        position: usize,
        fields: &[Operand],
    ) -> Operand {
        let shape = &choice.variants[position].shape;
        let offsets = shape.fields.iter().map(|field| field.offset);
        let mut parts = Vec::from_iter(offsets.zip(fields.iter().cloned()));
        parts.push((0, tag_at(choice, position)));
        let mut words = vec![Operand::integer(0, choice.word()); choice.word_count()];
        while let Some((offset, part)) = parts.pop() {
            let inner = match part.ty {
                Type::Scalar(number) => {
                    let ((word, shift), wide) = (choice.locate(offset, number), choice.word());
                    let bits = self.reinterpret(&part, unsigned(number));
                    let bits = self.widened(&bits, wide);
                    words[word].code += &format!(" | ({}){bits} << {shift}", wide.c_name());
                    continue;
                }
                Type::Vector(..) => self.lanes(&part, &part.ty),
                _ => self.parts(&part),
            };
            let offsets = part.ty.placed_parts().into_iter().map(|(at, _)| offset + at);
            parts.extend(offsets.zip(inner));
        }
        self.of_words(choice, &words)
    }

    pub(super) fn of_words(&mut self, choice: &Enum, words: &[Operand]) -> Operand {
        self.temporary(Type::Enum(choice.clone()), format_args!("{{{{{}}}}}", list(words)))
    }

    /// As [`order_for`](Self::order_for): by the tags, and then by the fields.
    pub(super) fn order_variants(
        &mut self,
        choice: &Enum,
        [x, y]: [&Operand; 2],
        only_equality: bool,
    ) -> Operand {
        let tags = [x, y].map(|value| self.tag(choice, value));
        let order = self.order(&tags[0], &tags[1]);
        for (position, variant) in choice.variants.iter().enumerate() {
            if !variant.shape.fields.is_empty() {
                let tag = tag_at(choice, position);
                self.nested(format_args!("if ({order} == 0 && {} == {tag})", tags[0]), |this| {
                    let [x, y] = [x, y].map(|value| this.payload(choice, value, position));
                    x.iter()
                        .zip(&y)
                        .for_each(|(x, y)| this.break_tie(&order, [x, y], only_equality));
                });
            }
        }
        for ([first, second], outcome) in irregular_pairs(choice, only_equality) {
            let [first, second] = [first, second].map(|position| tag_at(choice, position));
            let first = self.compare(Relation::Eq, &tags[0], &first);
            let second = self.compare(Relation::Eq, &tags[1], &second);
            let both = self.logical(Operator::And, &first, &second);
            self.line(format_args!("if ({both}) {order} = {outcome};"));
        }
        order
    }
}

/// The variants that the host's own comparison treats otherwise than their tags, with its outcome.
fn irregular_pairs(choice: &Enum, only_equality: bool) -> Vec<([usize; 2], i8)> {
    let count = choice.variants.len();
    let tags = Vec::from_iter((0..count).map(|position| tag_at(choice, position).bounds().0));
    let irregular = |[x, y]: [usize; 2]| {
        let outcome = if only_equality {
            let is_equal = Some(choice.eq?(x, y)).filter(|&is_equal| is_equal != (x == y))?;
            is_equal.then_some(Ordering::Equal)
        } else {
            Some(choice.partial_cmp?(x, y)).filter(|&order| order != Some(tags[x].cmp(&tags[y])))?
        };
        Some(([x, y], outcome.map_or(UNORDERED, |order| order as i8)))
    };
    (0..count).flat_map(|x| (0..count).map(move |y| [x, y])).filter_map(irregular).collect()
}
