//! Reports as one self-contained page: the verdict, and for each family a matrix of built-in by type.

use super::{Check, Report, Status, count, group};
use crate::value::Scalar;
use html_escape::encode_double_quoted_attribute as escape;

impl Report {
    /// The report as an HTML page that needs no other file.
    pub fn to_html(&self) -> String {
        let (mut matrix, mut cells) = (String::new(), Vec::new());
        let types = Scalar::ALL.map(|scalar| scalar.times(1).to_string());
        let heads =
            String::from_iter(types.iter().map(|name| format!("<th scope=col>{name}</th>")));
        let mut families = self.families();
        // Those of which nothing ran come last.
        families.sort_by_key(|(_, checks)| count(checks, Status::Unsupported) == checks.len());
        for (family, checks) in families {
            matrix +=
                &format!("<tbody><tr class=family><th id={family}>{family}</th>{heads}</tr>\n");
            for (builtin, checks) in group(checks, |check| &check.builtin) {
                matrix += &format!("<tr><th scope=row>{builtin}</th>");
                for name in &types {
                    let of_type = |check: &&Check| column(check) == name;
                    let checks = Vec::from_iter(checks.iter().copied().filter(of_type));
                    let anchor = format!("{family}-{builtin}-{name}");
                    matrix += &cell(&checks, &anchor);
                    cells.push((checks, anchor, format!("{builtin} on {name}")));
                }
                matrix += "</tr>\n";
            }
            matrix += "</tbody>\n";
        }
        let all = Vec::from_iter(&self.checks);
        let legend = Status::ALL
            .map(|status| format!("<span class={status}>{} {status}</span>", count(&all, status)));
        let faults = String::from_iter(self.faults.iter().map(|fault| {
            let (check, evidence) = (self.witness(fault), fault.evidence());
            let summary = with_code(&fault.summary);
            format!("<li>{summary} <a href=\"#{}\">{evidence}</a></li>\n", check.id)
        }));
        let witnesses = Vec::from_iter(self.faults.iter().map(|fault| self.witness(fault)));
        let failures = String::from_iter(
            cells.iter().map(|(checks, anchor, title)| details(checks, &witnesses, anchor, title)),
        );
        let notes = String::from_iter(
            self.notes.iter().map(|note| format!("<p>Note: {}</p>\n", escape(note))),
        );
        let verdict = self.verdict();
        let (title, style) = (escape(&self.title()).into_owned(), include_str!("style.css"));
        format!(
            "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <title>OpenCL conformance: {title}</title>\n<style>\n{style}</style>\n\
             <h1>{verdict}</h1>\n<p>{title}</p>\n<ul class=faults>\n{faults}</ul>\n{notes}<p class=legend>{}</p>\n\
             <p>A cell counts the checks that passed, of those that ran, over all shapes and \
             vector widths. One with failures leads to them, and is paler if the baseline \
             lists them all.</p>\n\
             <table>\n{matrix}</table>\n{failures}</html>\n",
            legend.join(" "),
        )
    }
}

fn column(check: &Check) -> &str {
    check.type_name.trim_end_matches(char::is_numeric)
}

/// Marks up what stands between backticks.
fn with_code(text: &str) -> String {
    let parts = text.split('`').map(escape).enumerate();
    parts
        .map(|(k, part)| if k % 2 == 1 { format!("<code>{part}</code>") } else { part.into() })
        .collect()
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

/// The first failure of a cell and those that the verdict leads to in full, and the ids of the others.
fn details(checks: &[&Check], witnesses: &[&Check], anchor: &str, title: &str) -> String {
    let failures = Vec::from_iter(checks.iter().filter(|check| needs_attention(check)));
    let Some(first) = failures.first() else { return String::new() };
    let (told, rest): (Vec<&Check>, Vec<&Check>) = failures.iter().copied().partition(|check| {
        check.id == first.id || witnesses.iter().any(|other| other.id == check.id)
    });
    let others =
        String::from_iter(rest.iter().map(|check| format!("{}: {}\n", check.status, check.id)));
    let others = match rest.len() {
        0 => String::new(),
        more => format!("<details><summary>{more} more</summary><pre>{others}</pre></details>"),
    };
    let told = String::from_iter(told.into_iter().map(story));
    format!("<section id=\"{anchor}\"><h2>{title}</h2>{told}{others}</section>\n")
}

fn story(check: &Check) -> String {
    let reason = check
        .baseline
        .iter()
        .map(|entry| format!("<p>In the baseline. {}</p>", escape(&entry.reason)));
    let table = check.lanes.iter().map(|table| {
        let rows = table.collapsed().into_iter().map(|(cells, is_wrong)| {
            let cells = String::from_iter(cells.iter().map(|cell| format!("<td>{}</td>", escape(cell))));
            format!("<tr{}>{cells}</tr>\n", if is_wrong { " class=wrong" } else { "" })
        });
        format!(
            "<table class=lanes><tr><th>lanes</th><th>arguments</th><th>expected</th><th>actual</th>\
             <th></th></tr>\n{}</table>",
            String::from_iter(rows)
        )
    });
    let text = Check { lanes: None, ..check.clone() }.to_string();
    let (reason, table) = (String::from_iter(reason), String::from_iter(table));
    format!("<div id=\"{}\">{reason}<pre>{}</pre>{table}</div>", check.id, escape(&text))
}
