//! Searching lists, and the methods of text and of its bytes.

use super::items::Row;
use super::operand::{BOOL, Operand, USIZE, limits, scalar};
use super::{Flow, Translator};
use crate::closure::tree::{Expr, Relation};
use cl_core::internal::{Scalar, Type};

const U8: Type = Type::Scalar(Scalar::U8);
const U64: Type = Type::Scalar(Scalar::U64);

/// The methods of a list that take a pattern.
pub(super) const SEARCHES: [&str; 7] =
    ["starts_with", "ends_with", "strip_prefix", "strip_suffix", "contains", "find", "rfind"];

enum Pattern {
    Text(&'static [u8]),
    Item(Operand),
    Items(Row),
}

impl Pattern {
    fn len(&self) -> Operand {
        match self {
            Self::Text(text) => Operand::position(text.len()),
            Self::Item(_) => Operand::position(1),
            Self::Items(row) => row.len.clone(),
        }
    }

    /// What `clkit_seek` looks for, in a pattern of bytes that is not empty.
    fn opening(&self) -> String {
        match self {
            Self::Text([first, second, ..]) => format!("{first}, {second}, 1"),
            Self::Text(text) => format!("{}, 0, 0", text.first().unwrap_or(&0)),
            Self::Item(byte) => format!("{byte}, 0, 0"),
            Self::Items(row) => {
                let is_pair = format!("{} > 1", row.len);
                format!("{}, {}, {is_pair}", row.item(0), row.item(&is_pair))
            }
        }
    }
}

/// Each word of `text`: its place, its length and its value.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, usize, u64)> {
    let value = |bytes: &[u8]| bytes.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte));
    text.chunks(8).enumerate().map(move |(k, bytes)| (8 * k, bytes.len(), value(bytes)))
}

/// The first and last of each range of the bytes for which a method holds, or which it changes.
fn class(name: &str) -> &'static [u8] {
    match name {
        "is_ascii" => b"\0\x7f",
        "is_ascii_alphabetic" => b"AZaz",
        "is_ascii_alphanumeric" => b"AZaz09",
        "is_ascii_control" => b"\0\x1f\x7f\x7f",
        "is_ascii_digit" => b"09",
        "is_ascii_graphic" => b"!~",
        "is_ascii_hexdigit" => b"AFaf09",
        "is_ascii_lowercase" | "to_ascii_uppercase" => b"az",
        "is_ascii_punctuation" => b"!/:@[`{~",
        "is_ascii_uppercase" | "to_ascii_lowercase" => b"AZ",
        "is_ascii_whitespace" => b"\t\n\x0c\r  ",
        _ => panic!("`cl!` accepted `{name}`, which has no translation"),
    }
}

