//! Where the host panics, the call returns an error.

use super::on_queue;
use crate::support::queue;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault};

#[test]
fn each_fault_is_reported_and_the_queue_goes_on() {
    let queue = queue();
    let whole = queue.upload(&[1, 2, 3, 4]).unwrap();
    let table = whole.slice(1..3);
    let divide = cl!(|a: i32, b| a / b);
    let f = cl!(|(case, x): (u8, i32)| {
        let mut local = [0; 3];
        match case {
            0 => table[x as usize],
            1 => local[x as usize],
            2 => {
                local[x as usize] = 1;
                local[1]
            }
            3 => 6 % x,
            4 => i32::MIN / x,
            5 => i32::MIN.rem_euclid(x),
            6 => x.checked_sub(1).unwrap(),
            7 => x.ilog2() as i32,
            8 => x.isqrt(),
            9 => 5.clamp(0, x),
            10 => 0.5.clamp(0.0, (x as f32).sqrt()) as i32,
            11 => {
                for _ in (0..4).step_by(x as usize) {
                    local[0] += 1;
                }
                local[0]
            }
            12 => {
                assert!(x > 0, "positive");
                x
            }
            // This would never end if it went on with the zero that a faulty helper returns.
            13 => loop {
                if divide(1, x) != 0 {
                    break 1;
                }
            },
            14 if x == 0 => x / 0,
            14 => 0,
            _ => unreachable!(),
        }
    });
    let faults = [
        (0, 2, Fault::IndexOutOfBounds),
        (0, -1, Fault::IndexOutOfBounds),
        (1, 3, Fault::IndexOutOfBounds),
        (2, 1 << 30, Fault::IndexOutOfBounds),
        (3, 0, Fault::DivisionByZero),
        (4, -1, Fault::Overflow),
        (5, -1, Fault::Overflow),
        (6, i32::MIN, Fault::UnwrapNone),
        (7, 0, Fault::InvalidArgument),
        (8, -1, Fault::InvalidArgument),
        (9, -1, Fault::InvalidArgument),
        (10, -1, Fault::InvalidArgument),
        (11, 0, Fault::InvalidArgument),
        (12, 0, Fault::Panic),
        (13, 0, Fault::DivisionByZero),
        (14, 0, Fault::DivisionByZero),
        (15, 0, Fault::Panic),
    ];
    let good: Vec<_> = (0..15).map(|case| (case, 1)).collect();
    for (case, x, fault) in faults {
        let inputs = queue.upload(&[&good[..], &[(case, x)]].concat()).unwrap();
        let result = inputs.iter().map(f).collect();
        assert!(matches!(result, Err(Error::Fault(f)) if f == fault), "case {case}: {result:?}");
    }
    assert_eq!(on_queue(&queue, &good, f), [3, 0, 1, 0, i32::MIN, 0, 0, 0, 1, 1, 0, 4, 1, 1, 0]);
}

#[test]
#[should_panic = "divide by zero"]
fn the_host_panics() {
    cl!(|x: u32| 1 / x)(0);
}
