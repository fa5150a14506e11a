//! Group-by: each rank reduces its own rows, the ranks trade their groups by ranges of keys, and each
//! reduces what it received.

use anyhow::Result;
use cl_algorithms::prelude::*;
use mpi::traits::{Communicator, Equivalence};

use crate::exchange::all_to_all;
use crate::splitters::{cuts, lengths};

/// Reduces the `rows` of all ranks by key, and gives this rank's share of the groups. Every rank must
/// call it, with the same associative and commutative `operator`. The keys ascend within each share,
/// and from one rank to the next. A rank sends one row for each of its keys, however heavy that is.
pub fn group_by<K, V>(
    world: &impl Communicator,
    rows: impl Sequence<Item = (K, V)>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<(Buffer<K>, Buffer<V>)>
where
    K: SortKey + Equivalence + Default + Ord,
    V: Element + Equivalence + Default,
{
    let (keys, totals) = rows.group_reduce(operator)?;
    let queue = keys.queue().clone();
    let counts = lengths(cuts(world, &keys)?.iter().map(|cut| cut.between_keys), keys.len());
    let keys = queue.upload(&all_to_all(world, &keys.into_vec()?, &counts)?)?;
    let totals = queue.upload(&all_to_all(world, &totals.into_vec()?, &counts)?)?;
    Ok(keys.iter().zip(&totals).group_reduce(operator)?)
}
