//! Totals by bin.

use crate::support::*;
use cl_algorithms::prelude::*;

#[test]
fn each_bin_folds_its_values_in_order() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (len, initial) = (len / 2, (3, 5));
        let bins = [0, 1, 256, random.below(len + 1)][random.below(4)];
        // Some are out of range on either side. Half the time, nearly all are equal.
        let rare = [1, 50][random.below(2)];
        let draw = |i| if i % rare == 0 { random.below(bins + 4) as i32 - 2 } else { 0 };
        let numbers: Vec<i32> = (0..len).map(draw).collect();
        let pairs: Vec<_> = numbers.into_iter().zip(affine_maps(len, random)).collect();

        let mut expected = vec![initial; bins];
        for &(bin, value) in pairs.iter().filter(|(bin, _)| *bin != 3) {
            if let Some(total) = expected.get_mut(bin as usize) {
                *total = compose_on_host(*total, value);
            }
        }
        let buffer = queue.upload(&pairs)?;
        let kept = buffer.iter().filter(cl!(|(bin, _)| bin != 3));
        assert_same(&kept.reduce_by_index(bins, initial, compose())?.to_vec()?, &expected);
        Ok(())
    });
}
