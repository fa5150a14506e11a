//! The one table of what drivers do differently. No other code asks which driver it has.

use super::info::Info;
use super::{DeviceKind, Vendor, Version};

/// An implementation of OpenCL, as its platform names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Driver {
    Nvidia,
    AmdGpu,
    Apple,
    IntelCpu,
    IntelGpu,
    Pocl { major: u32 },
    Oclgrind,
    Rusticl(Version),
    Clover,
    Clvk,
    OnDirect3d,
    Unknown,
}

impl Driver {
    fn of(info: &Info) -> Self {
        match info.platform_name.as_str() {
            name if name.contains("NVIDIA") => Self::Nvidia,
            "Intel(R) OpenCL" if info.kind == DeviceKind::Cpu => Self::IntelCpu,
            name if name.starts_with("Intel(R) OpenCL") && info.kind == DeviceKind::Gpu => {
                Self::IntelGpu
            }
            "AMD Accelerated Parallel Processing" if info.kind == DeviceKind::Gpu => Self::AmdGpu,
            "Apple" => Self::Apple,
            "Clover" => Self::Clover,
            "clvk" => Self::Clvk,
            "OpenCLOn12" => Self::OnDirect3d,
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
    /// Where branches join a constant and a value that was widened from 8 bits, the compiler mixes
    /// up their widths, and crashes. Mesa 25.0 does so, and 26.2 does not.
    narrows_joins_wrongly: matches!(driver, Rusticl(release) if release < Version::new(26, 2)),
    /// `x * 0.0` becomes 0, even for an infinity or NaN, and `x + 0.0` becomes `x`, even for -0.
    misfolds_zero_terms: matches!(driver, Rusticl(release) if release < Version::new(26, 2)),
    /// `x / 0.0` becomes NaN, and `0.0 / x` becomes 0.
    misfolds_quotients: matches!(driver, Rusticl(_)),
    /// Its `fma` in software returns the product if the addend is zero, so -0 + 0 is -0.
    fma_ignores_a_zero_addend: matches!(driver, Rusticl(_)),
    /// Its usual way of running a work-group repeats a load after a barrier, though the memory has
    /// changed, and mishandles loops whose length differs among work-items. Its other way is sound.
    miscompiles_barriers: matches!(driver, Pocl { major: 7.. }),
    /// Part of a group of one work-item can run twice. Avoiding it costs nothing, so every engine
    /// does, on any driver.
    repeats_groups_of_one: matches!(driver, Pocl { major: 7.. }),
    /// The negated least `short` or `int` turns positive when it is widened.
    negation_widens_wrongly: driver == Nvidia,
    /// A float built-in on a constant NaN makes the compiler drop stores, or the whole kernel.
    misfolds_float_built_ins: matches!(driver, Pocl { .. }) && info.kind == DeviceKind::Cpu,
    /// Outside vectors, `fmod` can be wrong for a divisor near or below the least normal number.
    mistakes_tiny_remainders: driver == IntelCpu,
    /// A loop is vectorised though a turn reads what was written 2 or 4 turns before.
    vectorises_recurrences: driver == IntelCpu,
    /// Vectorising a group of one work-item takes time, and can crash the compiler.
    vectorises_groups_of_one: driver == IntelCpu,
    /// A pointer that is either a local array or null can give wrong results: Intel's compiler drops
    /// the stores to the array. Avoiding it costs nothing, so no kernel has one, on any driver.
    loses_local_or_null: matches!(driver, IntelCpu | Rusticl(_)),
    /// A short branch loads from an address that all work-items share even if none takes it, so a
    /// test for null or of an index does not keep the process from crashing.
    loads_in_idle_branches: matches!(driver, Rusticl(release) if release > Version::new(25, 0)) && info.name.starts_with("llvmpipe"),
    /// The sub-group built-ins mishandle short sub-groups and branches.
    unsafe_sub_groups: matches!(driver, Pocl { .. }),
    /// Kernels read nonsense from an image of one `half` channel, and write nothing to it.
    garbles_lone_half_channels: matches!(driver, Pocl { major: ..=6 }),

    // Limits of compilers.

    /// The compiler aborts on a barrier whose flags come from a variable, even a parameter.
    barriers_need_constants: matches!(driver, Rusticl(_)),
    /// The compiler can abort on a `do` loop with an unrolling pragma. Avoiding it costs nothing, so
    /// no kernel has one, on any driver.
    aborts_on_hinted_do_loops: matches!(driver, Rusticl(_)),
    /// The compiler crashes on a long function that reads an image or asks about its sub-group,
    /// unless it must be inlined.
    built_ins_need_inlining: matches!(driver, Rusticl(_)),
    /// The compiler for an Arc A380 crashes on a choice between two structs of a byte and a wider
    /// number. Avoiding it costs nothing, so the engines do, on any driver.
    crashes_choosing_padded_bytes: driver == IntelGpu,
    /// The compiler spells out every copy of an item, and takes minutes over tiles of large ones.
    slow_over_large_items: driver == Nvidia || info.name.starts_with("llvmpipe"),
    /// With LLVM's own libclc 22, a kernel that calls `fma`, `sin`, `cos` or `tan` of a `float`
    /// fails to link.
    library_lacks_a_function: matches!(driver, Rusticl(release) if release >= Version::new(26, 0)),
    /// The time to compile a kernel grows with the square of its branches, to minutes for a few
    /// thousand statements.
    slow_over_large_kernels: matches!(driver, Rusticl(_)) && info.name.starts_with("llvmpipe"),
    /// Asked for a program's binary, it compiles every kernel in a general form that no launch
    /// uses. It has a cache of its own.
    compiles_again_for_binaries: matches!(driver, Pocl { .. }),
    /// A large function takes it about twice as long to compile if it is inlined.
    slow_over_inlined_code: matches!(driver, Pocl { .. }) && info.kind == DeviceKind::Cpu,
    /// In a group of one work-item, it vectorises only the loops that a pragma names.
    vectorises_only_when_told: matches!(driver, Pocl { major: 5..=6 }) && info.kind == DeviceKind::Cpu,
    /// It parses all of clang's `opencl-c.h` for every program, unless its include guard is defined.
    parses_a_long_header: matches!(driver, Pocl { major: 3.. }) && info.kind == DeviceKind::Cpu,
    /// Every kernel is said to take at most 256 work-items, yet larger groups run.
    understates_group_limit: driver == Nvidia,
    /// A group is said to have 48 KiB of local memory, yet kernels with the 227 KiB of CUDA run.
    understates_local_memory: driver == Nvidia
        && info.local_memory == 48 << 10
        && info.compute_capability == Some(Version::new(9, 0))
        && release(&info.driver_version).major >= 580,
    /// Some kernels get so many registers that a compute unit holds fewer groups than its local
    /// memory has room for. That of a consumer card has less, so a cap only costs there.
    greedy_for_registers: driver == Nvidia && matches!(
        info.compute_capability,
        Some(Version { major: 8, minor: 0 } | Version { major: 9 | 10, .. })
    ),
    /// The lanes of a sub-group share a fixed set of registers, which 32 of them overflow.
    spills_in_wide_sub_groups: driver == IntelGpu,
    /// The sub-group built-ins are declared only under `-cl-std=CL2.0`.
    sub_groups_need_opencl_c_2: driver == AmdGpu,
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
    /// It crashes if the process exits while a launch is still being compiled, so a thread waits
    /// as it ends. On Windows it cannot: it then holds the loader's lock, which the driver needs.
    crashes_at_exit: matches!(driver, Pocl { .. }) && !cfg!(windows),
    /// A copy between buffers runs on one core, where a kernel would have them all.
    copies_on_one_core: matches!(driver, Pocl { .. }) && info.kind == DeviceKind::Cpu,
    /// Later work can overtake a fill that was asked for no event.
    fills_need_events: driver == Apple,
    /// A copy from an image to a buffer takes its offset as texels, not bytes, and so overruns.
    scales_image_copy_offsets: matches!(driver, Rusticl(release) if release < Version::new(26, 2)),
    /// Profiling counts the ticks of a 24 MHz clock, not nanoseconds.
    profiles_in_ticks: driver == Apple && info.vendor == Vendor::Apple,
    /// Host memory under a buffer is copied unless it starts and ends on a multiple of 64 bytes.
    shares_only_whole_lines: driver == IntelGpu,

    // How devices are reported.

    /// It drives the GPUs of other vendors, so their own drivers may list the same cards.
    third_party: matches!(driver, Rusticl(_) | Clover | Clvk | OnDirect3d | Pocl { .. }),
    /// From `gfx1010` on, what it calls a compute unit is a pair of them.
    counts_units_in_pairs: driver == AmdGpu && info.name.starts_with("gfx1"),

    // What OpenCL does not promise, and a driver gives.

    /// A work-group that has started keeps running, so a later one may wait for it.
    keeps_groups_running: driver == Nvidia,
    /// Work-groups start in the order of their numbers, as the vendor's own scans assume.
    starts_groups_in_order: driver == Nvidia,
    /// Kernels can store to host memory from `cl_nv_create_buffer`, in an order that PTX's
    /// `membar.sys` gives.
    stores_to_the_host: driver == Nvidia,
    /// The last cache has room for what PTX's `prefetch` asks for some tiles ahead.
    prefetches_tiles: driver == Nvidia && info.compute_capability >= Some(Version::new(9, 0)),
    /// Several command queues may use different parts of one buffer at once.
    shares_buffers_among_queues: matches!(driver, Nvidia | IntelCpu),
    /// Sub-groups are waves of 32 or 64 neighbouring work-items, and the compiler knows
    /// `__builtin_amdgcn_ds_bpermute` and `__builtin_amdgcn_uicmp`.
    amdgcn_builtins: driver == AmdGpu && info.name.starts_with("gfx"),
    /// PTX has `ld.relaxed` and `st.relaxed`.
    relaxed_ptx: driver == Nvidia && info.compute_capability >= Some(Version::new(7, 0)),
    /// After a fence, a running work-group sees the plain stores of another. PoCL is left out: 3.1
    /// miscompiles the one kernel that relies on it, which then hangs.
    fences_among_groups: match driver {
        Nvidia => info.compute_capability >= Some(Version::new(7, 0)),
        IntelCpu => cfg!(target_arch = "x86_64"),
        _ => false,
    },
    /// Memory is protected by pages, so an aligned read of 16 bytes may reach past a buffer's ends.
    reads_whole_words: driver == Nvidia
        || matches!(driver, IntelCpu | Pocl { .. }) && info.kind == DeviceKind::Cpu,
    /// Kernels work straight in the host memory that a buffer is made over.
    works_in_host_memory: matches!(driver, IntelCpu | Pocl { .. }) && info.kind == DeviceKind::Cpu,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_hooks::Model::{self, *};

    #[track_caller]
    fn assert_only(quirk: fn(Quirks) -> bool, expected: &[Model]) {
        let holds = |model: &Model| quirk(model.device().quirks());
        assert_eq!(Vec::from_iter(Model::ALL.iter().copied().filter(holds)), expected);
    }

    #[test]
    fn nvidias_quirks_follow_the_driver_and_the_generation() {
        assert_only(|quirks| quirks.keeps_groups_running, &[Gtx1080, Rtx4080, H100]);
        assert_only(|quirks| quirks.shares_buffers_among_queues, &[Gtx1080, Rtx4080, H100]);
        assert_only(|quirks| quirks.relaxed_ptx, &[Rtx4080, H100]);
        assert_only(|quirks| quirks.greedy_for_registers, &[H100]);
        assert_only(|quirks| quirks.understates_local_memory, &[H100]);
    }

    #[test]
    fn amds_quirks_stay_off_its_cpus_and_off_other_drivers() {
        assert_only(|quirks| quirks.amdgcn_builtins, &[Mi210, Rx7900]);
        assert_only(|quirks| quirks.sub_groups_need_opencl_c_2, &[Mi210, Rx7900]);
        assert_only(|quirks| quirks.counts_units_in_pairs, &[Rx7900]);
    }

    #[test]
    fn the_other_drivers_are_told_apart() {
        assert_only(|quirks| quirks.spills_in_wide_sub_groups, &[IrisXe, ArcA380, ArcB580]);
        assert_only(|quirks| quirks.fills_need_events, &[AppleM2]);
        assert_only(|quirks| quirks.profiles_in_ticks, &[AppleM2]);
        assert_only(|quirks| quirks.third_party, &[Rtx4080OnClvk, Rx7900OnRusticl, CpuOnPocl3]);
        assert_only(|quirks| quirks.host_builtins, &[CpuOnPocl3]);
        assert_only(|quirks| quirks.compiles_again_for_binaries, &[CpuOnPocl3]);
        assert_only(|quirks| quirks.parses_a_long_header, &[CpuOnPocl3]);
        assert_only(|quirks| quirks.aborts_on_parallel_queues, &[CpuOnPocl3]);
    }

    #[test]
    fn a_kernel_sees_only_the_quirks_that_hold() {
        let quirks = Quirks { relaxed_ptx: true, ..Quirks::default() };
        assert_eq!(quirks.defines(), "#define CLKIT_QUIRK_RELAXED_PTX\n");
    }
}
