use cl_worksize::{Error, Extents, WorkSize};
use proptest::prelude::*;

#[test]
fn absent_dimensions_read_as_one_but_are_not_equal_to_one() {
    assert_eq!(WorkSize::default().as_slice(), [1]);
    let line = WorkSize::from(4);
    assert_eq!((line.width(), line.height(), line.depth(), line.dimensions()), (4, 1, 1, 1));
    assert_ne!(line, WorkSize::from((4, 1)));
    assert_eq!(WorkSize::from(Extents::new([4, 1, 2])), WorkSize::from((4, 1, 2)));
}

#[test]
fn a_slice_needs_one_to_three_sizes() {
    for sizes in [&[][..], &[1, 2, 3, 4]] {
        let result = WorkSize::try_from(sizes);
        assert!(matches!(result, Err(Error::DimensionCount { found, .. }) if found == sizes.len()));
    }
}

#[test]
fn parses_what_people_type() {
    for text in ["16x8", "16X8", " 16 x 8\n", "16×8"] {
        assert_eq!(text.parse(), Ok(WorkSize::from((16, 8))), "{text:?}");
    }
}

#[test]
fn bad_text_is_explained() {
    for (text, explanation) in [
        (" ", "this has 0"),
        ("1x2x3x4", "this has 4"),
        ("16x", "part 2"),
        ("-1x4", "part 1"),
        ("4x4xfour", "part 3"),
        ("99999999999999999999999", "too large"),
    ] {
        let message = text.parse::<WorkSize>().unwrap_err().to_string();
        assert!(message.contains(explanation), "{text:?} gave {message:?}");
    }
}

proptest! {
    #[test]
    fn prints_like_its_text_and_parses_back(
        sizes in prop::collection::vec(prop_oneof![0..1100usize, any::<usize>()], 1..=3),
    ) {
        let size = WorkSize::try_from(&sizes[..]).unwrap();
        let text = sizes.iter().map(usize::to_string).collect::<Vec<_>>().join("x");
        prop_assert_eq!(
            format!("{size} {size:12} {size:>12} {size:-^12}"),
            format!("{text} {text:12} {text:>12} {text:-^12}")
        );
        prop_assert_eq!(text.parse(), Ok(size));
    }
}
