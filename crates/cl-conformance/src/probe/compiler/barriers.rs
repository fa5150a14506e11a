//! Barriers in control flow that is the same for a whole group, and what work-items keep across them.

use super::{theme, varied};
use crate::probe::looping::Looping;
use crate::probe::{Experiment, List, Setting};
use crate::value::Scalar;

const GROUPS: usize = 2;
const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE);";

pub(super) fn list(list: &mut List) {
    kept_loads(list);
    early_returns(list);
    uneven_loops(list);
    private_structs(list);
    barrier_loops(list);
    variable_flags(list);
}

/// `in` holds the numbers 0 to 7, which the compiler cannot know, and then `x` for each work-item.
/// `model` gives a group's results from its `x`.
fn grouped(
    setting: &mut Setting,
    (scalar, items): (Scalar, usize),
    body: &str,
    model: impl Fn(&[u64], usize) -> u64,
) -> Experiment {
    let xs = setting.integers(scalar, items * GROUPS);
    let expected =
        Vec::from_iter((0..xs.len()).map(|i| model(&xs[i / items * items..][..items], i % items)));
    let body = format!("T x = in[8 + i];\n{body}");
    Experiment::new(scalar, [items, GROUPS], body, (0..8).chain(xs), expected)
}

fn sum<'a>(terms: impl IntoIterator<Item = &'a u64>) -> u64 {
    terms.into_iter().fold(0, |sum, &x| sum.wrapping_add(x))
}

fn kept_loads(list: &mut List) {
    let theme = theme("kept_load", "A value that is loaded before a barrier and used after it");
    let forms = [
        ("cleared", format!("shared[id] = 0;\n{BARRIER}\nx = loaded + shared[N - 1 - id];")),
        (
            "replaced",
            format!("{BARRIER}\nshared[N - 1 - id] = loaded;\n{BARRIER}\nx = shared[N - 1 - id];"),
        ),
    ];
    let turns = [None].into_iter().chain(Looping::ALL.map(Some));
    for (k, (looping, scalar, items)) in varied(&Vec::from_iter(turns)).enumerate() {
        let (name, rest) = &forms[k % 2];
        let once =
            format!("shared[N - 1 - id] = x;\n{BARRIER}\nconst T loaded = shared[id];\n{rest}");
        let (shape, body) = match looping {
            None => ("once".into(), once),
            Some(form) => (form.to_string(), form.turns("in[3]", &format!("{once}\n{BARRIER}"))),
        };
        list.add(&theme, scalar, format!("{name}-{shape}-{items}"), move |setting| {
            let body = format!("{body}\nout[i] = x;");
            grouped(setting, (scalar, items), &body, |xs, id| xs[items - 1 - id]).sharing(items)
        });
    }
}

fn early_returns(list: &mut List) {
    let theme =
        theme("early_return", "A branch after a barrier that the whole group might have skipped");
    let (branch, looped) = (
        "if (id < count) {\nif (in[1]) out[i] = x;\n}",
        "if (id < count) {\nfor (uint k = 0; k < in[1]; k++) out[i] += x;\n}",
    );
    let forms = [
        ("return", "if (count == 0) return;\n", branch, ""),
        ("if", "if (count) {\n", branch, "\n}"),
        ("return-loop", "if (count == 0) return;\n", looped, ""),
    ];
    for ((name, before, rest, after), scalar, items) in varied(&forms) {
        list.add(&theme, scalar, format!("{name}-{items}"), move |setting| {
            let body = format!("const uint count = in[3];\n{before}{BARRIER}\n{rest}{after}");
            grouped(setting, (scalar, items), &body, |xs, id| if id < 3 { xs[id] } else { 0 })
        });
    }
}

