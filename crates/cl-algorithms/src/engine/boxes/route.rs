//! How the stages of a call lie in memory, and the box and the sweeps that suit that.

use crate::codegen::{Binder, Stage};
use crate::shaped::{MOST_AXES, Walk};

/// A work-item's loop pays from so many items on.
const LONG: usize = 16;

/// The axes from the fastest to the slowest, and then those that the shape does not have.
pub(super) type Order = [usize; MOST_AXES];
/// A box has two to the power of these places along each axis.
pub(super) type Bits = [u32; MOST_AXES];

#[derive(Clone, Copy)]
pub(super) struct Route {
    pub(super) shape: [usize; MOST_AXES],
    pub(super) rank: usize,
    pub(super) read: Order,
    pub(super) write: Order,
    /// Whether the views that closures capture have this shape too.
    pub(super) views_fit: bool,
}

impl Route {
    /// `None` unless some stages have a shape, which is the same for all and holds `len` items.
    pub(super) fn of(items: &dyn Stage, sink: &dyn Stage, len: usize) -> Option<Self> {
        let [source, sink] = [Binder::walks(items), Binder::walks(sink)];
        let (reads, writes) = (source.stages, sink.stages);
        let first = *writes.first().or(reads.first())?;
        let is_alike = |walk: &Walk| (walk.rank, walk.shape) == (first.rank, first.shape);
        let write = if writes.is_empty() { first.row_major().order() } else { first.order() };
        let crosses = |walk: &&Walk| walk.strides[write[0]] != 0 && walk.order()[0] != write[0];
        let read = reads.iter().find(crosses).map_or(write, |walk| walk.order());
        let views_fit = source.captured.iter().chain(&sink.captured).all(is_alike);
        let fits = first.shape.iter().product::<usize>() == len && !Binder::has_length(items);
        (fits && reads.iter().chain(&writes).all(is_alike)).then_some(Self {
            shape: first.shape,
            rank: first.rank,
            read,
            write,
            views_fit,
        })
    }

    /// Whether it is read in one order and written in another.
    pub(super) fn turns(&self) -> bool {
        self.read != self.write
    }

    /// The axes of the sweeps that read and write, for one work-item that should run along memory.
    pub(super) fn along_memory(&self) -> [usize; 2] {
        [self.read, self.write].map(|own| self.first_long(own[0], own))
    }

    /// The same for work-items that lie along memory, and each run across it.
    pub(super) fn across_memory(&self) -> [usize; 2] {
        [(self.read, self.write), (self.write, self.read)]
            .map(|(own, other)| self.first_long(if self.turns() { other[0] } else { own[1] }, own))
    }

    /// `wanted` or the first axis in `order` that is long, or else the longest.
    fn first_long(&self, wanted: usize, order: Order) -> usize {
        let axes = [wanted].into_iter().chain(order).filter(|&axis| axis < self.rank);
        axes.min_by_key(|&axis| LONG.saturating_sub(self.shape[axis])).unwrap_or(0)
    }

    /// A box of up to `total` bits. If it does not turn, `lead` of them make a row, and the rest go
    /// across that, where a stencil finds its neighbours.
    pub(super) fn bits(&self, total: u32, lead: u32) -> Bits {
        let needed = self.shape.map(|len| len.next_power_of_two().ilog2());
        let (mut bits, mut across) = ([0; MOST_AXES], self.write);
        for turn in 0..total {
            if turn == lead {
                across.sort_by_key(|&axis| bits[axis] > 0);
            }
            let order =
                if self.turns() { [self.write, self.read][turn as usize % 2] } else { across };
            if let Some(&axis) = order.iter().find(|&&axis| bits[axis] < needed[axis]) {
                bits[axis] += 1;
            }
        }
        bits
    }
}
