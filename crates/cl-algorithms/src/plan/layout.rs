//! From a policy to the sizes of one program.

use super::Chunks;
use super::rounding::Rounding;
use super::types::ItemType;
use crate::codegen::Generator;
use crate::policy::{Choice, Engine, Strategy, UNLIMITED};
use cl_core::{Device, Feature};
use cl_kernels::Backend;

/// Items above this size are not worth shuffling or publishing word by word, and a filter keeps them
/// out of its tiles, which would hold few and take long to build.
pub(crate) const BULKY_BYTES: usize = 64;
/// The largest item that goes into tiles where the compiler is `slow_over_large_items`.
const LARGEST_QUICK_TO_BUILD: usize = 128;
/// Binary searches that a CPU makes in lock step. Other engines give it one item at a time.
const SEARCHES_ON_A_CPU: usize = 16;

/// The most local memory that a group of tiles takes, whatever the device has.
pub(super) const LARGEST_TILE: usize = 48 << 10;
/// The same under the `cpu` strategy, where it is ordinary memory and costs only what is touched.
const LARGEST_TABLE: usize = 2 << 20;
/// What a group can have under the quirk `understates_local_memory`.
const TRUE_LOCAL_MEMORY: usize = 227 << 10;
/// Local memory for single variables and for alignment.
const LOCAL_SLACK: usize = 192;

/// The most groups for each compute unit where the length is on the device. Even one that ends at
/// once has to read that first.
const GROUPS_FOR_A_BOUND: usize = 8;

/// Where no limit on groups asks for look-back, so many chunks serve the calls that cannot have it.
const CHUNKS_PER_UNIT: usize = 32;

/// What a work-item of an engine holds.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The size of an item.
    pub(crate) item_bytes: usize,
    /// Neighbouring items that are loaded at once.
    pub(crate) run: usize,
    /// Whether work-items read neighbouring entries of local memory, one for each of their runs.
    pub(crate) rakes: bool,
    /// What the engine adds up with the caller's operator.
    pub(crate) total: Option<ItemType>,
    /// How much of the policy's items it takes.
    pub(crate) percent: usize,
    /// The most work-items that it takes. They share the items of all that the policy has.
    pub(crate) largest_group: usize,
    /// Where registers are few: the length that runs are cut to, and the `percent` that then applies.
    /// They stay as many as whole runs would be.
    pub(crate) cramped: Option<(usize, usize)>,
}

impl Shape {
    /// Runs of 16 bytes, or as near as the size allows.
    pub(crate) fn streaming(item_bytes: usize, rakes: bool) -> Self {
        // A rake over so few items would leave most of the work to the scan of the group.
        let percent = if rakes && item_bytes >= 16 { 150 } else { 100 };
        Self {
            run: 1 << (16 / item_bytes).max(1).ilog2(),
            rakes,
            percent,
            ..Self::single(item_bytes)
        }
    }

    /// For an engine that scans tiles and looks back. Each work-item then reads an earlier tile's
    /// total, so those of wide items take fewer.
    pub(crate) fn scanned(item_bytes: usize) -> Self {
        let shape = Self::streaming(item_bytes, true);
        if item_bytes < 32 { shape } else { Self { percent: 100, largest_group: 64, ..shape } }
    }

    /// Items that are loaded one by one.
    pub(crate) fn single(item_bytes: usize) -> Self {
        Self {
            item_bytes,
            run: 1,
            rakes: false,
            total: None,
            percent: 100,
            largest_group: usize::MAX,
            cramped: None,
        }
    }
}

/// The sizes that a program is built with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) strategy: Strategy,
    pub(crate) backend: Backend,
    pub(crate) lanes: usize,
    pub(crate) group: usize,
    pub(crate) run: usize,
    pub(crate) runs: usize,
    pub(crate) digit_bits: u32,
    /// Local memory that an engine may use for its tables and tiles.
    pub(crate) local_room: usize,
    pub(crate) compute_units: usize,
    /// Whether a tile can learn the total of those before it within one launch; see `look_back.cl`.
    pub(crate) looks_back: bool,
    /// Whether work-groups can hand each other more than single words while they run.
    pub(crate) has_fences: bool,
    /// Whether a job's length is only a bound.
    pub(crate) has_device_length: bool,
    rounding: Rounding,
    rakes: bool,
    pub(crate) smallest_chunk: usize,
    pub(crate) most_groups: usize,
}

