//! Structs that are copied, chosen and passed round, with and without padding.

use super::{UNSIGNED, theme};
use crate::probe::needs::Need;
use crate::probe::{Experiment, List};
use crate::value::Scalar::{self, Uchar, Uint, Ulong, Ushort};
use crate::value::to_bytes;

pub(super) fn list(list: &mut List) {
    copied_writes(list);
    padded_structs(list);
    padded_totals(list);
    nested_paddings(list);
}

fn copied_writes(list: &mut List) {
    let theme = theme("copied_struct", "A struct that is copied between two writes");
    let forms = [
        ("to-global", "global Pair *copies = (global Pair *)out;", ""),
        (
            "to-private",
            "Pair copies[2];",
            "for (uint k = 0; k < 2; k++) {\nout[2 * k] = copies[in[k]].a;\nout[2 * k + 1] = copies[in[k]].b;\n}",
        ),
    ];
    for (shape, start, end) in forms {
        for scalar in UNSIGNED {
            list.add(&theme, scalar, shape, move |_| {
                let body = format!(
                    "{start}\nPair pair = {{in[2], 70}};\ncopies[0] = pair;\npair.b = 80;\ncopies[1] = pair;\n{end}"
                );
                let copies = Experiment::new(scalar, [1, 1], body, 0..3, [2, 70, 2, 80]);
                copies.after("typedef struct {\nT a, b;\n} Pair;")
            });
        }
    }
}

/// The structs are read and stored whole, so `in` and `out` are bytes. `in` starts with their count.
fn padded_totals(list: &mut List) {
    const COUNT: usize = 14;
    let theme = theme("padded_total", "A reduction of structs that end in padding");
    let body = "const uint count = in[0];
        Env state;\nEnv *env = &state;
        state.faulted = false;\nstate.items = (global const Total *)(in + 16);\nstate.len = count;
        state.aligned = (size_t)env->items % 16 == 0;
        Relay relay = {(global ulong *)(out + 16), 1};
        local uint words[N];\nRow row = make_row();\nrow.words = words;
        local Storage storage;\nGroup team = {row, get_local_id(0), &storage};
        Total total = env->items[min(id, count - 1)];
        if (count > 1) {
        if (get_group_id(0)) return;
        if (team.thread < count) send(relay, team.thread, total);
        barrier(CLK_GLOBAL_MEM_FENCE);
        const uint each = max((count + N - 1) / N, 1u);
        const uint first = min(team.thread * each, count), last = min(first + each, count);
        Total own = ((struct { Total zero; }){}).zero, before;
        if (first < last) own = receive(relay, first);
        for (uint k = first + 1; k < last; k++) own = greater(env, own, receive(relay, k));
        const Total all = scan_group(env, team, own, (count + each - 1) / each, &before);
        total = all;
        }
        if (team.thread == 0) *(global Total *)out = total;";
    for (value, tag) in
        [(Ushort, Uchar), (Uint, Uchar), (Uint, Ushort), (Ulong, Uchar), (Ulong, Uint)]
    {
        for (data, ones) in [("ones", 0xff), ("random", 0)] {
            let entry =
                list.add(&theme, value, format!("with-{}-{data}", tag.times(1)), move |setting| {
                    // Mesa needs these functions inlined, and Oclgrind cannot run them so.
let is_inlined = !setting.device.quirks().interprets_kernels;
let inline = if is_inlined { "inline __attribute__((always_inline))" } else { "" };
let helpers = format!(
                        "#define INLINE static {inline}\ntypedef struct {{\n{} value;\n{} tag;\n}} Total;\n{}",
                        value.times(1),
                        tag.times(1),
                        include_str!("padded_total.cl")
                    );
                    let mut member =
                        |scalar: Scalar| (setting.random.bits() | ones) & scalar.all_ones();
                    let totals = [(); COUNT].map(|()| [value, tag].map(&mut member));
                    let greatest = totals.into_iter().max().unwrap_or_default();
                    let greatest =
                        [to_bytes(value, &greatest[..1]), to_bytes(tag, &greatest[1..])].concat();
                    let input =
                        [vec![COUNT as u8; 16], to_bytes(value, totals.as_flattened())].concat();
                    let [input, greatest] =
                        [input, greatest].map(|bytes| bytes.into_iter().map(u64::from));
                    Experiment::new(Uchar, [256, 1], body, input, greatest)
                        .after(helpers)
                        .with_scratch(16 + 32 * COUNT)
                });
            entry.needs(Need::of(Ulong)).quick_if(tag == Uchar && value != Uint && ones > 0);
        }
    }
}

