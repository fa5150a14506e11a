//! The libraries that clkit is measured against.

pub(crate) mod compile;
mod process;

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cl_core::internal::driver_list;
use cl_core::{Device, DeviceKind, Vendor};
use serde::Serialize;

use self::process::Process;
use crate::axes;
use crate::cases::{Case, OnHost, SPECIALISTS};
use crate::data::Input;
use crate::suite::Suite;
use crate::trial::{Measurement, measure};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Name {
    /// CUB and Thrust, on an NVIDIA GPU; needs nvcc
    Cub,
    /// Boost.Compute, on the same OpenCL device; needs g++ and Boost's headers
    Boost,
    /// PyTorch, with --axes on an NVIDIA GPU; needs python3
    Pytorch,
    /// CuPy, with --axes on an NVIDIA GPU; needs python3
    Cupy,
    /// rayon, on the host's cores; with --axes, ndarray with rayon
    Rayon,
    /// The rdst crate's radix sort, on the host's cores
    Rdst,
    /// A plain loop for a scan, and for some jobs of --axes, on one core
    Loop,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cub => "CUB",
            Self::Boost => "Boost.Compute",
            Self::Pytorch => "PyTorch",
            Self::Cupy => "CuPy",
            Self::Rayon => "rayon",
            Self::Rdst => "rdst",
            Self::Loop => "plain loop",
        })
    }
}

/// A peer that is ready to run cases.
pub(crate) enum Peer {
    Rayon,
    Specialist(Name),
    Program {
        command: Box<Command>,
        /// `None` after a failure: the next case gets a new process.
        process: Option<Process>,
    },
}

/// What the C++ peers are started with.
#[derive(Clone, Copy)]
pub(crate) struct Paths<'a> {
    /// The file of real data.
    pub(crate) file: &'a Path,
    /// A CUB peer that is compiled already.
    pub(crate) cub: Option<&'a Path>,
}

impl Name {
    /// Compiles and starts this peer, or says why it cannot run beside `device`.
    pub(crate) fn start(self, device: Device, suite: Suite, paths: Paths<'_>) -> Result<Peer> {
        let has_cuda = device.vendor() == Vendor::Nvidia && device.kind() == DeviceKind::Gpu;
        let needs_cuda = matches!(self, Self::Cub | Self::Pytorch | Self::Cupy);
        ensure!(has_cuda || !needs_cuda, "needs an NVIDIA GPU");
        match self {
            Self::Cub => {
                let program = match paths.cub {
                    Some(program) => program.into(),
                    None => compile::cub(device.name(), suite)?,
                };
                let mut command = Command::new(program);
                command.arg(device.name()).arg(paths.file);
                Peer::program(command)
            }
            Self::Boost => {
                let mut command = Command::new(compile::boost()?);
                command.args([device.name(), device.platform_name()]);
                command.envs(driver_list().map(|list| ("OCL_ICD_FILENAMES", list)));
                Peer::program(command)
            }
            Self::Pytorch | Self::Cupy => {
                let python = which::which("python3").ok().context("needs python3 on PATH")?;
                let mut command = Command::new(python);
                command.args(["-c", compile::PYTHON, &self.to_string(), device.name()]);
                Peer::program(command)
            }
            Self::Rayon => Ok(Peer::Rayon),
            Self::Rdst | Self::Loop => Ok(Peer::Specialist(self)),
        }
    }
}

impl Peer {
    fn program(mut command: Command) -> Result<Self> {
        let process = Some(Process::start(&mut command)?);
        Ok(Self::Program { command: Box::new(command), process })
    }

    /// Gives `None` if this peer has no such case.
    pub(crate) fn measure(
        &mut self,
        case: &Case,
        input: &Input,
        budget: Duration,
    ) -> Result<Option<Measurement>> {
        let on_host = |prepare: OnHost| measure(&mut *prepare(input)?, budget);
        match self {
            Self::Rayon => case.rayon.map(on_host).transpose(),
            Self::Specialist(name) => {
                if *name == Name::Loop
                    && let Some(trial) = axes::plain_loop(case.name, input)
                {
                    return measure(&mut *trial?, budget).map(Some);
                }
                let own =
                    SPECIALISTS.iter().find(|(peer, own, _)| peer == name && own.name == case.name);
                own.map(|(_, _, prepare)| on_host(*prepare)).transpose()
            }
            Self::Program { command, process } => {
                let mut running = process.take().map_or_else(|| Process::start(command), Ok)?;
                let measurement = running.measure(case.name, input, budget)?;
                *process = Some(running);
                Ok(measurement)
            }
        }
    }
}
