//! Items of 6 bytes that hold a padded struct. Mesa garbles local arrays of those in plain OpenCL C,
//! and its share of the strategies is a tiled one.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Optional, Result};
use std::fmt::Debug;

/// `operator` is associative, and `on_host` is the same without `cl!`.
fn check_totals<T: Element + PartialEq + Debug>(
    items: &[T],
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
    on_host: fn(T, T) -> T,
) -> Result<()> {
    assert_eq!(size_of::<T>(), 6);
    let mut totals = items.to_vec();
    (1..items.len()).for_each(|i| totals[i] = on_host(totals[i - 1], items[i]));
    for queue in shared_out_strategies() {
        println!("{}", describe(&queue));
        let input = queue.upload(items)?;
        assert_eq!(input.iter().reduce(operator)?.as_ref(), totals.last());
        assert_same(&input.iter().inclusive_scan(operator)?.to_vec()?, &totals);
    }
    Ok(())
}

#[test]
fn a_total_may_hold_a_padded_tuple() -> Result<()> {
    type Nested = ((u16, u8), u16);
    let item = |x: u64| ((x as u16, (x >> 16) as u8), (x >> 24) as u16);
    check_totals(
        &Vec::from_iter(Random(1).values(many_tiles()).into_iter().map(item)),
        cl!(|a: Nested, b: Nested| ((a.0.0 + b.0.0, b.0.1), a.1 ^ b.1)),
        |a, b| ((a.0.0.wrapping_add(b.0.0), b.0.1), a.1 ^ b.1),
    )
}

#[test]
fn a_total_may_hold_an_optional() -> Result<()> {
    type Latest = (Optional<u16>, u16);
    let item = |x: u64| ((x % 9 == 1).then_some(x as u16).into(), (x >> 16) as u16);
    check_totals(
        &Vec::from_iter(Random(2).values(many_tiles()).into_iter().map(item)),
        cl!(|a: Latest, b: Latest| (if b.0 == Optional::None { a.0 } else { b.0 }, a.1 + b.1)),
        |a, b| (b.0.into_option().or(a.0.into_option()).into(), a.1.wrapping_add(b.1)),
    )
}

/// The engines put a flag beside these totals of 4 bytes, which makes such a struct too.
#[test]
fn a_padded_total_may_have_a_flag() -> Result<()> {
    let items = Vec::from_iter(
        Random(3).values(many_tiles()).into_iter().map(|x: u32| (x as u16, (x >> 16) as u8)),
    );
    let operator = cl!(|a: (u16, u8), b: (u16, u8)| (a.0 + b.0, b.1));
    let on_host = |a: (u16, u8), b: (u16, u8)| (a.0.wrapping_add(b.0), b.1);
    let cuts = [0, 5, 700, items.len()];
    let parts =
        cuts.windows(2).map(|cut| items[cut[0]..cut[1]].iter().copied().fold((0, 0), on_host));
    let (parts, kept) =
        (Vec::from_iter(parts), items.iter().copied().filter(|x| x.1 < 9).reduce(on_host));
    for queue in shared_out_strategies() {
        let (input, offsets) = (queue.upload(&items)?, queue.upload(&cuts)?);
        assert_eq!(input.iter().filter(cl!(|x| x.1 < 9)).reduce(operator)?, kept);
        assert_eq!(input.iter().reduce_segments(&offsets, (0, 0), operator)?.to_vec()?, parts);
    }
    Ok(())
}
