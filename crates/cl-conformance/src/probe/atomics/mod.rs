//! Atomic functions, used so that the outcome does not depend on the order of the work-items.

mod function;
mod waiting;

use super::needs::Need;
use super::{Experiment, Kind, List, Setting, Theme};
use crate::value::Scalar::{self, Double, Float, Int, Long, Uint, Ulong};
use function::{Dialect, Function, Operation, Space};

/// The work-items of a group, and the groups.
const GRID: [usize; 2] = [32, 8];
const ITEMS: usize = GRID[0] * GRID[1];

const SCALARS: [Scalar; 6] = [Int, Ulong, Uint, Long, Float, Double];

/// Whether a short run has the function. Each `turn` of a dialect's operations moves on to other
/// types and the other space, so that few checks meet them all.
fn is_quick(Function { dialect, scalar, space, .. }: Function, turn: usize) -> bool {
    let is_local = space == Space::Local;
    if dialect == Dialect::Classic {
        // In each space, one integer of each width.
        let pair = if turn.is_multiple_of(2) == is_local { [Uint, Long] } else { [Int, Ulong] };
        return pair.contains(&scalar);
    }
    // Each of the four later dialects takes half of the operations, on one integer in one space.
    let is_taken = turn / 2 % 2 == dialect as usize % 2;
    is_taken && scalar == SCALARS[turn % 4] && is_local == (turn / 4 % 2 == 1)
}

pub(super) fn list(list: &mut List) {
    let dialects = Dialect::ALL.into_iter().enumerate();
    for (turn, (dialect, operation)) in dialects
        .flat_map(|(d, dialect)| (d..).zip(Operation::ALL.map(|operation| (dialect, operation))))
    {
        for (scalar, space) in
            SCALARS.into_iter().flat_map(|s| [Space::Global, Space::Local].map(|p| (s, p)))
        {
            let function = Function { operation, dialect, scalar, space };
            let Some(name) = function.name() else { continue };
            let theme =
                Theme { family: "atomics", about: function.kin(), name, kind: Kind::InCompany };
            let mut add = |usage: &str, make: fn(Function, &mut Setting) -> Experiment| {
                let shape = format!("{space:?}{}-{usage}", dialect.in_id()).to_lowercase();
                let entry = list.add(&theme, scalar, shape, move |setting| make(function, setting));
                entry.needs(function.needs()).is_quick |= is_quick(function, turn);
            };
            add("alone", alone);
            if !scalar.is_float() && !matches!(operation, Operation::Load | Operation::Store) {
                add("contended", contended);
            }
        }
    }
    waiting::list(list);
}

fn values(scalar: Scalar, setting: &mut Setting, count: usize) -> Vec<u64> {
    match scalar.is_float() {
        true => {
            (0..count).map(|_| scalar.whole_bits(setting.random.within(1..999) as i128)).collect()
        }
        false => setting.integers(scalar, count),
    }
}

/// Each work-item has a cell to itself, which shows what the function stores and what it returns.
fn alone(function: Function, setting: &mut Setting) -> Experiment {
    let [start, x, mut compared] = [(); 3].map(|()| values(function.scalar, setting, ITEMS));
    (0..ITEMS).step_by(2).for_each(|k| compared[k] = start[k]);
    let (cell, call) = (function.space.cell("i", "id"), function.call());
    let body = format!(
        "{cell} = in[i];
         barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
         {pointer} = ({space} void *)&{cell};
         T x = in[{ITEMS} + i], old = in[2 * {ITEMS} + i];
         {call}
         barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
         out[i] = {cell};
         out[{ITEMS} + i] = old;",
        pointer = function.pointer(),
        space = function.space.qualifier(),
    );
    let stored = (0..ITEMS).map(|k| function.stored(start[k], x[k], compared[k]));
    let old = if function.operation == Operation::Store { &compared } else { &start };
    let expected = Vec::from_iter(stored.chain(old.iter().copied()));
    Experiment::new(function.scalar, GRID, body, [start, x, compared].concat(), expected)
        .sharing(GRID[0])
}

/// All work-items in the function's scope change one cell, again and again. Each also adds up by
/// how much it saw the cell change, so that a lost update shows even where a later one covers it.
fn contended(function: Function, setting: &mut Setting) -> Experiment {
    let (scalar, is_swap) = (function.scalar, function.operation.compares());
    let rounds = match () {
        () if setting.device.quirks().interprets_kernels => 2,
        () if is_swap || function.space == Space::Local => 16,
        () => 512,
    };
    let shares = function.spans_groups();
    let (team, cell) = (if shares { ITEMS } else { GRID[0] }, if shares { "0" } else { "group" });
    let cell = function.space.cell(cell, "0");
    let start = match function.operation {
        Operation::Min => scalar.extremes().1,
        Operation::Max => scalar.extremes().0,
        Operation::And => scalar.all_ones(),
        _ => 0,
    };
    let (step, change) = match function.operation {
        _ if is_swap => (
            format!(
                "T old, seen = 0;
                 const T term = x;
                 for (;; seen = old) {{
                 old = seen, x = (T)((U)seen + (U)term);
                 {}
                 if (old == seen) break;
                 }}",
                function.call()
            ),
            "(U)term".into(),
        ),
        operation => (
            format!("T old;\n{}", function.call()),
            format!("{} - (U)old", operation.stored_in_c()),
        ),
    };
    let (unsigned, groups) = (if scalar.bytes() == 8 { "ulong" } else { "uint" }, GRID[1]);
    let body = format!(
        "typedef {unsigned} U;
         const T start = in[2 * {ITEMS}];
         if (id == 0) shared[0] = start;
         barrier(CLK_LOCAL_MEM_FENCE);
         {pointer} = ({space} void *)&{cell};
         U changes = i % {team} == 0 ? (U)start : 0;
         for (uint round = 0; round < {rounds}; round++) {{
         T x = (T)((U)in[i] + round * (U)in[{ITEMS} + i]);
         {step}
         changes += {change};
         }}
         out[{groups} + i] = changes;
         barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
         {keep}",
        pointer = function.pointer(),
        space = function.space.qualifier(),
        keep = if function.space == Space::Local {
            "if (id == 0) out[group] = shared[0];"
        } else {
            ""
        },
    );
    let input = [setting.integers(scalar, 2 * ITEMS), vec![start]].concat();
    let total = |first: usize| {
        let terms = (first..first + team).flat_map(|k| (0..rounds).map(move |round| (k, round)));
        let terms =
            terms.map(|(k, round)| input[k].wrapping_add(input[ITEMS + k].wrapping_mul(round)));
        let adds = Function { operation: Operation::Add, ..function };
        terms.fold(start, |cell, x| if is_swap { adds } else { function }.stored(cell, x, 0))
    };
    let totals = Vec::from_iter((0..ITEMS).step_by(team).map(total));
    let mut experiment = Experiment::new(scalar, GRID, body, input, totals.clone())
        .sharing(1)
        .with_scratch(groups - totals.len() + ITEMS);
    experiment.before[..groups].fill(start);
    if function.operation == Operation::Exchange {
        experiment.expected.cells.fill(None);
    }
    experiment.balances = (0..totals.len())
        .map(|cell| (cell, groups + cell * team..groups + (cell + 1) * team))
        .collect();
    experiment
}
