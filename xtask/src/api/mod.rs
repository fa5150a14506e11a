//! `cargo xtask api`: the public surface of each library, against the listings in `api/` and
//! those of each release.

mod implied;
mod paths;
mod private;
mod released;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use public_api::PublicItem;
use public_api::tokens::Token;
use rustdoc_types::Crate;
use xshell::{Cmd, cmd};

use self::paths::PublicPaths;
use crate::workspace::Workspace;

/// Each library, with the features that users may switch on.
const LIBRARIES: [(&str, &str); 5] = [
    ("cl-worksize", ""),
    ("cl-core", "ndarray"),
    ("cl-kernels", ""),
    ("cl-algorithms", "arrow,ndarray"),
    ("cl-conformance", ""),
];

/// The name of the listing, after those of the libraries, of what no signature shows.
const IMPLIED: &str = "implied";
/// Of the traits that the compiler implements, a library's listing has `Send` and `Sync`. These
/// matter to fewer readers.
const IMPLIED_TRAITS: [&str; 3] = ["Unpin", "UnwindSafe", "RefUnwindSafe"];
/// No stable program can name these.
const UNLISTED_TRAITS: [&str; 2] = ["Freeze", "UnsafeUnpin"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Rewrite the listings instead of comparing with them
    #[arg(long)]
    update: bool,
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let shell = &workspace.shell;
    let documents = LIBRARIES.iter().map(|(name, features)| document(workspace, name, features));
    let listings = list_all(documents.collect::<Result<_>>()?)?;
    let all = listings.concat();
    let private = private::paths_in(&all);
    ensure!(private.is_empty(), "the listings would hold private module paths: {private:?}");

    let mut changed = Vec::new();
    let names = LIBRARIES.into_iter().map(|(library, _)| library).chain([IMPLIED]);
    for (library, listing) in names.zip(listings) {
        let path = workspace.root().join(format!("api/{library}.txt"));
        if options.update {
            shell.write_file(path, listing)?;
        } else if !shell.read_file(&path)?.lines().eq(listing.lines()) {
            let diff = cmd!(shell, "git --no-pager diff --no-index --unified=0 {path} -");
            diff.stdin(listing).ignore_status().quiet().run()?;
            changed.push(library);
        }
    }
    released::check(workspace, &all)?;
    ensure!(
        changed.is_empty(),
        "the API differs from these listings: {}. If that is meant, run `cargo xtask api --update`",
        changed.join(", ")
    );
    Ok(())
}

/// The JSON of rustdoc is unstable, and the switch for it would rebuild the usual target folder.
fn target_dir(workspace: &Workspace) -> PathBuf {
    workspace.scratch_dir().join("api")
}

fn cargo(workspace: &Workspace) -> Cmd<'_> {
    workspace.cargo().env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", target_dir(workspace))
}

fn document(workspace: &Workspace, library: &str, features: &str) -> Result<Crate> {
    cargo(workspace)
        .args(["rustdoc", "--quiet", "--lib", "--package", library, "--features", features])
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .quiet()
        .run()?;
    let json = target_dir(workspace).join(format!("doc/{}.json", library.replace('-', "_")));
    serde_json::from_str(&workspace.shell.read_file(json)?)
        .context(concat!("the listings need Rust ", env!("CARGO_PKG_RUST_VERSION")))
}

/// The listing of each library, and then the implied one. They go together, since one names the items of another.
fn list_all(libraries: Vec<Crate>) -> Result<Vec<String>> {
    let mut paths = PublicPaths::default();
    libraries.iter().for_each(|library| paths.add(library));
    let mut implied =
        BTreeSet::from_iter(implied::lines(&libraries, &paths).into_iter().map(|line| line + "\n"));
    let mut listings = Vec::new();
    for library in libraries {
        let (auto, own): (Vec<_>, Vec<_>) = list(&paths.rewrite(library)?)?
            .into_iter()
            .partition(|line| implements(line, &IMPLIED_TRAITS));
        implied.extend(auto);
        listings.push(own.concat());
    }
    listings.push(String::from_iter(implied));
    Ok(listings)
}

fn implements(line: &str, traits: &[&str]) -> bool {
    traits.iter().any(|name| line.contains(&format!(":{name} for ")))
}

fn list(json: &str) -> Result<Vec<String>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, json)?;
    let api =
        public_api::Builder::from_rustdoc_json(file.path()).omit_blanket_impls(true).build()?;

    // A trait's functions are listed with the trait, and not again for each type that has them.
    let is_trait_impl = |line: &str| line.contains("impl") && line.contains(" for ");
    let impls = api.items().filter(|item| is_trait_impl(&item.to_string()));
    let impls: HashSet<_> = impls.map(|item| item.id()).collect();
    let listed = api.items().filter_map(|item| {
        let line = line_of(item);
        let is_in_impl = item.parent_id().is_some_and(|parent| impls.contains(&parent));
        let is_repeat = is_in_impl && !line.starts_with("pub type");
        (!is_repeat && !implements(&line, &UNLISTED_TRAITS)).then_some(line)
    });
    let mut seen = HashSet::new();
    Ok(listed.filter(|line| seen.insert(line.clone())).collect())
}

/// `public_api` leaves the colon out of `Sequence<Item: Element>`, which joins a name to a path.
fn line_of(item: &PublicItem) -> String {
    let (mut line, mut follows_name) = (String::new(), false);
    for token in item.tokens() {
        let is_name = matches!(token, Token::Identifier(_));
        line.extend([if is_name && follows_name { ": " } else { "" }, token.text()]);
        follows_name = is_name;
    }
    line + "\n"
}
