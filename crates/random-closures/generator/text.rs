//! A program of closures that search, trim and parse parts of a captured text, and look bytes up in a map.

use crate::CLOSURES_IN_A_PROGRAM;
use crate::random::Random;

const FRAGMENTS: [&str; 10] = [" ", " ", "\t", "\r\n", "-", "0", "12", "300", "ab", "B;"];
/// Every start and length that a closure takes lies inside.
const TEXT_BYTES: usize = 300;

/// In each, `#` stands for a pattern. These give a part of `row`.
const CUTS: [&str; 6] = [
    "row.trim_ascii()",
    "row.trim_ascii_start()",
    "row.trim_ascii_end()",
    "row.strip_prefix(#).unwrap_or(row)",
    "row.strip_suffix(#).unwrap_or(row)",
    "&row[row.find(#).unwrap_or(0)..]",
];

/// These give a number or a `bool`.
const QUESTIONS: [&str; 12] = [
    "row.starts_with(#)",
    "row.ends_with(#)",
    "row.find(#).unwrap_or(99)",
    "row.rfind(#).unwrap_or(99)",
    "row.contains(&byte)",
    "row.parse::<i8>().unwrap_or(7)",
    "row.parse::<u64>().unwrap_or(7)",
    "places.contains_key(&byte)",
    "byte.is_ascii()",
    "byte.is_ascii_digit()",
    "byte.to_ascii_lowercase()",
    "byte.to_ascii_uppercase()",
];

fn fragments(random: &mut Random, count: usize) -> String {
    (0..count).map(|_| random.pick(&FRAGMENTS)).collect()
}

fn with_pattern(template: &str, random: &mut Random) -> String {
    let count = random.below(4);
    let pattern = match random.percent(70) {
        true => format!("b{:?}", fragments(random, count)),
        false => format!("&table[start as usize + 1..][..{count}]"),
    };
    template.replace('#', &pattern)
}

/// Between them, the closures of a program take every template.
fn closure(number: usize, random: &mut Random) -> String {
    let mut body = String::new();
    for step in 0..3 {
        let cut = if step == 0 { CUTS[number % CUTS.len()] } else { random.pick(&CUTS) };
        let question = QUESTIONS[(3 * number + step) % QUESTIONS.len()];
        let [cut, question] = [cut, question].map(|template| with_pattern(template, random));
        body += &format!("    let row = {cut};\n    digest = digest * 131 + {question} as u64;\n");
    }
    format!(
        "|(start, len, byte): (u8, u8, u8)| -> (u64, u64) {{\n    \
         let (mut digest, row) = (0u64, &table[start as usize..][..len as usize % 40]);\n\
         {body}    (digest, row.len() as u64)\n}}"
    )
}

pub(crate) fn program(seed: u64) -> String {
    let random = &mut Random(seed);
    let (text, mut closures, mut cases) =
        (fragments(random, TEXT_BYTES), String::new(), String::new());
    for i in 0..CLOSURES_IN_A_PROGRAM {
        let closure = closure(i, random);
        closures += &format!(
            "let f{i} = {{ let (table, places): (&Buffer<u8>, _) = (&buffer, &map); cl!({closure}) }};\n\
             let plain{i} = {{ use crate::text::Text; let places = &on_host; move {closure} }};\n"
        );
        cases += &format!(
            "Case {{ source: {closure:?}, plain: &plain{i}, host: &plain{i}, \
             alone: &|inputs| inputs.iter().map(f{i}).collect() }},\n"
        );
    }
    format!(
        "#[test]\nfn program_of_text() {{\n\
         let (mut trial, table) = (Trial::new({seed}, 0, Accuracy::Exact), b{text:?});\n\
         let buffer = trial.text(table);\n\
         let map = buffer.iter().zip(buffer.queue().range(0..table.len())).collect_map().unwrap();\n\
         let on_host: std::collections::HashMap<u8, usize> = table.iter().copied().zip(0..).collect();\n\
         {closures}let cases = [{cases}];\n\
         trial.check::<(u8, u8, u8), (u64, u64)>(&cases, &|inputs, which| (cases[which].alone)(inputs));\n}}\n"
    )
}
