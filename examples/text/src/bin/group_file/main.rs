//! `SELECT key, COUNT(*), SUM(value) FROM file GROUP BY key ORDER BY key`, for a key that is text.
//!
//! `cargo run --release --bin group_file sales.csv city price`

mod read;

use anyhow::{Context, Result};
use arrow_schema::DataType;
use cl_algorithms::arrow::Column;
use cl_algorithms::prelude::*;
use cl_algorithms::{List, Lists};
use clap::Parser;
use std::io::Write;
use std::path::PathBuf;

/// Groups a CSV or Parquet file by a column of text, and prints each group's rows and sum.
#[derive(Parser)]
struct Options {
    /// A file with a line of column names, or one whose name ends in .parquet
    file: PathBuf,
    /// The column to group by. Its nulls form one group, which comes last
    key: String,
    /// A column of numbers to sum. Its nulls are left out
    value: Option<String>,
    /// What stands between the fields of a CSV file
    #[arg(long, default_value_t = ',')]
    delimiter: char,
}

/// The rows, those that have a value, and the sum of those.
type Totals = (u64, u64, f64);

fn main() -> Result<()> {
    let Options { file, key, value, delimiter } = Options::parse();
    let wanted = [(Some(&key), DataType::LargeUtf8), (value.as_ref(), DataType::Float64)];
    let wanted = Vec::from_iter(wanted.into_iter().filter_map(|(name, ty)| Some((&name?[..], ty))));
    let columns = read::columns(&file, delimiter, &wanted);
    let columns = columns.with_context(|| format!("cannot read {}", file.display()))?;

    let queue = Queue::best()?;
    let (keys, has_key) = Lists::<u8>::from_nullable_arrow(&queue, &columns[0])?;
    let (values, has_value) = match columns.get(1) {
        Some(values) => Buffer::<f64>::from_nullable_arrow(&queue, values)?,
        None => (queue.zeroed(keys.len())?, queue.zeroed(keys.len())?),
    };

    // A null value has become zero, so it adds nothing.
    let totals = values.iter().zip(&has_value).map(cl!(|(value, has)| (1u64, has as u64, value)));
    let add = cl!(|a: Totals, b: Totals| (a.0 + b.0, a.1 + b.1, a.2 + b.2));
    let keyed = cl!(|(pair, has_key): ((List<u8>, Totals), bool)| has_key.then_some(pair));
    let (names, groups) =
        keys.iter().zip(totals).zip(&has_key).filter_map(keyed).group_reduce(add)?;
    let keyless = cl!(|(totals, has_key): (Totals, bool)| (!has_key).then_some(totals));
    let nulls = totals.zip(&has_key).filter_map(keyless).reduce(add)?;

    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let names = names.to_strings()?.into_iter().map(|name| format!("{name:?}"));
    for (name, (rows, valued, sum)) in
        names.zip(groups.to_vec()?).chain(nulls.map(|totals| ("NULL".into(), totals)))
    {
        match (&value, valued) {
            (None, _) => writeln!(out, "{name}\t{rows}")?,
            (_, 0) => writeln!(out, "{name}\t{rows}\tNULL")?,
            _ => writeln!(out, "{name}\t{rows}\t{sum}")?,
        }
    }
    Ok(out.flush()?)
}
