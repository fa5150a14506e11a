//! Assembles the generated part of a program: types, arguments and functions.

use super::Cost;
use super::padding::name_tails;
use crate::shaped::MOST_AXES;
use cl_core::internal::{Declarations, FaultSite, REPORT_SITE, REPORT_VALUES, Type};
use cl_core::{Arg, Device, Element, Value};
use std::collections::HashSet;
use std::fmt::{Display, Write};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A zero that, for all that a compiler knows, differs among work-items: see `loads_in_idle_branches`.
const UNEVEN_ZERO: &str = " + (get_global_id(0) == ~(size_t)0)";
/// The same in a group of one work-item. The compiler learns from `OPEN_ENV` that the first
/// coordinate is shared. `group.cl` hides the group's size, from which it would learn that the second is.
const LONE_UNEVEN_ZERO: &str = " + (get_global_id(1) == ~(size_t)0)";

/// The C expressions for a slice that is passed to the kernel.
#[derive(Clone, Debug)]
pub struct SliceNames {
    /// Points at the slice's first element.
    pub pointer: String,
    /// A `ulong`.
    pub len: String,
}

/// Collects the prelude of one program.
///
/// Whatever a closure or sequence needs from the host becomes a member of `Env`, which every
/// generated function takes as `env`. A [`Binder`](super::Binder) must later supply the arguments
/// in the order in which they were declared here.
#[derive(Debug, Default)]
pub struct Generator {
    declarations: Declarations,
    members: String,
    parameters: String,
    initializers: String,
    addresses: String,
    code: String,
    included: HashSet<String>,
    names: usize,
    can_fault: bool,
    fault_sites: Vec<FaultSite>,
    /// If the sequence that was emitted last has its length on the device, an expression for that.
    pub(crate) device_length: Option<String>,
    /// Whether an item takes reads that depend on others: of a map, a set or `Lists`.
    pub(crate) looks_up: bool,
    has_frames: bool,
    /// Statements that ask the cache for the items of captured views at `env->known_place`.
    captures_ahead: String,
    run: usize,
    argument_bytes: usize,
    /// That of the closures that the kernels call.
    pub(crate) cost: Cost,
    /// Starts the names of an exported closure, which shares its program with other code.
    prefix: String,
    /// What is added to the address of each slice and length: nothing, or a zero such as [`UNEVEN_ZERO`].
    offset: &'static str,
}

impl Generator {
    /// Starts a program for work-groups of `group`, whose sequences move `run` neighbouring items at once.
    pub(crate) fn new(device: Device, group: usize, run: usize) -> Self {
        let mut generator = Self { run, ..Self::default() };
        if device.quirks().loads_in_idle_branches {
            generator.offset = if group == 1 { LONE_UNEVEN_ZERO } else { UNEVEN_ZERO };
        }
        generator.define("RUN", run);
        generator
    }

    /// Starts the code of the function `name` of a user's program.
    pub(crate) fn exporting(name: &str) -> Self {
        let prefix = format!("clkit_{name}_");
        Self { declarations: Declarations::with_prefix(&prefix), prefix, ..Self::default() }
    }

    /// Makes a stage or sink with one of the macros of `sequence.cl`, and gives its name.
    pub(crate) fn stage(&mut self, macro_name: &str, arguments: &[&str]) -> String {
        let name = self.fresh_name("stage");
        self.include(cl_kernels::algorithms::SEQUENCE);
        self.append(format_args!("{macro_name}({name}, {})", arguments.join(", ")));
        name
    }

    /// As [`stage`](Self::stage), with one of the macros of `adaptors.cl`.
    pub(crate) fn adaptor(&mut self, macro_name: &str, arguments: &[&str]) -> String {
        self.include(cl_kernels::algorithms::ADAPTORS);
        self.stage(macro_name, arguments)
    }

    /// Lets [`stage`](Self::stage) take the macros of `frames.cl`.
    pub(crate) fn include_frames(&mut self) {
        self.has_frames = true;
        self.include(cl_kernels::algorithms::FRAMES);
    }

