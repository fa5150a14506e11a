//! Checks that are a kernel of plain OpenCL C with a known result: the families `compiler` and `atomics`.

mod atomics;
mod compiler;
mod experiment;
mod looping;
mod needs;
mod random;

pub(crate) use experiment::{Experiment, Picture};
pub(crate) use needs::Need;
pub(crate) use random::RandomKernel;

use crate::Depth;
use crate::random::Random;
use crate::value::Scalar;
use cl_core::Device;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

static CATALOGUE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut list = List::default();
    compiler::list(&mut list);
    random::list(&mut list);
    atomics::list(&mut list);
    list.0
});

/// A place in the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Probe(usize);

/// What several probes look into. All their failures count as one fault.
#[derive(Clone, Debug)]
pub(crate) struct Theme {
    pub(crate) family: &'static str,
    /// It stands in ids where a built-in's name would.
    pub(crate) name: String,
    /// The subject of a sentence that ends in "gives wrong results". For [`Kind::InCompany`] the
    /// names are the subject, and this only tells which themes count as one.
    pub(crate) about: String,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A compiler's fault depends on all that is in a kernel, so it has one to itself.
    Alone,
    /// It shares a kernel with others of its kind, which all have one grid and no helpers.
    InCompany,
    /// OpenCL promises no answer, so the report only tells which it got.
    Question { yes: &'static str, no: &'static str },
}

/// What an experiment is made from.
pub(crate) struct Setting {
    pub(crate) device: Device,
    pub(crate) random: Random,
}

enum Recipe {
    Written(Box<dyn Fn(&mut Setting) -> Experiment + Send + Sync>),
    Drawn(random::Stress),
}

pub(crate) struct Entry {
    pub(crate) theme: Theme,
    pub(crate) scalar: Scalar,
    pub(crate) shape: String,
    is_quick: bool,
    is_only_in_full: bool,
    needs: Vec<Need>,
    recipe: Recipe,
}

impl Entry {
    /// Puts it in every depth, if `is_quick`.
    fn quick_if(&mut self, is_quick: bool) -> &mut Self {
        self.is_quick = is_quick;
        self
    }

    fn needs(&mut self, needs: impl IntoIterator<Item = Need>) -> &mut Self {
        self.needs.extend(needs);
        self
    }
}

#[derive(Default)]
struct List(Vec<Entry>);

impl List {
    fn add(
        &mut self,
        theme: &Theme,
        scalar: Scalar,
        shape: impl Into<String>,
        make: impl Fn(&mut Setting) -> Experiment + Send + Sync + 'static,
    ) -> &mut Entry {
        self.push(theme, scalar, shape.into(), Recipe::Written(Box::new(make)))
    }

    /// The first of a theme is in every depth.
    fn push(&mut self, theme: &Theme, scalar: Scalar, shape: String, recipe: Recipe) -> &mut Entry {
        let is_quick = self.0.iter().all(|entry| entry.theme.name != theme.name);
        let (theme, needs) = (theme.clone(), Vec::from_iter(Need::of(scalar)));
        self.0.push(Entry {
            theme,
            scalar,
            shape,
            is_quick,
            is_only_in_full: false,
            needs,
            recipe,
        });
        self.0.last_mut().expect("one was just added")
    }
}

impl Probe {
    pub(crate) fn within(depth: Depth) -> impl Iterator<Item = Self> {
        (0..CATALOGUE.len()).map(Self).filter(move |probe| match depth {
            Depth::Sample | Depth::Quick => probe.entry().is_quick,
            Depth::Normal => !probe.entry().is_only_in_full,
            Depth::Full => true,
        })
    }

    pub(crate) fn entry(self) -> &'static Entry {
        &CATALOGUE[self.0]
    }

    pub(crate) fn kind(self) -> Kind {
        self.entry().theme.kind
    }

    pub(crate) fn id(self) -> String {
        let Entry { theme, scalar, shape, .. } = self.entry();
        format!("{}/{}/{}/{shape}", theme.family, theme.name, scalar.times(1))
    }

    /// Whether the two may be in one kernel.
    pub(crate) fn keeps_company_with(self, other: Self) -> bool {
        let takes_opencl_c_2 = |p: Self| p.entry().needs.iter().any(|need| need.takes_opencl_c_2());
        [self, other].iter().all(|probe| probe.kind() == Kind::InCompany)
            && takes_opencl_c_2(self) == takes_opencl_c_2(other)
    }

    /// Why it cannot run on `device`, if it cannot.
    pub(crate) fn obstacle(self, device: Device) -> Option<String> {
        self.entry().needs.iter().find_map(|need| need.obstacle(device))
    }

    /// The kernel that `seed` draws, if this probe is a random one.
    pub(crate) fn drawn(self, seed: u64) -> Option<RandomKernel> {
        match self.entry().recipe {
            Recipe::Drawn(stress) => Some(stress.draw(&mut Random::new(seed, &self.id()))),
            Recipe::Written(_) => None,
        }
    }

    pub(crate) fn experiment(self, device: Device, seed: u64) -> Experiment {
        let mut random = Random::new(seed, &self.id());
        let experiment = match &self.entry().recipe {
            Recipe::Written(make) => make(&mut Setting { device, random }),
            Recipe::Drawn(stress) => stress.draw(&mut random).experiment(),
        };
        Experiment { needs: &self.entry().needs, ..experiment }
    }
}

impl Setting {
    /// The bits of `count` integers, among them the extremes.
    fn integers(&mut self, scalar: Scalar, count: usize) -> Vec<u64> {
        Vec::from_iter((0..count).map(|_| self.random.integer(scalar)))
    }
}
