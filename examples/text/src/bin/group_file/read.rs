//! Some columns of a CSV or Parquet file.

use anyhow::{Context, Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatchReader, StringArray, new_empty_array};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_csv::reader::{Format, ReaderBuilder};
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

const BATCH_ROWS: usize = 1 << 14;

/// The columns of these names, cast to these types.
pub(crate) fn columns(
    path: &Path,
    delimiter: char,
    wanted: &[(&str, DataType)],
) -> Result<Vec<ArrayRef>> {
    let batches = open(path, delimiter)?;
    let schema = batches.schema();
    let places =
        wanted.iter().map(|(name, _)| place_of(name, &schema)).collect::<Result<Vec<_>>>()?;
    let mut parts = Vec::from_iter(wanted.iter().map(|(_, ty)| vec![new_empty_array(ty)]));
    for batch in batches {
        let batch = batch?;
        for ((parts, place), (name, ty)) in parts.iter_mut().zip(&places).zip(wanted) {
            parts.push(
                cast(batch.column(*place), ty)
                    .with_context(|| format!("in the column {name:?}"))?,
            );
        }
    }
    let join = |parts: &Vec<ArrayRef>| {
        arrow_select::concat::concat(&Vec::from_iter(parts.iter().map(AsRef::as_ref)))
    };
    Ok(parts.iter().map(join).collect::<Result<_, _>>()?)
}

fn open(path: &Path, delimiter: char) -> Result<Box<dyn RecordBatchReader>> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("parquet")) {
        return Ok(Box::new(ParquetRecordBatchReader::try_new(File::open(path)?, BATCH_ROWS)?));
    }
    ensure!(delimiter.is_ascii(), "the delimiter must be an ASCII character");
    let format = Format::default().with_header(true).with_delimiter(delimiter as u8);
    // Every column is read as text, so that a key such as 01234 stays as it is.
    let (header, _) = format.infer_schema(File::open(path)?, Some(0))?;
    let fields = header.fields.iter().map(|field| Field::new(field.name(), DataType::Utf8, true));
    let reader = ReaderBuilder::new(Schema::new(Vec::from_iter(fields)).into()).with_format(format);
    Ok(Box::new(reader.with_batch_size(BATCH_ROWS).build(File::open(path)?)?))
}

/// Letter case and spaces count only where they tell columns apart.
fn place_of(name: &str, schema: &Schema) -> Result<usize> {
    let names = Vec::from_iter(schema.fields.iter().map(|field| field.name()));
    let plain = |name: &str| name.trim().to_lowercase();
    let place = names.iter().position(|own| *own == name);
    place.or(names.iter().position(|own| plain(own) == plain(name))).with_context(|| {
        format!(
            "there is no column {name:?} among {names:?}; if those look wrong, give --delimiter"
        )
    })
}

/// What is no number is an error, and not a null. Spaces round a number do not matter.
fn cast(column: &ArrayRef, ty: &DataType) -> Result<ArrayRef> {
    let trimmed = column.as_string_opt::<i32>().filter(|_| ty.is_numeric()).map(|texts| {
        let texts = texts.iter().map(|text| text.map(str::trim).filter(|text| !text.is_empty()));
        Arc::new(StringArray::from_iter(texts)) as Arc<dyn Array>
    });
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    Ok(cast_with_options(trimmed.as_ref().unwrap_or(column), ty, &strict)?)
}
