//! `cargo xtask api`: the public surface of each library, against the listings in `api/`.

mod paths;
mod private;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use public_api::PublicItem;
use public_api::tokens::Token;
use rustdoc_types::Crate;
use xshell::cmd;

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

/// Of the traits that the compiler implements, programs lean on `Send` and `Sync`.
const UNLISTED_TRAITS: [&str; 5] =
    ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"];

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
    for ((library, _), listing) in LIBRARIES.into_iter().zip(listings) {
        let path = workspace.root().join(format!("api/{library}.txt"));
        if options.update {
            shell.write_file(path, listing)?;
        } else if !shell.read_file(&path)?.lines().eq(listing.lines()) {
            let diff = cmd!(shell, "git --no-pager diff --no-index --unified=0 {path} -");
            diff.stdin(listing).ignore_status().quiet().run()?;
            changed.push(library);
        }
    }
    ensure!(
        changed.is_empty(),
        "the API of {} differs from its listing. A line that went or changed breaks programs; \
         if lines were only added, run `cargo xtask api --update`",
        changed.join(", ")
    );
    Ok(())
}

fn document(workspace: &Workspace, library: &str, features: &str) -> Result<Crate> {
    // The JSON of rustdoc is unstable, and the switch for it would rebuild the usual target folder.
    let target = workspace.scratch_dir().join("api");
    let rustdoc = workspace.cargo().env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", &target);
    rustdoc
        .args(["rustdoc", "--quiet", "--lib", "--package", library, "--features", features])
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .quiet()
        .run()?;
    let json = target.join(format!("doc/{}.json", library.replace('-', "_")));
    serde_json::from_str(&workspace.shell.read_file(json)?)
        .context(concat!("the listings need Rust ", env!("CARGO_PKG_RUST_VERSION")))
}

/// The listing of each library. They go together, since one names the items of another.
fn list_all(libraries: Vec<Crate>) -> Result<Vec<String>> {
    let mut paths = PublicPaths::default();
    libraries.iter().for_each(|library| paths.add(library));
    libraries.into_iter().map(|library| list(&paths.rewrite(library)?)).collect()
}

fn list(json: &str) -> Result<String> {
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
        let is_unlisted =
            UNLISTED_TRAITS.iter().any(|name| line.contains(&format!(":{name} for ")));
        (!is_repeat && !is_unlisted).then_some(line)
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
