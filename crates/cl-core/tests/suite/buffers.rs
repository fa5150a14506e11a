//! Buffers, slices, transfers and the pool.

use crate::support::*;
use cl_core::{Queue, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(0xC1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn slices_move_as_those_of_a_vec_do(
        mut model in prop::collection::vec(any::<(u8, u32, bool)>(), 0..300),
        cuts in any::<[prop::sample::Index; 2]>(),
    ) {
        let mut buffer = queue().upload(&model)?;
        let middle = cuts[0].index(model.len() + 1);
        let len = cuts[1].index(middle.min(model.len() - middle) + 1);

        let (front, mut back) = buffer.split_at_mut(middle);
        back.slice_mut(..len).copy_from(front.slice(middle - len..))?;
        model.copy_within(middle - len..middle, middle);
        prop_assert_eq!(&buffer.to_vec()?, &model);

        model[..len].reverse();
        buffer.slice_mut(..len).write(&model[..len])?;
        let mut part = vec![(0, 0, false); middle];
        buffer.slice(..middle).read(&mut part)?;
        prop_assert_eq!(&part, &model[..middle]);
        prop_assert_eq!(buffer.read_at(middle).ok(), model.get(middle).copied());
    }
}

#[test]
fn bad_sizes_are_refused_and_the_queue_goes_on() -> Result<()> {
    let queue = queue();
    let mut buffer = queue.upload(&[1u32, 2, 3])?;
    assert_refused(queue.zeroed::<u64>(usize::MAX / 4), "too large");
    assert_refused(queue.zeroed::<u8>(queue.device().max_allocation() as usize + 1), "too large");
    assert_refused(buffer.write(&[0; 2]), "differ: 3 and 2");
    assert_refused(buffer.read(&mut [0; 4]), "differ: 3 and 4");
    assert_refused(buffer.read_at(usize::MAX), "out of range");
    assert_refused(buffer.copy_from(&Queue::best()?.zeroed(3)?), "different queues");
    assert!(buffer.get(1..4).is_none() && buffer.get(3..).is_some_and(|end| end.is_empty()));
    assert_refused(queue.upload(&[0u8; 5])?.cast::<u32>(), "5 bytes");
    assert_eq!(buffer.cast::<[u32; 3]>()?.to_vec()?, [[1, 2, 3]]);
    Ok(())
}

#[test]
#[should_panic(expected = "out of range for a length of 3")]
fn slice_panics_out_of_range() {
    queue().zeroed::<u8>(3).unwrap().slice(..4);
}

#[test]
fn the_pool_reuses_memory_and_shows_none_of_it() -> Result<()> {
    let queue = queue();
    queue.set_pool_limit(1 << 20);
    drop(queue.upload(&[!0u8; 10_001])?);
    let before = queue.memory();
    assert!(before.in_use() == 0 && before.pooled() >= 10_001 && before.peak() == before.pooled());

    assert_eq!(queue.zeroed::<u8>(10_003)?.to_vec()?, [0; 10_003]);
    assert_eq!(queue.memory().allocations(), before.allocations());
    drop(queue.zeroed::<u8>(2 << 20)?);
    assert_eq!(queue.memory().pooled(), before.pooled());
    queue.trim_pool();
    assert_eq!(queue.memory().pooled(), 0);
    Ok(())
}

#[test]
fn a_copy_to_another_queue_outlives_its_source() -> Result<()> {
    let first = queue();
    let other_device = Queue::new(first.device().restricted(&[], usize::MAX, usize::MAX))?;
    let values: Vec<u32> = (0..1 << 18).collect();
    for second in [queue(), other_device] {
        let source = first.upload(&values)?;
        let copy = source.slice(1..).copy_to(&second)?;
        drop(source);
        let reused = first.zeroed::<u32>(values.len())?;
        assert!(copy.to_vec()? == values[1..] && *copy.queue() == second);
        assert_eq!(reused.read_at(5)?, 0);

        let short_lived = queue();
        let mut source = short_lived.zeroed(1000)?;
        slow_fill(&mut source)?;
        let copy = source.copy_to(&second)?;
        drop((source, short_lived));
        assert_eq!(copy.to_vec()?, [7; 1000]);
    }
    Ok(())
}

#[test]
fn a_long_zeroing_reaches_every_part() -> Result<()> {
    let queue = queue();
    // Past two of the pieces that a long fill is made of, except on the small simulator.
    let len = if queue.device().quirks().interprets_kernels { 1001 } else { (1 << 29) + 5 };
    let places = [0, len / 2 - 3, len / 2, len - 6, len - 1];
    let mut dirty = queue.zeroed::<u8>(len)?;
    for place in places {
        dirty.slice_mut(place..=place).write(&[7])?;
    }
    dirty.as_slice_mut().zero()?;
    for place in places {
        assert_eq!(dirty.read_at(place)?, 0, "at {place}");
    }
    Ok(())
}

/// Some drivers have a kernel make it.
#[test]
fn a_long_copy_moves_just_its_bytes() -> Result<()> {
    let (queue, len) = (Queue::best()?, (17 << 20) / 3);
    let mut model =
        Vec::from_iter((0..2 * len + 9).map(|i| [i as u8, (i >> 8) as u8, (i >> 16) as u8]));
    let mut buffer = queue.upload(&model)?;
    let (front, mut back) = buffer.split_at_mut(len + 3);
    back.slice_mut(2..len + 2).copy_from(front.slice(1..len + 1))?;
    model.copy_within(1..len + 1, len + 5);
    assert!(buffer.to_vec()? == model);
    Ok(())
}

#[test]
fn a_clone_has_its_own_memory_on_the_same_queue() -> Result<()> {
    for len in [0, 1000] {
        let values = Vec::from_iter(0..len as u32 + 5);
        let mut buffer = queue().upload(&values)?;
        buffer.truncate(len);
        let copy = buffer.try_clone()?;
        buffer.write(&vec![7; len])?;
        assert!(copy.queue() == buffer.queue());
        assert_eq!(copy.to_vec()?, values[..len]);
    }
    Ok(())
}
