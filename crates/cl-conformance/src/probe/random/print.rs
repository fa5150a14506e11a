//! Writes a random kernel as OpenCL C. Only what it uses is declared.

use super::{Binary, Exchange, Expression, Load, Member, Place, RandomKernel, Statement, Unary};
use crate::value::Scalar;
use std::collections::BTreeSet;

/// The words of `out` that hold a work-item's struct in a global exchange. Five members fill no more.
const STRUCT_WORDS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Declared {
    Function,
    Memory { is_global: bool, holds_structs: bool },
    Variable(usize),
    Struct(usize),
}

struct Printer<'a> {
    kernel: &'a RandomKernel,
    used: BTreeSet<Declared>,
    loops: usize,
}

impl RandomKernel {
    /// What stands before the kernel, its body, and the words of scratch for each work-item.
    pub(super) fn print(&self) -> (String, String, usize) {
        let mut printer = Printer { kernel: self, used: BTreeSet::new(), loops: 0 };
        let statements = printer.block(&self.statements) + &printer.results();
        let (mut helpers, mut body, mut scratch) = (String::new(), String::new(), 0);
        if printer.used.iter().any(|declared| matches!(declared, Declared::Struct(_))) {
            let members = self.members.iter().enumerate();
            let members = members.filter_map(|(k, member)| Some(declaration((*member)?, k)));
            helpers = format!("typedef struct {{\n{}}} S;\n", String::from_iter(members));
        }
        let (all, exchanged) = (self.grid[0] * self.grid[1], self.exchanged.times(1));
        for &declared in &printer.used {
            match declared {
                Declared::Function => {
                    helpers += "S choose(bool is_first, S a, S b) { return is_first ? a : b; }\n"
                }
                Declared::Memory { is_global, holds_structs } => {
                    let ty = if holds_structs { "S".into() } else { exchanged.to_string() };
                    let name = memory(is_global, holds_structs);
                    if is_global {
                        let start = (self.shown.len() + scratch) * all;
                        body += &format!(
                            "global {ty} *{name} = (global {ty} *)(out + {start}) + group * N;\n"
                        );
                        scratch += if holds_structs { STRUCT_WORDS } else { 1 };
                    } else {
                        body += &format!("local {ty} {name}[N];\n");
                    }
                }
                Declared::Variable(k) => {
                    let start = self.start(Place::Variable(k));
                    body += &format!("{} v{k} = {start};\n", self.variables[k].times(1));
                }
                Declared::Struct(of) => body += &format!("S s{of} = {};\n", self.initializer(of)),
            }
        }
        (helpers, body + &statements, scratch)
    }

    fn start(&self, place: Place) -> String {
        format!("({})in[i + {}]", self.scalar_at(place).times(1), place.offset())
    }

    fn initializer(&self, of: usize) -> String {
        let member = |(member, kind): (usize, &Option<Member>)| {
            let Member { len, is_nested, .. } = (*kind)?;
            let items = (0..len).map(|index| self.start(Place::Field { of, member, index }));
            let items = Vec::from_iter(items).join(", ");
            let value = if len > 1 { format!("{{{items}}}") } else { items };
            Some(if is_nested { format!("{{{value}, 0}}") } else { value })
        };
        format!(
            "{{{}}}",
            Vec::from_iter(self.members.iter().enumerate().filter_map(member)).join(", ")
        )
    }
}

fn declaration(Member { scalar, len, is_nested }: Member, k: usize) -> String {
    let (ty, len) = (scalar.times(1), if len > 1 { format!("[{len}]") } else { String::new() });
    match is_nested {
        true => format!("struct {{ {ty} value{len}; uchar tag; }} m{k};\n"),
        false => format!("{ty} m{k}{len};\n"),
    }
}

fn memory(is_global: bool, holds_structs: bool) -> String {
    let space = if is_global { "global" } else { "local" };
    format!("{space}_{}", if holds_structs { "structs" } else { "numbers" })
}

