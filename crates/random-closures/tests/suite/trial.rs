//! Runs the closures of one program, and compares them with plain Rust.

use crate::plain::{MET, Met};
use crate::random::Random;
use crate::sample::{Leaf, Sample};
use cl_algorithms::internal::{Engine, Policy};
use cl_algorithms::prelude::*;
use cl_algorithms::{DeviceKind, Error, Fault, Feature, Result};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Each input that panics needs a launch of its own.
const FAULTS_TRIED: usize = 4;

pub(crate) struct Case<'a, In, Out> {
    pub(crate) source: &'static str,
    /// The text as rustc compiles it.
    pub(crate) plain: &'a dyn Fn(In) -> Out,
    /// The `cl!` closure, called on the host.
    pub(crate) host: &'a dyn Fn(In) -> Out,
    /// Maps the inputs with it, in a kernel of its own.
    pub(crate) alone: &'a dyn Fn(&Buffer<In>) -> Result<Buffer<Out>>,
}

/// Maps the inputs with the closure of this index.
type Kernel<'a, In, Out> = &'a dyn Fn(&Buffer<In>, usize) -> Result<Buffer<Out>>;

/// How the floats of a result must agree.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Accuracy {
    Exact,
    #[allow(dead_code, reason = "a very short round has none")]
    Approximate,
}

pub(crate) struct Trial {
    name: String,
    queue: Queue,
    random: Random,
    accuracy: Accuracy,
}

impl Trial {
    pub(crate) fn new(seed: u64, program: u64, accuracy: Accuracy) -> Self {
        let queue = Queue::best().unwrap();
        let device = queue.device();
        let platform = format!("{} {}", device.platform_name(), device.platform_version());
        let wanted = std::env::var("CLKIT_TEST_PLATFORM").unwrap_or_default();
        assert!(platform.contains(&wanted), "testing on {platform}, not on {wanted}");
        // So that a store that the compiler dropped shows.
        cl_core::test_hooks::poison_new_buffers(&queue);
        if device.kind() != DeviceKind::Gpu || device.quirks().slow_over_large_kernels {
            let strategy = if program % 3 == 2 { Strategy::Portable } else { Strategy::Cpu };
            queue.set_strategy(strategy).unwrap();
        }
        // A tile holds a copy of the closures for each item, and some compilers take minutes over that.
        let policy = Policy { group_size: 64, items: 1, groups_per_unit: 4, digit_bits: 8 };
        queue.set_policy(Engine::Map, Some(policy));
        let name = format!("CLKIT_RANDOM_SEED={seed}, program {program}, on {platform}");
        Self { name, queue, random: Random(seed << 32 ^ program), accuracy }
    }

    pub(crate) fn capture<T: Sample>(&mut self) -> T {
        let value = T::sample(&mut self.random);
        self.name += &format!("\nlet captured: {} = {value:?};", std::any::type_name::<T>());
        value
    }

    pub(crate) fn table<T: Sample, const N: usize>(&mut self) -> ([T; N], Buffer<T>) {
        let table = <[T; N]>::sample(&mut self.random);
        self.name += &format!("\nlet buffer = queue.upload(&{table:?})?;");
        (table, self.queue.upload(&table).unwrap())
    }

    pub(crate) fn text(&mut self, text: &[u8]) -> Buffer<u8> {
        self.name += &format!("\nlet table = queue.upload(b\"{}\")?;", text.escape_ascii());
        self.queue.upload(text).unwrap()
    }