impl Layout {
    pub(super) fn new(device: Device, engine: Engine, choice: Choice, shape: Shape) -> Self {
        let Choice { mut strategy, mut backend, mut lanes, policy } = choice;
        let is_huge = shape.item_bytes > LARGEST_QUICK_TO_BUILD;
        if is_huge && engine != Engine::Map && device.quirks().slow_over_large_items {
            (strategy, backend, lanes) = (Strategy::Cpu, Backend::Emulated, 1);
        } else if shape.item_bytes > BULKY_BYTES && strategy != Strategy::Cpu {
            (strategy, backend) = (Strategy::Portable, Backend::Emulated);
        }
        let cpu = strategy == Strategy::Cpu;
        let cramped = shape.cramped.filter(|_| device.quirks().spills_in_wide_sub_groups);
        let (run, percent) = cramped.unwrap_or((shape.run, shape.percent));
        let limits = device.limits();
        let group = policy
            .group_size
            .min(shape.largest_group)
            .min(limits.per_group())
            .min(limits.per_dimension()[0]);
        let words = shape.run * shape.item_bytes.div_ceil(4);
        let shares = (policy.group_size / shape.largest_group).max(1);
        let items = policy.items.saturating_mul(shares).min(LARGEST_TILE) * percent / 100;
        let local_memory = match engine {
            _ if cpu => device.local_memory().min(LARGEST_TABLE),
            Engine::Hash if device.quirks().understates_local_memory => TRUE_LOCAL_MEMORY,
            _ => device.local_memory().min(LARGEST_TILE),
        };
        let groups_per_unit = match (engine, policy.groups_per_unit) {
            (Engine::Scan | Engine::Select | Engine::ByKey | Engine::Segments, UNLIMITED) => {
                CHUNKS_PER_UNIT
            }
            (Engine::SortKeys | Engine::SortPairs, UNLIMITED) => CHUNKS_PER_UNIT / 2,
            (Engine::Hash, limit) => limit.min(CHUNKS_PER_UNIT),
            (_, limit) => limit,
        };
        let mut layout = Self {
            strategy,
            backend,
            lanes,
            group: if cpu { 1 } else { group },
            run: match (cpu, engine) {
                (true, Engine::Bisect) => SEARCHES_ON_A_CPU,
                (true, _) => 1,
                (false, _) => run,
            },
            runs: if cpu { 1 } else { items / words },
            digit_bits: policy.digit_bits.clamp(1, 8),
            local_room: local_memory.saturating_sub(LOCAL_SLACK),
            compute_units: device.compute_units(),
            looks_back: match strategy {
                Strategy::Cpu => false,
                Strategy::SinglePass => true,
                Strategy::Portable => {
                    policy.groups_per_unit == UNLIMITED
                        && shape.item_bytes <= BULKY_BYTES
                        && device.supports(Feature::Int64Atomics)
                }
            },
            has_fences: strategy == Strategy::SinglePass && device.quirks().fences_among_groups,
            has_device_length: false,
            rounding: Rounding::new(engine, strategy, shape.total),
            rakes: shape.rakes,
            smallest_chunk: if cpu { policy.items } else { 0 },
            most_groups: groups_per_unit.saturating_mul(device.compute_units()).max(1),
        };
        layout.settle();
        layout
    }

    /// Restores what the kernels rely on, after a size has changed.
    fn settle(&mut self) {
        self.group = match self.group {
            0..32 => 1 << self.group.max(1).ilog2(),
            group => group - group % 32,
        };
        if self.group < self.lanes {
            (self.backend, self.lanes) = (Backend::Emulated, self.group);
        }
        self.runs = self.runs.max(1);
        if self.rakes && self.runs.is_multiple_of(2) {
            self.runs -= 1;
        }
    }

