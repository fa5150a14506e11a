//! Reports for the terminal.

use super::{Check, Report, Status, Table, count, group};
use std::fmt::{self, Display, Formatter};

/// The lanes that a table shows around its first wrong one.
const SHOWN_LANES: usize = 32;

impl Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // In a long table, inactive lanes would bury the others.
        let rows = Vec::from_iter(
            self.rows.iter().filter(|row| row.active || self.rows.len() <= SHOWN_LANES / 2),
        );
        let first_wrong = rows.iter().position(|row| row.wrong).unwrap_or(0);
        let shown = rows.chunks(SHOWN_LANES).nth(first_wrong / SHOWN_LANES).unwrap_or_default();
        let mut lines = vec![["lane", "arguments", "expected", "actual", ""].map(String::from)];
        lines.extend(shown.iter().map(|row| {
            let expected = if row.active { &row.expected } else { "inactive" };
            let mark = if row.wrong { "<- wrong" } else { "" };
            [&row.lane.to_string(), &row.arguments, expected, &row.actual, mark].map(String::from)
        }));
        let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
        let [a, b, c, d] = [0, 1, 2, 3].map(width);
        for [lane, arguments, expected, actual, mark] in &lines {
            let line =
                format!("  {lane:>a$}  {arguments:>b$}  {expected:>c$}  {actual:>d$}  {mark}");
            writeln!(f, "{}", line.trim_end())?;
        }
        match self.rows.len() - shown.len() {
            0 => Ok(()),
            rest if shown.len() == rows.len() => writeln!(f, "  and {rest} inactive lanes"),
            rest => writeln!(f, "  and {rest} more lanes"),
        }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.status, self.id)?;
        if let Some(entry) = self.baseline.as_ref().filter(|_| self.is_unexpected()) {
            writeln!(
                f,
                "  unexpected pass: line {} of the baseline lists it as failing",
                entry.line
            )?;
        }
        self.message.lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        self.lanes.iter().try_for_each(|table| table.fmt(f))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}\n", self.verdict(), self.title())?;
        for fault in &self.faults {
            writeln!(f, "- {} ({})", fault.summary, fault.evidence())?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "Note: {note}"))?;
        if self.faults.len() + self.notes.len() > 0 {
            writeln!(f)?;
        }

        for fault in self.faults.iter().filter(|fault| fault.unexpected) {
            writeln!(f, "{}", self.witness(fault))?;
        }
        let unexpected = Vec::from_iter(self.checks.iter().filter(|check| check.is_unexpected()));
        let passes = unexpected.iter().filter(|check| check.status == Status::Pass);
        for (_, alike) in group(passes, |check| check.baseline.as_ref().map(|entry| entry.line)) {
            match alike.len() - 1 {
                0 => writeln!(f, "{}", alike[0])?,
                more => writeln!(f, "{}  and {more} more of that line\n", alike[0])?,
            }
        }

        write!(f, "{:<16}", "family")?;
        Status::ALL.iter().try_for_each(|status| write!(f, "  {status:>6}"))?;
        let all = Vec::from_iter(&self.checks);
        for (family, checks) in self.families().into_iter().chain([("total", all.clone())]) {
            write!(f, "\n{family:<16}")?;
            for status in Status::ALL {
                write!(f, "  {:>1$}", count(&checks, status), status.to_string().len().max(6))?;
            }
        }

        let failed = || all.iter().filter(|check| check.status.is_failure());
        let known = failed().filter(|check| check.baseline.is_some()).count();
        let outside = failed().filter(|check| check.outside_baseline).count();
        let passes = count(&unexpected, Status::Pass);
        write!(
            f,
            "\n\n{} checks in {:.1} s: {} failed",
            all.len(),
            self.seconds,
            unexpected.len() - passes
        )?;
        if known + passes > 0 {
            write!(f, ", besides {known} known failures; {passes} passed unexpectedly")?;
        }
        if outside > 0 {
            write!(f, "; {outside} failed outside the baseline, which is of version 1")?;
        }
        if count(&all, Status::Unsupported) == all.len() {
            write!(f, "; none could run: {}", all[0].message)?;
        }
        writeln!(f)
    }
}