    pub(crate) fn check<In: Sample, Out: Sample>(
        mut self,
        cases: &[Case<'_, In, Out>],
        kernel: Kernel<'_, In, Out>,
    ) {
        // Should the driver crash, `--nocapture` has shown this.
        println!("{}", self.name);
        let is_tiny = std::env::var("CLKIT_TEST_SCALE").is_ok_and(|scale| scale == "tiny");
        let count = if is_tiny { 40 } else { 1_500 };
        let inputs = Vec::from_iter((0..count).map(|_| In::sample(&mut self.random)));
        let apart = self.queue.device().quirks().slow_over_large_kernels;
        let run = |inputs: &[In], which: usize| {
            let inputs = self.queue.upload(inputs)?;
            if apart { (cases[which].alone)(&inputs) } else { kernel(&inputs, which) }?.to_vec()
        };
        let lacks_f64 = !self.queue.device().supports(Feature::Fp64);
        let uses_f64 = cases.iter().any(|case| case.source.contains("f64"));
        let (mut compared, mut refused, mut failures) = (0, 0, String::new());
        for (which, case) in cases.iter().enumerate() {
            println!("closure {which}");
            if lacks_f64
                && uses_f64
                && matches!(run(&inputs, which), Err(Error::Unsupported { .. }))
            {
                refused += 1;
                continue;
            }
            match self.compare(case, &inputs, &|inputs| run(inputs, which)) {
                Ok(count) => compared += count,
                Err(failure) => failures += &format!("\n{}\n{failure}\n", case.source),
            }
        }
        assert!(failures.is_empty(), "{}\n{failures}", self.name);
        println!("{compared} of {} calls were compared", cases.len() * count);
        assert!(compared + refused > 0, "{}\nno call could be compared", self.name);
    }

    /// How many calls agreed, or the first that did not.
    fn compare<In: Sample, Out: Sample>(
        &self,
        case: &Case<'_, In, Out>,
        inputs: &[In],
        run: &dyn Fn(&[In]) -> Result<Vec<Out>>,
    ) -> Result<usize, String> {
        let device = self.queue.device();
        let (mut finishing, mut expected, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for &input in inputs {
            MET.take();
            let (plain, host) = (outcome(|| (case.plain)(input)), outcome(|| (case.host)(input)));
            let agree = match (&plain, &host) {
                (Ok(plain), Ok(host)) => self.agree(plain, host),
                _ => plain.as_ref().err() == host.as_ref().err(),
            };
            if !agree {
                return Err(format!("input: {input:?}\n Rust: {plain:?}\n host: {host:?}"));
            }
            let Met { subnormal, division } = MET.take();
            let is_promised = (!subnormal || device.supports(Feature::Denormals))
                && (!division || device.supports(Feature::ExactDivision));
            match plain {
                Ok(output) if is_promised => {
                    finishing.push(input);
                    expected.push(output);
                }
                Err(fault) if is_promised && faults.len() < FAULTS_TRIED => {
                    faults.push((input, fault))
                }
                _ => {}
            }
        }
        let differ = |input: In, rust: &dyn std::fmt::Debug, found: &dyn std::fmt::Debug| {
            Err(format!(" input: {input:?}\n  Rust: {rust:?}\ndevice: {found:?}"))
        };
        let found = match run(&finishing) {
            Ok(found) => found,
            Err(error @ Error::Fault(_)) => {
                let i = finishing.iter().position(|&input| run(&[input]).is_err());
                return i.map_or(Err(error.to_string()), |i| {
                    differ(finishing[i], &expected[i], &error)
                });
            }
            Err(error) => return Err(error.to_string()),
        };
        assert_eq!(found.len(), expected.len());
        if let Some(i) = (0..found.len()).find(|&i| !self.agree(&expected[i], &found[i])) {
            return differ(finishing[i], &expected[i], &found[i]);
        }
        for &(input, fault) in &faults {
            match run(&[input]) {
                Err(Error::Fault(found)) if found == fault => {}
                found => return differ(input, &fault, &found),
            }
        }
        Ok(found.len() + faults.len())
    }

    fn agree<T: Sample>(&self, expected: &T, found: &T) -> bool {
        expected.leaves().into_iter().zip(found.leaves()).all(|pair| match pair {
            (Leaf::Integer(a), Leaf::Integer(b)) => a == b,
            (Leaf::Float { value: a, epsilon, least }, Leaf::Float { value: b, .. }) => {
                // Loose, since some formulas of `std` are. A narrow float is rounded from an `f32`.
                let units = if epsilon > f64::from(f32::EPSILON) { 2.0 } else { 1024.0 };
                let is_close =
                    a.is_finite() && (a - b).abs() <= units * epsilon * a.abs().max(least);
                a.to_bits() == b.to_bits()
                    || a.is_nan() && b.is_nan()
                    || self.accuracy == Accuracy::Approximate && is_close
            }
            _ => false,
        })
    }
}

/// The result of a call on the host, or the fault that stands for its panic.
fn outcome<T>(call: impl FnOnce() -> T) -> Result<T, Fault> {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_EXPECTED.get() {
                report(info);
            }
        }));
    });
    IS_EXPECTED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    IS_EXPECTED.set(false);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        let kinds = [
            ("index out of bounds", Fault::IndexOutOfBounds),
            ("out of range", Fault::IndexOutOfBounds),
            ("slice index starts", Fault::IndexOutOfBounds),
            ("by zero", Fault::DivisionByZero),
            ("divisor of zero", Fault::DivisionByZero),
            ("with overflow", Fault::Overflow),
            ("None", Fault::UnwrapNone),
            ("on purpose", Fault::Panic),
        ];
        kinds
            .iter()
            .find(|kind| message.contains(kind.0))
            .map_or(Fault::InvalidArgument, |kind| kind.1)
    })
}
