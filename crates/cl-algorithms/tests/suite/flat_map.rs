//! `flat_map` against `std`'s.

use crate::sort_by::cpu_and_shared;
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};

type Row = (u32, usize);

fn count() -> Func<(Row,), usize, impl Body<(Row,), usize>> {
    cl!(|(_, count): Row| count)
}

/// Faults for a tag of 0, and for a number that is not below the count.
fn output() -> Func<(Row, usize), Row, impl Body<(Row, usize), Row>> {
    cl!(|(tag, count): Row, i: usize| {
        assert!(tag > 0 && i < count);
        (tag, i)
    })
}

#[test]
fn counts_may_be_zero_small_or_huge() {
    for_lengths(cpu_and_shared(), |queue, len, random| {
        let (huge, barren) = (random.below(len + 1), random.below(len + 1));
        let row = |i: usize| match i {
            _ if i == huge => (1, len / 2),
            _ if i.abs_diff(barren) < len / 4 => (0, 0),
            _ => (i as u32 + 1, random.below(3)),
        };
        let rows: Vec<Row> = (0..len).map(row).collect();
        let expected = rows.iter().flat_map(|&(tag, count)| (0..count).map(move |i| (tag, i)));
        let found = queue.upload(&rows)?.iter().flat_map(count(), output())?;
        assert_same(&found.to_vec()?, &expected.collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn too_many_outputs_and_faults_are_errors() -> Result<()> {
    let queue = queue_with(Strategy::Cpu);
    let (rows, mut out) = (queue.upload(&[(7, 2), (8, 1)])?, queue.zeroed(4)?);
    let short = rows.iter().flat_map_into(count(), output(), out.slice_mut(..2));
    assert!(matches!(short, Err(Error::OutputTooShort { len: 2, needed: 3 })));
    assert_eq!(rows.iter().flat_map_into(count(), output(), &mut out)?, 3);
    assert_eq!(out.to_vec()?, [(7, 0), (7, 1), (8, 0), (0, 0)]);

    let wrapping = queue.upload(&[(1, usize::MAX), (1, 2)])?.iter().flat_map(count(), output());
    assert!(matches!(wrapping, Err(Error::BufferTooLarge { .. })));
    let faulty = queue.upload(&[(1, 2), (0, 1)])?.iter().flat_map(count(), output());
    assert!(matches!(faulty, Err(Error::Fault(Fault::Panic))));
    Ok(())
}
