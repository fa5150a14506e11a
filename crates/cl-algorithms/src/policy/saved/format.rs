//! The text of a tuning file: a header, and then a table for each strategy with a line for each
//! engine. Names match in any letter case, with or without `-` and `_`.

use crate::policy::{Engine, Knob, Policy, Strategy, UNLIMITED, same_name, shipped};
use cl_core::Device;
use std::collections::HashMap;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

const VERSION: i64 = 1;
const HEADING: &str = "# Policies that clkit's tuner found. Edit or delete any line of a table.\n";

pub(super) type Policies = HashMap<(Strategy, Engine), Policy>;

/// What the policies were measured with. When one of these changes, they are stale.
fn identity(device: Device) -> [(&'static str, String); 2] {
    [("device", device.to_string()), ("driver", device.driver_version().into())]
}

pub(super) fn empty(device: Device) -> DocumentMut {
    let mut document = DocumentMut::new();
    document["version"] = VERSION.into();
    if let Some(mut key) = document.key_mut("version") {
        key.leaf_decor_mut().set_prefix(HEADING);
    }
    identity(device).into_iter().for_each(|(name, text)| document[name] = text.into());
    document
}

/// An error says why the file as a whole is of no use.
pub(super) fn parse(text: &str, device: Device) -> Result<DocumentMut, String> {
    let document: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| error.to_string().trim().to_owned())?;
    let field = |name| {
        let found = document.iter().find(|(key, _)| same_name(key, name));
        found.map(|(_, item)| item).ok_or_else(|| format!("it has no `{name}`; tune again"))
    };
    let version = field("version")?;
    if number(version) != Some(VERSION as usize) {
        return Err(format!("it has version {}, and this clkit reads {VERSION}", shown(version)));
    }
    for (name, wanted) in identity(device) {
        let found = field(name)?;
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
        if found.as_str().map(words) != Some(words(&wanted)) {
            return Err(format!("it is for {name} {}, not {wanted:?}; tune again", shown(found)));
        }
    }
    Ok(document)
}

/// The entries that can be obeyed, and the key of each other one with what is wrong with it.
pub(super) fn policies(
    document: &DocumentMut,
    device: Device,
) -> (Policies, Vec<(String, String)>) {
    let (mut policies, mut problems) = (Policies::new(), Vec::new());
    let in_header = |key| ["version", "device", "driver"].iter().any(|n| same_name(key, n));
    for (section, item) in document.iter().filter(|(key, _)| !in_header(key)) {
        let strategy = section.parse::<Strategy>().map_err(|error| error.to_string());
        let (strategy, engines) = match strategy.and_then(|s| Ok((s, table(item)?))) {
            Ok(found) => found,
            Err(problem) => {
                problems.push((format!("[{}]", section.escape_debug()), problem));
                continue;
            }
        };
        for (name, item) in engines.iter() {
            let mut add = || {
                let engine = name.parse::<Engine>().map_err(|error| error.to_string())?;
                if policies.contains_key(&(strategy, engine)) {
                    return Err("an earlier line is for the same engine".into());
                }
                policies.insert((strategy, engine), policy(item, device, strategy, engine)?);
                Ok(())
            };
            let key = format!("{strategy}.{}", name.escape_debug());
            problems.extend(add().err().map(|problem| (key, problem)));
        }
    }
    (policies, problems)
}

/// What an entry leaves out stays as shipped.
fn policy(
    item: &Item,
    device: Device,
    strategy: Strategy,
    engine: Engine,
) -> Result<Policy, String> {
    let mut policy = shipped(device, strategy, engine);
    let mut seen = Vec::new();
    for (name, item) in table(item)?.iter() {
        let Some(knob) = Knob::ALL.into_iter().find(|knob| same_name(name, knob.name())) else {
            return Err(format!("{name:?} is none of {}", Knob::ALL.map(Knob::name).join(", ")));
        };
        let value = number(item).ok_or_else(|| "it must be a whole number above 0".to_owned());
        let value = value.and_then(|value| knob.check(value, device, strategy).map(|()| value));
        let value = value.map_err(|rule| format!("{name} is {}, but {rule}", shown(item)))?;
        if seen.contains(&knob) {
            return Err(format!("it has {} twice", knob.name()));
        }
        seen.push(knob);
        policy = knob.set(policy, value);
    }
    Ok(policy)
}

fn table(item: &Item) -> Result<&dyn TableLike, String> {
    item.as_table_like().ok_or_else(|| format!("it is {}, not a table", shown(item)))
}

/// `64`, `64.0`, `"64"` or `inf`.
fn number(item: &Item) -> Option<usize> {
    let number = match item.as_value()? {
        Value::Integer(number) => *number.value() as f64,
        Value::Float(number) => *number.value(),
        Value::String(text) => text.value().trim().parse().ok()?,
        _ => return None,
    };
    (number >= 0.0 && number == number.trunc()).then_some(number as usize)
}

fn shown(item: &Item) -> String {
    match item.as_value() {
        Some(value) => value.clone().decorated("", "").to_string(),
        None => format!("a TOML {}", item.type_name()),
    }
}

/// The numbers that matter to the engine, and any other that is not as shipped.
pub(crate) fn entry(
    device: Device,
    strategy: Strategy,
    engine: Engine,
    policy: Policy,
) -> InlineTable {
    let shipped = shipped(device, strategy, engine);
    let matters = |knob: &Knob| {
        Knob::of(engine, strategy).contains(knob) || knob.get(policy) != knob.get(shipped)
    };
    let field = |knob: Knob| match knob.get(policy) {
        UNLIMITED => (knob.name(), Value::from(f64::INFINITY)),
        value => (knob.name(), Value::from(value as i64)),
    };
    Knob::ALL.into_iter().filter(matters).map(field).collect()
}

/// Puts `entry` in the place of every line for that engine, with `note` as its comment.
pub(super) fn insert(
    document: &mut DocumentMut,
    strategy: Strategy,
    engine: Engine,
    entry: InlineTable,
    note: &str,
) {
    let (mut section, name) = (strategy.to_string(), engine.to_string());
    for (key, item) in document.iter_mut().filter(|(key, _)| key.parse() == Ok(strategy)) {
        section = key.to_owned();
        if let Ok(mut engines) = std::mem::take(item).into_table() {
            engines.retain(|key, _| !same_name(key, &name));
            *item = Item::Table(engines);
        }
    }
    let engines = &mut document[&section];
    engines.or_insert(toml_edit::table())[&name] =
        Value::from(entry).decorated(" ", format!("  # {note}")).into();
}
