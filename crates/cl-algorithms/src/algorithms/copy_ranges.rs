//! Many copies in one launch.

use super::expansion::Expansion;
use crate::closure::cl;
use crate::sequence::sink::Placed;
use crate::{Collect, Find, IndexedSequence, Iterate, Sequence, Sort};
use cl_core::{AsSliceMut, Buffer, Error, Result, Slice};

/// The index in the source, the index in the target, and the number of elements.
type Range = (usize, usize, usize);

/// Batched copies into a buffer or slice.
pub trait CopyRanges: AsSliceMut {
    /// For each `(from, to, len)` of `ranges`, copies `len` elements from index `from` of `source`
    /// to index `to`. Empty ranges are ignored, wherever they lie.
    ///
    /// It checks the ranges, which waits, takes 32 bytes of scratch for each, and takes a sort of
    /// them unless `to` ascends. It then makes one pass over the elements, shared out evenly however
    /// uneven the ranges are.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (text, mut out) = (queue.upload(b"abracadabra")?, queue.upload(b"......")?);
    /// out.copy_ranges(&text, queue.upload(&[(4, 0, 3), (0, 4, 2)])?.iter())?;
    /// assert_eq!(out.to_vec()?, b"cad.ab");
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if a range runs past the end of either side, or if two would write
    /// the same element. Nothing is then copied.
    #[doc(alias = "DeviceMemcpy", alias = "DeviceCopy", alias = "Batched")]
    fn copy_ranges<'s>(
        &mut self,
        source: impl Into<Slice<'s, Self::Item>>,
        ranges: impl Sequence<Item = (usize, usize, usize)>,
    ) -> Result<()> {
        let (source, target) = (source.into(), self.as_slice_mut());
        let mut ranges = ranges.filter(cl!(|(_, _, len)| len > 0)).collect()?;
        let expansion = plan(&mut ranges, source.len(), target.len())?;
        let element = cl!(|(from, to, _), k| (to + k, source[from + k]));
        expansion.run(&ranges.iter(), &element.infallible(), &Placed(target))
    }
}

impl<S: AsSliceMut> CopyRanges for S {}

fn plan(ranges: &mut Buffer<Range>, source_len: usize, target_len: usize) -> Result<Expansion> {
    let refuse = |problem| Err(Error::InvalidArgument { name: "ranges", problem });
    let overruns = cl!(|(from, to, len): Range| {
        len > source_len.saturating_sub(from) || len > target_len.saturating_sub(to)
    });
    if let Some(range) = ranges.iter().find(overruns)? {
        return refuse(format!(
            "{range:?} runs past the end of the source of {source_len} or the target of {target_len}"
        ));
    }
    let collides = cl!(|((_, to, len), (_, next, _)): (Range, Range)| next < to + len);
    let collision = |ranges: &Buffer<Range>| ranges.iter().adjacent_pairs().find(collides);
    if collision(ranges)?.is_some() {
        ranges.sort_by_key(cl!(|(_, to, _)| to))?;
        if let Some((first, second)) = collision(ranges)? {
            return refuse(format!("{first:?} and {second:?} overlap in the target"));
        }
    }
    Expansion::new(ranges.iter().map(cl!(|(_, _, len)| len as u64)).collect()?)
}
