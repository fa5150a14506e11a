//! Builds the kernel of a batch, runs it in each shape, and judges the results.

use super::kernel::Source;
use super::launch::{Launch, Results};
use super::protocol::{Event, Setup};
use super::reproducer::Reproducer;
use super::shrink::{Case, shrink};
use super::witness::witness;
use crate::catalogue::{HostQuery, Op, Query};
use crate::model::{Mapping, Trial, active_lanes};
use crate::plan::Site;
use crate::random::Random;
use crate::report::{ILLEGAL_SUB_GROUPS, Outcome};
use crate::shape::{Form, Grid, Shape};
use crate::{Status, Subject};
use cl_core::{Device, Error, Kernel, Program, Queue, WorkSize};

/// Emits the outcomes of `units`, which have one size and form, in each of `shapes`. An error is what
/// stopped them all.
pub(super) fn examine(
    setup: &Setup,
    queue: &Queue,
    units: &[Site],
    shapes: &[Shape],
    emit: &dyn Fn(Event),
) -> Result<(), Outcome> {
    let (device, first) = (queue.device(), &units[0]);
    let calls = Vec::from_iter(units.iter().map(|unit| unit.call));
    let source = Source::new(setup, device, first.size, first.form, &calls);
    let batch = Batch { setup, queue, units, source, emit };

    let grid = shapes[0].grid(first.size, 1);
    emit(Event::Attempt {
        shape: None,
        reproducer: batch.unjudged_reproducer(shapes[0], &batch.idle(grid)),
    });
    let kernel = build(&batch.source, device);
    for &shape in shapes {
        let outcomes = match &kernel {
            Ok(kernel) => batch.run(kernel, shape)?,
            Err(log) => {
                batch.all(&batch.excuse().ok_or_else(|| Outcome::new(Status::BuildError, log))?)
            }
        };
        emit(Event::Decided { shape, outcomes });
    }
    Ok(())
}

/// An error is the build log.
pub(super) fn build(source: &Source, device: Device) -> Result<Kernel, String> {
    let builder = Program::builder(&source.text).name("check.cl").uncached().unchecked();
    let builder =
        source.language.into_iter().fold(builder, |builder, version| builder.language(version));
    builder.build(device).and_then(|program| program.kernel("check")).map_err(|error| match error {
        Error::Build { log, .. } => Vec::from_iter(log.lines().take(30)).join("\n"),
        other => other.to_string(),
    })
}

pub(super) fn refused(error: Error) -> Outcome {
    Outcome::new(Status::Fail, error.to_string())
}

/// Marks an outcome that another call in the same kernel may be to blame for.
pub(super) fn provisional(outcome: Outcome) -> Outcome {
    Outcome { may_be_caused_by_others: true, ..outcome }
}

struct Batch<'a> {
    setup: &'a Setup,
    queue: &'a Queue,
    units: &'a [Site],
    source: Source,
    emit: &'a dyn Fn(Event),
}

