//! Programs on disk.
//!
//! An entry is a file named for its key. It holds [`FORMAT`], a checksum of the key and the
//! content, and the content. A damaged binary can crash a driver, so anything that does not match
//! is a miss. The cache only saves time: no trouble with its files is an error.

use crate::Result;
use crate::environment::{bytes_variable, path_variable};
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use xxhash_rust::xxh3::Xxh3;

const FORMAT: &[u8] = b"clkit program 2\n";
const DEFAULT_LIMIT: usize = 1 << 30;
/// Starts the name of a file that is being written.
const UNFINISHED: &str = ".clkit-unfinished-";
/// An unfinished file this old was left by a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

pub(super) struct DiskCache {
    folder: PathBuf,
    limit: u64,
}

impl DiskCache {
    /// `None` if the cache is switched off, or has no fit folder.
    pub(super) fn open() -> Result<Option<Self>> {
        let limit = bytes_variable("CLKIT_CACHE_LIMIT")?.unwrap_or(DEFAULT_LIMIT) as u64;
        let root = path_variable("CLKIT_CACHE_DIR")
            .or_else(|| Some(directories::BaseDirs::new()?.cache_dir().join("clkit")));
        Ok(root.filter(|_| limit > 0).and_then(|root| Self::under(&root, limit)))
    }

    /// `None` if `root` can have no fit folder.
    pub(super) fn under(root: &Path, limit: u64) -> Option<Self> {
        let cache = Self { folder: root.join("programs"), limit };
        make_private(&cache.folder).inspect_err(|error| cache.warn(error)).ok().map(|()| cache)
    }

    pub(super) fn read(&self, key: u128) -> Option<Vec<u8>> {
        let mut file = File::open(self.path(key)).ok()?;
        let mut bytes = Vec::new();
        file.metadata().ok().filter(|found| is_private(found) && found.len() <= self.limit)?;
        file.read_to_end(&mut bytes).ok()?;
        let (found, content) = bytes.strip_prefix(FORMAT)?.split_first_chunk()?;
        // The time orders the entries by their last use. A read-only cache still serves.
        _ = File::options()
            .write(true)
            .open(self.path(key))
            .and_then(|f| f.set_modified(SystemTime::now()));
        (*found == checksum(key, content)).then(|| content.to_vec())
    }

    pub(super) fn write(&self, key: u128, content: &[u8]) {
        let bytes = [FORMAT, &checksum(key, content), content].concat();
        // Readers see the whole file or none, since it is renamed into place.
        let write = || -> io::Result<()> {
            if bytes.len() as u64 <= self.limit {
                let mut file = tempfile::NamedTempFile::with_prefix_in(UNFINISHED, &self.folder)?;
                file.write_all(&bytes)?;
                tracing::debug!(bytes = bytes.len(), "caching a program");
                file.persist(self.path(key))?;
            }
            self.evict()
        };
        write().unwrap_or_else(|error| self.warn(&error));
    }

    /// Removes abandoned files, and the entries that were used longest ago until the rest fit. Other
    /// processes may do the same at once, and files that are not the cache's own are left alone.
    fn evict(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for file in fs::read_dir(&self.folder)?.flatten() {
            let Ok(found) = file.metadata() else { continue };
            let (name, used) = (file.file_name().to_string_lossy().into_owned(), found.modified()?);
            if name.starts_with(UNFINISHED) && used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)
            {
                _ = fs::remove_file(file.path());
            } else if let Some(key) = name.strip_suffix(".bin")
                && u128::from_str_radix(key, 16).is_ok_and(|key| self.path(key) == file.path())
            {
                entries.push((used, found.len(), file.path()));
            }
        }
        entries.sort_unstable();
        let mut total = 0;
        for (_, bytes, path) in entries.iter().rev() {
            total += bytes;
            if total > self.limit {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.bin"))
    }

    fn warn(&self, error: &io::Error) {
        tracing::warn!(%error, folder = %self.folder.display(), "cannot cache programs here");
    }
}

/// A binary runs with the user's rights on a CPU runtime, so nobody else may supply one.
fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    let mut maker = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut maker, 0o700);
    maker.recursive(true).create(folder)?;
    if is_private(&fs::metadata(folder)?) {
        return Ok(());
    }
    Err(io::Error::other("another user owns the folder, or may write to it"))
}

#[cfg(unix)]
fn is_private(file: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.uid() == rustix::process::geteuid().as_raw() && file.mode() & 0o022 == 0
}

/// Elsewhere a file has the access list of its folder, and the user's cache folder is private.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}

fn checksum(key: u128, content: &[u8]) -> [u8; 16] {
    hash([&key.to_le_bytes(), content]).to_le_bytes()
}

pub(super) fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> u128 {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest128()
}
