//! Follows the tutorial. Its first Rust block is a whole program, and each later one goes into the
//! end of that program's `main`. So the page needs no hidden lines, which GitHub would show.

use std::path::PathBuf;
use std::{env, fs, io};

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// The end of the first block, above which the others go.
const END: &str = "    Ok(())\n}\n";

fn main() -> io::Result<()> {
    let page = PAGE.replace("\r\n", "\n");
    let (mut program, mut doctests) = (String::new(), String::new());
    for section in page.split("\n## ") {
        let title = section.lines().next().unwrap_or_default();
        for step in section.split("```").filter_map(|part| part.strip_prefix("rust\n")) {
            program = with_step(&program, step);
            doctests += &format!("# {title}\n\n```rust\n{program}```\n\n");
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("main.rs"), program)?;
    fs::write(out.join("steps.md"), doctests)
}

fn with_step(program: &str, step: &str) -> String {
    if program.is_empty() {
        return step.into();
    }
    let start = program.strip_suffix(END).expect("the tutorial's first block ends with `Ok(())`");
    format!("{start}{step}\n{END}")
}
