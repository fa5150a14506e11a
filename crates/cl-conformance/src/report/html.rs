//! Reports as one self-contained page: for each family, a matrix of built-in by type.

use super::{Check, Report, Status, count, group};
use crate::value::Scalar;
use html_escape::encode_double_quoted_attribute as escape;

impl Report {
    /// The report as an HTML page that needs no other file.
    pub fn to_html(&self) -> String {
        let (mut matrix, mut failures) = (String::new(), String::new());
        let types = Scalar::ALL.map(|scalar| scalar.times(1).to_string());
        let heads =
            String::from_iter(types.iter().map(|name| format!("<th scope=col>{name}</th>")));
        for (family, checks) in self.families() {
            matrix +=
                &format!("<tbody><tr class=family><th id={family}>{family}</th>{heads}</tr>\n");
            for (builtin, checks) in group(checks, |check| &check.builtin) {
                matrix += &format!("<tr><th scope=row>{builtin}</th>");
                for name in &types {
                    let of_type =
                        |check: &&Check| check.type_name.trim_end_matches(char::is_numeric) == name;
                    let checks = Vec::from_iter(checks.iter().copied().filter(of_type));
                    let anchor = format!("{family}-{builtin}-{name}");
                    matrix += &cell(&checks, &anchor);
                    failures += &details(&checks, &anchor, &format!("{builtin} on {name}"));
                }
                matrix += "</tr>\n";
            }
            matrix += "</tbody>\n";
        }
        let all = Vec::from_iter(&self.checks);
        let legend = Status::ALL
            .map(|status| format!("<span class={status}>{} {status}</span>", count(&all, status)));
        let (title, style) = (escape(&self.title()).into_owned(), include_str!("style.css"));
        format!(
            "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <title>Sub-group conformance: {title}</title>\n<style>\n{style}</style>\n\
             <h1>Sub-group conformance</h1>\n<p>{title}</p>\n<p class=legend>{}</p>\n\
             <p>A cell counts the checks that passed, of those that ran, over all shapes and \
             vector widths. One with failures leads to them, and is paler if the baseline \
             lists them all.</p>\n\
             <table>\n{matrix}</table>\n{failures}</html>\n",
            legend.join(" "),
        )
    }
}

fn needs_attention(check: &Check) -> bool {
    check.status.is_failure() || check.is_unexpected()
}

fn cell(checks: &[&Check], anchor: &str) -> String {
    let Some(first) = checks.first() else { return "<td></td>".into() };
    let (passed, ran) =
        (count(checks, Status::Pass), checks.len() - count(checks, Status::Unsupported));
    match checks.iter().find(|check| needs_attention(check)) {
        Some(Check { status, .. }) => {
            let known =
                if checks.iter().any(|check| check.is_unexpected()) { "" } else { " known" };
            format!(
                "<td class=\"{status}{known}\" title=\"{status}{known}\"><a href=\"#{anchor}\">{passed}/{ran}</a></td>"
            )
        }
        None if ran == 0 => {
            format!("<td class=unsupported title=\"{}\">&ndash;</td>", escape(&first.message))
        }
        None => format!("<td class=pass>{passed}</td>"),
    }
}

/// The first failure of a cell in full, and the ids of the others.
fn details(checks: &[&Check], anchor: &str, title: &str) -> String {
    let failures = Vec::from_iter(checks.iter().filter(|check| needs_attention(check)));
    let Some((first, rest)) = failures.split_first() else { return String::new() };
    let reason = first
        .baseline
        .as_ref()
        .map(|entry| format!("<p>In the baseline. {}</p>", escape(&entry.reason)));
    let others =
        String::from_iter(rest.iter().map(|check| format!("{}: {}\n", check.status, check.id)));
    let others = match rest.len() {
        0 => String::new(),
        more => format!("<details><summary>{more} more</summary><pre>{others}</pre></details>"),
    };
    let (reason, first) = (reason.unwrap_or_default(), first.to_string());
    format!(
        "<section id=\"{anchor}\"><h2>{title}</h2>{reason}<pre>{}</pre>{others}</section>\n",
        escape(&first)
    )
}
