//! Reports as JUnit XML.

use super::{Check, Report, Status};

impl Report {
    /// The report as JUnit XML, with a suite for each family. Known failures count as skipped.
    pub fn to_junit(&self) -> String {
        let totals = |checks: &[&Check]| {
            let count = |tag| checks.iter().filter(|check| element(check) == Some(tag)).count();
            let [failures, errors, skipped] = ["failure", "error", "skipped"].map(count);
            format!(
                r#"tests="{}" failures="{failures}" errors="{errors}" skipped="{skipped}""#,
                checks.len()
            )
        };
        let (name, all) = (escape(&self.title()), totals(&Vec::from_iter(&self.checks)));
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        xml += &format!("<testsuites name=\"{name}\" {all} time=\"{}\">\n", self.seconds);
        for (family, checks) in self.families() {
            xml += &format!("  <testsuite name=\"{family}\" {}>\n", totals(&checks));
            xml.extend(checks.into_iter().map(test_case));
            xml += "  </testsuite>\n";
        }
        xml + "</testsuites>\n"
    }
}

fn element(check: &Check) -> Option<&'static str> {
    match (check.status, check.is_unexpected()) {
        (Status::Pass, false) => None,
        (_, false) => Some("skipped"),
        (Status::Pass | Status::Fail, true) => Some("failure"),
        (_, true) => Some("error"),
    }
}

fn test_case(check: &Check) -> String {
    let start = format!(
        "    <testcase classname=\"{}.{}\" name=\"{}\"",
        check.family, check.builtin, check.id
    );
    let Some(tag) = element(check) else { return start + "/>\n" };
    let message = match &check.baseline {
        Some(_) if check.status == Status::Pass => "unexpected pass".into(),
        Some(entry) if check.status.is_failure() => format!("known failure: {}", entry.reason),
        None if check.outside_baseline && check.status.is_failure() => {
            "a failure outside the baseline".into()
        }
        _ => format!("{}: {}", check.status, check.message.lines().next().unwrap_or_default()),
    };
    let body = if check.is_unexpected() { escape(&check.to_string()) } else { String::new() };
    format!("{start}><{tag} message=\"{}\">{body}</{tag}></testcase>\n", escape(&message))
}

/// XML cannot hold most control characters at all, and build logs have them.
fn escape(text: &str) -> String {
    let illegal =
        |c: char| c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_double_quoted_attribute(&text.replace(illegal, "\u{fffd}")).into_owned()
}
