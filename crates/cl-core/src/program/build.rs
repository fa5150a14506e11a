//! From source to a program, through the caches.

mod rebuilds;
mod short_header;

use super::disk_cache::{self, DiskCache};
use super::includes::Includes;
use super::search_path::SearchPath;
use super::{Built, Program, ProgramBuilder, Signatures, log, spirv};
use crate::driver::{Called, Handle, lock, text};
use crate::environment::switch_variable;
use crate::{Device, Error, Feature, Result};
use cl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS};
use cl3::program as driver;
use std::collections::HashMap;
use std::ffi::CString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Instant;

/// The programs of a device that are still in use. Each has a lock of its own, so that threads
/// build different programs at once and the same program only once.
type Live = Mutex<HashMap<u128, Arc<Mutex<Weak<Built>>>>>;

pub(super) fn build(builder: &ProgramBuilder, device: Device) -> Result<Program> {
    if builder.declarations.uses_f64() {
        device.require(Feature::Fp64)?;
    }
    let job = Job::new(builder, device)?;
    let mut options = builder.options.iter().flat_map(|option| option.split_whitespace());
    let includes_unseen =
        options.any(|option| option.starts_with("-I") || option.starts_with("-i"));
    if !builder.cached || includes_unseen || job.includes.is_partial {
        return job.compile();
    }

    let (key, disk) = (job.key(), DiskCache::open()?);
    let slot = {
        let live = device.extension_state().get::<Live>();
        let mut live = lock(&live);
        live.retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).strong_count() > 0);
        live.entry(key).or_default().clone()
    };
    let mut slot = lock(&slot);
    if let Some(built) = slot.upgrade() {
        return Ok(Program(built));
    }
    let program = match disk.as_ref().and_then(|disk| job.load(&disk.read(key)?)) {
        Some(program) => program,
        None => {
            let start = Instant::now();
            let program = job.compile()?;
            // The compiler may have read a file that was saved after the key was made.
            if Job::new(builder, device)?.includes != job.includes {
                return Ok(program);
            }
            let waits = device.quirks().compiles_again_for_binaries && builder.favours_first_call();
            if let Some(disk) = disk
                && (!waits || rebuilds::outweigh_a_fetch(&disk, key, start.elapsed()))
                && let Some(stored) = stored(&program)
            {
                disk.write(key, &stored);
            }
            program
        }
    };
    *slot = Arc::downgrade(&program.0);
    Ok(program)
}

pub(super) fn input(builder: &ProgramBuilder, device: Device) -> Result<(String, String)> {
    Job::new(builder, device).map(|job| (job.source, job.options))
}

/// Under `aborts_on_parallel_queues`, the queues of one context take turns. Those of two cannot, so
/// each later context gets programs that the driver takes for different ones.
fn context_option(device: Device) -> Option<String> {
    static CONTEXTS: AtomicUsize = AtomicUsize::new(0);
    #[derive(Default)]
    struct Number(OnceLock<usize>);

    if !device.quirks().aborts_on_parallel_queues {
        return None;
    }
    let number = device.extension_state().get::<Number>();
    let number = *number.0.get_or_init(|| CONTEXTS.fetch_add(1, Relaxed));
    (number > 0).then(|| format!("-DCLKIT_CONTEXT={number}"))
}

/// What the driver is given.
struct Job<'a> {
    builder: &'a ProgramBuilder,
    device: Device,
    source: String,
    /// Without those for `folders`.
    options: String,
    folders: Vec<PathBuf>,
    includes: Includes,
}

