//! Queues, sizes and inputs for the tests.

use cl_algorithms::prelude::*;
use cl_algorithms::{DeviceKind, Error, Feature, Result, bf16, f16};
use proptest::prelude::{Strategy as _, any};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use std::fmt::Debug;

/// How much is tested, from `CLKIT_TEST_SCALE`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Scale {
    Tiny,
    Normal,
    Full,
}

pub(crate) fn scale() -> Scale {
    match std::env::var("CLKIT_TEST_SCALE").unwrap_or_default().trim().to_lowercase().as_str() {
        "tiny" => Scale::Tiny,
        "" | "normal" => Scale::Normal,
        "full" => Scale::Full,
        other => panic!("CLKIT_TEST_SCALE is {other:?}; use tiny, normal or full"),
    }
}

/// A new queue with the default settings, on the platform that `CLKIT_TEST_PLATFORM` names.
pub(crate) fn queue() -> Queue {
    let queue = Queue::best().unwrap();
    let platform =
        format!("{} {}", queue.device().platform_name(), queue.device().platform_version());
    let wanted = std::env::var("CLKIT_TEST_PLATFORM").unwrap_or_default();
    assert!(platform.contains(&wanted), "testing on {platform}, not on {wanted}");
    queue
}

/// Its new buffers and scratch are poisoned, so that a read of what nothing wrote shows.
pub(crate) fn queue_with(strategy: Strategy) -> Queue {
    let queue = queue();
    cl_core::test_hooks::poison_new_buffers(&queue);
    queue.set_strategy(strategy).unwrap();
    queue
}

/// Whether the device has `feature`. Where it has not, `bad_input` shows that a call is refused.
pub(crate) fn has(feature: Feature) -> bool {
    queue().device().supports(feature)
}

/// The result of a call that needs `feature`. A device without it must have refused the call.
#[track_caller]
pub(crate) fn ran<T>(feature: Feature, outcome: Result<T>) -> Option<T> {
    match outcome {
        Err(Error::Unsupported { feature: lacking, .. }) if lacking == feature && !has(feature) => {
            None
        }
        outcome => Some(outcome.unwrap()),
    }
}

/// Whether the device is a GPU, and not Mesa's llvmpipe in the guise of one.
pub(crate) fn is_real_gpu() -> bool {
    let device = queue().device();
    device.kind() == DeviceKind::Gpu && !device.name().starts_with("llvmpipe")
}

/// The strategies that the device can run.
pub(crate) fn strategies() -> impl Iterator<Item = Strategy> {
    let runs =
        |strategy: &Strategy| *strategy != Strategy::SinglePass || has(Feature::Int64Atomics);
    Strategy::ALL.iter().copied().filter(runs)
}

/// A queue for each strategy, over each sub-group back end that the device has.
pub(crate) fn every_configuration() -> Vec<Queue> {
    let mut queues = vec![queue_with(Strategy::Cpu)];
    for strategy in strategies().filter(|strategy| *strategy != Strategy::Cpu) {
        for &backend in Backend::ALL {
            let queue = queue_with(strategy);
            match queue.set_sub_groups(backend) {
                Ok(()) => queues.push(queue),
                Err(error) => assert_ne!(backend, Backend::Emulated, "{error}"),
            }
        }
    }
    queues
}

/// Building is slow on CPU runtimes, so each takes one strategy, and together they cover all:
/// `single-pass` where there are native sub-groups, `cpu` on PoCL 3, and `portable` elsewhere. A GPU
/// takes its own. The full scale adds `cpu` on a CPU runtime, and every strategy on a GPU.
pub(crate) fn shared_out_strategies() -> Vec<Queue> {
    let (device, own) = (queue().device(), queue().strategy().unwrap());
    let shared = match device.platform_name() {
        _ if device.kind() == DeviceKind::Gpu => own,
        _ if device.platform_version().contains("PoCL 3.") => Strategy::Cpu,
        name if name.contains("Intel") => Strategy::SinglePass,
        _ => Strategy::Portable,
    };
    let is_added = |strategy| strategy == Strategy::Cpu || device.kind() == DeviceKind::Gpu;
    let runs =
        |&strategy: &Strategy| strategy == shared || scale() == Scale::Full && is_added(strategy);
    strategies().filter(runs).map(queue_with).collect()
}

/// As [`shared_out_strategies`], for tests that build dozens of programs. Where tiles would take
/// minutes for those, it gives `cpu`.
pub(crate) fn quick_to_build() -> Vec<Queue> {
    match queue().device().quirks().slow_over_large_kernels {
        true => vec![queue_with(Strategy::Cpu)],
        false => shared_out_strategies(),
    }
}

pub(crate) fn describe(queue: &Queue) -> String {
    match queue.strategy().unwrap() {
        Strategy::Cpu => "cpu".into(),
        strategy => format!("{strategy} over {}", queue.sub_groups().unwrap()),
    }
}

/// A length that spans many tiles, chunks and look-back windows on the device.
pub(crate) fn many_tiles() -> usize {
    match scale() {
        Scale::Tiny => 1_103,
        _ if is_real_gpu() => 3_000_017,
        Scale::Normal => 100_003,
        Scale::Full => 1_000_003,
    }
}

/// The device memory that an out-of-core group-by takes, whatever its length.
pub(crate) const GROUP_TABLES: usize = 544 << 10;

