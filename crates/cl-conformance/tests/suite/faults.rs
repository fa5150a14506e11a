//! Faults are planted in the emulation, and must be caught, each by itself.

use crate::{ALL, ANY, Folder, device, replace};
use cl_core::DeviceKind;
use std::collections::BTreeSet;
use std::time::Instant;

/// A check, the call to replace, and what replaces it. `whole` is the handle without its flags.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str)] = &[
    // A wrong identity.
    ("base/sub_group_scan_exclusive_min/float/sg8-full-uniform", "sub_group_scan_exclusive_min(x)",
     "fmin(clkit_sub_group_scan_exclusive_min(clkit_sg, x), clkit_sg.lane ? INFINITY : FLT_MAX)"),
    ("work-group/work_group_scan_exclusive_max/int/sg8-partial-uniform", "clkit_work_group_scan_exclusive_max(wg, x)",
     "max(clkit_work_group_scan_exclusive_max(wg, x), 0)"),
    // A wrong sign or width.
    ("extended-types/sub_group_reduce_max/char/sg8-full-uniform", "sub_group_reduce_max(x)",
     "clkit_sub_group_reduce_max(clkit_sg, (uchar)x)"),
    ("vote/sub_group_non_uniform_all_equal/long/sg8-full-uniform", "sub_group_non_uniform_all_equal(x)",
     "clkit_sub_group_non_uniform_all_equal(clkit_sg, (int)x)"),
    // A lane off by one.
    ("queries/get_sub_group_size/uint/sg8-partial-uniform", "get_sub_group_size()", "((clkit_sg.size + 1) & ~1)"),
    ("intel-types/intel_sub_group_broadcast/short/sg8-full-uniform", "intel_sub_group_broadcast(x, i)",
     "sub_group_broadcast(x, i + 1)"),
    ("shuffle/sub_group_shuffle/uint/sg8-full-uniform", "sub_group_shuffle(x, i)",
     "clkit_sub_group_shuffle(clkit_sg, x, min(i, 6u))"),
    ("shuffle-relative/sub_group_shuffle_up/int/sg8-full-uniform", "sub_group_shuffle_up(x, d)",
     "clkit_sub_group_shuffle_up(clkit_sg, x, d + 1)"),
    ("rotate/sub_group_rotate/int/sg8-full-uniform", "sub_group_rotate(x, d)",
     "clkit_sub_group_rotate(clkit_sg, x, max(d, 0))"),
    ("intel-shuffle/intel_sub_group_shuffle_down/int/sg8-full-uniform", "intel_sub_group_shuffle_down(x, y, d)",
     "clkit_intel_sub_group_shuffle_down(clkit_sg, x, x, d)"),
    // Inactive lanes counted.
    ("vote/sub_group_non_uniform_all/int/sg8-full-flagged", "sub_group_non_uniform_all(x)",
     "clkit_sub_group_non_uniform_all(whole, x)"),
    ("ballot/sub_group_ballot/int/sg8-full-flagged", "sub_group_ballot(x)", "clkit_sub_group_ballot(whole, x)"),
    ("arithmetic/sub_group_non_uniform_reduce_mul/int/sg8-full-flagged", "sub_group_non_uniform_reduce_mul(x)",
     "clkit_sub_group_non_uniform_reduce_mul(whole, x)"),
    ("clustered/sub_group_clustered_reduce_or/uint/cluster4-sg8-full-flagged", "sub_group_clustered_reduce_or(x, n)",
     "clkit_sub_group_clustered_reduce_or(whole, x, n)"),
    // Swapped rows.
    ("buffer-block/intel_sub_group_block_write2/uint2/sg8-full-uniform", "intel_sub_group_block_write2(p, x)",
     "clkit_intel_sub_group_block_write2(clkit_sg, p, x.yx)"),
    ("image-block/intel_sub_group_block_read4/uint4/r32ui-inside-sg8-full-uniform", "intel_sub_group_block_read4(image, at)",
     "clkit_intel_sub_group_block_read4(clkit_sg, image, at).xzyw"),
    ("media-block/intel_sub_group_media_block_write_ui2/uint2/1x16-r32ui-inside-sg8-full-uniform",
     "intel_sub_group_media_block_write_ui2(at, w, h, x, image)",
     "clkit_intel_sub_group_media_block_write_ui2(clkit_sg, at, w, h, x.yx, image)"),
    ("beignet/intel_sub_group_block_read_us2/ushort2/r32ui-inside-sg8-full-uniform", "intel_sub_group_block_read_us2(image, at)",
     "clkit_intel_sub_group_block_read_us2(clkit_sg, image, at).yx"),
];

