//! Chooses the checks of a run.

mod filter;
mod sample;
mod topic;

pub(crate) use topic::{Site, Topic, Unit};

use crate::catalogue::{Call, Edge, HostQuery, Op, Storage, calls, work_group_calls};
use crate::probe::Probe;
use crate::shape::{Divergence, Form, Group, Shape};
use crate::{Error, Subject};
use cl_core::{Device, Feature};
use filter::Filter;
use std::collections::HashMap;

/// How much of the catalogue a run covers. `Full` includes `Normal`, which includes the other two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// Each built-in on one type at the main sub-group size, and a few at the other sizes.
    Quick,
    /// Each built-in on every type at the main size, and on one type at each other size.
    #[default]
    Normal,
    /// Every type, cluster size, image format and block shape, at every size.
    Full,
    /// Some checks of each family, among them those that have shown faults: enough for a verdict on
    /// a driver within a minute. For clkit's back ends it is `Quick`.
    Sample,
}

/// The checks to run on one device.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) device: Device,
    pub(crate) subject: Subject,
    pub(crate) depth: Depth,
    pub(crate) units: Vec<Unit>,
}

impl Plan {
    /// Starts a plan of every check of `subject` at [`Depth::Normal`].
    pub fn builder(device: Device, subject: Subject) -> PlanBuilder {
        PlanBuilder { device, subject, depth: Depth::default(), filter: String::new(), size: None }
    }

    /// The id of each check: `family/built-in/type/shape`.
    pub fn ids(&self) -> impl Iterator<Item = String> {
        self.units.iter().flat_map(|unit| unit.shapes.iter().map(|&shape| unit.topic.id(shape)))
    }
}

/// The choices behind a [`Plan`].
#[derive(Clone, Debug)]
#[must_use]
pub struct PlanBuilder {
    device: Device,
    subject: Subject,
    depth: Depth,
    filter: String,
    size: Option<usize>,
}

impl PlanBuilder {
    /// Covers less or more of the catalogue.
    pub fn depth(mut self, depth: Depth) -> Self {
        self.depth = depth;
        self
    }

    /// Keeps the checks whose id holds every word of `filter`, in any letter case. `*` stands for
    /// any text, and commas separate alternatives.
    pub fn filter(mut self, filter: impl Into<String>) -> Self {
        self.filter = filter.into();
        self
    }

    /// Makes `size` the main sub-group size, and checks no other.
    pub fn sub_group_size(mut self, size: usize) -> Self {
        self.size = Some(size);
        self
    }

    /// The plan. It is an error if no check matches the filter.
    pub fn build(&self) -> Result<Plan, Error> {
        let units = self.units(self.depth)?;
        if units.is_empty() {
            let hint = match self.units(Depth::Full)?.is_empty() {
                true => "`list` shows the ids, which read family/built-in/type/shape",
                false => "only the full sweep has such checks, so add --full",
            };
            return Err(Error::NoMatch { filter: self.filter.clone(), hint });
        }
        Ok(Plan { device: self.device, subject: self.subject, depth: self.depth, units })
    }

    fn units(&self, depth: Depth) -> Result<Vec<Unit>, Error> {
        let is_whole_driver = self.subject == Subject::Native && self.size.is_none();
        let mut units = match depth {
            Depth::Sample if is_whole_driver => sample::sample(
                &self.sub_group_units(Depth::Quick)?,
                self.sub_group_units(Depth::Normal)?,
            ),
            Depth::Sample => self.sub_group_units(Depth::Quick)?,
            _ => self.sub_group_units(depth)?,
        };
        if is_whole_driver {
            units.extend(self.work_group_units(depth));
            let unit =
                |probe| Unit { topic: Topic::Probe(probe, None), shapes: vec![Shape::PLAIN] };
            units.extend(Probe::within(depth).map(unit));
        }
        let filter = Filter::new(&self.filter);
        for Unit { topic, shapes } in &mut units {
            shapes.retain(|&shape| filter.matches(&topic.id(shape)));
        }
        units.retain(|unit| !unit.shapes.is_empty());
        Ok(units)
    }

    /// The driver's own work-group functions. A short run has each on one type.
    fn work_group_units(&self, depth: Depth) -> Vec<Unit> {
        let mut calls = work_group_calls();
        if matches!(depth, Depth::Quick | Depth::Sample) {
            calls = by_built_in(&calls).iter().enumerate().map(|set| self.one_of(set, 0)).collect();
        }
        let unit = |call| {
            let (form, shapes) = self.shapes(call, None).remove(0);
            Unit { topic: Topic::Call(Site { call, size: None, form }), shapes }
        };
        calls.into_iter().map(unit).collect()
    }

