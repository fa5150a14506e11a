//! Cutting a buffer into rows.

use super::room::{likely_room, trim};
use crate::Lists;
use crate::engine::map;
use crate::engine::select::{self, Rejected};
use crate::plan::Destination;
use crate::prelude::*;
use crate::sequence::sink::{Clipped, Placed};
use cl_core::Result;

/// Below this length, room for every cut costs less than the wait for a sample.
const WORTH_A_SAMPLE: usize = 1 << 20;

/// Cuts a buffer or slice into [`Lists`].
pub trait Split: AsSlice {
    /// A copy of the pieces between the elements for which `is_separator` holds. As in `slice::split`,
    /// empty pieces stay, so there is one more than there are separators.
    ///
    /// It takes one pass (two on a CPU), and waits.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let lines = queue.upload(b"to be\n\nor\n")?.split(cl!(|byte| byte == b'\n'))?;
    /// assert_eq!(lines.to_strings()?, ["to be", "", "or", ""]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "tokenize", alias = "lines")]
    fn split<B: Body<(Self::Item,), bool>>(
        &self,
        is_separator: Func<(Self::Item,), bool, B>,
    ) -> Result<Lists<Self::Item>> {
        let items = self.as_slice().iter();
        let (queue, len) = (self.as_slice().queue(), items.len());
        let kept = items.filter(cl!(|item| !is_separator(item)));
        let mut room = if len < WORTH_A_SAMPLE {
            len
        } else {
            likely_room(items.filter(is_separator))?.min(len)
        };
        loop {
            // SAFETY: both are cut to what was written before anything reads them.
            let (mut values, mut offsets) =
                unsafe { (queue.uninitialized(len)?, queue.uninitialized::<usize>(room + 2)?) };
            let (sink, cuts) = (values.as_slice_mut(), Clipped(offsets.slice_mut(1..)));
            let count = select::pack(&kept, &sink, Rejected::Cuts(&cuts), Destination::COUNT)?;
            if len - count <= room {
                let mut offsets = trim(offsets, len - count + 2)?;
                let ends =
                    queue.range(0..2usize).map(cl!(|end| (end * (len - count + 1), end * count)));
                map::run(&ends, &Placed(offsets.as_slice_mut()))?;
                return Ok(Lists::from_valid(trim(values, count)?, offsets));
            }
            room = len - count;
        }
    }
}

impl<S: AsSlice> Split for S {}