#[test]
fn a_fault_in_each_family_is_caught_and_spares_its_neighbours() {
    let folder = Folder::new();
    let family = |id: &str| id.split('/').next().unwrap().to_owned();
    let listed = folder.call(&["list", "--backend", "emulated"]).stdout;
    let planted = BTreeSet::from_iter(FAULTS.iter().map(|(id, ..)| family(id)));
    assert_eq!(planted, listed.lines().map(family).collect());

    let prelude = String::from_iter(FAULTS.iter().map(|(_, call, body)| replace(call, body)));
    let ids = Vec::from_iter(FAULTS.iter().map(|(id, ..)| *id).chain([ANY]));
    assert_eq!(folder.run(&ids, &prelude, &[]).code, 1);
    for (id, ..) in FAULTS {
        let check = folder.check(id);
        assert_eq!(check["status"], "fail", "{check}");
        assert!(
            check["lanes"].as_array().unwrap().iter().any(|lane| lane["wrong"] == true),
            "{check}"
        );
    }
    assert_eq!(folder.check(ANY)["status"], "pass");
}

#[test]
fn a_failure_is_shown_on_a_plain_input() {
    let id = "base/sub_group_scan_inclusive_add/int/sg8-full-uniform";
    let prelude = replace(
        "sub_group_scan_inclusive_add(x)",
        "(clkit_sub_group_scan_inclusive_add(clkit_sg, x) - (clkit_sg.lane == 3))",
    );
    let ran = Folder::new().run(&[id], &prelude, &[]);
    let lines = Vec::from_iter(
        ran.stdout.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
    );
    let start = lines.iter().position(|line| line.starts_with("lane ")).unwrap();
    assert_eq!(
        lines[start..start + 5],
        ["lane arguments expected actual", "0 1 1 1", "1 2 3 3", "2 3 6 6", "3 4 10 9 <- wrong"]
    );
}

#[test]
fn lanes_that_are_wrong_in_one_way_share_a_row_of_the_page() {
    let (folder, id) = (Folder::new(), "base/sub_group_scan_inclusive_add/int/sg8-full-uniform");
    let prelude = replace(
        "sub_group_scan_inclusive_add(x)",
        "(clkit_sub_group_scan_inclusive_add(clkit_sg, x) + 2 * (clkit_sg.lane > 2))",
    );
    assert_eq!(folder.run(&[id], &prelude, &["--html", "report.html"]).code, 1);
    let html = folder.read("report.html");
    let wrong = Vec::from_iter(html.lines().filter(|line| line.starts_with("<tr class=wrong>")));
    assert!(
        wrong.len() == 1 && wrong[0].contains("<td>3–7</td>") && wrong[0].contains("off by +2"),
        "{html}"
    );
}

#[test]
fn a_built_in_that_does_not_build_hides_no_other() {
    let folder = Folder::new();
    assert_eq!(folder.run(&[ALL, ANY], &replace("sub_group_all(x)", "no_such_name"), &[]).code, 1);
    assert_eq!(folder.check(ALL)["status"], "build-error");
    assert!(folder.check(ALL)["message"].as_str().unwrap().contains("no_such_name"));
    assert_eq!(folder.check(ANY)["status"], "pass");
}

#[test]
fn a_crash_costs_one_check() {
    let folder = Folder::new();
    let partial = ALL.replace("full", "partial");
    // PoCL 7 optimises a trap away. A GPU reports one as an error, and Oclgrind outlives the store.
    let kind = device().kind();
    let crash = match kind {
        DeviceKind::Gpu => "__builtin_trap()",
        _ => "*(volatile global int *)16 = 0",
    };
    let body =
        format!("(get_local_size(0) == 16 ? ({crash}, 0) : 1) * clkit_sub_group_all(clkit_sg, x)");
    let prelude = replace("sub_group_all(x)", &body);
    assert_eq!(
        folder.run(&[ALL, ANY, &partial, &ANY.replace("full", "partial")], &prelude, &[]).code,
        1
    );
    assert_ne!(folder.check(ALL)["status"], "pass");
    assert_eq!(folder.check(ANY)["status"], "pass");
    if kind == DeviceKind::Cpu {
        assert_eq!(folder.check(ALL)["status"], "crash");
        assert_eq!(folder.check(&partial)["status"], "pass");
    }
}

#[test]
fn a_hang_costs_one_check() {
    let folder = Folder::new();
    let prelude = "int spin(volatile global const int *on) { while (*on); return 0; }\n".to_owned()
        + &replace("sub_group_all(x)", "spin(active)");
    let other = "queries/get_sub_group_id/uint/sg8-partial-uniform";
    // Time enough for a build, however busy the machine is.
    let started = Instant::now();
    assert_eq!(folder.run(&[other], "", &[]).code, 0);
    let timeout = (3 + 3 * started.elapsed().as_secs()).to_string();
    assert_eq!(folder.run(&[ALL, other], &prelude, &["--timeout", &timeout]).code, 1);
    assert_eq!(folder.check(ALL)["status"], "timeout");
    assert_eq!(folder.check(other)["status"], "pass");
}
