use cl_worksize::{Error, Extents};
use proptest::prelude::*;

#[test]
fn construction_and_access() {
    assert_eq!(Extents::<3>::default().as_slice(), [0, 0, 0]);
    assert_eq!(Extents::splat(3), Extents::from([3, 3]));
    assert_eq!(Extents::from(7), Extents::from((7,)));

    let mut extents = Extents::from((1, 2, 3));
    extents[1] = 5;
    assert_ne!(extents, Extents::new([1, 2, 3]));
    assert_eq!(extents.into_iter().collect::<Vec<_>>(), [1, 5, 3]);
    assert_eq!(extents.iter().sum::<usize>(), 9);
    assert_eq!(extents.to_string(), "1x5x3");
}

#[test]
#[cfg(target_pointer_width = "64")]
fn linear_goes_past_32_bits() {
    assert_eq!(Extents::<2>::splat(65536).linear(), Ok(1 << 32));
}

#[test]
fn linear_reports_overflow_unless_a_size_is_zero() {
    assert_eq!(Extents::new([usize::MAX, 2]).linear(), Err(Error::Overflow));
    assert_eq!(Extents::new([usize::MAX, 2, 0]).linear(), Ok(0));
}

#[test]
fn an_index_too_large_for_usize_is_none() {
    let huge = Extents::new([usize::MAX, 3]);
    assert_eq!(huge.index_of([0, 1]), Some(usize::MAX));
    assert_eq!(huge.index_of([1, 1]), None);
    assert_eq!(huge.coordinate_of(usize::MAX), Some([0, 1]));
}

proptest! {
    #[test]
    fn indices_count_coordinates_with_dimension_zero_fastest(sizes in [0..6usize, 0..6, 0..6]) {
        let extents = Extents::new(sizes);
        let mut next = 0;
        for z in 0..=sizes[2] {
            for y in 0..=sizes[1] {
                for x in 0..=sizes[0] {
                    let inside = x < sizes[0] && y < sizes[1] && z < sizes[2];
                    prop_assert_eq!(extents.index_of([x, y, z]), inside.then_some(next));
                    if inside {
                        prop_assert_eq!(extents.coordinate_of(next), Some([x, y, z]));
                        next += 1;
                    }
                }
            }
        }
        prop_assert_eq!(extents.linear(), Ok(next));
        prop_assert_eq!(extents.coordinate_of(next), None);
    }
}
