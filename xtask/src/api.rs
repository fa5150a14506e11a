//! `cargo xtask api`: the public surface of each library, against the listings in `api/`.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::workspace::Workspace;

/// Each library, with the features that users may switch on.
const LIBRARIES: [(&str, &str); 5] = [
    ("cl-worksize", ""),
    ("cl-core", "ndarray"),
    ("cl-kernels", ""),
    ("cl-algorithms", ""),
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
    let mut changed = Vec::new();
    for (library, features) in LIBRARIES {
        let path = workspace.root().join(format!("api/{library}.txt"));
        let listing = list(workspace, library, features)?;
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

fn list(workspace: &Workspace, library: &str, features: &str) -> Result<String> {
    // The JSON of rustdoc is unstable, and the switch for it would rebuild the usual target folder.
    let target = workspace.scratch_dir().join("api");
    let rustdoc = workspace.cargo().env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", &target);
    rustdoc
        .args(["rustdoc", "--quiet", "--lib", "--package", library, "--features", features])
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .quiet()
        .run()?;
    let json = target.join(format!("doc/{}.json", library.replace('-', "_")));
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.context(concat!("the listings need Rust ", env!("CARGO_PKG_RUST_VERSION")))?;

    // A trait's functions are listed with the trait, and not again for each type that has them.
    let is_trait_impl = |line: &str| line.contains("impl") && line.contains(" for ");
    let impls = api.items().filter(|item| is_trait_impl(&item.to_string()));
    let impls: HashSet<_> = impls.map(|item| item.id()).collect();
    let listed = api.items().filter_map(|item| {
        let line = format!("{item}\n");
        let is_in_impl = item.parent_id().is_some_and(|parent| impls.contains(&parent));
        let is_repeat = is_in_impl && !line.starts_with("pub type");
        let is_unlisted =
            UNLISTED_TRAITS.iter().any(|name| line.contains(&format!(":{name} for ")));
        (!is_repeat && !is_unlisted).then_some(line)
    });
    let mut seen = HashSet::new();
    Ok(listed.filter(|line| seen.insert(line.clone())).collect())
}
