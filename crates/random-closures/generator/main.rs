//! Writes random well-typed closures, as tests, to `$OUT_DIR/programs.rs`.
//!
//! `CLKIT_RANDOM_SEED` and `CLKIT_RANDOM_PROGRAMS` choose them. A longer round starts with the
//! programs of a shorter one.

mod expression;
mod list;
mod operations;
mod pattern;
mod random;
mod statement;
mod text;
mod types;
mod writer;

use std::path::Path;
use std::{env, fs};
use types::{Class, Scalar, Type};
use writer::{DIVIDED, Place, Scope, WATCHED, Writer};

const QUICK_PROGRAMS: u64 = 8;
/// Building a program takes far longer than running it.
const CLOSURES_IN_A_PROGRAM: usize = 6;

fn main() {
    let (seed, programs) =
        (setting("CLKIT_RANDOM_SEED", 1), setting("CLKIT_RANDOM_PROGRAMS", QUICK_PROGRAMS));
    let mut writer = Writer::new(seed);
    let tests: String = (0..programs).map(|number| writer.program(seed, number)).collect();
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("programs.rs"), tests + &text::program(seed))
        .expect("the folder is writable");
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    let Ok(text) = env::var(name) else { return default };
    text.parse().unwrap_or_else(|_| panic!("{name} is {text:?}, which is not a number"))
}

/// The text without the marks that only the plain closure has.
fn unmarked(text: &str) -> String {
    text.replace(WATCHED, "").replace(DIVIDED, "")
}

/// The text for `cl!`, where items come by value. A `#[device]` function stays ordinary Rust.
fn by_value(text: &str) -> String {
    text.replace(".copied()", "")
}

impl Writer {
    /// A test of some closures that share their types and a kernel.
    fn program(&mut self, seed: u64, number: u64) -> String {
        // Some devices have no `f64`, and get every other program.
        self.with_f64 = number % 2 == 1;
        let approximate = number % 8 == 2 || number % 8 == 7;
        let mut inputs = vec![self.ty(Class::Integer), self.ty(Class::Float)];
        inputs.extend((0..3).map(|_| self.ty(Class::Element)));
        let (input, capture) = (Type::Tuple(inputs), self.ty(Class::Element));
        let (item, len) = (self.ty(Class::Element), list::TABLE);
        let (class, count) = if approximate { (Class::Float, 4) } else { (Class::Element, 2) };
        let mut outputs = vec![Type::Scalar(Scalar::U64)];
        outputs.extend((0..count).map(|_| self.ty(class)));
        let output = Type::Tuple(outputs);

        let (mut closures, mut cases, mut arms) = (String::new(), String::new(), String::new());
        for i in 0..CLOSURES_IN_A_PROGRAM {
            (self.scope, self.names) = (Scope::default(), 0);
            let (parameter, rest) = self.helper();
            let (helper, bare_helper) = (format!("|{parameter}| {rest}"), unmarked(&rest));
            let bare_helper = match i % 2 {
                0 => format!("let helper = cl!(|{parameter}| {});", by_value(&bare_helper)),
                _ => format!("#[device] fn helper({parameter}) {bare_helper}"),
            };
            // The host cannot call a closure that reads a buffer.
            self.scope.table = (i % 3 == 2).then(|| item.clone());
            let host = if self.scope.table.is_some() { "plain" } else { "*f" };
            self.scope.variables.push(Place {
                text: "captured".into(),
                ty: capture.clone(),
                mutable: false,
            });
            let closure = self.closure(&input, &output, approximate);
            let bare = by_value(&unmarked(&closure));
            let source =
                format!("let table: &Buffer<{item}> = &buffer;\n{bare_helper}\ncl!({bare})");
            closures += &format!(
                "let f{i} = {{\n{source}\n}};\n\
                 let plain{i} = {{\nuse crate::plain::*;\nlet (table, helper) = (table, {helper});\nmove {closure}\n}};\n"
            );
            cases += &format!(
                "Case {{ source: {source:?}, plain: &plain{i}, host: &{host}{i}, \
                alone: &|inputs| inputs.iter().map(f{i}).collect() }},\n"
            );
            let pattern = if i + 1 < CLOSURES_IN_A_PROGRAM { i.to_string() } else { "_".into() };
            arms += &format!("{pattern} => f{i}(input), ");
        }
        format!(
            "#[test]\nfn program_{number}() {{\n\
             let mut trial = Trial::new({seed}, {number}, Accuracy::{accuracy});\n\
             let captured: {capture} = trial.capture();\n\
             let (table, buffer) = trial.table::<{item}, {len}>();\n{closures}\
             trial.check::<{input}, {output}>(&[{cases}], &|inputs, which| {{\n\
             let f = cl!(|input| match which {{ {arms}}});\n\
             inputs.iter().map(f).collect()\n}});\n}}\n\n",
            accuracy = if approximate { "Approximate" } else { "Exact" },
        )
    }

    /// The parameter and the rest of a function that gives an `Option`, for the next closure to call.
    fn helper(&mut self) -> (String, String) {
        let (parameter, result) = (self.ty(Class::Any), self.ty(Class::Any));
        let text = self.scoped(|this| {
            let name = this.declare(&parameter, false);
            this.scope.result = Some(result.clone().option());
            let value = this.expression(&result, 2);
            let rest = format!("-> Option<{result}> {{ let mut digest = 0u64; Some({value}) }}");
            (format!("{name}: {parameter}"), rest)
        });
        self.scope.helper = Some((parameter, result));
        text
    }

    /// A closure whose result starts with its digest.
    fn closure(&mut self, input: &Type, output: &Type, approximate: bool) -> String {
        let parameter = |(_, ty)| format!("mut {}", self.declare(&ty, true));
        let parameters = input.assemble(&Vec::from_iter(input.parts().into_iter().map(parameter)));
        self.scope.result = Some(output.clone());
        let mut body = String::new();
        for depth in [1, 2, 1, 2] {
            body += &format!("    {}\n    {}\n", self.declaration(depth), self.statement(2));
        }
        let mut results = vec!["digest".to_owned()];
        for (_, ty) in &output.parts()[1..] {
            let value =
                if approximate { self.approximation(ty, 1) } else { self.expression(ty, 3) };
            let name = self.name();
            body += &format!("    let {name} = {value};\n");
            results.push(name);
        }
        let results = output.assemble(&results);
        format!(
            "|{parameters}: {input}| -> {output} {{\n    let mut digest = 0u64;\n{body}    {results}\n}}"
        )
    }
}
