//! The stated limits, and devices with the least that OpenCL allows.

use crate::detours::{cramped, out_of_core};
use crate::support::*;
use crate::tour::{take, whole_tour};
use cl_algorithms::internal::{Engine, Policy};
use cl_algorithms::prelude::*;
use cl_algorithms::{DeviceKind, Error, Program, Result};
use cl_core::Feature;

#[track_caller]
fn assert_exceeds<T>(outcome: Result<T>, limit: &str) {
    match outcome.map(drop) {
        Err(Error::LimitExceeded { what, .. }) => assert!(what.contains(limit), "{what}"),
        other => panic!("{other:?}"),
    }
}

type Step<B> = Func<(u32,), u32, B>;

/// One closure, not four that double: rustc's names for types double with each level too, and at
/// twenty levels they outgrow its memory.
fn times_16(step: Step<impl HostBody<(u32,), u32> + 'static>) -> Step<impl HostBody<(u32,), u32>> {
    cl!(|x| {
        let x = step(step(step(step(step(step(step(step(x))))))));
        step(step(step(step(step(step(step(step(x))))))))
    })
}

/// It has a table of 4 KiB, which it holds twice.
fn bulky() -> Step<impl HostBody<(u32,), u32>> {
    cl!(|x: u32| {
        let mut table = [x; 1024];
        table[x as usize % 1024] = 7;
        table[(x >> 10) as usize % 1024] * 5 + 1
    })
}

/// A closure of 8 nested `if`s for each token in the brackets.
macro_rules! nested {
    ($x:ident [] $($body:tt)*) => { cl!(|$x: u32| $($body)*) };
    ($x:ident [$first:tt $($rest:tt)*] $($body:tt)*) => {
        nested!($x [$($rest)*]
            if $x > 1 { if $x > 2 { if $x > 3 { if $x > 4 { if $x > 5 { if $x > 6 { if $x > 7 {
                if $x > 8 { $($body)* } else { 8 }
            } else { 7 } } else { 6 } } else { 5 } } else { 4 } } else { 3 } } else { 2 } } else { 1 }
        )
    };
}

/// `x ^ 1 ^ 1 ..`, with twice as many operators for each token in the brackets.
macro_rules! chain {
    ([] $($tail:tt)*) => { cl!(|x: u32| x $($tail)*) };
    ([$first:tt $($rest:tt)*] $($tail:tt)*) => { chain!([$($rest)*] $($tail)* $($tail)*) };
}

/// Functions that each call the last twice, with other arguments.
macro_rules! doubling {
    ($last:ident) => {};
    ($last:ident $next:ident $($rest:ident)*) => {
        #[cl_algorithms::device]
        fn $next(x: u64) -> u64 {
            $last(2 * x) ^ $last(2 * x + 1)
        }
        doubling!($next $($rest)*);
    };
}

/// The same with closures.
macro_rules! doubled {
    ($step:expr;) => { $step };
    ($step:expr; $first:tt $($rest:tt)*) => {{
        let step = $step;
        doubled!(cl!(|x: u32| step(x) ^ step(x + 1)); $($rest)*)
    }};
}

/// If rustc or the translator took a step for each call, this would never finish.
#[test]
fn a_chain_of_calls_that_doubles_is_refused_quickly() {
    #[cl_algorithms::device]
    fn start(x: u64) -> u64 {
        x * x
    }
    doubling!(start a b c d e f g h i j k l m n o p q r s t u v w y z za zb zc zd ze zf zg zh zi zj);
    let (queue, key) = (queue(), 5);
    assert_exceeds(queue.range(0..4u64).map(cl!(|x| x + zj(1))).sum(), "operations");
    assert_exceeds(queue.range(0..4u64).map(cl!(|x| zj(x))).sum(), "operations");
    let closures = doubled!(cl!(|x: u32| x + key); 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9);
    assert_exceeds(queue.range(0..4u32).map(closures).sum(), "operations");
}

/// A closure of a statement for each token in the brackets, and then twice that for each further.
macro_rules! statements {
    ($x:ident [] $($body:tt)*) => { cl!(|mut $x: u32| { for _ in 0..2 { $($body)* } $($body)* $x }) };
    ($x:ident [$first:tt $($rest:tt)*] $($body:tt)*) => {
        statements!($x [$($rest)*] $($body)* $($body)*)
    };
}

/// Its blocks are long enough for their slots to be grouped.
#[test]
fn a_long_closure_keeps_the_type_of_each_part() -> Result<()> {
    let half = cl!(|x: u32| x / 2);
    let f = statements!(x [0 1 2 3 4]
        if let Some(y) = x.checked_add(3) { x = half(y) + (y as u8 >> 1) as u32 };
    );
    let expected = |x| (0..96).fold(x, |x: u32, _| (x + 3) / 2 + u32::from((x + 3) as u8 >> 1));
    assert_eq!(queue().range(0..99u32).map(f).sum()?, (0..99).map(expected).sum());
    assert_eq!(f(7), expected(7));
    Ok(())
}

#[test]
fn a_long_expression_does_not_overflow_the_hosts_stack() -> Result<()> {
    assert_eq!(queue().range(0..4u32).map(chain!([1 2 3 4 5 6 7 8] ^ 1)).sum()?, 6);
    Ok(())
}

