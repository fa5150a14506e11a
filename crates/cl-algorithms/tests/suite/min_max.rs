//! Products and extremes.

use crate::support::*;
use cl_algorithms::Result;
use cl_algorithms::prelude::*;

/// Checks a method and its `_into` form, which must leave its output alone if there is no result.
macro_rules! check {
    ($queue:ident, $items:ident . $method:ident, $into:ident($($argument:expr)?), $expected:expr) => {{
        let (expected, mut out) = ($expected, $queue.zeroed(1)?);
        assert_eq!($items.$method($($argument)?)?, expected, stringify!($method));
        $items.$into($($argument,)? &mut out)?;
        assert_eq!(out.read_at(0)?, expected.unwrap_or_default(), stringify!($into));
    }};
}

#[test]
fn products_wrap_and_start_from_one() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u32>(len);
        let (input, mut out) = (queue.upload(&values)?, queue.zeroed(1)?);
        let odd = input.iter().filter(cl!(|x| x % 2 == 1));
        let expected = values.iter().filter(|&x| x % 2 == 1).fold(1u32, |a, &b| a.wrapping_mul(b));
        odd.product_into(&mut out)?;
        assert_eq!([odd.product()?, out.read_at(0)?], [expected; 2]);
        Ok(())
    });
}

#[test]
fn extremes_match_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.skewed::<i32>(len);
        let (input, on_host) = (queue.upload(&values)?, || values.iter().copied());
        let (items, least, greatest) = (input.iter(), on_host().min(), on_host().max());
        check!(queue, items.min, min_into(), least);
        check!(queue, items.max, max_into(), greatest);
        check!(queue, items.minmax, minmax_into(), least.zip(greatest));
        check!(queue, items.argmin, argmin_into(), on_host().position(|x| Some(x) == least));
        check!(queue, items.argmax, argmax_into(), on_host().position(|x| Some(x) == greatest));
        Ok(())
    });
}

#[test]
fn the_first_tie_is_the_least_and_the_last_the_greatest() {
    let (key, compare) = (cl!(|x: u32| x as u8), cl!(|a: u32, b: u32| (a as u8).cmp(&(b as u8))));
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u32>(len);
        let input = queue.upload(&values)?;
        let items = input.iter().filter(cl!(|x| x % 3 == 0));
        let on_host = || values.iter().copied().filter(|x| x % 3 == 0);
        let (least, greatest) =
            (on_host().min_by_key(|&x| x as u8), on_host().max_by_key(|&x| x as u8));
        check!(queue, items.min_by, min_by_into(compare), least);
        check!(queue, items.max_by, max_by_into(compare), greatest);
        check!(queue, items.minmax_by, minmax_by_into(compare), least.zip(greatest));
        check!(queue, items.min_by_key, min_by_key_into(key), least);
        check!(queue, items.max_by_key, max_by_key_into(key), greatest);
        check!(queue, items.minmax_by_key, minmax_by_key_into(key), least.zip(greatest));
        Ok(())
    });
}

#[test]
fn float_extremes_need_no_identity_and_follow_the_total_order() -> Result<()> {
    for queue in shared_out_strategies() {
        for len in [5, many_tiles()] {
            let infinite = queue.upload(&vec![f32::INFINITY; len])?;
            assert_eq!([infinite.iter().argmin()?, infinite.iter().argmax()?], [Some(0); 2]);
        }
        let values = queue.upload(&[3.0, f32::NAN, 0.0, -0.0, 1.0])?;
        assert_eq!([values.iter().argmin()?, values.iter().argmax()?], [Some(3), Some(1)]);
        let (least, greatest) = values.iter().minmax()?.unwrap();
        assert_eq!(bits_of(&[least, greatest]), bits_of(&[-0.0, f32::NAN]));
    }
    Ok(())
}
