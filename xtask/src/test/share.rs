//! How the plain command stays short: most CPU runtimes take a sample, and `--rest` runs the others.

/// A sample has one of so many tests.
const STRIDE: usize = 8;
/// These build most of the programs. The tests of other packages are in every sample.
const SAMPLED_PACKAGES: [&str; 2] = ["cl-algorithms", "cl-conformance"];
/// The modules that look for the faults of drivers are in every sample too.
const ABOUT_DRIVERS: [&str; 3] = ["tour::", "quirks::", "closures::drivers::"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    All,
    Sample,
    Rest,
}

impl Share {
    pub(super) fn takes(self, is_in_sample: bool) -> bool {
        self == Self::All || is_in_sample == (self == Self::Sample)
    }

    /// Its part of a package's tests. Each `turn` has another sample.
    pub(super) fn of(self, package: &str, tests: Vec<String>, turn: usize) -> Vec<String> {
        let is_in_sample = |number: usize, test: &str| {
            number % STRIDE == turn % STRIDE
                || !SAMPLED_PACKAGES.contains(&package)
                || ABOUT_DRIVERS.iter().any(|module| test.starts_with(module))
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
        tests.push("tour::whole".into());
        let part = |share: Share, package, turn| share.of(package, tests.clone(), turn);
        assert_eq!(
            part(Share::Sample, "cl-algorithms", 1),
            ["sort::11", "sort::19", "tour::whole"]
        );
        assert_eq!(part(Share::Sample, "cl-core", 1), tests);
        for (package, turn) in [("cl-algorithms", 0), ("cl-algorithms", 11), ("cl-core", 2)] {
            let mut both = [Share::Sample, Share::Rest].map(|s| part(s, package, turn)).concat();
            both.sort();
            assert_eq!(both, tests);
            assert_eq!(part(Share::All, package, turn), tests);
        }
    }
}
