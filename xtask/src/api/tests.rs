//! The JSON is written here, since what rustdoc writes depends on the toolchain.

use serde_json::{Value, json};

use super::*;

/// A crate whose root is item 0. An item is its id, name and content; a path is a definition's.
fn library(items: &[(u32, &str, Value)], paths: &[(u32, &str)]) -> Result<Crate> {
    let mut library = json!({
        "root": 0, "includes_private": false, "index": {}, "paths": {}, "external_crates": {},
        "target": { "triple": "", "target_features": [] }, "format_version": 0,
    });
    for (id, name, inner) in items {
        library["index"][id.to_string()] = json!({
            "id": id, "crate_id": 0, "name": (!name.is_empty()).then_some(name), "inner": inner,
            "visibility": "public", "links": {}, "attrs": [],
        });
    }
    for (id, path) in paths {
        let path = Vec::from_iter(path.split("::"));
        let crate_id = u32::from(path[0] != items[0].1);
        library["paths"][id.to_string()] =
            json!({ "crate_id": crate_id, "path": path, "kind": "struct" });
    }
    Ok(serde_json::from_value(library)?)
}

fn module(items: &[u32]) -> Value {
    json!({ "module": { "is_crate": false, "items": items, "is_stripped": false } })
}

/// `pub use` of the item `id`, under `name` or as a glob.
fn export(id: u32, name: &str) -> Value {
    json!({ "use": { "source": "", "name": name, "id": id, "is_glob": name == "*" } })
}

fn generics() -> Value {
    json!({ "params": [], "where_predicates": [] })
}

fn unit(impls: &[u32]) -> Value {
    json!({ "struct": { "kind": "unit", "generics": generics(), "impls": impls } })
}

fn mention(id: u32) -> Value {
    json!({ "resolved_path": { "path": "_", "id": id } })
}

fn implementation(of: u32, on: u32) -> Value {
    json!({ "impl": {
        "trait": mention(of)["resolved_path"], "for": mention(on), "generics": generics(),
        "items": [], "provided_trait_methods": [],
        "is_unsafe": false, "is_negative": false, "is_synthetic": false,
    } })
}

/// The listing of `user`, which mentions two items that `base` defines in private modules.
fn listing(first: &str, second: &str) -> Result<String> {
    let (buffer, handle) = (format!("base::{first}::Buffer"), format!("base::{second}::Handle"));
    let base = [
        (0, "base", module(&[1, 2])),
        (1, "raw", module(&[6, 7, 8])),
        (2, "", export(3, "*")),
        (3, first, module(&[4])),
        (4, "Buffer", unit(&[])),
        (5, "Handle", unit(&[])),
        (6, "", export(4, "Buffer")),
        (7, "", export(5, "Raw")),
        (8, "", export(1, "again")),
    ];
    let base = library(&base, &[(4, &buffer), (5, &handle)])?;

    let others = json!({ "tuple": ([12, 13, 14].map(mention)) });
    let user = [
        (0, "user", module(&[1, 2, 6])),
        (1, "sequence", module(&[3])),
        (2, "", export(3, "Map")),
        (3, "Map", unit(&[4, 5])),
        (4, "", implementation(10, 3)),
        (5, "", implementation(11, 3)),
        (6, "Others", json!({ "type_alias": { "type": others, "generics": generics() } })),
    ];
    let paths = [
        (3, "user::sequence::Map"),
        (10, &buffer),
        (11, &handle),
        (12, &format!("user::{first}::sealed::Sealed")),
        (13, "core::ops::range::Range"),
        (14, "bytemuck::pod::Pod"),
    ];
    Ok(list_all(vec![base, library(&user, &paths)?])?.remove(1))
}

#[test]
fn mentions_have_the_shortest_public_path_and_items_keep_each_of_theirs() -> Result<()> {
    let expected = [
        "pub mod user",
        "pub mod user::sequence",
        "pub struct user::sequence::Map",
        "impl base::Buffer for user::Map",
        "impl base::raw::Raw for user::Map",
        "pub struct user::Map",
        "pub type user::Others = (user::Sealed, core::ops::Range, bytemuck::Pod)",
    ];
    assert_eq!(Vec::from_iter(listing("a", "z")?.lines()), expected);
    Ok(())
}

#[test]
fn moving_items_between_private_modules_changes_neither_lines_nor_their_order() -> Result<()> {
    assert_eq!(listing("a", "z")?, listing("z", "a")?);
    Ok(())
}

/// The implied listing of `user`, which has `items` and exports all of `base`.
fn implied(items: &[(u32, &str, Value)], private: &[(u32, &str, Value)]) -> Result<Vec<String>> {
    let opaque =
        json!({ "struct": { "kind": { "tuple": [null] }, "generics": generics(), "impls": [] } });
    let base = library(&[(0, "base", module(&[1])), (1, "Queue", opaque)], &[(1, "base::Queue")])?;
    let glob = json!({ "use": { "source": "base", "name": "base", "id": null, "is_glob": true } });
    let root = Vec::from_iter(items.iter().map(|item| item.0).chain([99]));
    let all = [&[(0, "user", module(&root)), (99, "", glob)], items, private].concat();
    let paths = Vec::from_iter(all[2..].iter().map(|(id, name, _)| (*id, format!("user::{name}"))));
    let paths = Vec::from_iter(paths.iter().map(|(id, path)| (*id, &**path)));
    let listing = list_all(vec![base, library(&all, &paths)?])?.remove(2);
    Ok(listing.lines().map(String::from).collect())
}

#[test]
fn an_item_hides_the_name_that_a_glob_gave() -> Result<()> {
    assert_eq!(implied(&[], &[])?, ["user::Queue is base::Queue"]);
    assert_eq!(implied(&[(1, "Queue", unit(&[]))], &[])?, ["user::Queue has only the fields []"]);
    Ok(())
}

#[test]
fn an_exhaustive_enum_implies_its_variants() -> Result<()> {
    let variant = json!({ "variant": { "kind": "plain", "discriminant": null } });
    let side = json!({ "enum": {
        "generics": generics(), "has_stripped_variants": false, "variants": [2], "impls": [],
    } });
    let lines = implied(&[(1, "Side", side)], &[(2, "Left", variant)])?;
    assert_eq!(
        lines[1..],
        ["user::Side has only the variants [Left]", "user::Side::Left has only the fields []"]
    );
    Ok(())
}

#[test]
fn only_a_trait_that_programs_can_implement_implies_what_it_requires() -> Result<()> {
    let below = |supertraits: &[u32]| {
        let bounds = Vec::from_iter(supertraits.iter().map(|&id| {
            let path = &mention(id)["resolved_path"];
            json!({ "trait_bound": { "trait": path, "generic_params": [], "modifier": "none" } })
        }));
        json!({ "trait": {
            "is_auto": false, "is_unsafe": false, "is_dyn_compatible": false, "items": [5],
            "generics": generics(), "bounds": bounds, "implementations": [],
        } })
    };
    let item = json!({ "assoc_type": { "generics": generics(), "bounds": [], "type": null } });
    let public = [(1, "Open", below(&[])), (2, "Shut", below(&[4])), (3, "Heir", below(&[1, 2]))];
    let lines = implied(&public, &[(4, "Sealed", below(&[])), (5, "Item", item)])?;
    assert_eq!(lines, ["user::Open requires [Item]", "user::Queue is base::Queue"]);
    Ok(())
}