impl Printer<'_> {
    fn results(&mut self) -> String {
        let shown = &self.kernel.shown;
        let store =
            |(k, &place)| format!("out[{} * i + {k}] = {};\n", shown.len(), self.place(place));
        shown.iter().enumerate().map(store).collect()
    }

    fn block(&mut self, statements: &[Statement]) -> String {
        statements.iter().map(|statement| self.statement(statement) + "\n").collect()
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Assign(place, value) => {
                format!(
                    "{} = {};",
                    self.place(*place),
                    self.cast(self.kernel.scalar_at(*place), value)
                )
            }
            Statement::Copy { to, from, condition, is_by_call } => {
                let (to, [a, b]) = (self.structure(*to), from.map(|of| self.structure(of)));
                if *is_by_call {
                    self.used.insert(Declared::Function);
                    format!("{to} = choose({}, {a}, {b});", self.odd(condition))
                } else if a == b {
                    format!("{to} = {a};")
                } else {
                    format!("{to} = {} ? {a} : {b};", self.odd(condition))
                }
            }
            Statement::If(condition, [first, second]) => {
                let start = format!("if ({}) {{\n{}}}", self.odd(condition), self.block(first));
                if second.is_empty() {
                    start
                } else {
                    format!("{start} else {{\n{}}}", self.block(second))
                }
            }
            Statement::Loop { form, count, exit, blocks: [first, second] } => {
                self.loops += 1;
                let (turn, turns) = (format!("turn{}", self.loops), format!("turns{}", self.loops));
                let count = self.cast(Scalar::Uint, count);
                let exit = exit.as_ref().map(|exit| format!("if ({}) break;\n", self.odd(exit)));
                let body = self.block(first) + &exit.unwrap_or_default() + &self.block(second);
                format!(
                    "const uint {turns} = {count} % 4 + 1;\n{}",
                    form.spell("", &turn, &turns, &body)
                )
            }
            Statement::Exchange(exchange) => self.exchange(exchange),
            Statement::Return(condition) => {
                format!("if ({}) {{\n{}return;\n}}", self.odd(condition), self.results())
            }
        }
    }

    fn exchange(
        &mut self,
        &Exchange { ref load, distance, is_global, clears }: &Exchange,
    ) -> String {
        let holds_structs = matches!(load, Load::Struct { .. });
        self.used.insert(Declared::Memory { is_global, holds_structs });
        let (to, from, blank) = match *load {
            Load::Number { to, ref from } => {
                (self.place(to), self.cast(self.kernel.exchanged, from), "0".into())
            }
            Load::Struct { to, from } => {
                (self.structure(to), self.structure(from), self.structure(0))
            }
        };
        let memory = memory(is_global, holds_structs);
        let barrier =
            format!("barrier(CLK_{}_MEM_FENCE);", if is_global { "GLOBAL" } else { "LOCAL" });
        let clearing = if clears { format!("{memory}[id] = {blank};\n") } else { String::new() };
        format!(
            "{memory}[(id + {distance}) % N] = {from};\n{barrier}\n{to} = {memory}[id];\n{clearing}{barrier}"
        )
    }

    fn structure(&mut self, of: usize) -> String {
        self.used.insert(Declared::Struct(of));
        format!("s{of}")
    }

    fn place(&mut self, place: Place) -> String {
        match place {
            Place::Variable(k) => {
                self.used.insert(Declared::Variable(k));
                format!("v{k}")
            }
            Place::Field { of, member, index } => self.field(of, member, |_| index.to_string()),
        }
    }

    fn field(
        &mut self,
        of: usize,
        member: usize,
        index: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let Member { len, is_nested, .. } = self.kernel.member(member);
        let name =
            format!("{}.m{member}{}", self.structure(of), if is_nested { ".value" } else { "" });
        if len > 1 { format!("{name}[{}]", index(self)) } else { name }
    }

    fn odd(&mut self, condition: &Expression) -> String {
        format!("{} & 1", self.expression(condition))
    }

    fn cast(&mut self, to: Scalar, expression: &Expression) -> String {
        let text = self.expression(expression);
        if self.kernel.type_of(expression) == to {
            text
        } else {
            format!("({}){text}", to.times(1))
        }
    }

    /// Text of exactly the expression's type, which binds as tightly as a cast.
    fn expression(&mut self, expression: &Expression) -> String {
        let scalar = self.kernel.type_of(expression);
        let (ty, is_wide) = (scalar.times(1), scalar.bytes() == 8);
        // Narrower types would be promoted to `int`, which must not overflow.
        let unsigned = match scalar {
            Scalar::Uint | Scalar::Ulong => "",
            _ if is_wide => "(ulong)",
            _ => "(uint)",
        };
        let text = match expression {
            Expression::Constant(_, bits) => {
                return format!("({ty}){bits:#x}u{}", if is_wide { "l" } else { "" });
            }
            Expression::Read(place) => return self.place(*place),
            Expression::LocalId => return "id".into(),
            Expression::GroupId => return "group".into(),
            Expression::Input(index) => return format!("in[{index}]"),
            &Expression::Item { of, member, ref index } => {
                let len = self.kernel.member(member).len;
                return self
                    .field(of, member, |own| format!("{} % {len}", own.cast(Scalar::Uint, index)));
            }
            Expression::Unary(operator, _, x) => match operator {
                Unary::Cast => return self.cast(scalar, x),
                Unary::Saturate => return format!("convert_{ty}_sat({})", self.expression(x)),
                Unary::Negate => format!("-{unsigned}{}", self.cast(scalar, x)),
                Unary::Invert => format!("~{}", self.cast(scalar, x)),
                Unary::Absolute => format!("abs({})", self.cast(scalar, x)),
                Unary::LeadingZeros => format!("clz({})", self.cast(scalar, x)),
                Unary::Ones => format!("popcount({})", self.cast(scalar, x)),
            },
            Expression::Binary(operator, _, operands) => {
                let [x, y] = operands.each_ref().map(|operand| self.cast(scalar, operand));
                let mask = 8 * scalar.bytes() - 1;
                match operator {
                    Binary::Add => format!("{unsigned}{x} + {unsigned}{y}"),
                    Binary::Subtract => format!("{unsigned}{x} - {unsigned}{y}"),
                    Binary::Multiply => format!("{unsigned}{x} * {unsigned}{y}"),
                    Binary::Divide => format!("{x} / (({y} & 63) + 1)"),
                    Binary::Remainder => format!("{x} % (({y} & 63) + 1)"),
                    Binary::And => format!("{x} & {y}"),
                    Binary::Or => format!("{x} | {y}"),
                    Binary::Xor => format!("{x} ^ {y}"),
                    Binary::Left => format!("{unsigned}{x} << ({y} & {mask})"),
                    Binary::Right => format!("{x} >> ({y} & {mask})"),
                    Binary::Less => format!("{x} < {y}"),
                    Binary::Min => format!("min({x}, {y})"),
                    Binary::Max => format!("max({x}, {y})"),
                    Binary::AddSaturating => format!("add_sat({x}, {y})"),
                    Binary::SubtractSaturating => format!("sub_sat({x}, {y})"),
                }
            }
            Expression::Choice(_, parts) => {
                format!(
                    "{} ? {} : {}",
                    self.odd(&parts[0]),
                    self.cast(scalar, &parts[1]),
                    self.cast(scalar, &parts[2])
                )
            }
        };
        format!("({ty})({text})")
    }
}