impl Translator<'_> {
    /// Whether `text.cl` can read the row, which it then includes.
    fn is_text(&mut self, row: &Row) -> bool {
        let is_text = row.start.global && *row.item_type() == U8;
        if is_text {
            self.g.include(cl_kernels::closure::TEXT);
        }
        is_text
    }

    /// Where a comparison of `len` items can start, unless `order` is settled.
    pub(super) fn skip_common(&mut self, x: &Row, y: &Row, len: &str, order: &Operand) -> String {
        match self.is_text(x) && self.is_text(y) {
            true => format!("clkit_common({}, {}, {order} == 0 ? {len} : 0)", x.start, y.start),
            false => "0".into(),
        }
    }

    pub(super) fn compare_with_text(
        &mut self,
        relation: Relation,
        list: &Operand,
        text: &'static [u8],
    ) -> Operand {
        let (row, pattern) = (Row::of(list), Pattern::Text(text));
        assert!(self.is_text(&row), "`cl!` mistook a type");
        if let Relation::Eq | Relation::Ne = relation {
            let fits = self.compare(Relation::Eq, &row.len, &pattern.len());
            let is_equal = self.holds_if(&fits, &row, &Operand::position(0), &pattern);
            return self.compare(relation, &is_equal, &Operand::bool(true));
        }
        let (order, Row { start, len, .. }) = (self.temporary(Type::Ordering, 0), &row);
        for (at, count, word) in words(text) {
            let own = format!("clkit_word({start} + {at}, min(sub_sat({len}, {at}UL), {count}UL))");
            self.line(format_args!(
                "if ({order} == 0) {order} = clkit_word_order({own}, {word}UL);"
            ));
        }
        self.break_tie(&order, [len, &pattern.len()], false);
        self.compare(relation, &order, &Operand::ordering(0))
    }

    /// Whether the pattern `fits` in the row from `at` on, and is there.
    fn holds_if(&mut self, fits: &Operand, row: &Row, at: &Operand, pattern: &Pattern) -> Operand {
        let (holds, start, len) = (self.temporary(BOOL, fits), &row.start, pattern.len());
        let is_text = self.is_text(row);
        let mut require = |header: String, x: Operand, y: &Operand| {
            self.nested(header, |this| {
                let is_equal = this.compare(Relation::Eq, &x, y);
                this.store(&holds, &is_equal);
            });
        };
        let once = format!("if ({holds})");
        match pattern {
            // With no branch between them, the words wait for memory together.
            Pattern::Text(text) => {
                let difference = |(k, count, word)| {
                    format!(" | (clkit_word({start} + {at} + {k}, {count}) ^ {word}UL)")
                };
                let different = format!("(0UL{})", String::from_iter(words(text).map(difference)));
                require(once, Operand::new(different, U64), &Operand::integer(0, Scalar::U64));
            }
            Pattern::Item(item) => require(once, row.item(at), item),
            Pattern::Items(items) if is_text && items.start.global => {
                let common = format!("clkit_common({start} + {at}, {}, {len})", items.start);
                require(once, Operand::new(common, USIZE), &len);
            }
            Pattern::Items(items) => {
                let header = format!("for (size_t k = 0; k < {len} && {holds}; k++)");
                require(header, row.item(format_args!("{at} + k")), &items.item("k"));
            }
        }
        holds
    }

    /// One of [`SEARCHES`].
    pub(super) fn search(&mut self, name: &str, list: &Expr, sought: &Expr, result: &Type) -> Flow {
        let row = Row::of(&self.value(list)?);
        let pattern = match *sought {
            Expr::Text(text) => Pattern::Text(text),
            _ => match self.value(sought)? {
                item if item.ty == *row.item_type() => Pattern::Item(item),
                items => Pattern::Items(Row::of(&items)),
            },
        };
        let (zero, len) = (Operand::position(0), pattern.len());
        let fits = self.compare(Relation::Le, &len, &row.len);
        let spare = self.temporary(USIZE, format_args!("{} - {len}", row.len));
        if let "contains" | "find" | "rfind" = name {
            let (at, is_found) = self.find(&row, &pattern, [&fits, &spare], name == "rfind");
            return match name {
                "contains" => Ok(is_found),
                _ => self.option_if(&is_found, result, |_| at),
            };
        }
        let (at, rest) = match name {
            "starts_with" | "strip_prefix" => (&zero, [&len, &row.len]),
            _ => (&spare, [&zero, &spare]),
        };
        let holds = self.holds_if(&fits, &row, at, &pattern);
        match result {
            Type::Option(_) => {
                self.option_if(&holds, result, |this| this.list(&row, rest[0], rest[1]))
            }
            _ => Ok(holds),
        }
    }

    /// The index and whether there is one. If the pattern `fits`, it can start at up to `last`.
    fn find(
        &mut self,
        row: &Row,
        pattern: &Pattern,
        [fits, last]: [&Operand; 2],
        is_backward: bool,
    ) -> (Operand, Operand) {
        let (at, is_found) = (self.temporary(USIZE, 0), self.temporary(BOOL, 0));
        let left = self.temporary(USIZE, format_args!("{fits} ? {last} + 1 : 0"));
        self.nested(format_args!("while ({left} > 0 && !{is_found})"), |this| {
            let place = format!("{last} + 1 - {left}");
            if !is_backward && this.is_text(row) {
                let (start, len, opening) = (&row.start, pattern.len(), pattern.opening());
                let skipped = format!("clkit_seek({start} + ({place}), {left}, {opening})");
                this.line(format_args!("if ({len}) {left} -= {skipped};"));
            }
            let place = if is_backward { format!("{left} - 1") } else { place };
            this.line(format_args!("{at} = {place};"));
            let fits = this.temporary(BOOL, format_args!("{left} > 0"));
            let holds = this.holds_if(&fits, row, &at, pattern);
            this.line(format_args!("{is_found} = {holds}, {left} -= {fits};"));
        });
        (at, is_found)
    }

    /// `trim_ascii`, or one of its two halves.
    pub(super) fn trim(&mut self, name: &str, text: &Operand) -> Operand {
        let row = Row::of(text);
        assert!(self.is_text(&row), "`cl!` mistook a type");
        let (start, end) = (self.temporary(USIZE, 0), self.temporary(USIZE, &row.len));
        let mut strip = |byte: Operand, step: String| {
            self.line(format_args!("while ({start} < {end} && clkit_is_space({byte})) {step};"));
        };
        if name != "trim_ascii_end" {
            strip(row.item(&start), format!("{start}++"));
        }
        if name != "trim_ascii_start" {
            strip(row.item(format_args!("{end} - 1")), format!("{end}--"));
        }
        self.list(&row, &start, &end)
    }

    pub(super) fn parse(&mut self, text: &Operand, option: &Type) -> Operand {
        let (row, Type::Option(ty)) = (Row::of(text), option) else {
            panic!("`cl!` mistook a type")
        };
        assert!(self.is_text(&row), "`cl!` mistook a type");
        let ((least, most), number) = (limits(scalar(ty)), self.temporary(U64, 0));
        let (start, len, is_signed) = (&row.start, &row.len, u8::from(least < 0));
        let call = format!("clkit_parse({start}, {len}, {is_signed}, {most}UL, &{number})");
        let (is_number, number) = (self.temporary(BOOL, call), self.cast(&number, ty));
        self.option(&number, &is_number)
    }

    /// A method of `u8` with `ascii` in its name.
    pub(super) fn byte_method(&mut self, name: &str, byte: &Operand) -> Operand {
        let test = |[low, high]: &[u8; 2]| format!("((uint){byte} - {low}u <= {}u)", high - low);
        let holds = self.temporary(
            BOOL,
            Vec::from_iter(class(name).as_chunks().0.iter().map(test)).join(" | "),
        );
        match name.starts_with("to_") {
            true => self.temporary(U8, format_args!("{byte} ^ {holds} << 5")),
            false => holds,
        }
    }
}
