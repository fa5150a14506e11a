//! `for_each`, and the atomics that its closures may use.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{AtomicElement, Error, Fault, Feature};

fn len() -> usize {
    if scale() == Scale::Tiny { 700 } else { 100_003 }
}

#[test]
fn runs_once_for_each_kept_item() {
    let queue = queue();
    for len in [0, 1, len()] {
        let mut visits = queue.zeroed::<u32>(len + 2).unwrap();
        let mut inner = visits.slice_mut(1..len + 1);
        let counters = inner.atomic();
        let visit = cl!(|i| counters.fetch_add(i, 1));
        let kept = queue.range(0..len).filter(cl!(|i| i % 3 != 1));
        kept.for_each(cl!(|i| _ = visit(i))).unwrap();
        let expected = (0..len).map(|i| u32::from(i % 3 != 1));
        let expected: Vec<_> = [0].into_iter().chain(expected).chain([0]).collect();
        assert_eq!(visits.to_vec().unwrap(), expected);
    }
}

/// What all types have. Sums stay small enough to be exact in any order.
fn arithmetic<T: AtomicElement>() {
    let queue = queue();
    let len = len();
    let value = cl!(|i: usize| T::cast_from(i * 7 % 101) - T::cast_from(30));
    let mut cells = queue.upload(&[0, 0, 5, 5, 0, 0, 0, 0].map(T::cast_from)).unwrap();
    let mut tickets = queue.zeroed::<T>(len + 1).unwrap();
    let (atomic, drawn) = (cells.atomic(), tickets.atomic());
    let update = cl!(|i| {
        atomic.fetch_add(0, value(i));
        atomic.fetch_sub(1, value(i));
        atomic.fetch_min(2, value(i));
        atomic.fetch_max(3, value(i));
        let mut seen = atomic.load(4);
        loop {
            let found = atomic.compare_and_swap(4, seen, seen + T::ONE);
            if found == seen {
                break;
            }
            seen = found;
        }
        // Each number leaves the cell once, but for the one that stays in it.
        let previous = atomic.swap(5, T::cast_from(i + 1));
        drawn.fetch_add(usize::cast_from(previous), T::ONE);
        atomic.store(6, T::MAX);
    });
    queue.range(0..len).for_each(update).unwrap();

    let (add, sub) = (cl!(|a: T, b| a + b), cl!(|a: T, b| a - b));
    let (min, max) = (cl!(|a: T, b| a.min(b)), cl!(|a: T, b| a.max(b)));
    let fold =
        |start: u8, f: &dyn Fn(T, T) -> T| (0..len).map(&*value).fold(T::cast_from(start), f);
    let cells = cells.to_vec().unwrap();
    assert_eq!(cells[..4], [fold(0, &*add), fold(0, &*sub), fold(5, &*min), fold(5, &*max)]);
    assert_eq!([cells[4], cells[6], cells[7]], [T::cast_from(len), T::MAX, T::ZERO]);
    let expected: Vec<_> =
        (0..=len).map(|i| if T::cast_from(i) == cells[5] { T::ZERO } else { T::ONE }).collect();
    assert_eq!(tickets.to_vec().unwrap(), expected);
}

#[test]
fn arithmetic_of_each_type() {
    arithmetic::<i32>();
    arithmetic::<f32>();
    if has(Feature::Int64Atomics) {
        arithmetic::<u64>();
    }
    if scale() == Scale::Full {
        arithmetic::<u32>();
    }
    if scale() == Scale::Full && has(Feature::Int64Atomics) && has(Feature::Fp64) {
        arithmetic::<i64>();
        arithmetic::<f64>();
    }
}

#[test]
fn bit_operations() {
    let queue = queue();
    let mut narrow = queue.upload(&[!0, 0, 0u32]).unwrap();
    let a = narrow.atomic();
    let update = cl!(|i: u32| {
        a.fetch_and(0, !(1 << i));
        a.fetch_or(1, 1 << i);
        a.fetch_xor(2, 3 << i);
    });
    queue.range(4..12u32).for_each(update).unwrap();
    assert_eq!(narrow.to_vec().unwrap(), [!0xff0, 0xff0, 0x1010]);

    let mut wide = queue.upload(&[!0, 0, 0i64]).unwrap();
    let b = wide.atomic();
    let outcome = queue.range(34..42u32).for_each(cl!(|i| {
        b.fetch_and(0, !(1 << i));
        b.fetch_or(1, 1 << i);
        b.fetch_xor(2, 3 << i);
    }));
    if ran(Feature::Int64Atomics, outcome).is_some() {
        assert_eq!(wide.to_vec().unwrap(), [!(0xff0 << 30), 0xff0 << 30, 0x1010 << 30]);
    }
}

#[test]
fn an_index_beyond_the_slice_is_a_fault() {
    let queue = queue();
    let mut whole = queue.zeroed::<u32>(4).unwrap();
    let mut part = whole.slice_mut(..3);
    let bins = part.atomic();
    let result = queue.range(0..4usize).for_each(cl!(|i| bins.store(i, 1)));
    assert!(matches!(result, Err(Error::Fault(Fault::IndexOutOfBounds))), "{result:?}");
    assert_eq!(whole.read_at(3).unwrap(), 0);
}
