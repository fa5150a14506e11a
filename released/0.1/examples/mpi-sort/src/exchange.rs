//! MPI's collectives, for slices whose lengths differ between the ranks.

use anyhow::{Context, Result};
use mpi::Count;
use mpi::datatype::{Partition, PartitionMut};
use mpi::traits::{Communicator, CommunicatorCollectives, Equivalence};

/// The `values` of every rank, end to end.
pub fn all_gather<T: Equivalence + Default + Clone>(
    world: &impl Communicator,
    values: &[T],
) -> Result<Vec<T>> {
    let mut lengths = vec![0; world.size() as usize];
    world.all_gather_into(&values.len(), &mut lengths[..]);
    let (counts, starts) = layout(&lengths)?;
    let mut all = vec![T::default(); lengths.iter().sum()];
    world.all_gather_varcount_into(values, &mut PartitionMut::new(&mut all[..], counts, starts));
    Ok(all)
}

/// Sends each rank the next of `lengths` of the `values`. Gives what they sent here, end to end.
pub fn all_to_all<T: Equivalence + Default + Clone>(
    world: &impl Communicator,
    values: &[T],
    lengths: &[usize],
) -> Result<Vec<T>> {
    let (counts, starts) = layout(lengths)?;
    let outgoing = Partition::new(values, counts, starts);
    let mut incoming = vec![0; lengths.len()];
    world.all_to_all_into(lengths, &mut incoming[..]);
    let (counts, starts) = layout(&incoming)?;
    let mut all = vec![T::default(); incoming.iter().sum()];
    world.all_to_all_varcount_into(&outgoing, &mut PartitionMut::new(&mut all[..], counts, starts));
    Ok(all)
}

/// The counts and the starts of parts that lie end to end.
fn layout(lengths: &[usize]) -> Result<(Vec<Count>, Vec<Count>)> {
    let total: usize = lengths.iter().sum();
    Count::try_from(total).ok().with_context(|| {
        format!("MPI moves at most {} keys for a rank, not {total}: use more ranks", Count::MAX)
    })?;
    let counts: Vec<Count> = lengths.iter().map(|len| *len as Count).collect();
    let starts = counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count)));
    let starts = starts.collect();
    Ok((counts, starts))
}
