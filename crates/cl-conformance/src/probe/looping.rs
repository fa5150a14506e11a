//! The ways of writing one loop.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Looping {
    For,
    While,
    Do,
    Break,
}

impl Looping {
    pub(super) const ALL: [Self; 4] = [Self::For, Self::While, Self::Do, Self::Break];

    /// Runs `body` with `turn` from 0 up to `count`, which is at least 1. `hint` stands before the loop.
    pub(super) fn spell(self, hint: &str, turn: &str, count: &str, body: &str) -> String {
        let (start, body) = (format!("uint {turn} = 0;"), body.trim());
        match self {
            Self::For => format!("{hint}for ({start} {turn} < {count}; {turn}++) {{\n{body}\n}}"),
            Self::While => {
                format!("{start}\n{hint}while ({turn} < {count}) {{\n{body}\n{turn}++;\n}}")
            }
            Self::Do => format!("{start}\n{hint}do {{\n{body}\n}} while (++{turn} < {count});"),
            Self::Break => {
                format!("{hint}for ({start};) {{\n{body}\nif (++{turn} >= {count}) break;\n}}")
            }
        }
    }

    pub(super) fn turns(self, count: &str, body: &str) -> String {
        self.spell("", "turn", count, body)
    }
}

impl fmt::Display for Looping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
