//! Builds the kernel of some probes, runs it, and judges the results.

use super::examine::{build, provisional, refused};
use super::kernel::{Source, pragmas};
use super::launch::{Argument, Launch};
use super::protocol::{Event, Setup};
use super::reproducer::Reproducer;
use crate::Status;
use crate::plan::Topic;
use crate::probe::{Experiment, Need};
use crate::report::Outcome;
use crate::shape::Shape;
use crate::value::to_bytes;
use cl_core::{Device, Queue};

/// The wrong results that a message spells out.
const SHOWN: usize = 4;

/// Emits the outcomes of `topics`, which are probes that may share a kernel. An error is what
/// stopped them all.
pub(super) fn conduct(
    setup: &Setup,
    queue: &Queue,
    topics: &[&Topic],
    emit: &dyn Fn(Event),
) -> Result<(), Outcome> {
    let device = queue.device();
    let experiments =
        Vec::from_iter(topics.iter().filter_map(|topic| topic.experiment(device, setup.seed)));
    let (source, launch) = (source(&experiments, &setup.prelude, device), launch(&experiments));
    let reproducer = |n: usize| {
        let reproducer = || Reproducer::new(topics[n].id(Shape::PLAIN), device, &source, &launch);
        setup.reproducers.then(|| reproducer().with_experiment(n, &experiments[n]).to_string())
    };
    let attempt = |shape| {
        emit(Event::Attempt {
            shape,
            reproducer: (topics.len() == 1).then(|| reproducer(0)).flatten(),
        })
    };
    attempt(None);
    let kernel = build(&source, device).map_err(|log| Outcome::new(Status::BuildError, log))?;
    let items = launch.grid.group_items();
    let outcomes = if items > kernel.limits().per_group() {
        let message = format!("the kernel does not run in work-groups of {items}");
        vec![provisional(Outcome::new(Status::Unsupported, message)); topics.len()]
    } else {
        attempt(Some(Shape::PLAIN));
        let outputs = launch.outputs(queue, &kernel).map_err(refused)?;
        let judge = |n: usize| match mistakes(&experiments[n], &outputs[n]) {
            Some(outcome) => provisional(Outcome { reproducer: reproducer(n), ..outcome }),
            None => Outcome::new(Status::Pass, ""),
        };
        (0..topics.len()).map(judge).collect()
    };
    emit(Event::Decided { shape: Shape::PLAIN, outcomes });
    Ok(())
}

fn mistakes(experiment: &Experiment, output: &[u8]) -> Option<Outcome> {
    let Experiment { scalar, expected, grid, .. } = experiment;
    let actual = |cell| expected.actual(output, cell);
    let wanted =
        expected.wrong_cells(output).filter_map(|cell| Some((cell, expected.cells[cell]?, "")));
    let balanced = experiment.balances.iter().map(|(cell, terms)| {
        let sum = terms.clone().map(actual).fold(0, u64::wrapping_add) & scalar.all_ones();
        (*cell, sum, ", which the changes that work-items saw add up to")
    });
    let wrong =
        Vec::from_iter(wanted.chain(balanced.filter(|&(cell, sum, _)| actual(cell) != sum)));
    let lines = wrong.iter().take(SHOWN).map(|&(cell, wanted, why)| {
        format!("\nout[{cell}] is {}, not {}{why}", scalar.show(actual(cell)), scalar.show(wanted))
    });
    let message = format!(
        "{} of {} results are wrong (groups of {}){}",
        wrong.len(),
        expected.cells.iter().flatten().count() + experiment.balances.len(),
        grid.group_items(),
        String::from_iter(lines)
    );
    Some(Outcome { wrong_cell: Some(wrong.first()?.0), ..Outcome::new(Status::Fail, message) })
}

fn launch(experiments: &[Experiment]) -> Launch {
    let first = &experiments[0];
    let mut arguments = Vec::new();
    for (n, Experiment { scalar, input, before, .. }) in experiments.iter().enumerate() {
        for (name, numbers) in [("in", input), ("out", before)] {
            arguments.push(Argument::buffer(
                format!("{name}{n}"),
                to_bytes(*scalar, numbers),
                scalar.bytes(),
            ));
        }
    }
    arguments.extend(first.picture.iter().map(|picture| Argument {
        image: Some((picture.texels, picture.extents)),
        ..Argument::buffer("texels".into(), picture.bytes.clone(), 1)
    }));
    let outputs = (0..experiments.len()).map(|n| 2 * n + 1).collect();
    let copied_to = first.picture.as_ref().and_then(|picture| picture.copied_to);
    Launch { grid: first.grid, arguments, outputs, copied_to }
}

/// A lone experiment is the kernel's body. Several each get a block.
pub(super) fn source(experiments: &[Experiment], prelude: &str, device: Device) -> Source {
    let first = &experiments[0];
    let (mut parameters, mut locals, mut blocks) = (Vec::new(), String::new(), String::new());
    let mut typedef = String::new();
    for (n, Experiment { scalar, shared, body, .. }) in experiments.iter().enumerate() {
        let (ty, n) =
            (scalar.times(1), if experiments.len() > 1 { n.to_string() } else { String::new() });
        parameters.push(format!("global const {ty} *in{n}, global {ty} *out{n}"));
        if *shared > 0 {
            locals += &format!("local {ty} shared{n}[{shared}];\n");
        }
        if n.is_empty() {
            (typedef, blocks) = (format!("typedef {ty} T;\n"), format!("{body}\n"));
        } else {
            blocks += &format!(
                "{{\ntypedef {ty} T;\nglobal const T *in = in{n};\nglobal T *out = out{n};\n\
                 local T *shared = shared{n};\n{body}\n}}\n"
            );
        }
    }
    parameters.extend(first.picture.as_ref().map(|_| "read_only image2d_t image".into()));
    let code = format!(
        "{typedef}enum {{ N = {} }};\n{}\nkernel void check({}) {{\n{locals}\
         const uint id = get_local_id(0), group = get_group_id(0), i = get_global_id(0);\n{blocks}}}",
        first.grid.group_items(),
        first.helpers,
        parameters.join(",\n")
    );
    let needs = || experiments.iter().flat_map(|experiment| experiment.needs.iter().copied());
    let pragmas = pragmas(device, needs());
    let language = Source::newest_language(device).filter(|_| needs().any(Need::takes_opencl_c_2));
    Source { text: format!("{pragmas}{prelude}\n{}", indented(&code)), language }
}

fn indented(code: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    let mut is_continued = false;
    for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
        depth -= usize::from(line.starts_with('}'));
        text += &format!("{}{line}\n", "  ".repeat(depth + usize::from(is_continued)));
        is_continued = line.ends_with(')') && !line.starts_with("__attribute__");
        depth += usize::from(line.ends_with('{'));
    }
    text
}
