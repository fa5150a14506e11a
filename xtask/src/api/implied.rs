//! What programs lean on though no signature shows it. Each fact is a line, so that an addition
//! which breaks programs, such as a variant of an exhaustive enum, makes a line go.

use std::collections::{BTreeSet, HashMap, HashSet};

use rustdoc_types::{
    Attribute, Crate, GenericBound, Id, Item, ItemEnum, StructKind, Trait, VariantKind,
};

use super::paths::PublicPaths;

/// The facts about the items of `libraries`, in the order of the alphabet.
pub(super) fn lines(libraries: &[Crate], paths: &PublicPaths) -> BTreeSet<String> {
    let traits = Traits::of(libraries, paths);
    let mut lines = BTreeSet::new();
    for library in libraries {
        for (id, item) in &library.index {
            let Some(path) = public_path(library, paths, id) else { continue };
            match &item.inner {
                ItemEnum::Struct(inner) => {
                    let fields = match &inner.kind {
                        StructKind::Unit => Some(&[][..]),
                        StructKind::Plain { fields, has_stripped_fields: false } => {
                            Some(&fields[..])
                        }
                        // A tuple's own line shows all its fields.
                        _ => None,
                    };
                    lines.extend(fields.and_then(|ids| all("fields", &path, item, ids, library)));
                }
                ItemEnum::Enum(inner) => {
                    lines.extend(all("variants", &path, item, &inner.variants, library));
                    let variants = inner.variants.iter().map(|id| &library.index[id]);
                    lines.extend(variants.filter_map(|variant| fields_of(variant, &path, library)));
                }
                ItemEnum::Trait(inner) => {
                    lines.extend(inner.is_dyn_compatible.then(|| format!("dyn {path}")));
                    if !traits.is_sealed(&path) {
                        let required = inner.items.iter().filter(|id| is_required(library, id));
                        lines.insert(format!("{path} requires {}", names(library, required)));
                    }
                }
                _ => {}
            }
        }
        lines.extend(exported_by_glob(library, libraries));
    }
    lines
}

fn public_path(library: &Crate, paths: &PublicPaths, id: &Id) -> Option<String> {
    Some(paths.public(&library.paths.get(id)?.path)?.join("::"))
}

fn names<'a>(library: &Crate, ids: impl IntoIterator<Item = &'a Id>) -> String {
    let names = ids.into_iter().filter_map(|id| library.index.get(id)?.name.as_deref());
    format!("[{}]", Vec::from_iter(BTreeSet::from_iter(names)).join(", "))
}

/// Programs may match on, or build, all the parts of an item that is not `non_exhaustive`.
fn all(parts: &str, path: &str, item: &Item, ids: &[Id], library: &Crate) -> Option<String> {
    let is_exhaustive = !item.attrs.contains(&Attribute::NonExhaustive);
    is_exhaustive.then(|| format!("{path} has only the {parts} {}", names(library, ids)))
}

fn fields_of(variant: &Item, parent: &str, library: &Crate) -> Option<String> {
    let ItemEnum::Variant(inner) = &variant.inner else { return None };
    let fields = match &inner.kind {
        VariantKind::Plain => &[][..],
        VariantKind::Struct { fields, has_stripped_fields: false } => fields,
        _ => return None,
    };
    all("fields", &format!("{parent}::{}", variant.name.as_ref()?), variant, fields, library)
}

fn is_required(library: &Crate, id: &Id) -> bool {
    match library.index.get(id).map(|item| &item.inner) {
        Some(ItemEnum::Function(function)) => !function.has_body,
        Some(ItemEnum::AssocConst { value, .. }) => value.is_none(),
        Some(ItemEnum::AssocType { type_, .. }) => type_.is_none(),
        _ => false,
    }
}

/// The names that `pub use other::*` gives at the root. An item of the same name would hide one.
fn exported_by_glob(library: &Crate, libraries: &[Crate]) -> Vec<String> {
    let own = HashSet::<_>::from_iter(root_items(library).filter_map(name_of));
    let root = library.index[&library.root].name.as_deref().unwrap_or_default();
    let mut lines = Vec::new();
    for item in root_items(library) {
        if let ItemEnum::Use(import) = &item.inner
            && import.is_glob
            && let Some(other) = libraries
                .iter()
                .find(|other| other.index[&other.root].name.as_ref() == Some(&import.source))
        {
            let seen = root_items(other).filter_map(name_of).filter(|name| !own.contains(name));
            lines.extend(seen.map(|name| format!("{root}::{name} is {}::{name}", import.source)));
        }
    }
    lines
}

/// The items at the root of `library`, with those of its own modules that it exports by a glob.
fn root_items(library: &Crate) -> impl Iterator<Item = &Item> {
    let (mut modules, mut entered, mut items) = (vec![library.root], HashSet::new(), Vec::new());
    while let Some(module) = modules.pop() {
        if let Some(ItemEnum::Module(contents)) = library.index.get(&module).map(|item| &item.inner)
            && entered.insert(module)
        {
            for item in contents.items.iter().filter_map(|id| library.index.get(id)) {
                if let ItemEnum::Use(import) = &item.inner {
                    modules.extend(import.id.filter(|_| import.is_glob));
                }
                items.push(item);
            }
        }
    }
    items.into_iter()
}

fn name_of(item: &Item) -> Option<&str> {
    match &item.inner {
        ItemEnum::Use(import) => (!import.is_glob).then_some(&import.name),
        _ => item.name.as_deref(),
    }
}

/// The supertraits within the libraries of each public trait. One with no public path is `None`.
struct Traits(HashMap<String, Vec<Option<String>>>);

impl Traits {
    fn of(libraries: &[Crate], paths: &PublicPaths) -> Self {
        let roots =
            libraries.iter().filter_map(|library| library.index[&library.root].name.clone());
        let roots = HashSet::<_>::from_iter(roots);
        let supertraits = |library: &Crate, inner: &Trait| {
            let ids = inner.bounds.iter().filter_map(|bound| match bound {
                GenericBound::TraitBound { trait_, .. } => Some(trait_.id),
                _ => None,
            });
            // Rustdoc has no path at all for a hidden item.
            let is_ours =
                |id: &Id| library.paths.get(id).is_none_or(|s| roots.contains(&s.path[0]));
            Vec::from_iter(ids.filter(is_ours).map(|id| public_path(library, paths, &id)))
        };
        let mut traits = HashMap::new();
        for library in libraries {
            for (id, item) in &library.index {
                if let (ItemEnum::Trait(inner), Some(path)) =
                    (&item.inner, public_path(library, paths, id))
                {
                    traits.insert(path, supertraits(library, inner));
                }
            }
        }
        Self(traits)
    }

    /// Whether no program can implement it, since it cannot name one of the supertraits.
    fn is_sealed(&self, path: &str) -> bool {
        let mut supertraits = self.0.get(path).into_iter().flatten();
        supertraits.any(|supertrait| supertrait.as_ref().is_none_or(|path| self.is_sealed(path)))
    }
}
