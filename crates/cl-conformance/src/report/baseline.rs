//! Lists of known failures.

use super::{Check, Report, Status, group};
use crate::Error;
use crate::plan::Topic;
use serde::Serialize;
use std::str::FromStr;
use wildmatch::WildMatch;

const VERSION: u32 = 2;

/// The checks that are known to fail on one driver.
///
/// ```text
/// version 2
/// ballot/sub_group_broadcast_first/*      # the reason
/// ? base/sub_group_barrier/*              # fails now and then
/// ```
///
/// Each line is a check's id, in any letter case, where `*` stands for any text. Every check that
/// a line matches must fail, unless the line starts with `?`. The first line that matches counts.
///
/// A file of version 1, or with no version, speaks only of sub-groups and of clkit's back ends. No line of
/// it matches another check, and such a check does not fail the run.
#[derive(Clone, Debug)]
pub struct Baseline {
    version: u32,
    lines: Vec<(WildMatch, Entry)>,
}

/// Every check must pass.
impl Default for Baseline {
    fn default() -> Self {
        Self { version: VERSION, lines: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Entry {
    pub(super) line: usize,
    pub(super) reason: String,
    pub(super) may_pass: bool,
}

impl FromStr for Baseline {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (mut entries, mut stated) = (Vec::new(), 1);
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (line, text) in (1..).zip(lines) {
            let (text, reason) = text.split_once('#').unwrap_or((text, ""));
            let text = text.trim().to_lowercase();
            let error = |problem| Err(Error::Baseline { line, problem });
            if let Some(version) = text.strip_prefix("version") {
                let version = version.trim_start_matches([' ', '\t', ':', '=']);
                stated = version.parse().unwrap_or(0);
                if !(1..=VERSION).contains(&stated) {
                    return error(format!(
                        "this program reads version 1 or {VERSION}, not {version:?}"
                    ));
                }
            } else if !text.is_empty() {
                let pattern = text.trim_start_matches('?').trim_start();
                let legal = |c: char| c.is_ascii_alphanumeric() || "_-/*".contains(c);
                if !pattern.chars().all(legal)
                    || !pattern.contains('*') && pattern.split('/').count() != 4
                {
                    return error(format!(
                        "{text:?} is not an id such as family/built-in/type/shape, with * for any \
                         text and # before a reason; --write-baseline makes such a file"
                    ));
                }
                let entry =
                    Entry { line, reason: reason.trim().into(), may_pass: text.starts_with('?') };
                entries.push((WildMatch::new_case_insensitive(pattern), entry));
            }
        }
        Ok(Self { version: stated, lines: entries })
    }
}

impl Baseline {
    /// The version of its format.
    pub fn version(&self) -> u32 {
        self.version
    }

    fn speaks_of(&self, id: &str) -> bool {
        // clkit's own work-group functions always have a sub-group size.
        let is_drivers = id.starts_with("work-group/") && id.contains("/default-");
        self.version > 1
            || !(is_drivers || id.starts_with("compiler/") || id.starts_with("atomics/"))
    }

    /// The numbers of the lines that match none of `ids`.
    pub fn unmatched_lines(&self, ids: impl IntoIterator<Item = String>) -> Vec<usize> {
        let mut unmatched = Vec::from_iter(&self.lines);
        for id in ids.into_iter().filter(|id| self.speaks_of(id)) {
            unmatched.retain(|(pattern, _)| !pattern.matches(&id));
        }
        unmatched.iter().map(|(_, entry)| entry.line).collect()
    }
}

impl Report {
    /// Expects the checks that `baseline` lists to fail, and all others not to.
    pub fn compare_with(&mut self, baseline: &Baseline) {
        for check in &mut self.checks {
            check.outside_baseline = !baseline.speaks_of(&check.id);
            let may_be_listed = !check.outside_baseline && check.note().is_none();
            let listed = baseline.lines.iter().find(|(pattern, _)| pattern.matches(&check.id));
            check.baseline = listed.filter(|_| may_be_listed).map(|(_, entry)| entry.clone());
        }
        self.faults = super::verdict::faults(&self.checks);
    }

    /// The text of a [`Baseline`] that lists this run's failures, in few lines.
    pub fn to_baseline(&self) -> String {
        let title = self.title().replace(char::is_control, " ");
        let mut text = format!("version {VERSION}\n# {title}\n");
        let ran = self.checks.iter().filter(|check| check.status != Status::Unsupported);
        let all_fail = |checks: &[&Check]| checks.iter().all(|check| check.status.is_failure());
        for (family, checks) in group(ran, |check| check.family) {
            for (builtin, checks) in group(checks, |check| &check.builtin) {
                // Which variants of a probe go wrong follows no rule that a wildcard could hold.
                if let Topic::Probe(..) = checks[0].topic {
                    for check in checks.iter().filter(|check| check.status.is_failure()) {
                        text += &format!("{}  # {}\n", check.id, check.status);
                    }
                    continue;
                }
                let mut list = |rest: &str, check: &Check| {
                    text += &format!("{family}/{builtin}/{rest}  # {}\n", check.status);
                };
                if all_fail(&checks) {
                    list("*", checks[0]);
                    continue;
                }
                for (shape, checks) in group(checks, |check| &check.shape) {
                    if checks.len() > 1 && all_fail(&checks) {
                        list(&format!("*/{shape}"), checks[0]);
                        continue;
                    }
                    for check in checks.into_iter().filter(|check| check.status.is_failure()) {
                        list(&format!("{}/{shape}", check.type_name), check);
                    }
                }
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_baselines_of_0_1_is_read() {
        for (text, count) in [
            (include_str!("../../../../released/0.1/files/baselines/intel.native.txt"), 7),
            (include_str!("../../../../released/0.1/files/baselines/intel.native-library.txt"), 4),
            (include_str!("../../../../released/0.1/files/baselines/pocl-7.1.native.txt"), 26),
        ] {
            let baseline: Baseline = text.parse().unwrap();
            assert_eq!((baseline.version(), baseline.lines.len()), (1, count));
            for (pattern, Entry { line, reason, may_pass }) in &baseline.lines {
                let written = text.lines().nth(line - 1).unwrap();
                let (ids, comment) = written.split_once('#').unwrap_or((written, ""));
                let mark = if *may_pass { "? " } else { "" };
                assert_eq!(format!("{mark}{pattern}"), ids.trim().to_lowercase());
                assert_eq!(reason, comment.trim());
            }
        }
    }
}
