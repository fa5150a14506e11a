//! Naming each item by its shortest public path. Rustdoc names it by the module that defines it.

use std::collections::{HashMap, HashSet, VecDeque};

use anyhow::Result;
use rustdoc_types::{Crate, Id, ItemEnum};
use serde_json::Value;

/// These export their items from modules one level down; other crates are taken to at their root.
pub(super) const STANDARD_CRATES: [&str; 3] = ["core", "alloc", "std"];

type Path = Vec<String>;

/// The shortest public path of each of the libraries' items, by the path of its definition.
#[derive(Default)]
pub(super) struct PublicPaths(HashMap<Path, Path>);

impl PublicPaths {
    /// Follows the public modules and re-exports of `library`, for the items that it defines.
    pub(super) fn add(&mut self, library: &Crate) {
        let root = Vec::from_iter(library.index[&library.root].name.clone());
        let mut modules = VecDeque::from([(library.root, root, HashSet::new())]);
        while let Some((module, prefix, mut entered)) = modules.pop_front() {
            let Some(ItemEnum::Module(contents)) =
                library.index.get(&module).map(|item| &item.inner)
            else {
                continue;
            };
            // Re-exports can form a cycle.
            if !entered.insert(module) {
                continue;
            }
            for item in contents.items.iter().filter_map(|id| library.index.get(id)) {
                let (id, name) = match &item.inner {
                    ItemEnum::Use(import) => (import.id, (!import.is_glob).then_some(&import.name)),
                    _ => (Some(item.id), item.name.as_ref()),
                };
                let Some(id) = id else { continue };
                let path = Vec::from_iter(prefix.iter().chain(name).cloned());
                if let Some(ItemEnum::Module(_)) = library.index.get(&id).map(|item| &item.inner) {
                    modules.push_back((id, path, entered.clone()));
                } else if let Some(definition) = library.paths.get(&id)
                    && definition.crate_id == 0
                    && name.is_some_and(|name| name != "_")
                {
                    let best = self.0.entry(definition.path.clone()).or_insert(path.clone());
                    if (path.len(), &path) < (best.len(), best) {
                        *best = path;
                    }
                }
            }
        }
    }

    pub(super) fn public(&self, definition: &[String]) -> Option<&Path> {
        self.0.get(definition)
    }

    /// An item that has no public path, such as a sealed trait, gets its crate and its name.
    fn of(&self, definition: &[String]) -> Path {
        self.public(definition).cloned().unwrap_or_else(|| {
            let kept = if STANDARD_CRATES.contains(&&*definition[0]) { 2 } else { 1 };
            let mut path = definition.to_vec();
            path.drain(kept.min(path.len() - 1)..path.len() - 1);
            path
        })
    }

    /// The JSON of `library`, in which every mention of a type or trait has its public path.
    ///
    /// `public_api` sorts by the text of a line, and has its own choice among an item's paths. So
    /// each mention is pointed at a new entry of `paths`, which is all that is known of it.
    pub(super) fn rewrite(&self, mut library: Crate) -> Result<String> {
        let ids = library.paths.keys().chain(library.index.keys());
        let unused = ids.map(|id| id.0).max().unwrap_or_default() + 1;
        let mut aliases = HashMap::new();
        for ((id, mut summary), alias) in library.paths.clone().into_iter().zip(unused..) {
            summary.path = self.of(&summary.path);
            library.paths.insert(Id(alias), summary);
            aliases.insert(id.0.into(), alias);
        }
        let mut json = serde_json::to_value(library)?;
        redirect(&mut json, &aliases);
        Ok(json.to_string())
    }
}

/// Replaces the id of every `rustdoc_types::Path` in `json`.
fn redirect(json: &mut Value, aliases: &HashMap<u64, u32>) {
    match json {
        Value::Array(values) => values.iter_mut().for_each(|value| redirect(value, aliases)),
        Value::Object(fields) => {
            if fields.contains_key("path")
                && let Some(id) = fields.get_mut("id")
                && let Some(&alias) = id.as_u64().and_then(|id| aliases.get(&id))
            {
                *id = alias.into();
            }
            fields.values_mut().for_each(|value| redirect(value, aliases));
        }
        _ => {}
    }
}