    /// Notes a captured view, whose `source` has the item for a place at `position`.
    pub(crate) fn captured_view(&mut self, source: &str, position: &str) {
        self.captures_ahead += &format!(" {source}_ahead(env, {position}, 1);");
    }

    pub(crate) fn has_captured_views(&self) -> bool {
        !self.captures_ahead.is_empty()
    }

    /// The widest C type in which aligned runs of `T` can move.
    pub(crate) fn word_of<T: Element>(&mut self) -> String {
        match size_of::<T>() * self.run {
            bytes if bytes > 256 || bytes % 4 != 0 => self.name_of::<T>(),
            bytes if bytes % 16 == 0 => "uint4".into(),
            bytes if bytes % 8 == 0 => "uint2".into(),
            _ => "uint".into(),
        }
    }

    /// The C name of a type, declared ahead of all code.
    pub fn type_name(&mut self, ty: &Type) -> String {
        self.declarations.name(ty)
    }

    /// The C name of `T`.
    pub fn name_of<T: Value>(&mut self) -> String {
        self.type_name(&T::device_type())
    }

    /// An identifier that nothing else in the program has.
    pub fn fresh_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{}{stem}{}", self.prefix, self.names)
    }

    /// Declares an argument that is passed by value, and gives the expression that reads it.
    pub fn value_argument<T: Element>(&mut self) -> String {
        let (ty, name) = (self.name_of::<T>(), self.fresh_name("value"));
        self.argument_bytes += size_of::<T>().next_multiple_of(8);
        self.members += &format!("  {ty} {name};\n");
        self.parameters += &format!(" {ty} {name},");
        self.initializers += &format!(" state.{name} = {name};");
        format!("env->{name}")
    }

    /// Declares a slice argument.
    pub fn slice_argument<T: Element>(&mut self) -> SliceNames {
        let (ty, name) = (self.name_of::<T>(), self.fresh_name("slice"));
        self.argument_bytes += 24;
        self.members += &format!("  global {ty} *{name};\n  ulong {name}_len;\n");
        self.parameters += &format!(" global {ty} *{name}, ulong {name}_start, ulong {name}_len,");
        let start = format!("{name} + {name}_start{}", self.offset);
        self.initializers += &format!(" state.{name} = {start}; state.{name}_len = {name}_len;");
        SliceNames { pointer: format!("env->{name}"), len: format!("env->{name}_len") }
    }

    /// Declares a slice argument that is read or written in whole runs when it is aligned.
    pub fn streamed_argument<T: Element>(&mut self) -> SliceNames {
        let names = self.slice_argument::<T>();
        self.addresses += &format!(" | (size_t){}", names.pointer);
        names
    }

    /// Declares a length that may live on the device, and gives the expression for it. A kernel
    /// reads it once, at its start, and it never passes its bound.
    pub(crate) fn length_argument(&mut self) -> String {
        let name = self.fresh_name("length");
        self.argument_bytes += 16;
        self.members += &format!("  ulong {name};\n");
        self.parameters += &format!(" global const ulong *{name}, ulong {name}_bound,");
        let word = match self.offset {
            "" => name.clone(),
            offset => format!("({name}{offset})"),
        };
        self.initializers +=
            &format!(" state.{name} = {name} ? min(*{word}, {name}_bound) : {name}_bound;");
        format!("env->{name}")
    }

    /// Appends code, which may use everything appended before it.
    pub fn append(&mut self, code: impl Display) {
        writeln!(self.code, "{code}").expect("writing to a string cannot fail");
    }

    /// Appends code unless the same text was included before.
    pub fn include(&mut self, code: &str) {
        if !self.included.insert(code.to_owned()) {
            return;
        } else if self.prefix.is_empty() {
            return self.append(code);
        }
        // Another exported closure may have included it.
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(code);
        self.append(format_args!("#ifndef CLKIT_{hash:X}\n#define CLKIT_{hash:X}\n{code}\n#endif"));
    }

    /// Appends `#define name value`.
    pub fn define(&mut self, name: &str, value: impl Display) {
        self.append(format_args!("#define {name} {value}"));
    }

    /// Appends a struct, in the form in which its padding gets a name.
    pub(crate) fn define_struct(&mut self, name: &str, members: &[String]) {
        self.append(format_args!("typedef struct {{\n  {};\n}} {name};", members.join(";\n  ")));
    }

    /// An expression for the number of `site`, for `raise_fault`. The source holds nothing else of
    /// the site, so a program stays in the caches when its closure moves.
    pub(crate) fn fault_site(&mut self, site: FaultSite) -> String {
        self.may_fault();
        self.fault_sites.push(site);
        format!("env->first_site + {}", self.fault_sites.len() - 1)
    }

    pub(crate) fn fault_sites(&self) -> &[FaultSite] {
        &self.fault_sites
    }

    /// Notes that the code can call `raise_fault`, so that the host has to wait and look.
    pub fn may_fault(&mut self) {
        self.can_fault = true;
    }

    /// Emits code whose faults are known not to happen.
    pub(crate) fn without_faults<R>(&mut self, emit: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.can_fault;
        let emitted = emit(self);
        self.can_fault = before;
        emitted
    }

    pub(crate) fn can_fault(&self) -> bool {
        self.can_fault
    }

    pub(crate) fn argument_bytes(&self) -> usize {
        self.argument_bytes
    }

    pub(crate) fn uses_f64(&self) -> bool {
        self.declarations.uses_f64()
    }

    /// The values among `args`, each after a comma, to initialise the members of `Env`.
    pub(crate) fn constants(&mut self, args: &[Arg<'_>]) -> String {
        let constants = args.iter().filter_map(|arg| arg.constant(&mut self.declarations));
        constants.map(|constant| format!(", {constant}")).collect()
    }

    /// The code of an exported closure. It leaves no macro defined, and contraction on as it was.
    pub(crate) fn finish_export(&self) -> String {
        let Self { prefix, members, code, .. } = self;
        name_tails(&format!(
            "#define Env {prefix}Env\n{start}{types}\
             typedef struct {{\n  bool faulted;\n{members}}} Env;\n{code}\
             #undef Env\n#undef INLINE\n#undef raise_fault\n#undef raise_fault_with\n\
             #pragma OPENCL FP_CONTRACT ON\n",
            start = cl_kernels::closure::EXPORT,
            types = self.declarations.source(),
        ))
    }

    /// The whole source. If it can fault, a report, its claim and the number of its first site
    /// follow the stages' arguments.
    pub(crate) fn finish(&self) -> String {
        let Self { members, parameters, initializers, addresses, code, .. } = self;
        let [faults, report_members, report_parameters, report_initializers] = match self.can_fault
        {
            true => [
                &format!(
                    "#define CAN_FAULT\n#define REPORT_SITE {REPORT_SITE}\n\
                     #define REPORT_VALUES {REPORT_VALUES}\n"
                ),
                "  global ulong *report, *claim;\n  uint first_site;\n",
                " global ulong *report, global ulong *claim, uint first_site,",
                " state.report = report; state.claim = claim; state.first_site = first_site;",
            ],
            false => [""; 4],
        };
        let frames = self.has_frames.then(|| format!("#define MOST_AXES {MOST_AXES}\n"));
        let mut frames = frames.unwrap_or_default();
        if self.has_captured_views() {
            frames += &format!("#define CAPTURES_AHEAD{}\n", self.captures_ahead);
        }
        name_tails(&format!(
            "{faults}{frames}{common}\n{types}\n\
             typedef struct {{\n  ENV_MEMBERS\n{members}{report_members}}} Env;\n\
             #define ENV_PARAMETERS{parameters}{report_parameters}\n\
             #define ENV_INITIALIZERS{initializers}{report_initializers}\n\
             #define ENV_ADDRESSES (0{addresses})\n\n{code}",
            common = cl_kernels::algorithms::COMMON,
            types = self.declarations.source(),
        ))
    }
}