#[test]
fn closures_past_a_limit_are_refused_before_they_are_compiled() -> Result<()> {
    let queue = queue();
    let items = queue.range(0..4u32);
    assert_exceeds(items.map(times_16(times_16(bulky()))).sum(), "bytes of arrays");
    let endless = times_16(times_16(times_16(times_16(times_16(cl!(|x| x * x + 1))))));
    assert_exceeds(items.map(endless).sum(), "operations");
    let exported = Program::builder("").function("endless", endless).build(queue.device());
    assert!(exported.unwrap_err().to_string().contains("operations in closures"));
    assert_exceeds(items.map(nested!(x [0 1 2 3 4 5 6 7 8 9 a b c d e f] x)).sum(), "nested");
    let rows = queue.zeroed::<[u32; 1 << 17]>(1)?;
    assert_exceeds(rows.iter().filter(cl!(|_| true)).count(), "bytes");
    Ok(())
}

/// The largest groups would hold hundreds of MiB, on the one stack of a CPU's thread.
#[test]
#[ignore = "slow"]
fn closures_near_the_limit_do_not_overflow_a_stack() -> Result<()> {
    // A GPU has no such stack, and NVIDIA's compiler takes many minutes over sixteen tables.
    match queue().device().kind() {
        DeviceKind::Gpu => sum_in_the_largest_groups(bulky()),
        _ => sum_in_the_largest_groups(times_16(bulky())),
    }
}

fn sum_in_the_largest_groups(step: Step<impl HostBody<(u32,), u32> + 'static>) -> Result<()> {
    let len = if scale() == Scale::Tiny { 3 } else { 3000 };
    let policy = Policy { group_size: 1024, items: 1, groups_per_unit: 1, digit_bits: 8 };
    for queue in shared_out_strategies() {
        queue.set_policy(Engine::Reduce, Some(policy).filter(|_| scale() > Scale::Tiny));
        let expected = (0..len).fold(0u32, |sum, x| sum.wrapping_add(step(x)));
        assert_eq!(queue.range(0..len).map(step).sum()?, expected);
    }
    Ok(())
}

#[test]
fn a_device_without_the_basics_is_refused_by_name() -> Result<()> {
    let without = |feature| queue().device().restricted(&[feature], usize::MAX, usize::MAX);
    let lacks = |outcome: Result<()>, wanted| {
        assert!(matches!(outcome, Err(Error::Unsupported { feature, .. }) if feature == wanted));
    };
    for feature in [Feature::OpenCl12, Feature::HostByteOrder] {
        lacks(Queue::new(without(feature)).map(drop), feature);
    }
    let program = Program::builder("kernel void nothing() {}").uncached();
    lacks(program.build(without(Feature::Compiler)).map(drop), Feature::Compiler);
    let embedded = Queue::new(without(Feature::Int64))?;
    let mut values = embedded.upload(&[2u32, 1])?;
    lacks(values.sort(), Feature::Int64);
    assert_eq!(values.to_vec()?, [2, 1]);
    Ok(())
}

/// Oclgrind itself enforces these limits. Any other device is only said to have them.
fn tour_a_poor_device(group_limit: usize) {
    let (limit, local_memory) = (group_limit.to_string(), 16 << 10);
    let variables = [
        ("OCLGRIND_MAX_WGSIZE", &*limit),
        ("OCLGRIND_LOCAL_MEM_SIZE", "16384"),
        ("OCLGRIND_GLOBAL_MEM_SIZE", "1048576"),
        ("OCLGRIND_CONSTANT_MEM_SIZE", "1024"),
    ];
    alone_with(&variables, || {
        use Feature::*;
        let lacking = [Fp16, Fp64, Int64Atomics, Images, SubGroups, Ptx, UnifiedMemory];
        let device = queue().device();
        assert!(!device.quirks().interprets_kernels || device.limits().per_group() == group_limit);
        let queue = Queue::new(device.restricted(&lacking, group_limit, local_memory)).unwrap();
        queue.set_strategy(Strategy::Portable).unwrap();
        // As a GPU would ask.
        let policy = Policy { group_size: 256, items: 12, groups_per_unit: 4, digit_bits: 8 };
        Engine::ALL.iter().for_each(|engine| queue.set_policy(*engine, Some(policy)));
        let values = Random(1).values(many_tiles().min(20_011));
        take(&whole_tour(), &queue, &values).unwrap();
        out_of_core(cramped(&queue, 16 * values.len()), &values).unwrap();
    });
}

#[test]
#[ignore = "slow"]
fn a_poor_device_with_groups_of_1() {
    tour_a_poor_device(1);
}

#[test]
#[ignore = "slow"]
fn a_poor_device_with_groups_of_12() {
    tour_a_poor_device(12);
}

#[test]
#[ignore = "slow"]
fn a_poor_device_with_groups_of_256() {
    tour_a_poor_device(256);
}

/// OpenCL aligns a buffer to only 128 bytes.
#[test]
#[ignore = "slow"]
fn elements_may_ask_for_more_alignment_than_a_buffer_has() -> Result<()> {
    macro_rules! check {
        ($alignment:literal) => {{
            #[derive(Clone, Copy, Debug, PartialEq, Element)]
            #[repr(align($alignment))]
            struct Aligned(u32);

            let values: Vec<_> = (0..9).map(Aligned).collect();
            for queue in shared_out_strategies() {
                let mut buffer = queue.upload(&values)?;
                buffer.with_mapped_mut(1.., |host| host.swap(0, 1))?;
                let total = buffer.slice(2..).iter().reduce(cl!(|a, b| Aligned(a.0 + b.0)))?;
                assert_eq!(total, Some(Aligned(34)));
            }
        }};
    }
    // Such a compiler takes more than ten minutes over a kilobyte of padding.
    if queue().device().quirks().slow_over_large_kernels {
        check!(256)
    } else {
        check!(1024)
    }
    Ok(())
}
