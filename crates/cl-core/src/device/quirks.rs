//! The one table of what drivers do differently. No other code asks which driver it has.

use super::info::Info;
use super::{DeviceKind, Version};

/// An implementation of OpenCL, as its platform names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Driver {
    Nvidia,
    IntelCpu,
    Pocl { major: u32 },
    Oclgrind,
    Rusticl(Version),
    Unknown,
}

impl Driver {
    fn of(info: &Info) -> Self {
        match info.platform_name.as_str() {
            name if name.contains("NVIDIA") => Self::Nvidia,
            "Intel(R) OpenCL" if info.kind == DeviceKind::Cpu => Self::IntelCpu,
            "Portable Computing Language" => {
                Self::Pocl { major: release(&info.driver_version).major }
            }
            "Oclgrind" => Self::Oclgrind,
            "rusticl" => Self::Rusticl(release(&info.driver_version)),
            _ => Self::Unknown,
        }
    }
}

/// The numbers that start a version such as `3.1+debian`, with 0 for one that is missing.
fn release(version: &str) -> Version {
    let mut numbers = version.split(|c: char| !c.is_ascii_digit()).map_while(|n| n.parse().ok());
    Version::new(numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

macro_rules! quirks {
    (|$driver:ident, $info:ident| $($(#[doc = $doc:literal])+ $name:ident: $holds:expr,)+) => {
        /// What a driver gets wrong, or offers beyond OpenCL.
        ///
        /// A kernel sees each one that holds as a macro: `CLKIT_QUIRK_` and its name in capitals.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Quirks {
            $($(#[doc = $doc])+ pub $name: bool,)+
        }

        impl Quirks {
            pub(super) fn of($info: &Info) -> Self {
                use Driver::*;
                let $driver = Driver::of($info);
                Self { $($name: $holds,)+ }
            }

            /// The name of every quirk, and whether it holds.
            pub fn table(self) -> impl Iterator<Item = (&'static str, bool)> {
                [$((stringify!($name), self.$name),)+].into_iter()
            }
        }
    };
}

quirks! {
    |driver, info|

    // Compilers that make wrong code.

    /// A struct that ends in unnamed padding is miscompiled, or crashes the compiler. Avoiding it
    /// costs nothing, so no generated program has one, on any driver.
    struct_tail_padding: driver == Nvidia,
    /// A write to a struct is dropped if only a copy reads it before the next write. Mesa 25.0 does
    /// so, and 26.2 does not.
    drops_copied_writes: matches!(driver, Rusticl(release) if release < Version::new(26, 2)),
    /// Its usual way of running a work-group repeats a load after a barrier, though the memory has
    /// changed, and mishandles loops whose length differs among work-items. Its other way is sound.
    miscompiles_barriers: matches!(driver, Pocl { major: 7.. }),
    /// Part of a group of one work-item can run twice. Avoiding it costs nothing, so every engine
    /// does, on any driver.
    repeats_groups_of_one: matches!(driver, Pocl { major: 7.. }),
    /// The negated least `short` or `int` turns positive when it is widened.
    negation_widens_wrongly: driver == Nvidia,
    /// Vectorising a group of one work-item takes time, and can crash the compiler.
    vectorises_groups_of_one: driver == IntelCpu,
    /// The sub-group built-ins mishandle short sub-groups and branches.
    unsafe_sub_groups: matches!(driver, Pocl { .. }),

    // Limits of compilers.

    /// The compiler spells out every copy of an item, and takes minutes over tiles of large ones.
    slow_over_large_items: driver == Nvidia,
    /// Every kernel is said to take at most 256 work-items, yet larger groups run.
    understates_group_limit: driver == Nvidia,
    /// A key sort gets registers enough to leave room for only two groups in a compute unit.
    greedy_for_registers: driver == Nvidia,
    /// Kernels are interpreted, and their accesses checked. That needs them unoptimised, and
    /// forced inlining leaves intrinsics that it cannot run.
    interprets_kernels: driver == Oclgrind,
    /// Quotes round a folder to include from count as a part of its path.
    keeps_quotes_in_options: matches!(driver, Pocl { major: ..=3 }),

    // Faults of runtimes.

    /// Calls from several threads at once crash it.
    not_thread_safe: driver == Oclgrind,
    /// It aborts now and then when several command queues launch one kernel at once.
    aborts_on_parallel_queues: matches!(driver, Pocl { major: ..=3 }),
    /// It crashes if the process exits while a launch is still being compiled.
    crashes_at_exit: matches!(driver, Pocl { .. }),

    // What OpenCL does not promise, and a driver gives.

    /// A work-group that has started keeps running, so a later one may wait for it.
    keeps_groups_running: driver == Nvidia,
    /// PTX has `ld.relaxed` and `st.relaxed`.
    relaxed_ptx: driver == Nvidia && info.compute_capability >= Some(Version::new(7, 0)),
    /// Kernels are compiled for the host by LLVM, which knows `__builtin_prefetch` and
    /// `__atomic_store_n`. A front end that accepts them is not enough: Rusticl's ends the process.
    host_builtins: matches!(driver, IntelCpu | Pocl { .. }) && info.kind == DeviceKind::Cpu,
}

impl Quirks {
    /// The names of those that hold.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.table().filter_map(|(name, holds)| holds.then_some(name))
    }

    /// Those that hold, as lines of OpenCL C.
    pub fn defines(self) -> String {
        self.names().map(|name| format!("#define CLKIT_QUIRK_{}\n", name.to_uppercase())).collect()
    }
}