impl Batch<'_> {
    fn all(&self, outcome: &Outcome) -> Vec<Outcome> {
        vec![outcome.clone(); self.units.len()]
    }

    /// Why a failed build is within the specifications, if it is.
    fn excuse(&self) -> Option<Outcome> {
        let ([unit], Subject::Native) = (self.units, self.setup.subject) else { return None };
        let (device, bare) =
            (self.queue.device(), Setup { prelude: String::new(), ..self.setup.clone() });
        let builds =
            |size| build(&Source::new(&bare, device, size, Form::Plain, &[]), device).is_ok();
        let reason = match unit.size {
            _ if unit.call.is_optional() => "it came with version 1.1 of the extension".into(),
            Some(size) if !builds(Some(size)) && builds(None) => {
                format!("no kernel builds with sub-groups of {size}")
            }
            _ => return None,
        };
        Some(Outcome::new(Status::Unsupported, reason))
    }

    fn run(&self, kernel: &Kernel, shape: Shape) -> Result<Vec<Outcome>, Outcome> {
        (self.emit)(Event::Attempt { shape: Some(shape), reproducer: None });
        let (unit, seed) = (&self.units[0], self.setup.seed);
        let mut grid = shape.grid(unit.size, self.setup.work_groups);
        let mut wanted_count = None;
        if unit.call.op == Op::HostQuery(HostQuery::LocalSizeForCount) {
            let Some((count, local)) = local_size_for_some_count(kernel).map_err(refused)? else {
                return Ok(
                    self.all(&Outcome::new(Status::Unsupported, "the driver offers no such size"))
                );
            };
            (wanted_count, grid.local) = (Some(count), local);
        } else if grid.group_items() > kernel.limits().per_group() {
            let message =
                format!("the kernel does not run in work-groups of {}", grid.group_items());
            return Ok(self.all(&provisional(Outcome::new(Status::Unsupported, message))));
        }

        if let Some(missing) = self.missing_format().map_err(refused)? {
            return Ok(self.all(&provisional(Outcome::new(Status::Unsupported, missing))));
        }

        let idle = self.idle(grid);
        let places = match unit.size.filter(|_| !self.setup.subject.uses_driver()) {
            Some(size) => Mapping::packed(grid, size),
            None => self.execute(kernel, shape, &idle)?.places,
        };
        let mapping = match Mapping::new(grid, places) {
            Ok(mapping) => mapping,
            Err(problem) => return Ok(self.illegal_mapping(shape, &idle, &problem)),
        };

        let active = active_lanes(
            shape.divergence,
            &mapping,
            &mut Random::new(seed, &shape.name(unit.size)),
        );
        let mut trials = Vec::new();
        for unit in self.units {
            match Trial::new(unit.call, &mapping, &active, &mut Random::new(seed, &unit.id(shape)))
            {
                Ok(trial) => {
                    let answer = wanted_count.or(answer(kernel, unit, grid).map_err(refused)?);
                    trials.push(Trial { answer, ..trial });
                }
                Err(reason) => {
                    return Ok(self.all(&provisional(Outcome::new(Status::Unsupported, reason))));
                }
            }
        }
        let launch = Launch::new(grid, &active, &trials);
        let results = self.execute(kernel, shape, &launch)?;
        if results.places != mapping.places {
            let outcome =
                Outcome::new(Status::Fail, "work-items report other lanes than they must");
            let reproducer =
                self.reproducer(self.units[0].id(shape), &launch, |r| r.with_mapping(&mapping));
            return Ok(self.all(&provisional(Outcome { reproducer, ..outcome })));
        }
        let judge = |(n, (trial, output))| {
            let case = Case { trial, mapping: mapping.clone(), active: active.clone(), output };
            self.judge(kernel, shape, n, case, &launch)
        };
        trials.into_iter().zip(results.outputs).enumerate().map(judge).collect()
    }

    fn judge(
        &self,
        kernel: &Kernel,
        shape: Shape,
        n: usize,
        mut case: Case,
        launch: &Launch,
    ) -> Result<Outcome, Outcome> {
        let (call, expected) = (case.trial.call, case.expected());
        if expected.cells.iter().all(Option::is_none) {
            return Ok(Outcome::new(Status::Unsupported, "nothing is defined in these sub-groups"));
        }
        if expected.wrong_cells(&case.output).next().is_none() {
            return Ok(Outcome::new(Status::Pass, ""));
        }
        if let Some(doubt) = call.doubt().filter(|_| self.setup.subject.calls_built_ins()) {
            return Ok(Outcome::new(
                Status::Unsupported,
                format!("it differs from the model, but {doubt}"),
            ));
        }
        let mut smaller = None;
        if self.units.len() == 1 {
            let launch_of = |case: &Case| {
                Launch::new(case.mapping.grid, &case.active, std::slice::from_ref(&case.trial))
            };
            case = shrink(case, shape.divergence, |case| {
                Ok(self.execute(kernel, shape, &launch_of(case))?.outputs.remove(0))
            })?;
            smaller = Some(launch_of(&case));
        }
        let (message, table) = witness(&case);
        let reproducer =
            self.reproducer(self.units[n].id(shape), smaller.as_ref().unwrap_or(launch), |r| {
                r.with_mapping(&case.mapping).with_expected(n, call, case.expected())
            });
        Ok(provisional(Outcome {
            table: Some(table),
            reproducer,
            ..Outcome::new(Status::Fail, message)
        }))
    }

    fn illegal_mapping(&self, shape: Shape, idle: &Launch, problem: &str) -> Vec<Outcome> {
        // The calls have no part in this fault, so it is not worth a build for each of them.
        let outcome = |unit: &Site| Outcome {
            reproducer: self.reproducer(unit.id(shape), idle, |reproducer| reproducer),
            ..Outcome::new(Status::Fail, format!("{ILLEGAL_SUB_GROUPS}: {problem}"))
        };
        self.units.iter().map(outcome).collect()
    }

    fn missing_format(&self) -> cl_core::Result<Option<String>> {
        for texels in self.units.iter().filter_map(|unit| unit.call.block()?.texels()) {
            let format = texels.format().0;
            if !self.queue.device().image_formats::<2>()?.contains(&format) {
                return Ok(Some(format!("the device has no images of {format}")));
            }
        }
        Ok(None)
    }

    fn idle(&self, grid: Grid) -> Launch {
        let trials =
            Vec::from_iter(self.units.iter().map(|unit| Trial::idle(unit.call, grid.items())));
        Launch::new(grid, &vec![false; grid.items()], &trials)
    }

    fn execute(&self, kernel: &Kernel, shape: Shape, launch: &Launch) -> Result<Results, Outcome> {
        (self.emit)(Event::Attempt {
            shape: Some(shape),
            reproducer: self.unjudged_reproducer(shape, launch),
        });
        launch.execute(self.queue, kernel).map_err(refused)
    }

    /// For a lone call that may never return. A batch that does not is split first.
    fn unjudged_reproducer(&self, shape: Shape, launch: &Launch) -> Option<String> {
        let [unit] = self.units else { return None };
        self.reproducer(unit.id(shape), launch, |reproducer| reproducer)
    }

    fn reproducer(
        &self,
        id: String,
        launch: &Launch,
        complete: impl for<'r> FnOnce(Reproducer<'r>) -> Reproducer<'r>,
    ) -> Option<String> {
        let text =
            || complete(Reproducer::new(id, self.queue.device(), &self.source, launch)).to_string();
        self.setup.reproducers.then(text)
    }
}