/// Runs `check` on each queue: for the shortest lengths, for [`many_tiles`], and for lengths and
/// seeds that proptest draws and shrinks.
pub(crate) fn for_lengths(
    queues: Vec<Queue>,
    check: impl Fn(&Queue, usize, &mut Random) -> Result<()>,
) {
    let (most, cases) = (many_tiles(), [2, 10, 24][scale() as usize]);
    for queue in queues {
        // The harness shows this only if the test fails.
        println!("{}", describe(&queue));
        for len in [0, 1, 2, most] {
            println!("length {len}");
            check(&queue, len, &mut Random(len as u64)).unwrap();
        }
        let near_a_power = (0..most.ilog2(), 0..3usize).prop_map(|(k, step)| (1 << k) + step - 1);
        let lengths = proptest::prop_oneof![0..most / 4, near_a_power];
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(0xC1),
            failure_persistence: None,
            max_shrink_iters: 24,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&(lengths, any::<u64>()), |(len, seed)| {
            check(&queue, len, &mut Random(seed)).map_err(|e| TestCaseError::fail(e.to_string()))
        });
        outcome.unwrap_or_else(|error| panic!("{}: {error}", describe(&queue)));
    }
}

/// Runs the current test again in a process of its own, where it is `body`.
pub(crate) fn alone(body: impl FnOnce()) {
    alone_with(&[], body);
}

/// As [`alone`], with PoCL compiling each kernel for its local size. That is its default, and has
/// faults of its own; xtask turns it off for the other tests, to halve their time.
pub(crate) fn as_users_run_it(body: impl FnOnce()) {
    alone_with(&[("POCL_WORK_GROUP_SPECIALIZATION", "1")], body);
}

/// As [`alone`], with some environment variables.
pub(crate) fn alone_with(variables: &[(&str, &str)], body: impl FnOnce()) {
    if std::env::var_os("CLKIT_TEST_CHILD").is_some() {
        return body();
    }
    let log = tempfile::NamedTempFile::new().unwrap();
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .args(["--include-ignored", "--nocapture"])
        .envs(cl_core::internal::driver_list().map(|list| ("OCL_ICD_FILENAMES", list)))
        .envs(variables.iter().copied())
        .envs([("CLKIT_TEST_CHILD", log.path()), ("OCLGRIND_LOG", log.path())])
        .output()
        .unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    println!("{out}{errors}");
    assert!(output.status.success() && out.contains("1 passed"), "{}", output.status);
    assert_eq!(std::fs::read_to_string(log).unwrap(), "", "Oclgrind found this");
}

/// Fails at the first difference, without printing millions of elements.
#[track_caller]
pub(crate) fn assert_same<T: PartialEq + Debug>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    // Whole slices compare far faster in an unoptimised build.
    if found != expected {
        let i = (0..found.len()).find(|&i| found[i] != expected[i]).unwrap();
        panic!("element {i} of {} is {:?}, not {:?}", found.len(), found[i], expected[i]);
    }
}

/// SplitMix64.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    /// Any bit patterns.
    pub(crate) fn values<T: Bits>(&mut self, len: usize) -> Vec<T> {
        (0..len).map(|_| T::from_bits(self.next())).collect()
    }

    /// Patterns in which only some bits vary, and many are equal.
    pub(crate) fn skewed<T: Bits>(&mut self, len: usize) -> Vec<T> {
        let (fixed, varying) = (self.next(), self.next() & self.next());
        (0..len).map(|_| T::from_bits(fixed ^ varying & self.next() & self.next())).collect()
    }
}

/// A scalar as its bits, so that NaN compares equal to itself.
pub(crate) trait Bits: Element + Debug {
    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn total_order(&self, other: &Self) -> std::cmp::Ordering;
}

macro_rules! bits {
    ($order:ident, |$bits:ident| $from:expr, |$value:ident| $to:expr, $($ty:ty),*) => {$(
        impl Bits for $ty {
            fn from_bits($bits: u64) -> Self {
                $from
            }

            fn bits(self) -> u64 {
                let $value = self;
                $to
            }

            fn total_order(&self, other: &Self) -> std::cmp::Ordering {
                self.$order(other)
            }
        }
    )*};
}

bits!(cmp, |bits| bits as Self, |x| x as _, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
bits!(cmp, |bits| bits & 1 == 1, |x| x.into(), bool);
bits!(total_cmp, |bits| Self::from_bits(bits as _), |x| x.to_bits() as _, f16, bf16, f32, f64);

pub(crate) fn bits_of<T: Bits>(values: &[T]) -> Vec<u64> {
    values.iter().map(|value| value.bits()).collect()
}

/// The map `x * scale + shift`. Composing them is associative, but not commutative.
pub(crate) type Affine = (u32, u32);

pub(crate) fn compose() -> Func<(Affine, Affine), Affine, impl HostBody<(Affine, Affine), Affine>> {
    cl!(|f: Affine, g: Affine| (f.0 * g.0, f.1 * g.0 + g.1))
}

/// What [`compose`] computes, written without `cl!`.
pub(crate) fn compose_on_host(f: Affine, g: Affine) -> Affine {
    (f.0.wrapping_mul(g.0), f.1.wrapping_mul(g.0).wrapping_add(g.1))
}

/// Odd scales, so that no map forgets those before it.
pub(crate) fn affine_maps(len: usize, random: &mut Random) -> Vec<Affine> {
    (0..len).map(|_| (random.next() as u32 | 1, random.next() as u32)).collect()
}
