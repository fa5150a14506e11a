//! Checks an OpenCL driver's compiler, atomics, and work-group and sub-group built-ins, and clkit's
//! own back ends, against models on the host. The `cl-conformance` program is a thin command line over this library.
//!
//! ```no_run
//! use cl_conformance::{Plan, Runner, Subject};
//!
//! let plan = Plan::builder(cl_core::Device::best()?, Subject::Native).filter("ballot").build()?;
//! let report = Runner::new("cl-conformance").run(&plan, |check| println!("{}", check.id()))?;
//! assert!(report.is_success(), "{report}");
//! # Ok::<(), cl_conformance::Error>(())
//! ```

mod catalogue;
mod error;
mod model;
mod plan;
mod probe;
mod random;
mod report;
mod run;
mod shape;
mod subject;
mod value;

pub use error::Error;
pub use plan::{Depth, Plan, PlanBuilder};
pub use report::{Baseline, Check, Report, Status};
pub use run::{Runner, serve};
pub use subject::Subject;
