//! What goes into a program.

use super::Program;
use crate::element::{Declarations, Type, is_identifier};
use crate::{Device, Element, Error, Result, Version};
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_FILE: u64 = 16 << 20;

/// The source and options of a [`Program`].
///
/// A program that is still in use is shared, and binaries are kept on disk: under
/// `CLKIT_CACHE_DIR`, or else in the user's cache folder. A change to an included file is noticed.
/// `CLKIT_STRICT_BUILD=1` turns warnings into errors.
///
/// ```
/// use cl_core::{Program, Queue};
///
/// let program = Program::builder("kernel void scale(global Real *v) { v[0] *= FACTOR; }")
///     .declare::<f32>("Real")
///     .define("FACTOR", 0.1f32)
///     .build(Queue::best()?.device())?;
/// assert_eq!(program.kernel_names()?, ["scale"]);
/// # Ok::<(), cl_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct ProgramBuilder {
    pub(super) source: String,
    pub(super) name: String,
    /// The folder of the source's file.
    pub(super) folder: Option<PathBuf>,
    pub(super) include_dirs: Vec<PathBuf>,
    pub(super) options: Vec<String>,
    pub(super) exact_division: bool,
    pub(super) cached: bool,
    pub(super) checked: bool,
    /// The names that `declare` gave.
    pub(super) declared: Vec<(String, Type)>,
    pub(super) declarations: Declarations,
    /// They come before `prelude`, so that none of its macros can change them.
    functions: String,
    prelude: String,
    /// The first bad argument, which `build` reports.
    mistake: Option<Error>,
}

impl ProgramBuilder {
    pub(super) fn new(source: String) -> Self {
        Self {
            source,
            name: "program.cl".into(),
            folder: None,
            include_dirs: Vec::new(),
            options: Vec::new(),
            exact_division: false,
            cached: true,
            checked: true,
            declared: Vec::new(),
            declarations: Declarations::for_users(),
            functions: String::new(),
            prelude: String::new(),
            mistake: None,
        }
    }

    /// Starts to build the source in a file of at most 16 MiB. Build errors give its path, and
    /// `#include` looks in its folder first.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let source = read_source(path)?;
        let folder = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.into()));
        Ok(Self { folder, ..Self::new(source) }.name(&path.to_string_lossy()))
    }

    /// The file name that build errors and profiles give.
    pub fn name(mut self, name: &str) -> Self {
        // It goes into a string literal, in which `??` would start a trigraph.
        let unfit = |c: char| c.is_control() || c == '"' || c == '?';
        self.name = name.replace('\\', "/").replace(unfit, "_");
        self
    }

    /// Defines the macro `name` as a constant with exactly the value and type of `value`. An
    /// integer of 32 or 64 bits, or a `bool`, also works in `#if`.
    pub fn define<T: Element>(mut self, name: &str, value: T) -> Self {
        if self.accepts(name) {
            self.prelude += &format!("#define {name} {}\n", self.declarations.constant(&value));
        }
        self
    }

    /// Declares `name` as the C type with the layout of `T`. Launches then check that an argument
    /// for a parameter of that type is a `T`.
    ///
    /// A struct's fields keep their names, with `_` after one that OpenCL C reserves. Those of a
    /// tuple are `_0`, `_1` and so on. A field that is an array is a C array; any other array is a
    /// struct around the array `item`. `bool` is a `uchar`; `f16` and `bf16` are `ushort` bits.
    /// An enum is a union of its `tag` and a struct for each variant with fields: `shape.Circle._0`.
    pub fn declare<T: Element>(mut self, name: &str) -> Self {
        if self.accepts(name) {
            let ty = T::device_type();
            self.prelude += &format!("typedef {} {name};\n", self.declarations.name(&ty));
            self.declared.push((name.into(), ty));
        }
        self
    }

    /// Puts OpenCL C before the source, after what was defined and declared so far. The source's
    /// lines keep their numbers.
    pub fn prelude(mut self, code: &str) -> Self {
        // The second line break ends a last line that has a backslash.
        self.prelude += &format!("{}\n\n", without_mark(code));
        self
    }

    /// Adds a folder in which `#include` looks.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_dirs.push(folder.into());
        self
    }

    /// The version of OpenCL C. Drivers default to 1.2.
    pub fn language(self, version: Version) -> Self {
        self.option(format!("-cl-std=CL{version}"))
    }

    /// Rounds `float` division and square root correctly, on devices that can.
    pub fn exact_division(mut self) -> Self {
        self.exact_division = true;
        self
    }

    /// Passes an option to the driver's compiler as it is. With one that starts with `-I` or `-i`
    /// the program is not cached, since its files are unknown.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Compiles the source whatever the caches hold, and keeps nothing in them.
    pub fn uncached(mut self) -> Self {
        self.cached = false;
        self
    }

    /// Leaves out the check of arguments against signatures, for code that generates both.
    #[doc(hidden)]
    pub fn unchecked(mut self) -> Self {
        self.checked = false;
        self
    }

    /// Adds the code of the function `name`, which `write` gives.
    #[doc(hidden)]
    pub fn generated(
        mut self,
        name: &str,
        write: impl FnOnce(&mut Declarations) -> String,
    ) -> Self {
        if self.accepts(name) {
            self.functions += &write(&mut self.declarations);
        }
        self
    }

    /// Builds the program for `device`.
    pub fn build(&self, device: Device) -> Result<Program> {
        let _span = tracing::debug_span!("build", name = self.name).entered();
        self.mistake.clone().map_or_else(|| super::build::build(self, device), Err)
    }

    /// The source and the options that `device`'s compiler would be given, apart from folders.
    #[doc(hidden)]
    pub fn compiler_input(&self, device: Device) -> Result<(String, String)> {
        self.mistake.clone().map_or_else(|| super::build::input(self, device), Err)
    }

    /// All that the compiler reads, in parts that each have a name and their own line numbers.
    pub(super) fn parts(&self) -> [(&str, &str); 4] {
        [
            ("clkit-types", self.declarations.source()),
            ("clkit-functions", &self.functions),
            ("clkit-prelude", &self.prelude),
            (&self.name, without_mark(&self.source)),
        ]
    }

    /// Whether a slow driver's work may be cut short. That is so for clkit's generated programs. A
    /// user's may call any built-in, and is on disk after one build; an uncached one tests the driver.
    pub(super) fn favours_first_call(&self) -> bool {
        !self.checked && self.cached
    }

    fn accepts(&mut self, name: &str) -> bool {
        if !is_identifier(name) {
            let problem = format!("{name:?} is not an identifier that OpenCL C leaves free");
            self.mistake.get_or_insert(Error::InvalidArgument { name: "name", problem });
        }
        self.mistake.is_none()
    }
}

/// A compiler accepts a byte order mark only at the very start.
fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Bytes that are not UTF-8 are replaced, since old sources have them in comments.
pub(super) fn read_source(path: &Path) -> Result<String> {
    let refuse = |problem: String| Error::File { path: path.into(), problem };
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(error.to_string()))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(refuse(format!("a source may take at most {} MiB", LARGEST_FILE >> 20)));
    }
    if bytes.contains(&0) {
        return Err(refuse("it is UTF-16, or not text; save it as UTF-8".into()));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
