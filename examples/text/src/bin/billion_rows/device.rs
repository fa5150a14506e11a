//! Parsing and grouping a piece on the device.

use crate::{Parsed, Summary, combine};
use cl_algorithms::prelude::*;
use cl_algorithms::{Result, device};

/// The name, and the value in tenths.
#[device]
fn reading(line: &[u8]) -> Option<(&[u8], i32)> {
    let cut = line.rfind(b';')?;
    let (name, number) = (line[..cut].trim_ascii(), line[cut + 1..].trim_ascii());
    let size = number.strip_prefix(b"-").unwrap_or(number);
    let point = size.len().checked_sub(2)?;
    if name.is_empty() || !size[0].is_ascii_digit() || size[point] != b'.' {
        return None;
    }
    let (whole, tenth): (u16, u8) = (size[..point].parse()?, size[point + 1..].parse()?);
    let tenths = 10 * whole as i32 + tenth as i32;
    Some((name, if size.len() < number.len() { -tenths } else { tenths }))
}

/// Also gives the number of lines.
pub(crate) fn parse(queue: &Queue, text: &[u8]) -> Result<(Parsed, usize)> {
    let lines = queue.upload(text)?.split(cl!(|byte| byte == b'\n'))?;
    let is_malformed = cl!(|line| reading(line).is_none() && !line.trim_ascii().is_empty());
    if let Some(bad) = lines.iter().position(is_malformed)? {
        return Ok((Err(bad), lines.len()));
    }
    let readings = lines.iter().filter_map(cl!(|line| reading(line)));
    let pairs = readings.map(cl!(|(name, tenths)| (name, (tenths, tenths, tenths as i64, 1i64))));
    let (names, summaries) = pairs.group_reduce(cl!(|a: Summary, b: Summary| combine(a, b)))?;
    Ok((Ok(names.to_vecs()?.into_iter().zip(summaries.to_vec()?).collect()), lines.len()))
}
