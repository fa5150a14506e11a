//! The files of some kernels, with those kernels completed and all others left out.

use super::{Declaration, Signature};
use cl_kernels::algorithms::Source;
use std::collections::BTreeSet;

/// `own` are files that the engine needs, whichever kernels it launches.
pub(super) fn assemble(own: &[Source], kernels: &[&Declaration]) -> String {
    let mut waiting = Vec::from_iter(own.iter().chain(kernels.iter().flat_map(|k| k.sources)));
    let mut files = BTreeSet::new();
    while let Some(file) = waiting.pop() {
        files.insert(*file);
        waiting.extend(file.needs());
    }
    files.iter().map(|file| with_only(kernels, file.text())).collect()
}

fn with_only(kernels: &[&Declaration], file: &str) -> String {
    // A checkout may have changed the line ends.
    let file = file.replace("\r\n", "\n");
    let mut parts = file.split("\nKERNEL ");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |kept, part| {
        let (head, rest) = part.split_once(") {\n").expect("a kernel has a body");
        let (body, after) = rest.split_once("\n}\n").expect("a kernel ends at a line's start");
        let (name, parameters) = head.split_once('(').expect("a kernel has parameters");
        let Some(kernel) = kernels.iter().find(|kernel| kernel.name == name) else {
            return kept + "\n" + after;
        };
        let declared = kernel.parameters.iter().map(|(name, _)| *name);
        assert!(parameters.split(',').map(str::trim).eq(declared), "{name} has other parameters");
        let Signature { parameters, opening } = kernel.signature();
        let parameters = parameters.join(", ");
        format!(
            "{kept}\nKERNEL {name}(ENV_PARAMETERS {parameters}) {{\n  OPEN_ENV;\n{opening}{body}\n}}\n{after}"
        )
    })
}

impl Declaration {
    pub(super) fn signature(&self) -> Signature {
        let mut signature = Signature::default();
        self.parameters.iter().for_each(|(name, declare)| declare(name, &mut signature));
        signature
    }
}
