//! Today's listings against those of each release, which are in `released/VERSION/api/`.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::workspace::Workspace;

/// In a release's `proofs.rs`, this starts a line of a listing that the code below it vouches for.
const QUOTE: &str = "// Proves: ";

/// Fails if a program that was written against a release may no longer compile.
pub(super) fn check(workspace: &Workspace, today: &str) -> Result<()> {
    let shell = &workspace.shell;
    for release in workspace.releases()? {
        let listings = shell.read_dir(release.join("api"))?.into_iter();
        let released = listings.map(|file| shell.read_file(file)).collect::<Result<String, _>>()?;
        let proofs = release.join("src/proofs.rs");
        let problems = problems(&released, today, &shell.read_file(&proofs)?);
        ensure!(
            problems.is_empty(),
            "{}\nthe API breaks with a release. Undo that; or, where it is only more general, quote \
             the line after {QUOTE:?} in {}, above code that shows so",
            problems.join("\n"),
            proofs.display(),
        );
        compile_proofs(workspace, &release)?;
    }
    Ok(())
}

fn compile_proofs(workspace: &Workspace, release: &Path) -> Result<()> {
    let check = super::cargo(workspace).args(["check", "--quiet", "--lib", "--manifest-path"]);
    Ok(check.arg(release.join("Cargo.toml")).quiet().run()?)
}

fn problems(released: &str, today: &str, proofs: &str) -> Vec<String> {
    let quoted = proofs.lines().filter_map(|line| line.trim().strip_prefix(QUOTE));
    let quoted = BTreeSet::from_iter(quoted);
    let (gone, rivals) = (gone(released, today), rivals(released, today));
    let needless = quoted.iter().filter(|line| !gone.contains(*line) && !rivals.contains(*line));
    let gone = gone.difference(&quoted).map(|line| format!("gone: {line}"));
    let rivals =
        rivals.difference(&quoted).map(|line| format!("named as a released method: {line}"));
    gone.chain(rivals).chain(needless.map(|line| format!("needs no proof: {line}"))).collect()
}

/// No program leans on a type's lack of an auto trait.
fn gone<'a>(released: &'a str, today: &str) -> BTreeSet<&'a str> {
    let today = HashSet::<_>::from_iter(today.lines().map(without_private_fields));
    let is_lack = |line: &str| line.starts_with("impl") && line.contains(" !");
    let is_gone = |line: &&str| !today.contains(&without_private_fields(line)) && !is_lack(line);
    released.lines().filter(is_gone).collect()
}

/// A tuple struct whose fields are all private, `Name(_, _)`, is as opaque as any other.
fn without_private_fields(line: &str) -> String {
    if line.starts_with("pub struct ")
        && let Some((name, rest)) = line.split_once("(_")
        && let Some(bounds) = rest.trim_start_matches(", _").strip_prefix(')')
    {
        return [name, bounds].concat();
    }
    line.into()
}

/// The new methods that could make a released call ambiguous, or take it over.
fn rivals<'a>(released: &str, today: &'a str) -> BTreeSet<&'a str> {
    let traits = HashSet::<_>::from_iter(today.lines().filter_map(trait_name));
    let old = HashSet::<_>::from_iter(released.lines().filter_map(Method::of));
    let is_released = |owner: &str| old.iter().any(|method| method.owner == owner);
    let is_rival = |new: Method| {
        let competes = |old: &Method| {
            traits.contains(&*new.owner) || traits.contains(&*old.owner) && is_released(&new.owner)
        };
        !old.contains(&new) && old.iter().any(|old| old.name == new.name && competes(old))
    };
    today.lines().filter(|line| Method::of(line).is_some_and(is_rival)).collect()
}

fn trait_name(line: &str) -> Option<&str> {
    let rest = ["pub trait ", "pub unsafe trait "].iter().find_map(|p| line.strip_prefix(p))?;
    rest.split(['<', ' ']).next()?.trim_end_matches(':').rsplit("::").next()
}

#[derive(PartialEq, Eq, Hash)]
struct Method {
    /// The name of its type or trait.
    owner: String,
    name: String,
}

impl Method {
    fn of(line: &str) -> Option<Self> {
        let (mut path, mut depth) = (String::new(), 0);
        for letter in line.split_once(" fn ")?.1.replace("->", "").chars() {
            match letter {
                '<' => depth += 1,
                '>' => depth -= 1,
                '(' if depth == 0 => break,
                _ if depth == 0 => path.push(letter),
                _ => {}
            }
        }
        let mut parts = path.rsplit("::").map(String::from);
        let (name, owner) = (parts.next()?, parts.next()?);
        owner.starts_with(char::is_uppercase).then_some(Self { owner, name })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = "pub trait a::Sort: a::Sealed\n\
        pub fn a::Sort::sort<B: Fn(u8) -> (u8, u8)>(&mut self, B)\n\
        pub fn a::Buffer<T>::len(&self) -> usize\n\
        impl<T> !core::marker::Sync for a::Buffer<T>\n";

    fn after_adding(lines: &str) -> Vec<String> {
        problems(RELEASED, &format!("{RELEASED}{lines}"), "")
    }

    #[test]
    fn a_line_that_changed_needs_a_proof_and_no_other_has_one() {
        let line = "pub fn a::Buffer<T>::len(&self) -> usize";
        let (today, proofs) = (RELEASED.replace("usize", "u64"), format!("    {QUOTE}{line}"));
        assert_eq!(problems(RELEASED, &today, ""), [format!("gone: {line}")]);
        assert_eq!(problems(RELEASED, &today, &proofs), [""; 0]);
        assert_eq!(problems(RELEASED, RELEASED, &proofs), [format!("needs no proof: {line}")]);
    }

    #[test]
    fn an_auto_trait_may_come_but_not_go() {
        let gained = RELEASED.replace('!', "");
        assert_eq!(problems(RELEASED, &gained, ""), [""; 0]);
        assert_eq!(problems(&gained, RELEASED, "").len(), 1);
    }

    #[test]
    fn private_fields_may_change_unless_others_are_public() {
        let line = |fields| format!("pub struct a::Map<T>{fields} where T: a::Key");
        assert_eq!(problems(&line("(_)"), &line("(_, _)"), ""), [""; 0]);
        assert_eq!(problems(&line("(_, _)"), &line(""), ""), [""; 0]);
        assert_eq!(problems(&line("(_, pub u8)"), &line("(_, _, pub u8)"), "").len(), 1);
    }

    #[test]
    fn a_new_method_must_not_compete_with_a_released_one() {
        for rival in [
            "pub trait a::Rank<T>\npub fn a::Rank::sort(self)",
            "pub fn a::Sort::len(self)",
            "pub const fn a::Buffer<T>::sort(&self)",
        ] {
            let method = rival.lines().last().unwrap();
            assert_eq!(after_adding(rival), [format!("named as a released method: {method}")]);
        }
        for other in ["pub fn a::Sort::rank(self)", "pub fn a::List::sort()", "pub fn a::sort()"] {
            assert_eq!(after_adding(other), [""; 0]);
        }
    }
}
