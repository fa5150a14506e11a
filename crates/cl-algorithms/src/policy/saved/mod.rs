//! The tuned policies on disk: a folder for each device, with a file for each driver.

mod format;
#[cfg(test)]
mod released;
#[cfg(test)]
mod tests;

pub(crate) use format::entry;

use super::{Engine, Policy, Strategy};
use cl_core::internal::path_variable;
use cl_core::{Device, Error, Result};
use format::Policies;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use toml_edit::DocumentMut;

const VARIABLE: &str = "CLKIT_TUNING_DIR";
/// Many times the size of a file that lists everything.
const LARGEST_FILE: u64 = 1 << 20;

/// What a device's file held, once it has been read.
type Loaded = Mutex<Option<Policies>>;

/// The tuned policy, if there is one. The first call for a device reads its file.
pub(super) fn lookup(device: Device, strategy: Strategy, engine: Engine) -> Option<Policy> {
    let loaded = device.extension_state().get::<Loaded>();
    let mut loaded = loaded.lock().unwrap_or_else(PoisonError::into_inner);
    let load = || Store::find(device).map(|store| store.load(&mut warn)).unwrap_or_default();
    loaded.get_or_insert_with(load).get(&(strategy, engine)).copied()
}

/// Goes to standard error unless a subscriber listens, or most users would never see it.
fn warn(message: String) {
    if tracing::enabled!(tracing::Level::WARN) {
        tracing::warn!("{message}");
    } else {
        writeln!(io::stderr(), "clkit: warning: {message}").ok();
    }
}

/// The file of one device and driver.
pub(crate) struct Store {
    device: Device,
    folder: PathBuf,
}

impl Store {
    pub(crate) fn find(device: Device) -> Result<Self> {
        let usual = || Some(directories::BaseDirs::new()?.config_dir().join("clkit/tuning"));
        let root = path_variable(VARIABLE).or_else(usual).ok_or_else(|| Error::File {
            path: "~".into(),
            problem: format!("there is no home folder; set {VARIABLE}"),
        })?;
        Ok(Self::under(&root, device))
    }

    fn under(root: &Path, device: Device) -> Self {
        Self { device, folder: root.join(file_name(&device.to_string())) }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.join(file_name(self.device.driver_version()) + ".toml")
    }

    fn load(&self, warn: &mut dyn FnMut(String)) -> Policies {
        let mut warn = |path: &Path, what, problem: &str| {
            warn(format!("{}: {what} is not used: {problem}", path.display()));
        };
        let path = self.path();
        match self.read() {
            Ok(Some(document)) => {
                let (policies, problems) = format::policies(&document, self.device);
                problems.iter().for_each(|(key, problem)| warn(&path, key.as_str(), problem));
                return policies;
            }
            Ok(None) => self.other_drivers().take(1).for_each(|other| {
                warn(&other, "this file", "it is for another driver; tune again, or delete it");
            }),
            Err(problem) => warn(&path, "this file", &problem),
        }
        Policies::new()
    }

    fn other_drivers(&self) -> impl Iterator<Item = PathBuf> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|e| e == "toml"))
    }

    /// `None` if there is no file. An error says why none of it can be used.
    fn read(&self) -> Result<Option<DocumentMut>, String> {
        let mut text = String::new();
        let read = |file: File| file.take(LARGEST_FILE + 1).read_to_string(&mut text);
        match File::open(self.path()).and_then(read) {
            Ok(len) if len as u64 > LARGEST_FILE => Err("it is larger than 1 MiB".into()),
            Ok(_) => format::parse(&text, self.device).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// An error unless files can be written in the folder.
    pub(crate) fn prepare(&self) -> Result<()> {
        self.lock().map(drop).map_err(|error| self.unwritable(error))
    }

    /// Replaces one entry, on disk and for this process. The rest of the file stays as it is; one
    /// that cannot be used is kept beside the new one.
    pub(crate) fn save(
        &self,
        strategy: Strategy,
        engine: Engine,
        policy: Policy,
        note: &str,
    ) -> Result<()> {
        let write = || -> io::Result<()> {
            let _lock = self.lock()?;
            let earlier = self.read().or_else(|_| self.move_aside().map(|()| None))?;
            let mut document = earlier.unwrap_or_else(|| format::empty(self.device));
            format::insert(
                &mut document,
                strategy,
                engine,
                entry(self.device, strategy, engine, policy),
                note,
            );
            // Readers see the old file or the new one, never a part. A killed writer leaves only
            // its draft, which the next one writes over.
            let draft = self.path().with_extension("draft");
            let mut file = File::create(&draft)?;
            file.write_all(document.to_string().as_bytes())?;
            file.sync_all()?;
            fs::rename(draft, self.path())
        };
        write().map_err(|error| self.unwritable(error))?;
        let loaded = self.device.extension_state().get::<Loaded>();
        if let Some(policies) = loaded.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            policies.insert((strategy, engine), policy);
        }
        Ok(())
    }

    fn move_aside(&self) -> io::Result<()> {
        let mut names = (1..).map(|number| self.path().with_extension(format!("old{number}")));
        fs::rename(self.path(), names.find(|name| !name.exists()).expect("numbers have no end"))
    }

    /// Keeps other writers out until it is dropped, or the process dies.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join("lock"))?;
        file.lock().map(|()| file)
    }

    fn unwritable(&self, error: io::Error) -> Error {
        let problem = format!("cannot save the tuning: {error}; {VARIABLE} names another folder");
        Error::File { path: self.path(), problem }
    }
}

/// The letters and digits of a driver's text, with dashes between its words.
fn file_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = Vec::from_iter(words).join("-").to_lowercase();
    name.truncate(160);
    if name.is_empty() { "unnamed".into() } else { name }
}
