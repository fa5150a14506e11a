//! What `last_fault` tells.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};

/// The fault lies so many lines above the caller.
#[track_caller]
fn check<T>(queue: &Queue, outcome: Result<T>, above: u32, kind: Fault, message: &str) {
    let line = std::panic::Location::caller().line() - above;
    assert!(matches!(outcome, Err(Error::Fault(found)) if found == kind), "{:?}", outcome.err());
    let fault = queue.last_fault().unwrap();
    assert_eq!((fault.kind(), fault.file(), fault.line()), (kind, file!(), line));
    assert_eq!(fault.to_string(), format!("{}:{line}: {message}", file!()));
    assert_eq!(fault.index().is_some(), kind == Fault::IndexOutOfBounds);
}

#[test]
fn each_operation_of_a_closure_has_its_line_and_message() -> Result<()> {
    let queue = queue();
    let table = queue.upload(&[1u32, 2, 3])?;
    let helper = cl!(|x: u32| 10 / (x - 8));
    let closure = cl!(|x: u32| {
        assert!(x != 1);
        assert!(x != 2, "two is {{not}} welcome");
        let mut small = [x, x];
        small[(x == 3) as usize * 5] = table[(x == 4) as usize * (1 << 40)];
        let less = x.checked_sub((x == 5) as u32 * 9).expect("it is large");
        match x {
            6 => unreachable!(),
            7 => panic!("seven"),
            _ => helper(less) + small[0],
        }
    });
    let run = |x: u32| queue.repeat(x, 3).map(closure).sum();
    assert!(run(0).is_ok() && queue.last_fault().is_none());
    check(&queue, run(1), 13, Fault::Panic, "assertion failed: x != 1");
    check(&queue, run(2), 13, Fault::Panic, "two is {not} welcome");
    check(&queue, run(3), 12, Fault::IndexOutOfBounds, "index 5 is out of range for a length of 2");
    let far = "index 1099511627776 is out of range for a length of 3";
    check(&queue, run(4), 14, Fault::IndexOutOfBounds, far);
    check(&queue, run(5), 14, Fault::UnwrapNone, "it is large");
    check(&queue, run(6), 13, Fault::Panic, "internal error: entered unreachable code");
    check(&queue, run(7), 13, Fault::Panic, "seven");
    check(&queue, run(8), 23, Fault::DivisionByZero, "an integer was divided by zero");
    // In a batch too, among the sites of other programs.
    let both = queue.batch(|| table.iter().map(helper).sum().and(run(7)));
    check(&queue, both, 17, Fault::Panic, "seven");
    Ok(())
}

#[test]
fn refused_input_is_blamed_on_the_call() -> Result<()> {
    let queue = queue();
    let (mut values, indices) = (queue.upload(&[1u32, 2, 3])?, queue.upload(&[0u32, 7])?);
    let (index, outside) = (Fault::IndexOutOfBounds, "index 7 is out of range for a length of 3");
    check(&queue, values.iter().gather(indices.iter()).collect(), 0, index, outside);
    check(&queue, values.iter().gather(indices.iter()).collect(), 0, index, outside);
    let fault = queue.last_fault().unwrap();
    assert_eq!((fault.index(), fault.length()), (Some(7), Some(3)));
    check(&queue, indices.iter().zip(indices.iter()).scatter(&mut values), 0, index, outside);

    let (kind, text) = (Fault::InvalidOffsets, &Fault::InvalidOffsets.to_string());
    check(&queue, values.iter().reduce_segments(&indices, 0, cl!(|a, b| a + b)), 0, kind, text);
    check(&queue, values.sort_segments(&indices), 0, kind, text);
    let full = "3 items do not fit in a room of 2";
    check(&queue, queue.bounded(2)?.assign(values.iter()), 0, Fault::OutOfRoom, full);
    Ok(())
}
