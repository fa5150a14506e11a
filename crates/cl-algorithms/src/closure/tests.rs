//! What the translator makes of a closure, short of running it.

use super::{Body, Func, Number, cl};
use crate::codegen::{Generator, Stage};

fn can_fault<Args, Ret>(f: Func<Args, Ret, impl Body<Args, Ret>>) -> bool {
    let mut g = Generator::default();
    f.emit(&mut g);
    g.can_fault()
}

/// A call whose closure cannot fault does not wait for the device.
#[test]
fn checks_that_cannot_fail_are_left_out() {
    const WIDTH: u32 = 7;
    let table = [1u32, 2, 3, 4];
    assert!(!can_fault(cl!(|x: i32| x % 2 + x / -16 + x.rem_euclid(3))));
    assert!(!can_fault(cl!(|x: u32| x / const { WIDTH } + 9 / (x | 1) + 9 / x.max(1))));
    assert!(!can_fault(cl!(|x: f32| x.clamp(-1.0, 1.0) / x)));
    assert!(!can_fault(cl!(|i: usize| table[3] + table[i % 4] + table[i & 3] + table[i >> 62])));
    assert!(!can_fault(cl!(|mut a: [u8; 3]| {
        for i in 1..a.len() {
            a[i] += a[i - 1];
        }
        a
    })));
}

#[test]
fn checks_that_can_fail_are_kept() {
    fn quotient<T: Number>() -> bool {
        can_fault(cl!(|x: T, y: T| x / y))
    }
    let (table, width) = ([1u32, 2, 3, 4], 7);
    assert!(quotient::<u8>() && !quotient::<f32>());
    assert!(can_fault(cl!(|x: u32| x / width)));
    assert!(can_fault(cl!(|x: i32| x / -1)));
    assert!(can_fault(cl!(|i: usize| table[i % 5])));
    assert!(can_fault(cl!(|i: usize| table[(i & 3) - 1])));
    assert!(can_fault(cl!(|i: i32| table[(i % 4) as usize])));
    assert!(can_fault(cl!(|(x, y): (bool, usize)| {
        let mut i = 0;
        if x {
            i = y;
        }
        table[i]
    })));
    let helper = cl!(|x: u32| 1 / x);
    assert!(can_fault(cl!(|x| helper(x))));
}

#[test]
fn a_program_gets_only_what_its_closures_use() {
    let mut g = Generator::default();
    cl!(|x: f32, n: u32| x * 0.1 + (n / 2 + 1) as f32).emit(&mut g);
    assert!(!g.uses_f64() && !g.finish().contains("METHOD"));
    cl!(|x: f32| (x as f64 * 0.1) as f32).emit(&mut g);
    assert!(g.uses_f64());
}
