//! Program binaries on disk.
//!
//! An entry is a file named for its key. It holds [`FORMAT`], a checksum of the key and the
//! binary, and the binary. A damaged binary can crash a driver, so anything that does not match is
//! a miss. The cache only saves time: no trouble with it is an error.

use crate::Device;
use crate::environment::path_variable;
use std::ffi::CStr;
use std::io::{self, Write};
use std::path::PathBuf;
use xxhash_rust::xxh3::Xxh3;

const FORMAT: &[u8] = b"clkit program 1\n";

pub(super) struct Entry {
    key: u128,
    folder: Option<PathBuf>,
}

impl Entry {
    pub(super) fn new(device: Device, source: &str, options: &CStr) -> Self {
        let identity = [
            device.platform_name(),
            device.platform_version(),
            device.name(),
            device.driver_version(),
            source,
        ];
        let key = hash(identity.map(str::as_bytes).into_iter().chain([options.to_bytes()]));
        let folder = path_variable("CLKIT_CACHE_DIR")
            .or_else(|| Some(directories::BaseDirs::new()?.cache_dir().join("clkit")));
        Self { key, folder: folder.map(|folder| folder.join("programs")) }
    }

    pub(super) fn key(&self) -> u128 {
        self.key
    }

    pub(super) fn read(&self) -> Option<Vec<u8>> {
        let file = std::fs::read(self.folder.as_ref()?.join(self.file_name())).ok()?;
        let (checksum, binary) = file.strip_prefix(FORMAT)?.split_first_chunk()?;
        (*checksum == self.checksum(binary)).then(|| binary.to_vec())
    }

    pub(super) fn write(&self, binary: &[u8]) {
        let Some(folder) = &self.folder else { return };
        // Readers see the whole file or none, since it is renamed into place.
        let write = || -> io::Result<()> {
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&[FORMAT, &self.checksum(binary), binary].concat())?;
            file.persist(folder.join(self.file_name()))?;
            Ok(())
        };
        if let Err(error) = write() {
            tracing::warn!(%error, folder = %folder.display(), "could not cache a program");
        }
    }

    fn file_name(&self) -> String {
        format!("{:032x}.bin", self.key)
    }

    fn checksum(&self, binary: &[u8]) -> [u8; 16] {
        hash([&self.key.to_le_bytes(), binary]).to_le_bytes()
    }
}

fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> u128 {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest128()
}
