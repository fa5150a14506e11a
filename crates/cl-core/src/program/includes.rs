//! The files that a program may include, so that a change to one is a miss in the caches.
//!
//! The driver's preprocessor does the including. This finds more than that reads, never less: it
//! ignores comments and conditions, and takes every file that a name could mean.

use super::builder::read_source;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Default, PartialEq)]
pub(super) struct Includes {
    /// Each path with its text.
    pub(super) files: Vec<(String, String)>,
    /// Whether there may be others, because a macro gives a name or a file cannot be read.
    pub(super) is_partial: bool,
}

impl Includes {
    /// What `source` may include from `folders`, or from the working folder as some drivers do.
    pub(super) fn of(source: &str, folders: &[PathBuf]) -> Self {
        let mut includes = Self::default();
        let mut seen = HashSet::new();
        let mut wanted = includes.candidates(source, Path::new(""), folders);
        while let Some(path) = wanted.pop() {
            // A link to a file has other neighbours than the file has.
            let folder = path.parent().unwrap_or(Path::new(""));
            if !path.is_file()
                || !seen.insert((path.canonicalize().ok(), folder.canonicalize().ok()))
            {
                continue;
            }
            let text = read_source(&path).unwrap_or_else(|_| {
                includes.is_partial = true;
                String::new()
            });
            wanted.extend(includes.candidates(&text, folder, folders));
            includes.files.push((path.to_string_lossy().into_owned(), text));
        }
        includes
    }

    fn candidates(&mut self, text: &str, beside: &Path, folders: &[PathBuf]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (at, word) in text.match_indices("include") {
            // The bracket is that of `__has_include`.
            let rest = text[at + word.len()..].trim_start_matches([' ', '\t', '(']);
            match rest.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>', '\n']).next())
            {
                Some(name) => {
                    let folders = folders.iter().map(PathBuf::as_path);
                    paths.extend(folders.chain([beside, Path::new("")]).map(|f| f.join(name)));
                }
                None => self.is_partial |= text[..at].trim_end_matches([' ', '\t']).ends_with('#'),
            }
        }
        paths
    }
}