fn uneven_loops(list: &mut List) {
    let theme =
        theme("uneven_loop", "A loop before a barrier, whose length differs among work-items,");
    for (scalar, items) in [(Scalar::Uint, 8), (Scalar::Ulong, 64), (Scalar::Uchar, 33)] {
        list.add(&theme, scalar, format!("in-branch-{items}"), move |setting| {
            let body = format!(
                "T seen = 0;\nif (in[1]) {{\nfor (uint k = 0; k < id; k++) seen = 1;\n}} else {{\nout[i] += x;\n}}
                 {BARRIER}\nout[i] += seen + 1;"
            );
            grouped(setting, (scalar, items), &body, |_, id| 1 + u64::from(id > 0))
        });
    }
    for (form, scalar, items) in varied(&Looping::ALL) {
        list.add(&theme, scalar, format!("{form}-{items}"), move |setting| {
            let adds = form.turns("id % in[3] + 1", "total += shared[(id + turn) % N];");
            let body = format!(
                "shared[id] = x;\n{BARRIER}\nT total = 0;\n{adds}\n{BARRIER}
                 shared[id] = total;\n{BARRIER}\nout[i] = shared[N - 1 - id];"
            );
            let total =
                |xs: &[u64], id: usize| sum((0..=id % 3).map(|turn| &xs[(id + turn) % items]));
            grouped(setting, (scalar, items), &body, |xs, id| total(xs, items - 1 - id))
                .sharing(items)
        });
    }
}

fn private_structs(list: &mut List) {
    let theme = theme("private_struct", "A private struct that lives across a loop with barriers");
    let layouts =
        [("array-second", "uint first;\nT items[4];"), ("array-first", "T items[4];\nuint last;")];
    for (k, (form, scalar, items)) in varied(&Looping::ALL).enumerate() {
        let (name, members) = layouts[k % 3 / 2];
        list.add(&theme, scalar, format!("{name}-{form}-{items}"), move |setting| {
            let waits = form.turns("in[2]", &format!("{BARRIER}\nif (turn == in[1]) break;\n{BARRIER}"));
            let body = format!(
                "struct {{\n{members}\n}} held;\nheld.items[in[2]] = x;\n{waits}\nout[i] = held.items[in[2]];"
            );
            grouped(setting, (scalar, items), &body, |xs, id| xs[id])
        });
    }
}

/// The scan of every textbook.
fn barrier_loops(list: &mut List) {
    let theme = theme("barrier_loop", "A scan with barriers in a loop");
    for (form, scalar, items) in varied(&Looping::ALL) {
        list.add(&theme, scalar, format!("{form}-{items}"), move |setting| {
            let step = format!(
                "const T before = id >> turn ? shared[id - (1u << turn)] : 0;
                 {BARRIER}\nshared[id] += before;\n{BARRIER}"
            );
            let body = format!(
                "shared[id] = x;\n{BARRIER}\n{}\nout[i] = shared[id];",
                form.turns("in[6]", &step)
            );
            grouped(setting, (scalar, items), &body, |xs, id| sum(&xs[..=id])).sharing(items)
        });
    }
}

fn variable_flags(list: &mut List) {
    let theme = theme("barrier_flags", "A barrier whose flags come from a variable");
    for (shape, call) in [
        ("parameter", "meet(CLK_LOCAL_MEM_FENCE);"),
        ("variable", "cl_mem_fence_flags flags = CLK_LOCAL_MEM_FENCE;\nbarrier(flags);"),
        ("chosen", "barrier(CLK_LOCAL_MEM_FENCE | (in[1] ? CLK_GLOBAL_MEM_FENCE : 0));"),
    ] {
        list.add(&theme, Scalar::Uint, shape, move |setting| {
            let body = format!("shared[N - 1 - id] = x;\n{call}\nout[i] = shared[id];");
            let helper = "void meet(cl_mem_fence_flags flags) { barrier(flags); }";
            let swaps =
                grouped(setting, (Scalar::Uint, 16), &body, |xs, id| xs[15 - id]).sharing(16);
            swaps.after(if call.starts_with("meet") { helper } else { "" })
        });
    }
}
