//! The start of a stable sort: a sort of a short list, or else of all keys.

use super::codes::{self, Whole};
use crate::engine::shortlist::{self, List, Out, Sample};
use crate::sequence::{DeviceLength, Picked};
use crate::{Collect, IndexedSequence, SortKey};
use cl_core::{Buffer, DeviceKind, Error, Result, SliceMut};

/// A list must be this many times shorter than the keys, or their sort is as quick.
const LEAST_GAIN: usize = 4;
/// A GPU sorts this many keys in fewer launches than a list takes.
const FEW_ON_A_GPU: usize = 1 << 14;

/// A search for the first `k` of some keys.
#[derive(Clone, Copy)]
pub(super) struct Winners<S> {
    keys: S,
    k: usize,
    descending: bool,
    /// `None` if all keys are to be sorted.
    sample: Option<Sample>,
}

impl<K: SortKey, S: IndexedSequence<Item = K>> Winners<S> {
    pub(super) fn new(keys: S, k: usize, descending: bool) -> Result<Self> {
        let len = keys.len();
        check_k(k, len)?;
        let kind = keys.queue().device().kind();
        let is_few = len <= FEW_ON_A_GPU && kind == DeviceKind::Gpu;
        let pays = |sample: &Sample| sample.room <= (len / LEAST_GAIN).min(i32::MAX as usize);
        let sample = (k > 0 && !is_few).then(|| Sample::new(len, k, kind)).filter(pays);
        Ok(Self { keys, k, descending, sample })
    }

    fn list(self, sample: Sample, out: Out<'_, K>) -> Result<Option<List<K>>> {
        shortlist::run(&self.keys, &codes::in_order(self.descending), sample, out)
    }

    pub(super) fn positions(self) -> Result<Buffer<usize>> {
        let mut positions = match self.sample {
            _ if self.k == 0 => self.keys.queue().zeroed(0)?,
            None => codes::argsort(Whole, self.keys, self.descending)?,
            Some(sample) => {
                // SAFETY: it is dropped unless every element is written.
                let mut ranked = unsafe { self.keys.queue().uninitialized(self.k)? };
                let list = self.list(sample, Out::Positions(ranked.as_slice_mut()))?;
                let Some(List { mut positions, count, items }) = list else { return Ok(ranked) };
                drop((items, ranked));
                let listed = DeviceLength::new(sample.room, Some(&count));
                codes::sort::<_, u8>(listed, positions.as_slice_mut(), None, false)?;
                let keys = Picked::new(self.keys, &positions);
                // SAFETY: the buffer is ours alone, and every key is read before a position moves.
                let moved = unsafe { positions.as_slice().assume_exclusive() };
                codes::sort_values(listed, keys, moved, self.descending)?;
                positions
            }
        };
        positions.truncate(self.k);
        Ok(positions)
    }

    /// `out` has room for `k`. Equal keys have the same bits, so their order does not show.
    pub(super) fn keys_into(self, mut out: SliceMut<'_, K>) -> Result<()> {
        let Some(sample) = self.sample else {
            return Picked::new(self.keys, &self.positions()?).collect_into(out).map(drop);
        };
        let list = self.list(sample, Out::Items(out.as_slice_mut()))?;
        let Some(List { mut items, count, positions }) = list else { return Ok(()) };
        drop(positions);
        let listed = DeviceLength::new(sample.room, Some(&count));
        codes::sort::<_, u8>(listed, items.as_slice_mut(), None, self.descending)?;
        out.copy_from(items.slice(..self.k))
    }
}

pub(crate) fn check_k(k: usize, len: usize) -> Result<()> {
    if k > len {
        let problem = format!("{k} keys were asked for, but there are only {len}");
        return Err(Error::InvalidArgument { name: "k", problem });
    }
    Ok(())
}

/// The positions of the `k` smallest keys, from a sample that misleads: its limit is the least or the
/// greatest that it could be.
pub fn smallest_despite_the_sample<K: SortKey>(
    keys: impl IndexedSequence<Item = K>,
    k: usize,
    limit_is_too_low: bool,
) -> Result<Buffer<usize>> {
    let winners = Winners::new(keys, k, false)?;
    let sample = (k > 0).then(|| {
        Sample::new(keys.len(), k, keys.queue().device().kind()).misleading(limit_is_too_low, k)
    });
    Winners { sample, ..winners }.positions()
}