impl<'a> Job<'a> {
    fn new(builder: &'a ProgramBuilder, device: Device) -> Result<Self> {
        let strict = switch_variable("CLKIT_STRICT_BUILD")?;
        // Some compilers print warnings to the process's stderr. Even a strict build allows a vector
        // that is wider than the CPU's registers, and a hint on a loop that was not followed.
        let harmless = ["unknown-warning-option", "psabi", "pass-failed"];
        let ignored = if strict { &harmless[..] } else { &["everything"] };
        let pragma = |name| format!("#pragma clang diagnostic ignored \"-W{name}\"\n");
        let mut source = String::from_iter(ignored.iter().map(pragma));
        if builder.parts().iter().any(|(_, code)| code.contains("CLKIT_QUIRK_")) {
            source += &device.quirks().defines();
        }
        for (name, code) in builder.parts().into_iter().filter(|(_, code)| !code.is_empty()) {
            source += &format!("#line 1 \"{name}\"\n{code}\n");
        }
        if source.contains('\0') {
            return Err(holds_nul("source"));
        }

        let own = builder.folder.iter().filter(|_| source.contains("include"));
        let absolute = |folder: &PathBuf| std::path::absolute(folder).unwrap_or(folder.clone());
        let folders = Vec::from_iter(own.chain(&builder.include_dirs).map(absolute));
        let includes = Includes::of(&source, &folders);
        if !includes.files.is_empty() {
            // In the source, because a driver's own cache may look at nothing else.
            let files = includes.files.iter().flat_map(|(path, text)| [path, text]);
            source += &format!("\n// {:032x}\n", disk_cache::hash(files.map(String::as_bytes)));
        }

        let exact = builder.exact_division && device.supports(Feature::ExactDivision);
        let implied = [
            ("-cl-fp32-correctly-rounded-divide-sqrt", exact),
            ("-cl-kernel-arg-info", builder.checked),
            ("-cl-opt-disable", device.quirks().interprets_kernels),
            ("-Werror", strict),
        ];
        let mut options = builder.options.clone();
        options.extend(implied.into_iter().filter(|(_, on)| *on).map(|(option, _)| option.into()));
        options.extend(context_option(device));
        Ok(Self { builder, device, source, options: options.join(" "), folders, includes })
    }

    fn key(&self) -> u128 {
        let device = self.device;
        // Different Rust types can have one C declaration.
        let more = format!("{:?} {:?} {:?}", self.builder.declared, self.folders, device.quirks());
        let identity = [
            device.platform_name(),
            device.platform_version(),
            device.name(),
            device.driver_version(),
            &self.source,
            &self.options,
            &more,
        ];
        disk_cache::hash(identity.map(str::as_bytes))
    }

    fn program(&self, handle: Handle, signatures: Signatures, from_disk: bool) -> Program {
        let (name, declared) = (self.builder.name.clone(), self.builder.declared.clone());
        Program(Arc::new(Built {
            handle,
            device: self.device,
            name,
            signatures,
            declared,
            from_disk,
        }))
    }

    fn run_compiler(&self, program: &Handle, more_options: &str) -> Result<()> {
        let options = CString::new(self.options.clone() + more_options);
        let options = options.map_err(|_| holds_nul("option"))?;
        let devices = [self.device.id()];
        driver::build_program(program.raw(), &devices, &options, None, std::ptr::null_mut())
            .called("clBuildProgram")
    }

    fn compile(&self) -> Result<Program> {
        let _span = tracing::info_span!("compile", name = self.builder.name).entered();
        self.device.require(Feature::Compiler)?;
        let search = SearchPath::new(self.device, &self.folders)?;
        let handle = match self.build_with_short_header(&search) {
            Some(handle) => handle,
            None => {
                let handle = self.create(&self.source)?;
                self.run_compiler(&handle, &search.options)
                    .map_err(|error| self.explain(&handle, &search, error))?;
                handle
            }
        };
        let signatures =
            if self.builder.checked { Signatures::query(&handle)? } else { Signatures::default() };
        let handle =
            if self.device.quirks().drops_copied_writes { self.mend(&handle)? } else { handle };
        Ok(self.program(handle, signatures, false))
    }

    fn create(&self, source: &str) -> Result<Handle> {
        // cl3 reads past its argument when it is given more than one string.
        driver::create_program_with_source(self.device.context()?, &[source])
            // SAFETY: the program is new, so its one reference is ours.
            .map(|raw| unsafe { Handle::new(raw, driver::release_program) })
            .called("clCreateProgramWithSource")
    }