    /// Takes less for each work-item, and then fewer work-items. `None` if nothing is left.
    pub(super) fn with_smaller_tile(mut self) -> Option<Self> {
        if self.runs <= 1 {
            return self.with_smaller_group();
        }
        self.runs -= 1;
        self.settle();
        Some(self)
    }

    pub(super) fn with_smaller_group(mut self) -> Option<Self> {
        (self.group > 1).then(|| {
            self.group /= 2;
            self.settle();
            self
        })
    }

    /// A work-item waits for each look-up in turn, so more of them with fewer items keep memory busy.
    pub(super) fn for_look_ups(self) -> Self {
        Self { runs: 1, most_groups: self.most_groups.saturating_mul(2), ..self }
    }

    /// Whether the totals hold floats.
    pub(crate) fn rounds(&self) -> bool {
        self.rounding != Rounding::Exact
    }

    /// Items that a work-group holds at once.
    pub(crate) fn tile(&self) -> usize {
        self.group * self.runs * self.run
    }

    /// Local memory of `OPEN_GROUP`.
    pub(crate) fn group_scan_bytes(&self, total_bytes: usize) -> usize {
        let rows = self.group.div_ceil(self.lanes.min(16));
        match self.backend {
            Backend::Emulated => (self.group + 2 * rows) * total_bytes + self.group * 8,
            _ => rows * total_bytes,
        }
    }

    /// Local memory of `OPEN_GROUP` and a tile's run totals.
    pub(crate) fn tile_scan_bytes(&self, total_bytes: usize) -> usize {
        self.group_scan_bytes(total_bytes) + self.group * self.runs * total_bytes
    }

    /// Local memory of `store_turned`.
    pub(crate) fn turned_bytes(&self, item_bytes: usize) -> usize {
        item_bytes * if self.run > 2 { self.group * self.run } else { 1 }
    }

    /// Groups for `turns` pieces of work: one each, unless most of them may turn out not to exist.
    /// The number is then odd, so that no group gets only every second piece.
    pub(crate) fn groups_for(&self, turns: usize) -> usize {
        match self.has_device_length {
            true => turns.min(self.compute_units.max(1) * GROUPS_FOR_A_BOUND - 1),
            false => turns,
        }
    }

    /// Groups in which each of `count` pieces of work has a work-item.
    pub(crate) fn groups_over(&self, count: usize) -> usize {
        count.div_ceil(self.group)
    }

    /// Chunks of whole tiles, as many as the policy likes, or more if totals are rounded.
    pub(crate) fn chunks(&self, len: usize) -> Chunks {
        self.chunks_up_to(len, self.most_groups)
    }

    /// As [`chunks`](Self::chunks), but no more than `most`, if they then stay under 2^30 items.
    pub(crate) fn chunks_up_to(&self, len: usize, most: usize) -> Chunks {
        let count = self.groups_for(most.clamp(1, self.most_groups.min(1 << 22)));
        let size = len.div_ceil(count).max(self.smallest_chunk).clamp(1, 1 << 30);
        Chunks::of_size(len, self.rounding.chunk(size, len, self.tile()))
    }

    /// Defines what `group.cl` expects.
    pub(super) fn define(&self, generator: &mut Generator) {
        generator.define("GROUP", self.group);
        generator.define("RUNS", self.runs);
        generator.define("CPU", u8::from(self.strategy == Strategy::Cpu));
        generator.define("STANDS_IN", u8::from(self.strategy != Strategy::SinglePass));
        generator.define("DEVICE_LENGTH", u8::from(generator.device_length.is_some()));
        if let Some(length) = generator.device_length.clone() {
            let unit = self.smallest_chunk.clamp(1, 1 << 30).next_multiple_of(self.tile());
            generator.define("TRUE_LENGTH", length);
            generator.define("CHUNK_UNIT", format_args!("{unit}ul"));
        }
        self.rounding.declare(generator);
    }
}
