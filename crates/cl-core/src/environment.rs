//! The `CLKIT_*` variables. One that is blank counts as not set.

use crate::{Error, Result};
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

/// The value of a variable, trimmed and in lower case, as a `T`.
pub fn parsed_variable<T: FromStr<Err: Display>>(name: &'static str) -> Result<Option<T>> {
    let value = std::env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned();
    if value.is_empty() {
        return Ok(None);
    }
    let parsed = value.to_lowercase().parse::<T>();
    parsed.map(Some).map_err(|error| Error::Variable { name, value, problem: error.to_string() })
}

/// The path in a variable.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.to_string_lossy().trim().is_empty())
        .map(Into::into)
}

/// Whether a variable is switched on.
pub(crate) fn switch_variable(name: &'static str) -> Result<bool> {
    Ok(parsed_variable(name)?.is_some_and(|Switch(on)| on))
}

struct Switch(bool);

impl FromStr for Switch {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "1" | "true" | "on" | "yes" => Ok(Self(true)),
            "0" | "false" | "off" | "no" => Ok(Self(false)),
            _ => Err("use 1 or 0"),
        }
    }
}
