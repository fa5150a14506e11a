//! Run-time descriptions of enums.
//!
//! On a device an enum is a row of unsigned words with the bytes that it has on the host. Code takes
//! its tag and fields out with shifts, since compilers mishandle padding and unions.

#![allow(missing_docs)]

use super::{Scalar, Struct, Type};
use std::any::TypeId;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// An enum with a `repr` of an integer, which puts the tag first.
#[derive(Clone, Debug)]
pub struct Enum {
    pub id: TypeId,
    pub tag: Scalar,
    pub variants: Vec<Variant>,
    pub size: usize,
    pub align: usize,
    /// If no variant has fields, what the host's `==` says of the variants at two positions.
    pub eq: Option<fn(usize, usize) -> bool>,
    /// The same for its `partial_cmp`.
    pub partial_cmp: Option<fn(usize, usize) -> Option<Ordering>>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    /// The bits of its tag.
    pub tag: u64,
    /// Its name and fields, with the size of the whole enum.
    pub shape: Struct,
}

impl PartialEq for Enum {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Enum {}

impl Hash for Enum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Enum {
    pub(super) fn holds(&self, test: fn(Scalar) -> bool) -> bool {
        self.variants.iter().flat_map(|v| &v.shape.fields).any(|field| field.ty.holds(test))
    }

    /// The type of a word, which is as wide as the widest number.
    pub fn word(&self) -> Scalar {
        let is_wide = self.tag.bits() == 64 || self.holds(|scalar| scalar.bits() == 64);
        Scalar::unsigned(if is_wide { 64 } else { self.align.min(4) as u32 * 8 })
    }

    pub fn word_count(&self) -> usize {
        self.size * 8 / self.word().bits() as usize
    }

    /// The position of the word that holds the `number` at `offset`, and its lowest bit there.
    pub fn locate(&self, offset: usize, number: Scalar) -> (usize, u32) {
        let bits = self.word().bits();
        let shift = offset as u32 * 8 % bits;
        let shift = if cfg!(target_endian = "big") { bits - number.bits() - shift } else { shift };
        (offset * 8 / bits as usize, shift)
    }

    /// The words of a value, with zeros for its padding.
    ///
    /// # Safety
    /// `at` points at a value of this enum. It need not be aligned.
    pub(super) unsafe fn read_words(&self, at: *const u8) -> Vec<u64> {
        // SAFETY: every variant starts with the tag.
        let tag = unsafe { self.tag.read(at) };
        let variant = self.variants.iter().find(|variant| variant.tag == tag);
        let shape = Type::Struct(variant.expect("a value is one of the variants").shape.clone());
        let mut words = vec![0; self.word_count()];
        let mut parts = vec![(0, Type::Scalar(self.tag)), (0, shape)];
        while let Some((offset, part)) = parts.pop() {
            if let Type::Scalar(number) = part {
                let (word, shift) = self.locate(offset, number);
                // SAFETY: the variant that the tag names has this number here.
                words[word] |= unsafe { number.read(at.add(offset)) } << shift;
            }
            parts.extend(part.placed_parts().into_iter().map(|(at, part)| (offset + at, part)));
        }
        words
    }
}
