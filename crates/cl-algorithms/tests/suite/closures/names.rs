//! A name means what it means to Rust. Those that a device cannot follow are in `compile_fail`.

#![allow(
    nonstandard_style,
    unreachable_patterns,
    clippy::complexity,
    clippy::style,
    reason = "the misleading forms are what is tested"
)]

use super::language::agree;
use super::on_device;
use crate::support::many_tiles;
use cl_algorithms::prelude::*;
use std::cmp::Ordering;

fn inputs() -> impl Iterator<Item = u32> {
    (0..many_tiles() as u32).map(|i| i % 13)
}

#[test]
fn constants_named_as_variants_keep_their_values() {
    struct Mode;
    impl Mode {
        const None: u32 = 9;
        const Equal: u32 = 4;
        const Less: Ordering = Ordering::Greater;
    }
    const Greater: u32 = 7;
    agree!(inputs(), |x: u32| {
        let class = match x {
            Mode::None => 1,
            Mode::Equal | Greater => 2,
            _ => 3,
        };
        let order = (Mode::Less as i8, matches!(x.cmp(&5), Mode::Less));
        (x + Mode::None, x * Mode::Equal + Greater, class, order)
    });
}

#[test]
fn variants_keep_their_meaning_under_any_name() {
    use Option::{None as Less, Some as Just};
    use Ordering::{Greater as None, Less as Equal};
    type Maybe<T> = Option<T>;
    agree!(inputs(), |x: u32| {
        let half = if x % 2 == 0 { Just(x / 2) } else { Less };
        let order = match x.cmp(&5) {
            None => Equal,
            Equal => None,
            _ => Ordering::Equal {},
        };
        let parts = match (half, Some { 0: x }, Maybe::<(u8, Option<u8>)>::None {}) {
            (Less, Some { 0: whole }, Maybe::None) => whole,
            (Just(half), Just(..), Option::None::<(u8, Option<u8>)>) => half + 100,
            _ => 0,
        };
        (order as i8, parts)
    });
}

#[test]
fn a_struct_may_be_named_some() {
    #[derive(Clone, Copy, Debug, Element, PartialEq)]
    struct Some<T>(T);
    agree!(inputs(), |x: u32| match (Some(x + 1), x) {
        (Some(3), _) => Some(0),
        (Some { .. }, 4) => Some(1),
        (Some(N @ 9..), _) => Some(2 * N),
        (whole @ Some { .. }, _) => whole,
    });
}

#[test]
#[rustfmt::skip]
fn a_guard_runs_for_each_alternative_that_matches() {
    agree!(inputs(), |x: u32| {
        let mut n = 0;
        let first = match (x, x) { (0..=5, _) | (_, 3..=8) if { n += 1; false } => 9, _ => n };
        let mut tries = 0;
        for round in 0..3 {
            match (x, Some(x + round)) {
                (low @ (0..=9 | 2..=7 | 4), None | Some(1..=6 | 5.. | 3)) if {
                    tries += 1;
                    if tries == 7 {
                        continue;
                    }
                    tries % 5 == low
                } => break,
                _ => tries += 100,
            }
        }
        (first, tries, matches!(x, 1 | 1 | _ if { n *= 3; n > 20 }), n)
    });
}

#[test]
fn functions_of_std_work_by_any_path() {
    mod cmp {
        pub(super) use std::cmp::min;
    }
    type Word = u32;
    agree!(inputs(), |x: u32| [
        cmp::min(x, 3),
        ::core::cmp::max(x, 3),
        <u32 as Ord>::max(x, 4),
        Word::clamp(x, 2, 5),
        <Word>::pow(x, 2),
        <u32 as From<u8>>::from(200),
        u32::cast_from::<u8>(!0),
        std::matches!(x, 2) as u32,
    ]);
}

/// Rust takes a type's own method before a trait's.
#[test]
fn a_trait_in_scope_hides_no_inherent_method() {
    #[expect(dead_code, reason = "nothing reaches it")]
    trait Shadow: Sized {
        fn pow(self, _: u32) -> Self {
            self
        }
        fn abs(self) -> Self {
            self
        }
        fn floor(&self) {}
        fn unwrap_or(self, _: u32) {}
    }
    impl<T> Shadow for T {}
    agree!(inputs(), |x: u32| {
        let tail = x.checked_sub(3).unwrap_or(7);
        (x.pow(3), (x as i32 - 5).abs(), (x as f32 / 2.0).floor(), u32::pow(x, 2), tail)
    });
}

#[test]
fn a_method_needs_no_type_on_its_receiver() {
    let (larger, size) = (cl!(|a, b: u32| a.max(b)), cl!(|x| x.abs().pow(2).cmp(&4)));
    let f =
        cl!(|x: u32| (larger(x, 3), size(x as i32 - 4) as i8, 2.pow(x) + x, 0.5.max(1.0) * 2f32));
    assert_eq!(on_device(&[1, 5], f), [(3, 1, 3, 2.0), (5, -1, 37, 2.0)]);
}

#[test]
fn a_struct_with_deref_has_its_own_fields() {
    #[derive(Clone, Copy, Element)]
    struct Stack {
        items: [u32; 3],
        top: usize,
    }
    impl std::ops::Deref for Stack {
        type Target = [u32; 3];

        fn deref(&self) -> &[u32; 3] {
            &self.items
        }
    }
    agree!(inputs(), |x: u32| {
        let mut stack = Stack { items: [x; 3], top: 1 };
        stack.items[stack.top] += 5;
        let top = stack.items[{
            stack.top -= 1;
            stack.top + 1
        }];
        (top, [stack][0].top)
    });
}

/// `cl!` imports the name of what it calls, to look for a `#[device]` function.
#[test]
fn a_captured_closure_may_have_the_name_of_a_crate_or_a_macro() {
    macro_rules! each {
        ($($name:ident)*) => {$(
            let $name = cl!(|x: u32| x + 1);
            assert_eq!(cl!(|x| $name($name(x)))(1), 3);
        )*};
    }
    each!(core half test path line cfg deref zip drop char f32 f16 clippy r#fn inputs);
}

#[test]
#[should_panic(expected = "10 is over 5,    said {it}")]
fn the_host_prints_what_a_message_names() {
    let (limit, verb, width) = (5, "said", 7);
    cl!(|x: u32| assert!(x < 9, "{x} is over {limit}, {verb:>width$} {{it}}"))(10);
}
