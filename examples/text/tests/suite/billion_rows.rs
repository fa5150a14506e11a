//! The One Billion Row Challenge.

use crate::{assert_refused, run, run_on};

const PROGRAM: &str = env!("CARGO_BIN_EXE_billion_rows");
const LINES: &str = "Oslo;-3.5\nSão Paulo;25.0\nOslo;0.0\nA;-0.1\nA;0.0\nOslo;12.3\n";

fn on(text: &str, piece: &str) -> Result<String, String> {
    run_on(PROGRAM, "rows.txt", text.as_bytes(), &["--piece", piece])
}

#[test]
fn a_file_gives_one_result_however_it_is_saved_or_cut() {
    let expected = "A=-0.1/0.0/0.0\nOslo=-3.5/2.9/12.3\nSão Paulo=25.0/25.0/25.0\n";
    let saved = [
        LINES.into(),
        LINES.replace('\n', "\r\n"),
        LINES.trim_end().into(),
        format!("\u{feff}{}\n \n", LINES.replace(';', " ; ")),
    ];
    for (text, piece) in saved.iter().flat_map(|text| [(text, "23"), (text, "1000")]) {
        assert_eq!(on(text, piece).as_deref(), Ok(expected), "{text:?} in pieces of {piece}");
    }
    assert_eq!(on("", "1000").as_deref(), Ok(""));
}

#[test]
fn a_malformed_line_is_named_by_its_number() {
    for line in
        ["Oslo", "Oslo;", ";1.0", "Oslo;1", "Oslo;1.25", "Oslo;-+1.0", "Oslo;.5", "Oslo;99999.0"]
    {
        assert_refused(on(&format!("{LINES}\n{line}\n{LINES}?"), "40"), "line 8 is not a name");
    }
    assert_refused(on(&format!("{LINES}{};1.0", "x".repeat(50)), "40"), "at line 7");
}

#[test]
fn it_generates_a_file_but_overwrites_none() {
    let folder = tempfile::tempdir().unwrap();
    let (path, arguments) =
        (folder.path().join("rows.txt"), ["--generate=150001", "--piece=1500000"]);
    assert_eq!(run(PROGRAM, &path, &arguments).unwrap().lines().count(), 400);
    assert_refused(run(PROGRAM, &path, &["--generate=5"]), "cannot create");
    assert_eq!(std::fs::read_to_string(&path).unwrap().lines().count(), 150_001);
}