    /// The call that stands for the `index`th built-in at the `turn`th size.
    fn one_of(&self, (index, calls): (usize, &Vec<Call>), turn: usize) -> Call {
        let mut rotation = calls.iter().cycle().skip(index + turn * 3).take(calls.len());
        let runs = |call: &&Call| call.obstacle(self.subject, self.device).is_none();
        *rotation.find(runs).unwrap_or(&calls[0])
    }

    fn sub_group_units(&self, depth: Depth) -> Result<Vec<Unit>, Error> {
        let sizes = self.sizes(depth)?;
        let mut units = Vec::new();
        for (turn, &size) in sizes.iter().enumerate() {
            for call in self.calls(size, turn, depth, &sizes) {
                let mut forms = self.shapes(call, size);
                let is_minor = turn > 0 || call.ty.width > 1 || self.subject == Subject::Emulated;
                if depth != Depth::Full && is_minor {
                    self.share_kernel(&mut forms);
                }
                for (form, shapes) in forms.into_iter().filter(|(_, shapes)| !shapes.is_empty()) {
                    units.push(Unit { topic: Topic::Call(Site { call, size, form }), shapes });
                }
            }
        }
        Ok(units)
    }

    /// The sub-group sizes, the main one first.
    fn sizes(&self, depth: Depth) -> Result<Vec<Option<usize>>, Error> {
        let offers = |size: &usize| self.device.sub_group_sizes().contains(size);
        let powers = [16, 1, 2, 4, 8, 32, 64];
        let possible: Vec<usize> = match self.subject {
            Subject::Ptx => vec![32],
            Subject::Emulated => powers.into(),
            Subject::Native => {
                self.device.sub_group_sizes().iter().copied().filter(|&s| s > 0).collect()
            }
            // Without a choice of sizes, only the caller can tell the library which is the device's.
            _ if self.device.sub_group_sizes().is_empty() => powers.into(),
            _ => powers.into_iter().filter(offers).collect(),
        };
        if let Some(size) = self.size {
            if !possible.contains(&size) {
                let problem =
                    format!("{} on {} has no sub-groups of {size}", self.subject, self.device);
                return Err(Error::SubGroupSize { problem });
            }
            return Ok(vec![Some(size)]);
        }
        if self.subject == Subject::Native {
            // A driver may offer thousands of sizes.
            let many = possible.len() > 8;
            let odd = |size| depth == Depth::Full && [3, 200].contains(&size);
            let usual = |&size: &usize| size.is_power_of_two() && size <= 128;
            let (usual, rest): (Vec<_>, Vec<_>) =
                possible.into_iter().partition(|s| !many || usual(s));
            let sizes = usual.into_iter().chain(rest.into_iter().filter(|&size| odd(size)));
            return Ok([None].into_iter().chain(sizes.map(Some)).collect());
        }
        let unknown = self.subject.uses_driver() && self.device.sub_group_sizes().is_empty();
        if unknown && self.device.supports(Feature::SubGroups) {
            let problem =
                format!("{} offers no choice; give its size with --sub-group-size", self.device);
            return Err(Error::SubGroupSize { problem });
        }
        Ok(possible.into_iter().map(Some).collect())
    }

