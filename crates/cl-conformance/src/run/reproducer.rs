//! Writes a launch out as a C program that needs only an OpenCL SDK.

use super::kernel::Source;
use super::launch::{Launch, UNWRITTEN};
use crate::catalogue::{Call, HostQuery, Op};
use crate::model::{Agreement, Expected, Mapping};
use crate::probe::Experiment;
use crate::value::little_endian;
use cl_core::Device;
use std::fmt;

const TEMPLATE: &str = include_str!("reproducer.c");
/// The line of the template that the data replaces.
const DATA: &str = "#include \"data.h\"\n";

pub(super) struct Reproducer<'a> {
    id: String,
    device: Device,
    source: &'a Source,
    launch: &'a Launch,
    lanes: Vec<u64>,
    /// The position of a trial or an experiment, its call, and what it must give.
    expected: Option<(usize, Option<Call>, Expected)>,
    /// Threes of a cell, and the start and end of those whose sum it must be.
    balances: Vec<u64>,
}

impl<'a> Reproducer<'a> {
    /// A program that fails if the kernel does not build, does not end, or has illegal sub-groups.
    pub(super) fn new(id: String, device: Device, source: &'a Source, launch: &'a Launch) -> Self {
        Self { id, device, source, launch, lanes: Vec::new(), expected: None, balances: Vec::new() }
    }

    /// The inputs suit only these sub-groups.
    pub(super) fn with_mapping(mut self, mapping: &Mapping) -> Self {
        let group = &mapping.places[..mapping.grid.group_items()];
        self.lanes =
            group.iter().flat_map(|place| [place.sub_group as u64, place.lane as u64]).collect();
        self
    }

    pub(super) fn with_expected(mut self, trial: usize, call: Call, expected: Expected) -> Self {
        self.expected = Some((trial, Some(call), expected));
        self
    }

    pub(super) fn with_experiment(mut self, n: usize, experiment: &Experiment) -> Self {
        self.expected = Some((n, None, experiment.expected.clone()));
        let balances = experiment.balances.iter();
        self.balances = balances
            .flat_map(|(cell, terms)| [*cell, terms.start, terms.end].map(|k| k as u64))
            .collect();
        self
    }

    fn data(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Launch { grid, arguments, outputs, copied_to } = self.launch;
        let options = self.source.language.map(|version| format!("-cl-std=CL{version}"));
        writeln!(f, "static const char *check = {};", literal(&self.id))?;
        writeln!(f, "static const char *device_name = {};", literal(self.device.name()))?;
        writeln!(
            f,
            "static const char *driver_version = {};",
            literal(self.device.driver_version())
        )?;
        writeln!(f, "static const char *options = {};", literal(&options.unwrap_or_default()))?;
        let lines =
            self.source.text.split_inclusive('\n').map(|line| format!("\n    {}", literal(line)));
        writeln!(f, "static const char *source ={};\n", String::from_iter(lines))?;
        let ([global_x, global_y], [local_x, local_y]) = (grid.global(), grid.local);
        writeln!(
            f,
            "static const size_t global[] = {{{global_x}, {global_y}}}, local[] = {{{local_x}, {local_y}}};"
        )?;

        let mut table = String::new();
        for argument in arguments {
            let numbers = Vec::from_iter(argument.bytes.chunks(argument.unit).map(little_endian));
            let name = &argument.name;
            let only_output = argument.bytes.iter().all(|&byte| byte == UNWRITTEN);
            array(
                f,
                argument.unit,
                name,
                &if only_output { vec![0; numbers.len()] } else { numbers },
            )?;
            let image =
                argument.image.map_or("{0, 0}, 0, 0".into(), |(texels, [width, height])| {
                    format!("{{{}}}, {width}, {height}", texels.format().1)
                });
            table +=
                &format!("    {{{name}, sizeof {name}, {}, {image}}},\n", u8::from(only_output));
        }
        writeln!(f, "static struct argument arguments[] = {{\n{table}}};")?;

        if arguments[0].name == "places" {
            writeln!(f, "#define PLACES")?;
        }
        if let Some(offset) = copied_to {
            writeln!(f, "#define COPIED_TO {offset}")?;
        }
        if !self.balances.is_empty() {
            writeln!(f, "#define BALANCES")?;
            array(f, 4, "balances", &self.balances)?;
        }
        if !self.lanes.is_empty() {
            writeln!(
                f,
                "\n/* The sub-group and lane of each work-item, which the inputs are made for. */"
            )?;
            writeln!(f, "#define LANES")?;
            array(f, 4, "lanes", &self.lanes)?;
        }
        let Some((trial, call, expected)) = &self.expected else { return Ok(()) };
        writeln!(f, "\n#define OUTPUT {}", arguments[outputs[*trial]].name)?;
        let sign = 1u64 << (8 * expected.bytes - 1);
        writeln!(
            f,
            "#define AGREE(actual, expected) ({})",
            match expected.agreement {
                Agreement::Bits => "actual == expected".into(),
                Agreement::Truth => "!actual == !expected".into(),
                Agreement::Number =>
                    format!("actual == expected || (actual | expected) == {sign:#x} /* Zeros. */"),
                Agreement::AtMost => "actual <= expected".into(),
                Agreement::AnyNan => format!(
                    "actual == expected || (actual % {sign:#x} > {0:#x} && expected % {sign:#x} > {0:#x}) /* NaNs. */",
                    expected.float().extremes().1
                ),
            }
        )?;
        match call.map(|call| call.op) {
            Some(Op::HostQuery(query @ HostQuery::LocalSizeForCount)) => {
                writeln!(f, "/* {} gave the local size for the expected count. */", query.name())?;
            }
            Some(Op::HostQuery(query)) => {
                let by_size = matches!(query, HostQuery::MaxSize | HostQuery::Count);
                writeln!(
                    f,
                    "#define HOST_QUERY {}, {}",
                    query.name(),
                    if by_size { "dimensions * sizeof *local, local" } else { "0, NULL" }
                )?;
            }
            _ => {}
        }
        array(
            f,
            expected.bytes,
            "expected",
            &Vec::from_iter(expected.cells.iter().map(|cell| cell.unwrap_or(0))),
        )?;
        array(
            f,
            1,
            "is_defined",
            &Vec::from_iter(expected.cells.iter().map(|cell| cell.is_some().into())),
        )
    }
}

impl fmt::Display for Reproducer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = TEMPLATE.split_once(DATA).ok_or(fmt::Error)?;
        f.write_str(before)?;
        self.data(f)?;
        f.write_str(after)
    }
}

fn array(f: &mut fmt::Formatter<'_>, bytes: usize, name: &str, numbers: &[u64]) -> fmt::Result {
    let mut text = format!("static uint{}_t {name}[{}] = {{", 8 * bytes, numbers.len());
    let mut column = text.len();
    // C fills the rest with zeros.
    let last = numbers.iter().rposition(|&number| number != 0).unwrap_or(0);
    for &number in &numbers[..=last] {
        let number = if number < 1000 { format!("{number},") } else { format!("{number:#x},") };
        if column + number.len() > 98 {
            text += "\n    ";
            column = 4;
        }
        text += &number;
        column += number.len();
    }
    writeln!(f, "{}}};", text.trim_end_matches(','))
}

/// A C string literal. Question marks are escaped because of trigraphs.
fn literal(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'\n' => "\\n".into(),
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().map(escape)))
}
