//! The `CLKIT_*` variables. One that is blank counts as not set.

use crate::{Error, Result};
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

/// The value of a variable, bare and in lower case, as a `T`.
pub fn parsed_variable<T: FromStr<Err: Display>>(name: &'static str) -> Result<Option<T>> {
    let value = bare(&std::env::var_os(name).unwrap_or_default().to_string_lossy()).to_owned();
    if value.is_empty() {
        return Ok(None);
    }
    let parsed = value.to_lowercase().parse::<T>();
    parsed.map(Some).map_err(|error| Error::Variable { name, value, problem: error.to_string() })
}

/// The path in a variable. A `~` at its start is the home folder.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name)?;
    let path = value.to_str().map_or(PathBuf::from(&value), |text| bare(text).into());
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => Some(home.join(rest)),
        _ => Some(path).filter(|path| !path.as_os_str().is_empty()),
    }
}

/// Whether a variable is switched on.
pub(crate) fn switch_variable(name: &'static str) -> Result<bool> {
    Ok(parsed_variable(name)?.is_some_and(|Switch(on)| on))
}

/// The size in a variable.
pub(crate) fn bytes_variable(name: &'static str) -> Result<Option<usize>> {
    Ok(parsed_variable(name)?.map(|Bytes(bytes)| bytes))
}

/// Without the spaces, line ends and quotes that Windows's `set` and files of variables leave in.
fn bare(value: &str) -> &str {
    let value = value.trim();
    let unquoted = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    unquoted('"').or(unquoted('\'')).unwrap_or(value).trim()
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

/// As for `du`, `k` and `kib` are 1024 bytes, and `kb` is 1000.
struct Bytes(usize);

impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, unit) =
            text.split_at(text.find(['b', 'k', 'm', 'g', 't']).unwrap_or(text.len()));
        let power = unit.chars().next().and_then(|prefix| "kmgt".find(prefix)).map_or(0, |i| i + 1);
        let scale = match &unit[power.min(1)..] {
            "b" | "bytes" => Some(1000f64),
            "" | "i" | "ib" => Some(1024f64),
            _ => None,
        };
        let number = number.trim().replace('_', "").parse::<f64>().ok();
        let bytes = number.zip(scale).map(|(number, scale)| number * scale.powi(power as i32));
        let bytes = bytes.filter(|bytes| bytes.is_finite() && *bytes >= 0.0);
        bytes.map(|bytes| Self(bytes as usize)).ok_or("use a size such as 0, 4096, 512M or 1.5 GiB")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        let read = |text: &str| bare(text).to_lowercase().parse().ok().map(|Bytes(bytes)| bytes);
        let good = [
            ("0", 0),
            ("4096\r", 4096),
            ("1_000 B", 1000),
            ("1e6", 1_000_000),
            ("\"512M\"", 512 << 20),
            ("' 64 KiB '", 64 << 10),
            ("1.5Gi", 3 << 29),
            ("2 GB", 2_000_000_000),
            ("1e30", usize::MAX),
        ];
        for (text, bytes) in good {
            assert_eq!(read(text), Some(bytes), "{text:?}");
        }
        for text in ["lots", "-1", "M", "1,5G", "5 MiBs", "50%", "nan", "inf", "1ké", "\""] {
            assert_eq!(read(text), None, "{text:?}");
        }
    }
}
