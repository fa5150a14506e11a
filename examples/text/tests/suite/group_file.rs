//! Grouping a CSV or Parquet file.

use crate::{assert_refused, run_on};
use arrow_array::{ArrayRef, Int32Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use std::sync::Arc;

const PROGRAM: &str = env!("CARGO_BIN_EXE_group_file");
const CSV: &str = "zip,price\n01234,2\n,5\n\"b, c\",\n01234,3\n,1\n";
const GROUPS: &str = "\"01234\"\t2\t5\n\"b, c\"\t1\tNULL\nNULL\t2\t6\n";

fn on(csv: &str, arguments: &[&str]) -> Result<String, String> {
    run_on(PROGRAM, "table.csv", csv.as_bytes(), arguments)
}

#[test]
fn a_csv_file_is_grouped_however_it_is_saved() {
    let from_a_spreadsheet = format!("\u{feff}{}", CSV.replace('\n', "\r\n"));
    let typed = CSV.replace(",price", ", Price").replace(",2", ", 2 ");
    for csv in [CSV, &from_a_spreadsheet, &typed, CSV.trim_end()] {
        assert_eq!(on(csv, &["zip", "price"]).as_deref(), Ok(GROUPS), "{csv:?}");
    }
    assert_eq!(on("a;b\nx;1\nx;2\n", &["A", "--delimiter=;"]).as_deref(), Ok("\"x\"\t2\n"));
    assert_eq!(on("a,b\n", &["a", "b"]).as_deref(), Ok(""));
}

#[test]
fn a_parquet_file_gives_the_same() {
    let zips = StringArray::from(vec![Some("01234"), None, Some("b, c"), Some("01234"), None]);
    let prices = Int32Array::from(vec![Some(2), Some(5), None, Some(3), Some(1)]);
    let batch = RecordBatch::try_from_iter([
        ("zip", Arc::new(zips) as ArrayRef),
        ("price", Arc::new(prices)),
    ]);
    let (batch, mut bytes) = (batch.unwrap(), Vec::new());
    let mut writer = ArrowWriter::try_new(&mut bytes, batch.schema(), None).unwrap();
    writer.write(&batch).and_then(|()| writer.close()).unwrap();
    assert_eq!(run_on(PROGRAM, "table.PARQUET", &bytes, &["zip", "price"]).as_deref(), Ok(GROUPS));
}

#[test]
fn a_file_that_does_not_suit_is_explained() {
    assert_refused(on(CSV, &["city"]), r#"no column "city" among ["zip", "price"]"#);
    assert_refused(on("a,b\nx,cheap\n", &["a", "b"]), "cheap");
    assert_refused(on("a,b\nx,1\ny\n", &["a"]), "line 3");
    assert_refused(run_on(PROGRAM, "table.parquet", CSV.as_bytes(), &["zip"]), "Parquet");
}
