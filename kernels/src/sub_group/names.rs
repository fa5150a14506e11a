//! Macros that give the library's functions the names of the built-ins.

use super::Family;

/// Defines each standard name in `family` as a call on the handle `clkit_sg`.
pub(super) fn standard_names(family: Family) -> String {
    match family {
        Family::Base => base(),
        Family::ExtendedTypes | Family::WorkGroup => String::new(),
        Family::Vote => {
            forward("sub_group_", ["elect"], "")
                + &forward("sub_group_non_uniform_", ["all", "any", "all_equal"], "x")
        }
        Family::Ballot => {
            let counts = ["bit_count", "inclusive_scan", "exclusive_scan", "find_lsb", "find_msb"];
            let masks = ["eq_mask", "ge_mask", "gt_mask", "le_mask", "lt_mask"];
            forward("sub_group_", ["broadcast_first", "ballot", "inverse_ballot"], "x")
                + &forward("sub_group_", ["non_uniform_broadcast", "ballot_bit_extract"], "x, i")
                + &forward("sub_group_ballot_", counts, "x")
                + &forward("get_sub_group_", masks, "")
        }
        Family::Arithmetic => forward("sub_group_non_uniform_", folds(&OPERATORS), "x"),
        Family::Shuffle => forward("sub_group_", ["shuffle", "shuffle_xor"], "x, i"),
        Family::ShuffleRelative => forward("sub_group_shuffle_", ["up", "down"], "x, i"),
        Family::Clustered => forward("sub_group_clustered_reduce_", OPERATORS, "x, n"),
        Family::Rotate => {
            forward("sub_group_", ["rotate"], "x, i")
                + &forward("sub_group_", ["clustered_rotate"], "x, i, n")
        }
        Family::IntelShuffle => {
            forward("intel_sub_group_", ["shuffle", "shuffle_xor"], "x, i")
                + &forward("intel_sub_group_shuffle_", ["up", "down"], "x, y, i")
        }
        Family::BufferBlock | Family::ImageBlock => {
            // One name serves buffers and images, with different numbers of arguments.
            let suffixes = || widths(&[("", 8), ("_ui", 8), ("_us", 16), ("_uc", 16), ("_ul", 8)]);
            forward("intel_sub_group_block_read", suffixes(), "...")
                + &forward("intel_sub_group_block_write", suffixes(), "...")
        }
        Family::MediaBlock => {
            let suffixes = || widths(&[("_ui", 8), ("_us", 16), ("_uc", 16)]);
            format!(
                "#ifndef CLKIT_NATIVE_MEDIA_BLOCK\n{}{}#endif\n",
                forward("intel_sub_group_media_block_read", suffixes(), "at, w, h, image"),
                forward("intel_sub_group_media_block_write", suffixes(), "at, w, h, x, image"),
            )
        }
    }
}

const OPERATORS: [&str; 10] =
    ["add", "min", "max", "mul", "and", "or", "xor", "logical_and", "logical_or", "logical_xor"];

fn base() -> String {
    let queries = [
        "sub_group_size",
        "max_sub_group_size",
        "num_sub_groups",
        "enqueued_num_sub_groups",
        "sub_group_id",
        "sub_group_local_id",
    ];
    let folds = folds(&OPERATORS[..3]);
    let mut text = forward("get_", queries, "")
        + &forward("sub_group_", ["all", "any"], "x")
        + &forward("sub_group_", ["broadcast"], "x, i")
        + &forward("sub_group_", &folds, "x")
        + &define("sub_group_barrier", "", "clkit_sub_group_fence");
    // Intel's extensions for narrow integers have names of their own for the same functions.
    for name in folds.iter().map(String::as_str).chain(["broadcast"]) {
        text += &define(&format!("intel_sub_group_{name}"), "", &format!("sub_group_{name}"));
    }
    text
}

fn folds(operators: &[&str]) -> Vec<String> {
    ["reduce", "scan_inclusive", "scan_exclusive"]
        .iter()
        .flat_map(|kind| operators.iter().map(move |operator| format!("{kind}_{operator}")))
        .collect()
}

/// Each suffix alone, and with each vector width up to its own limit.
fn widths(suffixes: &[(&str, u32)]) -> Vec<String> {
    let mut all = Vec::new();
    for &(suffix, widest) in suffixes {
        all.push(suffix.to_owned());
        all.extend((1..=widest.ilog2()).map(|power| format!("{suffix}{}", 1 << power)));
    }
    all
}

fn forward(
    prefix: &str,
    names: impl IntoIterator<Item = impl AsRef<str>>,
    parameters: &str,
) -> String {
    let arguments = match parameters {
        "" => "clkit_sg".to_owned(),
        "..." => "clkit_sg, __VA_ARGS__".to_owned(),
        _ => format!("clkit_sg, {parameters}"),
    };
    names
        .into_iter()
        .map(|name| {
            let name = format!("{prefix}{}", name.as_ref());
            define(&name, &format!("({parameters})"), &format!("clkit_{name}({arguments})"))
        })
        .collect()
}

/// Some drivers declare their built-ins as macros, hence the `#undef`.
fn define(name: &str, parameters: &str, body: &str) -> String {
    format!("#undef {name}\n#define {name}{parameters} {body}\n")
}
