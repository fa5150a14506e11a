//! Stores values at the indices that come with them; see `scatter.cl`.

use super::{Items, Value};
use crate::Integer;
use crate::codegen::Blame;
use crate::plan::prelude::*;
use cl_core::{Fault, Feature};

c_names!(Word);

kernels! {
    scatter(chunks: Chunks, target: Pointer<Value>, len: usize, claims: bool, owners: Memory<Word>)
        in Scatter;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scatter {
    pairs: Items,
    value: ItemType,
    word: ItemType,
    /// Whether a value is stored as one word. If not, a word holds a position.
    one_word: bool,
}

impl Planner for Scatter {
    /// The positions, and the target's bytes.
    type Job<'a> = (usize, Slice<'a, u8>);

    fn shape(self) -> (Engine, Shape) {
        // Neighbouring work-items take neighbouring items, so that ordered indices coalesce.
        (Engine::Map, Shape::single(self.pairs.ty.bytes))
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.pairs.define(generator);
        Value::define(generator, self.value);
        Word::define(generator, self.word);
        generator.define("WIDE_WORD", u8::from(self.word.bytes == 8));
        generator.define("ONE_WORD", u8::from(self.one_word));
    }

    fn plan<'a>(self, layout: &Layout, (len, out): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, chunks) = (Plan::default(), layout.chunks(len));
        let (target, len) = (plan.bytes(out, self.value.bytes), out.len() / self.value.bytes);
        let mut owners = Memory::NULL;
        if !self.one_word {
            owners = plan.scratch(len.max(1), Word::like(self.word));
            plan.launch(chunks.count, scatter { chunks, target, len, claims: true, owners });
        }
        plan.launch(chunks.count, scatter { chunks, target, len, claims: false, owners });
        plan
    }
}

/// An index that is out of range is a fault.
#[track_caller]
pub(crate) fn run<I: Integer, T: Element, S: Sequence<Item = (I, T)>>(
    pairs: &S,
    out: SliceMut<'_, T>,
) -> Result<()> {
    let (len, device, value) = (pairs.positions(), pairs.queue().device(), ItemType::of::<T>());
    let _span = tracing::debug_span!("scatter", len).entered();
    if len == 0 {
        return Ok(());
    }
    let has_atomics =
        value.bytes == 4 || value.bytes == 8 && device.supports(Feature::Int64Atomics);
    let one_word = has_atomics && value.align == value.bytes;
    let word = if one_word { ItemType::unsigned(value.bytes) } else { ItemType::index(len) };
    if word.bytes == 8 {
        device.require(Feature::Int64Atomics)?;
    }
    let blame = Blame::caller(Fault::IndexOutOfBounds);
    let stages = stages![Load: pairs, FaultSite: &blame];
    let planner = Scatter { pairs: Items::of::<S>(), value, word, one_word };
    // SAFETY: the target is borrowed exclusively, and the kernel checks each index.
    unsafe { planner.run(pairs.queue(), &stages, (len, out.as_slice().bytes())) }.map(drop)
}
