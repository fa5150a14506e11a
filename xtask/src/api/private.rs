//! Finding private module paths in the text of the listings.

use std::collections::{BTreeSet, HashSet};

use super::paths::STANDARD_CRATES;

/// The paths in `listings` that go through a module which they do not list as public.
pub(super) fn paths_in(listings: &str) -> BTreeSet<&str> {
    let public: HashSet<_> =
        listings.lines().filter_map(|line| line.strip_prefix("pub mod ")).collect();
    let is_private = |path: &&str| {
        let Some((parent, _)) = path.rsplit_once("::") else { return false };
        // `half::f16` is a type.
        let is_module =
            |name: &&str| name.starts_with(char::is_lowercase) && !name.ends_with("f16");
        let modules = Vec::from_iter(parent.split("::").take_while(is_module));
        match modules[..] {
            [] | [_] => false,
            [name, _] if STANDARD_CRATES.contains(&name) => false,
            _ => !public.contains(&*modules.join("::")),
        }
    };
    let words = listings.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    words.map(|word| word.trim_matches(':')).filter(is_private).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_paths_through_private_modules_only() {
        let listing = "pub mod a::raw\n\
            pub fn a::Queue::new(a::raw::Handle, core::ops::Range<u8>) -> a::error::Result<()>\n\
            pub trait a::Sort: a::raw::sealed::Sealed + core::ops::arith::Add + b::pod::Pod\n";
        let private =
            ["a::error::Result", "a::raw::sealed::Sealed", "b::pod::Pod", "core::ops::arith::Add"];
        assert_eq!(paths_in(listing), private.into());
    }
}
