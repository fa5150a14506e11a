//! A table of lanes in few rows: those that are wrong, right or idle in the same way share one.

use super::{Row, Table, group};

/// Lanes that are wrong like no other, and still get a row each.
const SINGLED_OUT: usize = 4;

/// What rows can have in common.
#[derive(Clone, PartialEq)]
enum Way<'a> {
    Inactive,
    Right,
    Gives(&'a str),
    OffBy(i128),
    KeepsItsArgument,
    /// Wrong like no other lane, after the first few such.
    Otherwise,
}

/// The columns lanes, arguments, expected, actual and remark, and whether the lanes are wrong.
pub(super) type Line = ([String; 5], bool);

fn ways(row: &Row) -> Vec<Way<'_>> {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.trim_end_matches(".0").parse().ok(),
    };
    match (row.wrong, row.active) {
        (false, true) => vec![Way::Right],
        (false, false) => vec![Way::Inactive],
        (true, _) => {
            let off =
                number(&row.actual).zip(number(&row.expected)).map(|(a, e)| Way::OffBy(a - e));
            let keeps = (row.actual == row.arguments).then_some(Way::KeepsItsArgument);
            off.into_iter().chain(keeps).chain([Way::Gives(&row.actual)]).collect()
        }
    }
}

impl Table {
    pub(super) fn collapsed<'a>(&'a self) -> Vec<Line> {
        let all = Vec::from_iter(self.rows.iter().flat_map(ways));
        let commonest = |row| {
            ways(row).into_iter().max_by_key(|way| all.iter().filter(|&other| other == way).count())
        };
        let line = |(way, rows): (Option<Way>, Vec<&Row>)| {
            let column =
                |text: fn(&Row) -> &str| match rows.iter().all(|row| text(row) == text(rows[0])) {
                    true => text(rows[0]).to_owned(),
                    false => format!("{}, …", text(rows[0])),
                };
            let remark = match way {
                Some(Way::Inactive) => "inactive".into(),
                Some(Way::Right) => "right".into(),
                _ if rows.len() == 1 => "wrong".into(),
                Some(Way::OffBy(difference)) => format!("each is off by {difference:+}"),
                Some(Way::KeepsItsArgument) => "each gives its own argument".into(),
                Some(Way::Otherwise) => "wrong, each in another way".into(),
                _ => "all give the same".into(),
            };
            let runs = rows.chunk_by(|a, b| a.lane + 1 == b.lane).map(|run| match run {
                [first, .., last] => format!("{}–{}", first.lane, last.lane),
                _ => run[0].lane.to_string(),
            });
            let [arguments, expected, actual] = [
                column(|row| &row.arguments),
                column(|row| &row.expected),
                column(|row| &row.actual),
            ];
            ([Vec::from_iter(runs).join(", "), arguments, expected, actual, remark], rows[0].wrong)
        };
        let groups = group(&self.rows, commonest);
        let lone = groups.iter().filter(|(_, rows)| rows.len() == 1 && rows[0].wrong);
        let others = Vec::from_iter(lone.skip(SINGLED_OUT).map(|(_, rows)| rows[0].lane));
        let way = |row: &'a Row| {
            if others.contains(&row.lane) { Some(Way::Otherwise) } else { commonest(row) }
        };
        group(&self.rows, way).into_iter().map(line).collect()
    }
}
