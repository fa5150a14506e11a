//! How the plain command stays short: most CPU runtimes take a sample, and `--rest` runs the others.

/// A sample has one of so many tests.
const STRIDE: usize = 8;
/// These build most of the programs. The tests of other packages are in every sample.
const SAMPLED_PACKAGES: [&str; 2] = ["cl-algorithms", "cl-conformance"];
/// The modules that look for the faults of drivers are in every sample too.
const ABOUT_DRIVERS: [&str; 3] = ["tour::", "quirks::", "closures::drivers::"];
/// Each test of these builds dozens of programs, so they are in no sample. The tour, the doctests and
/// the benchmark's test check the same calls.
const SLOW_TO_BUILD: [&str; 6] =
    ["axes::", "groups::", "index::waits::", "joins::", "list_keys::", "lists::"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    All,
    Sample,
    Rest,
}

/// Which of the tests that can be in a sample are.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    Every,
    /// Each number has another sample.
    Of(usize),
}

impl Share {
    pub(super) fn takes(self, is_in_sample: bool) -> bool {
        self == Self::All || is_in_sample == (self == Self::Sample)
    }

    /// Its part of a package's tests.
    pub(super) fn of(self, package: &str, tests: Vec<String>, turn: Turn) -> Vec<String> {
        let is_in_sample = |number: usize, test: &str| {
            let is_in = |modules: &[&str]| modules.iter().any(|module| test.starts_with(module));
            let is_drawn = match turn {
                Turn::Every => true,
                Turn::Of(turn) => number % STRIDE == turn % STRIDE,
            };
            is_drawn && !is_in(&SLOW_TO_BUILD)
                || !SAMPLED_PACKAGES.contains(&package)
                || is_in(&ABOUT_DRIVERS)
        };
        let numbered = tests.into_iter().enumerate();
        let taken = numbered.filter(|(number, test)| self.takes(is_in_sample(*number, test)));
        taken.map(|(_, test)| test).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_and_the_rest_hold_each_test_once() {
        let mut tests = Vec::from_iter((10..26).map(|number| format!("sort::{number}")));
        tests.extend(["tour::whole", "joins::slow"].map(String::from));
        let part = |share: Share, package, turn| share.of(package, tests.clone(), turn);
        assert_eq!(
            part(Share::Sample, "cl-algorithms", Turn::Of(1)),
            ["sort::11", "sort::19", "tour::whole"]
        );
        assert_eq!(part(Share::Sample, "cl-core", Turn::Of(1)), tests);
        assert_eq!(part(Share::Rest, "cl-algorithms", Turn::Every), ["joins::slow"]);
        for (package, turn) in [
            ("cl-algorithms", Turn::Every),
            ("cl-algorithms", Turn::Of(11)),
            ("cl-core", Turn::Of(2)),
        ] {
            let mut both = [Share::Sample, Share::Rest].map(|s| part(s, package, turn)).concat();
            both.sort_by_key(|test| tests.iter().position(|own| own == test));
            assert_eq!(both, tests);
            assert_eq!(part(Share::All, package, turn), tests);
        }
    }
}
