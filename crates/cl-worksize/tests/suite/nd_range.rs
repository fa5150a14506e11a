use cl_worksize::{Error, NdRange};

#[test]
fn keeps_its_parts() -> Result<(), Error> {
    let range = NdRange::new((8, 6))?;
    assert_eq!((range.local(), range.offset(), range.is_empty()), (None, None, false));
    let range = range.with_offset((0, 5))?.with_local((4, 3))?;
    assert_eq!(range.global(), (8, 6).into());
    assert_eq!(range.local(), Some((4, 3).into()));
    assert_eq!(range.offset(), Some((0, 5).into()));
    Ok(())
}

#[test]
fn a_zero_global_size_is_valid_and_empty() -> Result<(), Error> {
    assert!(NdRange::new((8, 0))?.with_local((4, 64))?.is_empty());
    Ok(())
}

#[test]
fn refuses_parts_that_disagree() -> Result<(), Error> {
    let range = NdRange::new((8, 6))?;
    assert!(matches!(range.with_local(4), Err(Error::DimensionMismatch { .. })));
    assert!(matches!(range.with_offset((1, 1, 1)), Err(Error::DimensionMismatch { .. })));
    assert!(matches!(range.with_local((4, 0)), Err(Error::EmptyLocal { .. })));
    let message = range.with_local((4, 4)).unwrap_err().to_string();
    assert!(message.contains("4x4 does not divide the global size 8x6"), "{message}");
    Ok(())
}

#[test]
fn refuses_what_overflows() -> Result<(), Error> {
    assert_eq!(NdRange::new((usize::MAX, 2)), Err(Error::Overflow));
    let range = NdRange::new(8)?;
    assert!(range.with_offset(usize::MAX - 8).is_ok());
    assert!(matches!(range.with_offset(usize::MAX - 7), Err(Error::OffsetOverflow { .. })));
    Ok(())
}
