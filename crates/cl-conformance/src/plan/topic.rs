//! What a check is about.

use crate::Subject;
use crate::catalogue::Call;
use crate::probe::{Experiment, Kind, Probe, RandomKernel};
use crate::shape::{Form, Shape, id};
use cl_core::Device;
use serde::{Deserialize, Serialize};

/// The checks that share one topic in one kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unit {
    pub(crate) topic: Topic,
    /// A probe has the one [`Shape::PLAIN`].
    pub(crate) shapes: Vec<Shape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Topic {
    Call(Site),
    /// With what takes the place of a random kernel while it is shrunk.
    Probe(Probe, Option<Box<RandomKernel>>),
}

/// A call of a built-in, and the kernel round it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub(crate) call: Call,
    /// `None` leaves the sub-group size to the driver.
    pub(crate) size: Option<usize>,
    pub(crate) form: Form,
}

impl Site {
    pub(crate) fn id(self, shape: Shape) -> String {
        id(self.call, self.size, shape)
    }

    /// Whether it calls one of the driver's work-group functions, which need no sub-groups.
    pub(crate) fn is_for_work_groups(self) -> bool {
        self.size.is_none() && self.call.spans_the_work_group()
    }
}

impl Topic {
    pub(crate) fn id(&self, shape: Shape) -> String {
        match self {
            Self::Call(site) => site.id(shape),
            Self::Probe(probe, _) => probe.id(),
        }
    }

    pub(crate) fn site(&self) -> Option<Site> {
        if let Self::Call(site) = self { Some(*site) } else { None }
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        if let Self::Probe(probe, _) = self { Some(probe.kind()) } else { None }
    }

    /// The family, built-in, type and shape of a check.
    pub(crate) fn parts(&self, shape: Shape) -> (&'static str, String, String, String) {
        match *self {
            Self::Call(Site { call, size, .. }) => (
                call.family().0,
                call.name(),
                call.ty.to_string(),
                call.variant() + &shape.name(size),
            ),
            Self::Probe(probe, _) => {
                let entry = probe.entry();
                let ty = entry.scalar.times(1).to_string();
                (entry.theme.family, entry.theme.name.clone(), ty, entry.shape.clone())
            }
        }
    }

    pub(crate) fn name(&self) -> String {
        self.parts(Shape::PLAIN).1
    }

    /// Why it cannot be checked on `device`, if it cannot.
    pub(crate) fn obstacle(&self, subject: Subject, device: Device) -> Option<String> {
        match self {
            Self::Call(site) => site.call.obstacle(subject, device),
            Self::Probe(probe, _) => probe.obstacle(device),
        }
    }

    pub(crate) fn experiment(&self, device: Device, seed: u64) -> Option<Experiment> {
        match self {
            Self::Call(_) => None,
            Self::Probe(_, Some(smaller)) => Some(smaller.experiment()),
            Self::Probe(probe, None) => Some(probe.experiment(device, seed)),
        }
    }
}
