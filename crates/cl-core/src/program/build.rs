//! From source to a program, through the caches.

use super::disk_cache::Entry;
use super::{Built, Program};
use crate::driver::{Called, Handle, lock, text};
use crate::environment::switch_variable;
use crate::{Device, Error, Feature, Result, Version};
use cl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS};
use cl3::program as driver;
use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::{Arc, Mutex, Weak};

/// The programs of a device that are still in use. Each has a lock of its own, so that threads
/// build different programs at once and the same program only once.
type Live = Mutex<HashMap<u128, Arc<Mutex<Weak<Built>>>>>;

/// The source and options of a [`Program`].
///
/// A program that is still in use is shared, and binaries are kept on disk: under
/// `CLKIT_CACHE_DIR`, or else in the user's cache folder. A source with an `#include` is always
/// compiled, since the file may have changed. `CLKIT_STRICT_BUILD=1` turns warnings into errors.
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct ProgramBuilder {
    source: String,
    name: String,
    options: Vec<String>,
    exact_division: bool,
    cached: bool,
}

impl ProgramBuilder {
    pub(super) fn new(source: String) -> Self {
        let name = "program.cl".into();
        Self { source, name, options: Vec::new(), exact_division: false, cached: true }
    }

    /// The file name that build errors give.
    pub fn name(mut self, name: &str) -> Self {
        self.name = name.replace(|c: char| c.is_control() || c == '"' || c == '\\', "_");
        self
    }

    /// The version of OpenCL C. Drivers default to 1.2.
    pub fn language(self, version: Version) -> Self {
        self.option(format!("-cl-std=CL{version}"))
    }

    /// Rounds `float` division and square root correctly, on devices that can.
    pub fn exact_division(mut self) -> Self {
        self.exact_division = true;
        self
    }

    /// Passes an option to the driver's compiler as it is.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Compiles the source whatever the caches hold, and keeps nothing in them.
    pub fn uncached(mut self) -> Self {
        self.cached = false;
        self
    }

    /// Builds the program for `device`.
    pub fn build(&self, device: Device) -> Result<Program> {
        let _span = tracing::debug_span!("build", name = self.name).entered();
        let strict = switch_variable("CLKIT_STRICT_BUILD")?;
        let options = self.all_options(device, strict)?;
        // Some compilers print warnings to the process's stderr.
        let quiet = if strict { "" } else { "#pragma clang diagnostic ignored \"-Weverything\"\n" };
        let source = format!("{quiet}#line 1 \"{}\"\n{}", self.name, self.source);
        let program = |handle, from_disk| {
            Program(Arc::new(Built { handle, device, name: self.name.clone(), from_disk }))
        };
        if !self.cached || has_include(&self.source) {
            return Ok(program(self.compile(device, &source, &options)?, false));
        }

        let entry = Entry::new(device, &source, &options);
        let slot = {
            let live = device.extension_state().get::<Live>();
            let mut live = lock(&live);
            live.retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).strong_count() > 0);
            live.entry(entry.key()).or_default().clone()
        };
        let mut slot = lock(&slot);
        if let Some(built) = slot.upgrade() {
            return Ok(Program(built));
        }
        let built = match entry.read().and_then(|binary| load(device, &binary, &options)) {
            Some(handle) => program(handle, true),
            None => {
                let handle = self.compile(device, &source, &options)?;
                if let Some(binary) = binary(&handle) {
                    entry.write(&binary);
                }
                program(handle, false)
            }
        };
        *slot = Arc::downgrade(&built.0);
        Ok(built)
    }

    fn all_options(&self, device: Device, strict: bool) -> Result<CString> {
        let exact = self.exact_division && device.supports(Feature::ExactDivision);
        let implied = [
            ("-cl-fp32-correctly-rounded-divide-sqrt", exact),
            ("-cl-opt-disable", device.is_oclgrind()),
            ("-Werror", strict),
        ];
        let implied = implied.into_iter().filter_map(|(option, on)| on.then_some(option));
        let options: Vec<_> = self.options.iter().map(String::as_str).chain(implied).collect();
        CString::new(options.join(" ")).map_err(|_| Error::InvalidArgument {
            name: "option",
            problem: "it holds a NUL character".into(),
        })
    }

    fn compile(&self, device: Device, source: &str, options: &CStr) -> Result<Handle> {
        let _span = tracing::info_span!("compile", name = self.name).entered();
        // cl3 reads past its argument when it is given more than one string.
        let raw = driver::create_program_with_source(device.context()?, &[source])
            .called("clCreateProgramWithSource")?;
        // SAFETY: the program is new, so its one reference is ours.
        let handle = unsafe { Handle::new(raw, driver::release_program) };
        match driver::build_program(raw, &[device.id()], options, None, std::ptr::null_mut()) {
            Err(code @ (CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS)) => {
                let log =
                    driver::get_program_build_data(raw, device.id(), driver::CL_PROGRAM_BUILD_LOG);
                let mut log = self.quote_source(&text(log.unwrap_or_default()));
                if code == CL_INVALID_BUILD_OPTIONS {
                    log += &format!("the driver refuses the options {options:?}");
                }
                Err(Error::Build { name: self.name.clone(), device: device.to_string(), log })
            }
            result => result.called("clBuildProgram").map(|()| handle),
        }
    }

    /// Adds the source line to each message of a compiler that does not show it.
    fn quote_source(&self, log: &str) -> String {
        let place = format!("{}:", self.name);
        let quoted = |message: &str| {
            let number: usize = message.split_once(&place)?.1.split(':').next()?.parse().ok()?;
            let line = self.source.lines().nth(number.checked_sub(1)?)?.trim();
            (!log.contains(line)).then(|| format!("{number:>5} | {line}\n"))
        };
        log.lines().map(|line| format!("{line}\n{}", quoted(line).unwrap_or_default())).collect()
    }
}

fn has_include(source: &str) -> bool {
    let mut directives = source.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    directives.any(|directive| directive.trim_start().starts_with("include"))
}

fn binary(program: &Handle) -> Option<Vec<u8>> {
    let binaries = driver::get_program_info(program.raw(), driver::CL_PROGRAM_BINARIES).ok()?;
    // There is one for each device of the context, and only one was built.
    Vec::<Vec<u8>>::from(binaries).into_iter().find(|binary| !binary.is_empty())
}

/// `None` if the driver refuses the binary, which only means that the source is compiled again.
fn load(device: Device, binary: &[u8], options: &CStr) -> Option<Handle> {
    let _span = tracing::debug_span!("load").entered();
    // SAFETY: this driver wrote the binary, as its key and checksum show. The new program's
    // reference is ours.
    let handle = unsafe {
        let context = device.context().ok()?;
        let raw = driver::create_program_with_binary(context, &[device.id()], &[binary]).ok()?;
        Handle::new(raw, driver::release_program)
    };
    driver::build_program(handle.raw(), &[device.id()], options, None, std::ptr::null_mut())
        .ok()?;
    Some(handle)
}