fn nested_paddings(list: &mut List) {
    const ITEMS: usize = 8;
    let theme = theme("nested_padding", "An array of structs that hold a padded struct");
    let spaces = [
        ("local", "local Outer all[N];"),
        ("global", "global Outer *all = (global Outer *)(out + N);"),
    ];
    for (space, array) in spaces {
        for scalar in [Ushort, Uint, Ulong] {
            list.add(&theme, scalar, space, move |setting| {
                let body = format!(
                    "{array}\nOuter own = {{{{in[id], 0}}, in[N + id]}};\nall[(id + 1) % N] = own;
                     barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
                     own = all[id];\nout[id] = own.inner.value - own.last;"
                );
                let input = setting.integers(scalar, 2 * ITEMS);
                let senders = (0..ITEMS).map(|id| (id + ITEMS - 1) % ITEMS);
                let expected = Vec::from_iter(senders.map(|k| input[k].wrapping_sub(input[ITEMS + k])));
                Experiment::new(scalar, [ITEMS, 1], body, input, expected)
                    .after("typedef struct {\nstruct { T value; uchar tag; } inner;\nT last;\n} Outer;")
                    .with_scratch(3 * ITEMS)
            });
        }
    }
}

/// A group adds up the odd numbers among its own, with a flag for whether there is one.
fn padded_structs(list: &mut List) {
    const ITEMS: usize = 64;
    let theme = theme("padded_struct", "A struct of a number and a byte");
    let layouts = [("tail", "T value;\nuchar is_some;"), ("middle", "uchar is_some;\nT value;")];
    let routes = [
        (
            "whole",
            "local Total totals[N];",
            "totals[id] = own;",
            "const Total other = totals[id ^ step];",
        ),
        (
            "words",
            "enum { WORDS = sizeof(Total) / 4 };\nlocal uint words[N][WORDS];\nunion { Total total; uint words[WORDS]; } parts;",
            "parts.total = own;\nfor (uint k = 0; k < WORDS; k++) words[id][k] = parts.words[k];",
            "for (uint k = 0; k < WORDS; k++) parts.words[k] = words[id ^ step][k];\nconst Total other = parts.total;",
        ),
    ];
    for (layout, members) in layouts {
        for (route, declarations, send, receive) in routes {
            for scalar in [Ulong, Uint, Ushort] {
                let entry = list.add(&theme, scalar, format!("{layout}-{route}"), move |setting| {
                    let helpers = format!(
                        "typedef struct {{\n{members}\n}} Total;
                         Total combine(Total left, Total right) {{
                         if (left.is_some && right.is_some) left.value += right.value;
                         return left.is_some ? left : right;\n}}"
                    );
                    let body = format!(
                        "{declarations}\nTotal own = {{.value = in[i], .is_some = in[i] & 1}};
                         for (uint step = 1; step < N; step *= 2) {{
                         {send}\nbarrier(CLK_LOCAL_MEM_FENCE);\n{receive}\nbarrier(CLK_LOCAL_MEM_FENCE);
                         own = combine(own, other);\n}}
                         out[i] = own.is_some ? own.value : 0;"
                    );
                    let input = setting.integers(scalar, ITEMS);
                    let total = input.iter().filter(|&x| x & 1 == 1).fold(0, |sum: u64, &x| sum.wrapping_add(x));
                    Experiment::new(scalar, [ITEMS, 1], body, input, [total; ITEMS]).after(helpers)
                });
                entry.quick_if(layout == "tail" && scalar == Ulong);
            }
        }
    }
}
