//! As [`map`](super::map), for stages that all have one shape; see `boxes.cl`. One pass, no scratch.

mod route;

use self::route::{Bits, Order, Route};
use super::{Items, MOST_NUMBERED_ITEMS, numbered};
use crate::Configure;
use crate::plan::prelude::*;
use crate::plan::{BULKY_BYTES, PerAxis};

/// What a CPU turns within its own caches.
const TURNED_BYTES: usize = 256 << 10;
/// The most bits of its box, unless that turns, and the shape has room for a larger square.
const USUAL_BOX_BITS: u32 = 14;
/// The bits of a row in a box that does not turn, on a CPU and in tiles.
const ROW_BITS: [u32; 2] = [11, 8];
/// Shorter rows get no padding in local memory.
const LEAST_PADDED_BITS: u32 = 3;
/// What a GPU writes at once. A part of one costs as much as two.
const SECTOR_BYTES: usize = 32;

// The bits of a number are the coordinates of a place in a box, side by side. `bits` and `shifts` say
// where, with a byte for each axis.
groups! {
    /// The `places` of a box are numbered in the order of writing. In local memory a spare one follows
    /// every `1 << pad_shift`, which keeps those of a column in different banks.
    Boxes { bits: u64, shifts: u64, places: u32, pad_shift: u32 };
    /// A pass over a box, in `stretches` along one axis. A work-item finds the start of one from its
    /// number, which lacks the high bits of that axis.
    Sweep { bits: u64, shifts: u64, stretches: u32 };
}

kernels! {
    map_boxes(boxes: Boxes, reading: Sweep, writing: Sweep, shape: PerAxis) in Boxes;
}

fn packed(bytes: Bits) -> u64 {
    bytes.iter().rfold(0, |packed, &byte| packed << 8 | u64::from(byte))
}

impl Sweep {
    /// Stretches are as long as leaves one for each of `workers`.
    fn new(mut bits: Bits, order: Order, along: usize, workers: usize) -> Self {
        let excess = bits.iter().sum::<u32>().saturating_sub(workers.ilog2());
        bits[along] = bits[along].saturating_sub(excess);
        let below = |axis| order.iter().take_while(|&&a| a != axis).map(|&a| bits[a]).sum();
        let shifts = packed(std::array::from_fn(below));
        Self { bits: packed(bits), shifts, stretches: 1 << bits.iter().sum::<u32>() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MapBoxes {
    items: Items,
    rank: usize,
    turns: bool,
    /// Whether it turns into rows that start within a sector. Smaller boxes are then faster.
    is_ragged: bool,
    views_fit: bool,
    on_a_cpu: bool,
    /// The axes of the sweeps that read and write.
    along: [usize; 2],
}

impl MapBoxes {
    /// A CPU whose sweeps go the same way touches few rows at once, which its cache holds.
    fn is_staged(self) -> bool {
        self.turns && (!self.on_a_cpu || self.along[0] != self.along[1])
    }

    fn box_bits(self, layout: &Layout) -> u32 {
        let turned = TURNED_BYTES.min(layout.local_room * 7 / 8) / self.items.ty.bytes;
        let places = match layout.strategy {
            Strategy::Cpu if self.turns => layout.smallest_chunk.min(turned),
            Strategy::Cpu => layout.smallest_chunk.min(1 << USUAL_BOX_BITS),
            _ => layout.tile(),
        };
        places.max(1).ilog2()
    }

    fn staged(self, layout: &Layout) -> usize {
        let places = usize::from(self.is_staged()) << self.box_bits(layout);
        places + (places >> LEAST_PADDED_BITS)
    }
}

impl Planner for MapBoxes {
    type Job<'a> = &'a Route;

    fn shape(self) -> (Engine, Shape) {
        let percent = if self.is_ragged { 50 } else { 100 };
        (Engine::Boxes, Shape { percent, ..Shape::single(self.items.ty.bytes) })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        self.staged(layout) * self.items.ty.bytes
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        let at_once = match self.turns {
            _ if self.on_a_cpu => 4,
            // Where closures branch, the loads of a later item cannot pass those of an earlier one.
            _ if generator.can_fault() || generator.has_captured_views() => 1,
            true => layout.runs.min(16),
            false => layout.runs.min(8),
        };
        self.items.define(generator);
        Boxes::define(generator);
        Sweep::define(generator);
        generator.define("RANK", self.rank);
        generator.define("READ_ALONG", self.along[0]);
        generator.define("WRITE_ALONG", self.along[1]);
        generator.define("STAGED", self.staged(layout));
        generator.define("AT_ONCE", at_once);
        generator.define("VIEWS_FIT", u8::from(self.views_fit));
    }

    fn plan<'a>(self, layout: &Layout, route: Self::Job<'a>) -> Plan<'a> {
        let mut box_bits = self.box_bits(layout);
        if self.turns && self.on_a_cpu {
            let side = route.shape[route.read[0]].min(route.shape[route.write[0]]);
            box_bits = box_bits.min(USUAL_BOX_BITS.max(2 * side.max(1).ilog2()));
        }
        let bits = route.bits(box_bits, ROW_BITS[usize::from(!self.on_a_cpu)]);
        let Sweep { shifts, stretches: places, .. } = Sweep::new(bits, route.write, 0, usize::MAX);
        let pad_shift = Some(bits[route.write[0]]).filter(|&bits| bits >= LEAST_PADDED_BITS);
        let boxes =
            Boxes { bits: packed(bits), shifts, places, pad_shift: pad_shift.unwrap_or(31) };
        let reading = Sweep::new(bits, route.read, self.along[0], layout.group);
        let writing = Sweep::new(bits, route.write, self.along[1], layout.group);
        let groups = route.shape.iter().zip(bits).map(|(len, bits)| len.div_ceil(1 << bits));
        let (mut plan, shape) = (Plan::default(), PerAxis(route.shape));
        plan.launch(numbered(groups.product()), map_boxes { boxes, reading, writing, shape });
        plan
    }
}

/// Whether the stages suit it, and so it has run.
pub(super) fn try_run<S: Sequence>(items: &S, sink: &impl Sink<S::Item>) -> Result<bool> {
    check_room(sink, items.positions())?;
    // SAFETY: the sink has room.
    unsafe { run(items.queue(), Items::of::<S>(), items.positions(), [items, sink]) }
}

/// # Safety
/// The source has `len` positions, and the sink has room for them.
unsafe fn run(
    queue: &Queue,
    items: Items,
    len: usize,
    [source, sink]: [&dyn Stage; 2],
) -> Result<bool> {
    let suits =
        !items.filtered && items.ty.bytes <= BULKY_BYTES && len as u64 <= MOST_NUMBERED_ITEMS;
    let Some(route) = suits.then(|| Route::of(source, sink, len)).flatten() else {
        return Ok(false);
    };
    let (on_a_cpu, row) = (queue.strategy()? == Strategy::Cpu, route.shape[route.write[0]]);
    let is_ragged = row > 64 && !(row * items.ty.bytes).is_multiple_of(SECTOR_BYTES);
    let planner = MapBoxes {
        items,
        rank: route.rank,
        turns: route.turns(),
        is_ragged: is_ragged && route.turns() && !on_a_cpu,
        views_fit: route.views_fit,
        on_a_cpu,
        along: if on_a_cpu { route.along_memory() } else { route.across_memory() },
    };
    let stages = [(Role::Load, source), (Role::Store, sink)];
    // SAFETY: the shape has `len` places, and each is visited with its own index.
    unsafe { planner.run(queue, &stages, &route) }.map(|_| true)
}