    /// `None` if the program needs the driver's own header, or has nothing to gain.
    fn build_with_short_header(&self, search: &SearchPath) -> Option<Handle> {
        if !(self.device.quirks().parses_a_long_header && self.builder.favours_first_call()) {
            return None;
        }
        let handle = self.create(&short_header::before(&self.source)?).ok()?;
        self.run_compiler(&handle, &format!(" {}{}", short_header::OPTION, search.options))
            .inspect_err(|_| tracing::debug!("the short header does not serve"))
            .ok()?;
        Some(handle)
    }

    /// Builds `program` again, from its mended SPIR-V.
    fn mend(&self, program: &Handle) -> Result<Handle> {
        let mended = spirv::mend_binary(&binary_of(program)?).ok_or_else(|| Error::Build {
            name: self.builder.name.clone(),
            device: self.device.to_string(),
            log: "this driver miscompiles copies of structs, and its binary has a form that clkit \
                  cannot mend: update to Mesa 26.2 or later"
                .into(),
        })?;
        // SAFETY: this driver wrote the binary, and mending keeps it valid.
        unsafe { self.build_binary(&mended) }
    }

    /// # Safety
    /// The binary is a valid one of this driver.
    unsafe fn build_binary(&self, binary: &[u8]) -> Result<Handle> {
        let (context, devices) = (self.device.context()?, [self.device.id()]);
        // SAFETY: the binary is valid, and the new program's reference is ours.
        let handle = unsafe {
            let raw = driver::create_program_with_binary(context, &devices, &[binary]);
            Handle::created(raw, "clCreateProgramWithBinary", driver::release_program)?
        };
        self.run_compiler(&handle, "").map(|()| handle)
    }

    fn explain(&self, program: &Handle, search: &SearchPath, error: Error) -> Error {
        let Error::Driver { status, .. } = error else { return error };
        let remark = match status.code() {
            CL_BUILD_PROGRAM_FAILURE => String::new(),
            CL_INVALID_BUILD_OPTIONS => {
                format!("the driver refuses the options {:?}", self.options)
            }
            _ => return error,
        };
        let (program, device) = (program.raw(), self.device);
        let log =
            driver::get_program_build_data(program, device.id(), driver::CL_PROGRAM_BUILD_LOG);
        let log =
            log::follow_line_marks(&search.restore(text(log.unwrap_or_default())), &self.source);
        let included = self.includes.files.iter().map(|(path, text)| (&**path, &**text));
        let log = log::quote(&log, &Vec::from_iter(included.chain(self.builder.parts()))) + &remark;
        Error::Build { name: self.builder.name.clone(), device: device.to_string(), log }
    }

    /// `None` if the driver refuses the binary, which only means that the source is compiled again.
    fn load(&self, stored: &[u8]) -> Option<Program> {
        let _span = tracing::debug_span!("load").entered();
        let (signatures, binary) = Signatures::decode(stored)?;
        // SAFETY: this driver wrote the binary, as its key and checksum show.
        let handle = unsafe { self.build_binary(binary) }.ok()?;
        Some(self.program(handle, signatures, true))
    }
}

/// The signatures, and then the binary.
fn stored(program: &Program) -> Option<Vec<u8>> {
    let binary = binary_of(&program.0.handle).ok().filter(|binary| !binary.is_empty())?;
    Some([program.0.signatures.encode(), binary].concat())
}

fn binary_of(program: &Handle) -> Result<Vec<u8>> {
    let binaries = driver::get_program_info(program.raw(), driver::CL_PROGRAM_BINARIES);
    // There is one for each device of the context, and only one was built.
    Ok(Vec::<Vec<u8>>::from(binaries.called("clGetProgramInfo")?).concat())
}

fn holds_nul(name: &'static str) -> Error {
    Error::InvalidArgument { name, problem: "it holds a NUL character".into() }
}
