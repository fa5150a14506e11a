//! Shows a failure lane by lane, expected beside actual.

use super::shrink::Case;
use crate::catalogue::Op;
use crate::model::{Agreement, Expected, Team, addresses};
use crate::report::{Row, Table};
use crate::value::{Scalar, Type};

/// A sentence, and the table of the first sub-group with a wrong lane.
pub(super) fn witness(case: &Case) -> (String, Table) {
    let (call, expected) = (case.trial.call, case.expected());
    let teams = case.mapping.teams(call);
    let rows = |team: &Team| {
        Vec::from_iter((0..team.items.len()).map(|lane| row(case, &expected, team, lane)))
    };
    let tables = teams.iter().map(|team| (team, rows(team)));
    let (team, rows) = tables
        .into_iter()
        .find(|(_, rows)| rows.iter().any(|row| row.wrong))
        .unwrap_or_else(|| (&teams[0], rows(&teams[0])));

    let [width, height] = case.mapping.grid.local;
    let group = format!("a work-group of {width}x{height}");
    let wrong = rows.iter().filter(|row| row.wrong).count();
    let message = match (expected.wrong_cells(&case.output).next(), &case.trial.memory) {
        (Some(cell), Some(memory)) if wrong == 0 => format!(
            "byte {} of row {} belongs to no block, but changed from {:#04x} to {:#04x} ({group})",
            cell % memory.row_bytes,
            cell / memory.row_bytes,
            memory.bytes[cell],
            case.output[cell],
        ),
        _ if matches!(call.op, Op::HostQuery(_)) => {
            format!(
                "the host says {}, but the kernel says {} ({group})",
                rows[0].expected, rows[0].actual
            )
        }
        _ if call.spans_the_work_group() => {
            format!("{wrong} of {} work-items are wrong in {group}", rows.len())
        }
        _ => format!(
            "{wrong} of {} lanes are wrong in sub-group {} of {} ({group}, sub-groups of up to {})",
            rows.len(),
            team.id,
            team.count,
            team.max_size,
        ),
    };
    (message, Table { rows })
}

fn row(case: &Case, expected: &Expected, team: &Team, lane: usize) -> Row {
    let (call, item) = (case.trial.call, team.items[lane]);
    let (inputs, ty) = (&case.trial.lanes[item], call.result().unwrap_or(call.ty));
    let show = |ty: Type, value: &[u64]| {
        vector(value[..ty.width].iter().map(|&bits| ty.scalar.show(bits)))
    };
    let mut arguments = Vec::new();
    arguments.extend(call.takes_x().then(|| show(call.ty, &inputs.x)));
    arguments.extend(call.takes_y().then(|| show(call.ty, &inputs.y)));
    arguments
        .extend(call.address().map(|ty| vector(inputs.at[..ty.width].iter().map(i32::to_string))));

    // The cells of each component: one of a result, or the bytes of a write that lie in memory.
    let components: Vec<Vec<usize>> = match call.block().zip(case.trial.memory.as_ref()) {
        Some((block, memory)) if block.write => {
            let bytes =
                |(x, y)| (x..x + ty.scalar.bytes() as i32).filter_map(move |x| memory.index(x, y));
            let addresses = addresses(block, ty, team, lane, inputs.at).into_iter();
            addresses.map(|address| address.into_iter().flat_map(bytes).collect()).collect()
        }
        _ => (0..ty.width).map(|k| vec![item * ty.stride() + k]).collect(),
    };
    let number = |cells: &[usize], value: &dyn Fn(usize) -> Option<u64>| {
        let bits = cells.iter().rev().try_fold(0, |bits, &cell| Some(bits << 8 | value(cell)?));
        bits.filter(|_| !cells.is_empty())
    };
    let column = |value: &dyn Fn(usize) -> Option<u64>| {
        let text =
            |cells: &Vec<usize>| component(ty.scalar, expected.agreement, number(cells, value));
        if case.active[item] { vector(components.iter().map(text)) } else { String::new() }
    };
    Row {
        lane,
        active: case.active[item],
        arguments: arguments.join(", "),
        expected: column(&|cell| expected.cells[cell]),
        actual: column(&|cell| Some(expected.actual(&case.output, cell))),
        wrong: components.iter().flatten().any(|&cell| expected.is_wrong(&case.output, cell)),
    }
}

fn component(scalar: Scalar, agreement: Agreement, bits: Option<u64>) -> String {
    match bits {
        None => "undefined".into(),
        Some(bits) if agreement == Agreement::Truth => (bits != 0).to_string(),
        Some(bits) => scalar.show(bits),
    }
}

fn vector(components: impl Iterator<Item = String>) -> String {
    match &Vec::from_iter(components)[..] {
        [one] => one.clone(),
        many => format!("({})", many.join(", ")),
    }
}
