//! The kind and the size of a table in local memory.

use super::Hash;
use crate::SortKey;
use crate::closure::Plain;
use crate::plan::prelude::*;
use cl_core::internal::Type;
use cl_core::{Device, Feature};

/// The kernels keep the number of a slot in 16 bits, and that of a place in 15.
const MOST_PLACES: usize = (1 << 15) - 2;
/// For a table's single words, and the gaps between its arrays.
const SLACK: usize = 128;

c_names!(Code);

/// How the table of `hash_atomic.cl` holds a group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Atomics {
    code_bytes: usize,
    /// Unless it adds, the bits to invert so that the wanted value is the greatest.
    flip: Option<u32>,
}

impl Atomics {
    /// `None` if these types or the operator need the table of `hash_rounds.cl`.
    pub(super) fn of<K: SortKey, V: Element>(device: Device, plain: Option<Plain>) -> Option<Self> {
        let code_bytes = match K::CODE_BITS {
            ..=32 => 4,
            33..=64 if device.supports(Feature::Int64Atomics) => 8,
            _ => return None,
        };
        let (plain, Type::Scalar(value)) = (plain?, V::device_type()) else { return None };
        let sign = u32::from(value.is_signed_integer()) << 31;
        let flip = match plain {
            _ if value.is_float() => return None,
            Plain::Add => None,
            _ if value.bits() != 32 => return None,
            Plain::Max => Some(sign),
            Plain::Min => Some(!sign),
        };
        Some(Self { code_bytes, flip })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table {
    slots: usize,
    /// Of `hash_rounds.cl`.
    places: usize,
    /// The most groups that it takes.
    pub(super) limit: usize,
    pub(super) bytes: usize,
}

impl Table {
    /// The largest that fits in `room`, unless that is uselessly small.
    pub(super) fn new(hash: Hash, room: usize) -> Self {
        let fitting = |bytes: usize| (room.saturating_sub(SLACK) * 2 / bytes).clamp(8, MOST_PLACES);
        if let Some(Atomics { code_bytes, .. }) = hash.atomics {
            let each = code_bytes + hash.value.bytes.max(4);
            let slots = fitting(2 * each);
            return Self {
                slots,
                places: slots,
                limit: slots * 3 / 4,
                bytes: slots * each + SLACK,
            };
        }
        // A place has its tickets, and 7/4 slots of 2 bytes.
        let halves = 2 * (hash.listed_bytes() + 4) + 7;
        let places = fitting(halves);
        let limit = places - (places / 128).max(2);
        Self { slots: places * 7 / 4, places, limit, bytes: places * halves / 2 + SLACK }
    }

    pub(super) fn define(self, hash: Hash, generator: &mut Generator) {
        generator.define("SLOTS", format_args!("{}u", self.slots));
        generator.define("PLACES", format_args!("{}u", self.places));
        generator.define("ATOMIC", u8::from(hash.atomics.is_some()));
        if let Some(Atomics { code_bytes, flip }) = hash.atomics {
            Code::define(generator, ItemType::unsigned(code_bytes));
            generator.define("CODE_BITS", 8 * code_bytes);
            generator.define("WIDE_TOTALS", u8::from(hash.value.bytes == 8));
            generator.define("TAKES_MAXIMA", u8::from(flip.is_some()));
            generator.define("FLIP", format_args!("{}u", flip.unwrap_or(0)));
        }
    }
}
