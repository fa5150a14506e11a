//! Makes the logs of all compilers point at the user's files and lines.

/// What compilers that ignore `#line` call the one text that they were given.
const WHOLE_SOURCE: [&str; 2] = ["input.cl", "<kernel>"];

/// Replaces each place in the whole `source` with the one that its `#line` marks give.
pub(super) fn follow_line_marks(log: &str, source: &str) -> String {
    let moved = |message: &str| {
        let mut names =
            WHOLE_SOURCE.iter().filter(|name| !source.contains(&format!("#line 1 \"{name}\"")));
        let (before, number, after) = names.find_map(|name| place(message, name))?;
        let above = Vec::from_iter(source.lines().take(number.checked_sub(1)?));
        let marks =
            above.iter().rev().map(|line| line.strip_prefix("#line 1 \"")?.strip_suffix('"'));
        let (distance, name) = (1..).zip(marks).find_map(|(n, name)| Some((n, name?)))?;
        let ends_a_path = !before.is_empty() && !before.ends_with(' ');
        (!ends_a_path).then(|| format!("{before}{name}:{distance}:{after}"))
    };
    log.lines().map(|line| moved(line).unwrap_or(line.into()) + "\n").collect()
}

/// Adds the source line to each message that does not show it. `files` are names and texts.
pub(super) fn quote(log: &str, files: &[(&str, &str)]) -> String {
    let quoted = |message: &str| {
        let (number, line) = files.iter().find_map(|(name, text)| {
            let (_, number, _) = place(message, name)?;
            Some((number, text.lines().nth(number.checked_sub(1)?)?.trim()))
        })?;
        (!log.contains(line)).then(|| format!("{number:>5} | {line}\n"))
    };
    log.lines().map(|line| format!("{line}\n{}", quoted(line).unwrap_or_default())).collect()
}

/// The line number in `name:number:`, and the text on both sides.
fn place<'a>(message: &'a str, name: &str) -> Option<(&'a str, usize, &'a str)> {
    let (before, rest) = message.split_once(&format!("{name}:"))?;
    let (number, after) = rest.split_once(':')?;
    Some((before, number.parse().ok()?, after))
}
