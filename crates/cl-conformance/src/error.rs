//! Why a run cannot take place. A check that fails is a result, not an error.

use std::path::PathBuf;

/// Why a run cannot take place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    OpenCl(#[from] cl_core::Error),

    #[error("no check matches {filter:?}; {hint}")]
    #[non_exhaustive]
    NoMatch { filter: String, hint: &'static str },

    #[error("bad sub-group size: {problem}")]
    #[non_exhaustive]
    SubGroupSize { problem: String },

    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Baseline { line: usize, problem: String },

    #[error("the worker {} did not start: {problem}", program.display())]
    #[non_exhaustive]
    Worker { program: PathBuf, problem: String },
}
