//! Loops and branches with no barrier, most in groups of one work-item, as a CPU's kernels have them.

use super::{UNSIGNED, theme, varied};
use crate::probe::looping::Looping;
use crate::probe::{Experiment, List};
use crate::value::Scalar;

pub(super) fn list(list: &mut List) {
    groups_of_one(list);
    local_or_null(list);
    idle_loads(list);
    hinted_loops(list);
    recurrences(list);
    last_values(list);
}

/// `in[k]` is `k`, which the compiler cannot know.
fn counting(
    scalar: Scalar,
    grid: [usize; 2],
    body: &str,
    expected: impl IntoIterator<Item = u64>,
) -> Experiment {
    Experiment::new(scalar, grid, body, 0..=64, expected)
}

fn groups_of_one(list: &mut List) {
    let theme = theme("group_of_one", "A branch beside a loop, in a group of one work-item,");
    for (k, (form, scalar, _)) in varied(&Looping::ALL).enumerate() {
        let (name, attribute) =
            [("plain", ""), ("required", "__attribute__((reqd_work_group_size(1, 1, 1)))")][k / 4];
        list.add(&theme, scalar, format!("{form}-{name}"), move |_| {
            let unused = form.turns("count", "out[4 + 8 * i + turn] = 7;");
            let body = format!(
                "const uint count = in[5];\nif (in[1]) {{\nout[i] += 1;\n}} else {{\n{unused}\n}}"
            );
            counting(scalar, [1, 4], &body, (0..36).map(|cell| u64::from(cell < 4)))
                .after(attribute)
        });
    }
}

fn local_or_null(list: &mut List) {
    let theme = theme("local_or_null", "A pointer that is either a local array or null");
    let forms = [("called", "__attribute__((noinline))"), ("inlined", "")];
    for (k, ((name, attribute), scalar, _)) in varied(&forms).enumerate() {
        let form = Looping::ALL[k];
        list.add(&theme, scalar, format!("{name}-{form}"), move |_| {
            let helper = format!("{attribute} T look_up(local const T *table, T x) {{ return table ? table[x] : x; }}");
            let fills = form.turns("in[16]", "shared[turn] = 100 + turn;");
            let body = format!(
                "local T *table = 0;\nif (in[1]) {{\n{fills}\ntable = shared;\n}}
                 for (uint k = 0; k < 8; k++) out[k] = look_up(table, in[k]);"
            );
            counting(scalar, [1, 1], &body, 100..108).after(helper).sharing(16)
        });
    }
}

/// The address is the same for all work-items, and nothing may be read there.
fn idle_loads(list: &mut List) {
    let theme = theme("idle_load", "A load in a short branch that no work-item takes");
    let null = "global const T *maybe = (global const T *)((uintptr_t)in * in[0]);";
    let far = "const size_t far = (size_t)in[1] << (8 * sizeof(size_t) - 20);";
    let forms = [
        ("null", null, "out[i] = maybe ? *maybe : 7;"),
        ("index", far, "out[i] = far < in[64] ? in[far] : 7;"),
        ("index-if", far, "T found = 7;\nif (far < in[64]) found = in[far];\nout[i] = found;"),
    ];
    for ((name, address, load), scalar, items) in varied(&forms) {
        list.add(&theme, scalar, format!("{name}-{items}"), move |_| {
            counting(scalar, [items, 1], &format!("{address}\n{load}"), vec![7; items])
        });
    }
}

/// A compiler that does not know the pragma must ignore it.
fn hinted_loops(list: &mut List) {
    let theme = theme("hinted_loop", "An unrolling pragma on a loop round another");
    let forms = [Looping::Do, Looping::For, Looping::While, Looping::Break];
    for (k, (form, scalar, _)) in varied(&forms).enumerate() {
        let count = 1 + k / 4;
        list.add(&theme, scalar, format!("{form}-unroll-{count}"), move |_| {
            let inner = "for (uint k = 0; k <= turn; k++) out[k] += 1;";
            let body = form.spell(&format!("#pragma unroll {count}\n"), "turn", "in[3]", inner);
            counting(scalar, [1, 1], &body, [3, 2, 1])
        });
    }
}

fn last_values(list: &mut List) {
    let theme =
        theme("last_value", "A value that leaves a loop whose length differs among work-items");
    let forms = [
        ("for", "for (uint k = id; k < count; k += N) {", "}"),
        ("while", "uint k = id;\nwhile (k < count) {", "k += N;\n}"),
        ("do", "uint k = id;\ndo {", "} while ((k += N) < count);"),
    ];
    for (k, ((name, start, end), scalar, _)) in varied(&forms).enumerate() {
        let (items, count) = [(8, 13), (32, 45)][k / 3];
        list.add(&theme, scalar, format!("{name}-{items}"), move |_| {
            let body = format!(
                "const uint count = in[{count}];\nT last = 0;
                 {start}\nif (id) last = 2;\nout[N + id] += last + 1;\n{end}\nout[id] = last;"
            );
            let last = |id: usize| if id > 0 { 2 } else { 0 };
            let sums =
                (0..items).map(|id| (last(id) + 1) * (id..count).step_by(items).count() as u64);
            counting(scalar, [items, 1], &body, (0..items).map(last).chain(sums))
        });
    }
}

fn recurrences(list: &mut List) {
    const LEN: usize = 32;
    let theme = theme("recurrence", "A loop that reads what it wrote a few turns before");
    let forms = [
        ("down", "for (uint k = len; k-- > STEP;) sums[k - STEP] += sums[k];"),
        ("down-signed", "for (int k = len - 1; k >= STEP; k--) sums[k - STEP] += sums[k];"),
        ("up", "for (uint k = STEP; k < len; k++) sums[k] += sums[k - STEP];"),
    ];
    for (k, (name, code)) in forms.into_iter().enumerate() {
        for (turn, step) in [2, 4, 3].into_iter().enumerate() {
            let scalar = UNSIGNED[k * turn % 4];
            list.add(&theme, scalar, format!("{name}-{step}"), move |_| {
                let body = format!(
                    "enum {{ STEP = {step} }};\nT sums[64];\nconst uint len = in[{LEN}];
                     for (uint k = 0; k < len; k++) sums[k] = in[k];\n{code}
                     for (uint k = 0; k < len; k++) out[k] = sums[k];"
                );
                let adds = |k: usize, other: usize| {
                    other % step == k % step && (other == k || (other < k) == (name == "up"))
                };
                let sum = |k| (0..LEN).filter(|&other| adds(k, other)).sum::<usize>() as u64;
                counting(scalar, [1, 1], &body, (0..LEN).map(sum))
            });
        }
    }
}