    /// The calls at the `turn`th size. Choices rotate, so that between them built-ins and sizes
    /// meet every type and variant.
    fn calls(
        &self,
        size: Option<usize>,
        turn: usize,
        depth: Depth,
        sizes: &[Option<usize>],
    ) -> Vec<Call> {
        let mut all = calls(size);
        all.retain(|variants| variants[0].belongs_to(self.subject));
        let (beignet, all): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|variants| variants[0].block().is_some_and(|b| b.is_beignet()));
        let mut chosen: Vec<Call> = if depth == Depth::Full {
            all.concat()
        } else {
            let variant =
                |(index, variants): (usize, &Vec<Call>)| variants[(index + turn) % variants.len()];
            let all = Vec::from_iter(all.iter().enumerate().map(variant));
            let built_ins = by_built_in(&all);
            let built_ins = built_ins.iter().enumerate();
            let sample = |set| self.one_of(set, turn);
            match (depth, turn) {
                (Depth::Normal, 0) => all.clone(),
                (Depth::Quick, 1..) => built_ins.skip(turn).step_by(16).map(sample).collect(),
                _ => built_ins.map(sample).collect(),
            }
        };
        // Beignet's kernels run at the size that they are written for, or else at the main one.
        chosen.extend(beignet.concat().into_iter().filter(|call| {
            let written_for =
                call.block().and_then(|block| block.region(call.ty)).map(|(lanes, _)| lanes);
            let home = written_for.filter(|&lanes| sizes.contains(&Some(lanes))).or(sizes[0]);
            size == home || depth == Depth::Full && size.is_some_and(|s| s >= 4 && 64 % s == 0)
        }));
        chosen
    }

    fn shapes(&self, call: Call, size: Option<usize>) -> Vec<(Form, Vec<Shape>)> {
        use {Divergence::*, Group::*};
        let shapes = |groups: &[Group], divergence| {
            let exists = |group: &&Group| match group {
                Wide => size.is_none(),
                Partial | Ragged => size != Some(1),
                _ => true,
            };
            Vec::from_iter(groups.iter().filter(exists).map(|&group| Shape { group, divergence }))
        };
        let branches = self.subject != Subject::Emulated;
        if let Some(block) = call.block() {
            let (uniform, divergent): (&[_], &[_]) = match block.storage {
                Storage::BeignetImage => (&[Single], &[]),
                Storage::BeignetMedia => (&[Tiled], &[]),
                _ if block.edge() != Edge::Inside => (&[Full], &[]),
                _ => (&[Full, Rows], &[Full]),
            };
            // The branch also keeps the calls from running until the driver's lanes are known.
            return match branches {
                true => vec![(
                    Form::Branch,
                    [shapes(uniform, Uniform), shapes(divergent, BySubGroup)].concat(),
                )],
                false => vec![(Form::Plain, shapes(uniform, Uniform))],
            };
        }
        let groups: &[_] = match call.op {
            Op::HostQuery(HostQuery::RequiredSize) if size.is_none() => &[],
            Op::HostQuery(HostQuery::LocalSizeForCount | HostQuery::RequiredSize) => &[Full],
            _ => &[Full, Partial, Wide, Rows, Ragged],
        };
        let mut forms = vec![(Form::Plain, shapes(groups, Uniform))];
        if matches!(call.op, Op::Query(_) | Op::HostQuery(_)) || call.spans_the_work_group() {
            return forms;
        }
        if branches {
            let by_lane = call.allows_divergence() && self.lanes_may_branch();
            let by_lane = shapes(if by_lane { &[Full, Partial] } else { &[] }, ByLane);
            forms.push((Form::Branch, [by_lane, shapes(&[Full], BySubGroup)].concat()));
        }
        if call.allows_divergence() && self.subject != Subject::Native {
            forms.push((Form::Flag, shapes(&[Full, Partial], Flagged)));
        }
        forms
    }

    /// Runs the uniform shapes in the kernel of the divergent ones, with every lane active.
    /// Compiling is most of a run's time.
    fn share_kernel(&self, forms: &mut [(Form, Vec<Shape>)]) {
        let divergent = if self.subject == Subject::Emulated { Form::Flag } else { Form::Branch };
        if let [(Form::Plain, uniform), (form, shapes), ..] = forms
            && *form == divergent
        {
            shapes.splice(..0, uniform.drain(..));
        }
    }

    /// The library's stand-ins can follow a branch only with the driver's ballot and shuffle.
    fn lanes_may_branch(&self) -> bool {
        let has = |name| self.device.has_extension(name);
        match self.subject {
            Subject::Native | Subject::Ptx => true,
            Subject::NativeLibrary => {
                has("cl_khr_subgroup_ballot")
                    && (has("cl_khr_subgroup_shuffle") || has("cl_intel_subgroups"))
            }
            Subject::NativeFilled | Subject::Emulated => false,
        }
    }
}

/// Sets of calls that stand for each other in a short run. All widths of a block function count
/// as one built-in.
fn by_built_in(calls: &[Call]) -> Vec<Vec<Call>> {
    let (mut sets, mut indices) = (Vec::<Vec<Call>>::new(), HashMap::new());
    for &call in calls {
        let key = match (call.op, call.block()) {
            (_, Some(block)) => {
                format!("{:?}", (call.ty.scalar, block.write, block.suffixed, block.edge()))
            }
            (Op::Barrier(_), _) => call.variant(),
            _ => call.name(),
        };
        let index = *indices.entry((call.family().0, key)).or_insert(sets.len());
        sets.resize(sets.len().max(index + 1), Vec::new());
        sets[index].push(call);
    }
    sets
}
