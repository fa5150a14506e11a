//! Staged, pinned, mapped, rectangular and asynchronous transfers.

use crate::support::*;
use cl_core::internal::Staging;
use cl_core::vector::Double16;
use cl_core::{Device, Extents, Feature, Queue, Rect, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::task::{Context, Wake, Waker};
use std::{array, mem};

/// A queue that stages every transfer, in many small pieces.
fn staging_queue(device: Device, slot_bytes: usize, most_threads: usize) -> Queue {
    let queue = Queue::new(device).unwrap();
    queue.set_staging(Staging { slot_bytes, bytes_per_thread: 1, most_threads });
    queue
}

/// A box of `extents` with these margins before and after it, and the indices of its elements.
fn boxed(extents: [usize; 3], [before, after]: [[usize; 3]; 2]) -> (Rect<3>, usize, Vec<usize>) {
    let array = Extents::new(array::from_fn(|i| before[i] + extents[i] + after[i]));
    let inside = |index: &usize| {
        let at = array.coordinate_of(*index).unwrap();
        (0..3).all(|i| (before[i]..before[i] + extents[i]).contains(&at[i]))
    };
    let len = array.linear().unwrap();
    (Rect::new(array, before, extents).unwrap(), len, (0..len).filter(inside).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(0xC1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn staged_transfers_move_what_plain_ones_do(
        mut model in prop::collection::vec(any::<(u8, u32, bool)>(), 0..600),
        cuts in any::<[prop::sample::Index; 2]>(),
        (slot_bytes, threads) in (29..700usize, 1..5usize),
        way in 0..2usize,
    ) {
        let queue = staging_queue(ways_to_stage()[way], slot_bytes, threads);
        let mut buffer = queue.upload(&model)?;
        let start = cuts[0].index(model.len() + 1);
        let (front, back) = model[start..].split_at(cuts[1].index(model.len() - start + 1));
        buffer.slice_mut(start..).write_parts(&[back, &[], front])?;
        let turned = front.len();
        model[start..].rotate_left(turned);
        prop_assert_eq!(&buffer.slice(start..).to_vec()?, &model[start..]);

        queue.set_staging(Staging { most_threads: 0, ..Staging::default_for(queue.device()) });
        prop_assert_eq!(buffer.to_vec()?, model);
    }

    #[test]
    fn rectangles_move_their_elements_and_no_others(
        extents in prop::array::uniform3(prop_oneof![9 => 1..5usize, 1 => Just(0)]),
        margins in prop::array::uniform2(prop::array::uniform2(prop::array::uniform3(0..3usize))),
    ) {
        let [(from, from_len, sources), (to, to_len, targets)] = margins.map(|m| boxed(extents, m));
        let source: Vec<[u16; 3]> = (0..from_len as u16).map(|i| [i, 1, !i]).collect();
        let blank = vec![[0; 3]; to_len];
        let mut expected = blank.clone();
        targets.iter().zip(sources).for_each(|(to, from)| expected[*to] = source[from]);

        // Both arrays lie in one buffer, and neither at its start.
        let queue = queue();
        let mut both = queue.upload(&[&[[9; 3]], &source[..], &blank[..]].concat())?;
        let (front, mut target) = both.split_at_mut(1 + from_len);
        let mut host = blank.clone();
        front.slice(1..).read_rect(from, &mut host, to)?;
        prop_assert_eq!(&host, &expected);
        target.write_rect(to, &source, from)?;
        prop_assert_eq!(&target.to_vec()?, &expected);
        for source in [front.slice(1..), queue.upload(&source)?.as_slice()] {
            target.write(&blank)?;
            target.copy_rect_from(to, source, from)?;
            prop_assert_eq!(&target.to_vec()?, &expected);
        }
    }
}

#[test]
fn bad_rectangles_are_refused() -> Result<()> {
    let (mut buffer, whole) = (queue().upload(&[1u8; 6])?, Rect::whole([3, 2]));
    assert_refused(Rect::new([3, 2], [2, 0], [2, 2]), "not inside");
    assert_refused(Rect::new([3, 2], [usize::MAX, 0], [2, 2]), "not inside");
    assert_refused(buffer.write_rect(whole, &[0; 6], Rect::whole([2, 3])), "one box is");
    assert_refused(buffer.write_rect(whole, &[0; 5], whole), "differ: 6 and 5");
    let in_a_giant = Rect::new([usize::MAX, 2], [0, 0], [3, 2])?;
    assert!(buffer.read_rect(in_a_giant, &mut [0; 6], whole).is_err());
    assert_refused(buffer.copy_rect_from(whole, &queue().zeroed(6)?, whole), "different queues");
    assert_eq!(buffer.to_vec()?, [1; 6]);
    Ok(())
}

#[test]
fn a_staged_transfer_keeps_its_place_in_the_queue() -> Result<()> {
    for device in ways_to_stage() {
        let mut buffer = staging_queue(device, 256, 3).zeroed(1000)?;
        slow_fill(&mut buffer)?;
        assert_eq!(buffer.to_vec()?, [7; 1000]);
        slow_fill(&mut buffer)?;
        buffer.write(&[1; 1000])?;
        assert_eq!(buffer.to_vec()?, [1; 1000]);
    }
    Ok(())
}

#[test]
fn a_device_with_its_own_memory_moves_large_buffers() -> Result<()> {
    let device = queue().device().restricted(&[Feature::UnifiedMemory], usize::MAX, usize::MAX);
    let values: Vec<u32> = (0..5_000_011).collect();
    let queue = Queue::new(device)?;
    assert!(queue.upload_vec(values.clone())?.into_vec()? == values);
    queue.set_memory_limit(100);
    assert!(queue.upload_vec(values.clone()).unwrap_err().into_host() == values);
    Ok(())
}

#[test]
fn pinned_memory_is_zeroed_aligned_and_outlives_its_queue() -> Result<()> {
    let mut host = queue().pinned::<u32>(1000)?;
    assert_eq!(host[..], [0; 1000]);
    host[500..].fill(3);
    staging_queue(queue().device(), 64, 2).upload(&host[499..])?.read(&mut host[..501])?;
    assert!(host[0] == 0 && host[1..] == [3; 999]);

    for len in 0..8 {
        let wide = queue().pinned::<Double16>(len)?;
        assert!(wide.as_ptr().is_aligned() && wide.len() == len);
    }
    assert_refused(queue().pinned::<u64>(usize::MAX / 4), "too large");
    Ok(())
}

#[test]
fn a_mapping_sees_earlier_work_and_ends_on_a_panic() -> Result<()> {
    let mut buffer = queue().zeroed::<u32>(100)?;
    slow_fill(&mut buffer)?;
    buffer.with_mapped_mut(98.., |host| host[1] += host[0])?;
    let nested =
        buffer.with_mapped(97.., |outer| buffer.with_mapped(99.., |inner| [outer, inner].concat()));
    assert_eq!(nested??, [7, 7, 14, 14]);
    assert_eq!(buffer.with_mapped(100.., <[_]>::len)?, 0);

    let panics = AssertUnwindSafe(|| buffer.with_mapped_mut(.., |_| panic!("in the closure")));
    assert!(catch_unwind::<_, Result<()>>(panics).is_err());
    slow_fill(&mut buffer)?;
    assert_eq!(buffer.to_vec()?, [7; 100]);

    let mut wide = queue().zeroed::<Double16>(3)?;
    assert!(wide.with_mapped_mut(1.., |host| host.as_ptr().is_aligned() && host.len() == 2)?);
    Ok(())
}

#[test]
fn a_vector_that_is_given_up_is_not_copied_on_shared_memory() -> Result<()> {
    let queue = queue();
    let is_shared = queue.device().supports(Feature::UnifiedMemory);
    let values = vec![1u32; 100_000];
    let address = values.as_ptr();
    let mut buffer = queue.upload_vec(values)?;
    assert_eq!(queue.memory().allocations(), u64::from(!is_shared));
    buffer.truncate(1000);
    slow_fill(&mut buffer)?;
    let values = buffer.into_vec()?;
    assert!(values == [7; 1000] && (values.as_ptr() == address || !is_shared));
    assert_eq!(queue.memory().in_use(), 0);

    assert_eq!(queue.upload_vec(values)?.cast::<[u32; 2]>()?.into_vec()?, [[7; 2]; 500]);
    assert_eq!(queue.upload_vec(Vec::<u8>::new())?.into_vec()?, []);
    Ok(())
}

#[test]
fn a_given_up_vector_lives_until_its_work_has_ended() -> Result<()> {
    let queue = queue();
    let mut buffer = queue.upload_vec(vec![0u32; 1000])?;
    slow_fill(&mut buffer)?;
    let copy = buffer.copy_to(&queue)?;
    drop(buffer);
    // It would get the same memory if that had been freed.
    let successor = std::hint::black_box(vec![1u32; 1000]);
    assert_eq!((copy.to_vec()?, successor), (vec![7; 1000], vec![1; 1000]));
    Ok(())
}

#[test]
fn forgotten_and_dropped_transfers_leave_the_right_data() -> Result<()> {
    let queue = queue();
    for end in [mem::forget, drop] {
        let mut buffer = queue.zeroed::<u32>(1000)?;
        slow_fill(&mut buffer)?;
        end(buffer.read_async(vec![0; 1000])?);
        end(buffer.write_async(vec![2; 1000])?);
        // They would get the transfers' memory if that had been freed too early.
        let successors = std::hint::black_box([vec![9u32; 1000], vec![9; 1000]]);
        let download = buffer.read_async(queue.pinned(1000)?)?;
        drop(buffer);
        let reused = queue.zeroed::<u32>(1000)?;
        assert_eq!(download.wait()?[..], [2; 1000]);
        assert_eq!((successors.concat(), reused.read_at(999)?), (vec![9; 2000], 0));
    }
    Ok(())
}

#[test]
fn a_refused_transfer_gives_its_memory_back() -> Result<()> {
    let mut buffer = queue().zeroed::<u8>(3)?;
    let failure = buffer.write_async(vec![1, 2]).unwrap_err();
    assert!(failure.to_string().contains("differ: 3 and 2"));
    assert_eq!(buffer.read_async(failure.into_host()).unwrap_err().into_host(), [1, 2]);
    assert_eq!(buffer.slice(3..).read_async(Vec::new())?.wait()?, []);
    Ok(())
}

#[test]
fn events_and_transfers_can_be_awaited() -> Result<()> {
    let queue = queue();
    let mut buffer = queue.zeroed::<u32>(10)?;
    pollster::block_on(async {
        slow_fill(&mut buffer)?;
        let event = queue.event()?;
        event.clone().await?;
        assert!(event.is_complete()?);
        event.await?;

        slow_fill(&mut buffer)?;
        let mut host = buffer.slice(..5).read_async(queue.pinned(5)?)?.await?;
        host[0] = 1;
        buffer.slice_mut(5..).write_async(host)?.await?;
        assert_eq!(buffer.to_vec()?, [7, 7, 7, 7, 7, 1, 7, 7, 7, 7]);
        Ok(())
    })
}

/// Waits for the queue when it is woken, which a driver's callback must not do, and then panics.
struct Unruly(Queue, Sender<Result<()>>);

impl Wake for Unruly {
    fn wake(self: Arc<Self>) {
        drop(self.1.send(self.0.finish()));
        panic!("in a waker");
    }
}

#[test]
fn every_waker_is_woken_whatever_the_others_do() -> Result<()> {
    let queue = queue();
    let mut buffer = queue.zeroed::<u32>(10)?;
    slow_fill(&mut buffer)?;
    let (event, (sender, woken)) = (queue.event()?, channel());
    let is_pending = |_: &u8| {
        let waker = Waker::from(Arc::new(Unruly(queue.clone(), sender.clone())));
        std::pin::pin!(event.clone()).poll(&mut Context::from_waker(&waker)).is_pending()
    };
    let pending = (0..3).filter(is_pending).count();
    drop((event, sender));
    assert_eq!(woken.iter().take(pending).collect::<Result<Vec<()>>>()?.len(), pending);
    slow_fill(&mut buffer)?;
    pollster::block_on(queue.event()?)
}

#[test]
fn arrays_keep_their_logical_order() -> Result<()> {
    let queue = queue();
    let cube = ndarray::Array::from_shape_fn((3, 4, 5), |(i, j, k)| (i * 20 + j * 5 + k) as u16);
    assert_eq!(queue.upload_array(&cube)?.to_vec()?, (0..60).collect::<Vec<_>>());
    for view in
        [cube.t(), cube.slice(ndarray::s![..;-1, 1..3, ..;2]), cube.slice(ndarray::s![..0, .., ..])]
    {
        assert_eq!(queue.upload_array(&view)?.to_array(view.raw_dim())?, view);
    }
    assert_refused(queue.upload_array(&cube)?.to_array((7, 9)), "differ: 60 and 63");
    let one = ndarray::arr0(1u64);
    assert_refused(queue.upload_array(&one.broadcast(usize::MAX / 4).unwrap()), "too large");
    Ok(())
}
