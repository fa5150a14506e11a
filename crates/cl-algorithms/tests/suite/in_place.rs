//! Changing slices and columns where they are.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Result};

/// Checks that the same change, to a part of the same values, gives the same on device and host.
fn check_change(on_device: impl Fn(SliceMut<'_, u32>) -> Result<()>, on_host: impl Fn(&mut [u32])) {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        for start in [0, 1] {
            let mut values = random.values::<u32>(len + 2);
            let mut buffer = queue.upload(&values)?;
            on_device(buffer.slice_mut(start..start + len))?;
            on_host(&mut values[start..start + len]);
            assert_same(&buffer.to_vec()?, &values);
        }
        Ok(())
    });
}

#[test]
fn fill_and_map_in_place_stay_inside_their_slice() {
    check_change(|mut part| part.fill(7), |part| part.fill(7));
    check_change(
        |mut part| part.map_in_place(cl!(|x| x / 3)),
        |part| part.iter_mut().for_each(|x| *x /= 3),
    );
}

#[test]
fn reverse_and_rotate_match_std() {
    check_change(|mut part| part.reverse(), <[u32]>::reverse);
    for thirds in [0, 1, 3] {
        check_change(
            |mut part| part.rotate_left(part.len() * thirds / 3),
            |part| part.rotate_left(part.len() * thirds / 3),
        );
        check_change(
            |mut part| part.rotate_right(part.len() * thirds / 3),
            |part| part.rotate_right(part.len() * thirds / 3),
        );
    }
}

#[test]
#[should_panic = "cannot rotate 2 elements by 3"]
fn a_rotation_cannot_exceed_the_length() {
    queue().upload(&[1u32, 2]).unwrap().rotate_left(3).unwrap();
}

#[test]
#[should_panic = "cannot rotate 2 elements by 3"]
fn nor_can_a_rotation_to_the_right() {
    queue().upload(&[1u32, 2]).unwrap().rotate_right(3).unwrap();
}

#[test]
fn zip_mut_with_reads_other_columns() {
    check_change(
        |mut part| {
            let (queue, a) = (part.queue().clone(), 3u32);
            let (before, indices) = (part.copy_to(&queue)?, queue.range(0..part.len()));
            let others = zip((before.iter().rev(), indices))?;
            part.zip_mut_with(others, cl!(|y, (x, i)| y + a * x + i as u32))
        },
        |part| {
            let before = part.to_vec();
            for (i, x) in before.iter().rev().enumerate() {
                part[i] = part[i].wrapping_add(x.wrapping_mul(3)).wrapping_add(i as u32);
            }
        },
    );
}

#[test]
fn halves_swap() {
    check_change(
        |mut part| {
            let half = part.len() / 2;
            let (mut front, mut back) = part.split_at_mut(half);
            front.swap_with_slice(back.slice_mut(..half))
        },
        |part| {
            let (front, back) = part.split_at_mut(part.len() / 2);
            front.swap_with_slice(&mut back[..front.len()]);
        },
    );
}

#[test]
fn scans_work_in_place() {
    let add = cl!(|a: u32, b: u32| a + b);
    let scan = |part: &mut [u32], mut total: u32, exclusive| {
        for x in part {
            let before = total;
            total = total.wrapping_add(*x);
            *x = if exclusive { before } else { total };
        }
    };
    check_change(|mut part| part.inclusive_scan_in_place(add), |part| scan(part, 0, false));
    check_change(|mut part| part.exclusive_scan_in_place(5, add), |part| scan(part, 5, true));
}

#[test]
fn a_scan_goes_on_from_a_carry_on_the_host_or_the_device() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let maps = affine_maps(len + 1, random);
        let mut totals = maps.clone();
        (1..=len).for_each(|i| totals[i] = compose_on_host(totals[i - 1], maps[i]));
        let (carry, items) = (queue.upload(&[(9, 9), maps[0]])?, queue.upload(&maps[1..])?);

        let mut found = items.iter().inclusive_scan_from(maps[0], compose())?;
        assert_same(&found.to_vec()?, &totals[1..]);
        items.iter().exclusive_scan_into(carry.slice(1..), compose(), &mut found)?;
        assert_same(&found.to_vec()?, &totals[..len]);
        items.iter().inclusive_scan_from_into(maps[0], compose(), &mut found)?;
        assert_same(&found.to_vec()?, &totals[1..]);

        for wrong in [carry.slice(..0), carry.slice(..)] {
            let refused = items.iter().inclusive_scan_from(wrong, compose());
            assert!(matches!(refused, Err(Error::LengthMismatch { right: 1, .. })));
        }
        Ok(())
    });
}

#[test]
fn columns_unzip_and_change_together() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u64>(len);
        let input = queue.upload(&values)?;
        let rows = input.iter().map(cl!(|x| (x as u8, x, x % 2 == 1)));
        let (mut bytes, mut words, mut odd) = rows.unzip()?;
        (&mut bytes, words.slice_mut(..), &mut odd).map_in_place(cl!(|(byte, word, odd)| (
            odd as u8,
            word ^ byte as u64,
            byte > 99
        )))?;
        assert_same(&bytes.to_vec()?, &values.iter().map(|x| (x % 2) as u8).collect::<Vec<_>>());
        assert_same(&words.to_vec()?, &values.iter().map(|x| x & !0xff).collect::<Vec<_>>());
        assert_same(&odd.to_vec()?, &values.iter().map(|&x| x as u8 > 99).collect::<Vec<_>>());

        let kept: Vec<_> = values.iter().copied().filter(|x| x % 2 == 1).collect();
        let rows = rows.filter(cl!(|row| row.2));
        let found = rows.unzip()?;
        assert_same(&found.0.to_vec()?, &kept.iter().map(|&x| x as u8).collect::<Vec<_>>());
        assert_same(&found.1.to_vec()?, &kept);
        assert_same(&found.2.to_vec()?, &vec![true; kept.len()]);
        if !kept.is_empty() {
            let short = rows.unzip_into((&mut bytes, words.slice_mut(..kept.len() - 1), &mut odd));
            assert!(
                matches!(short, Err(Error::OutputTooShort { needed, .. }) if needed == kept.len())
            );
        }
        Ok(())
    });
}

#[test]
fn columns_must_match() -> Result<()> {
    let mut values = queue().upload(&[1u32, 2])?;
    let short = values.swap_with_slice(&mut values.queue().zeroed(1)?);
    assert!(matches!(short, Err(Error::LengthMismatch { left: 2, right: 1 })));
    assert!(matches!(values.swap_with_slice(&mut queue().zeroed(2)?), Err(Error::QueueMismatch)));
    let add = cl!(|y: u32, x: u32| y + x + 1);
    let long = values.zip_mut_with(&values.queue().zeroed(3)?, add);
    assert!(matches!(long, Err(Error::LengthMismatch { left: 2, right: 3 })));
    assert!(matches!(values.zip_mut_with(&queue().zeroed(2)?, add), Err(Error::QueueMismatch)));
    assert_eq!(values.to_vec()?, [1, 2]);
    Ok(())
}