/// A number of sub-groups, and the local size that the driver says makes as many.
fn local_size_for_some_count(kernel: &Kernel) -> cl_core::Result<Option<(usize, [usize; 2])>> {
    for count in [3, 2, 1] {
        if let Some(local) =
            kernel.local_size_for_sub_groups(count)?.filter(|local| local.depth() == 1)
        {
            return Ok(Some((count, [local.width(), local.height()])));
        }
    }
    Ok(None)
}

/// What a query must give, where the host knows it.
fn answer(kernel: &Kernel, unit: &Site, grid: Grid) -> cl_core::Result<Option<usize>> {
    let local: WorkSize = if grid.local[1] == 1 { grid.local[0].into() } else { grid.local.into() };
    Ok(match unit.call.op {
        // A driver may report a smaller maximum for a work-group that holds no full sub-group.
        Op::Query(Query::MaxSize) => unit.size.filter(|&size| size <= grid.local[0]),
        Op::HostQuery(HostQuery::MaxSize) => Some(kernel.max_sub_group_size(local)?),
        Op::HostQuery(HostQuery::Count) => Some(kernel.sub_group_count(local)?),
        Op::HostQuery(HostQuery::MaxCount) => Some(kernel.max_sub_group_count()?),
        Op::HostQuery(HostQuery::RequiredSize) => {
            Some(kernel.required_sub_group_size()?.unwrap_or(0))
        }
        _ => None,
    })
}
