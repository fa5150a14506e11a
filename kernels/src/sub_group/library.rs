//! Assembles the source of the families that a program wants.

use super::Family;
use super::family::COMMON;
use super::names::standard_names;
use crate::Backend;
use std::collections::BTreeSet;

/// OpenCL C to put before a kernel, which gives it sub-group functions on any device.
///
/// Each function is the built-in's name after `clkit_`, and takes a handle first.
///
/// ```
/// use cl_kernels::Backend;
/// use cl_kernels::sub_group::{Family, Library};
///
/// let source = Library::new(Backend::Emulated, 16, 256).with(Family::Shuffle).source()
///     + "kernel CLKIT_KERNEL_ATTRIBUTES void swap_pairs(global float *data) {
///          CLKIT_SUB_GROUP(sg);
///          const size_t i = get_global_id(0);
///          data[i] = clkit_sub_group_shuffle_xor(sg, data[i], 1);
///        }";
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Library {
    core: String,
    families: BTreeSet<Family>,
    filled_in: BTreeSet<Family>,
    standard_names: bool,
}

impl Library {
    /// A library of [`Family::Base`] and [`Family::ExtendedTypes`], for
    /// work-groups of at most `max_group_size` work-items.
    ///
    /// # Panics
    /// If `sub_group_size` is not a power of two up to 64, or not 32 for [`Backend::Ptx`], or if
    /// `max_group_size` is zero.
    pub fn new(backend: Backend, sub_group_size: usize, max_group_size: usize) -> Self {
        Self {
            core: super::core(backend, sub_group_size, max_group_size),
            families: BTreeSet::from([Family::Base]),
            filled_in: BTreeSet::new(),
            standard_names: false,
        }
    }

    /// Includes `family` too.
    pub fn with(mut self, family: Family) -> Self {
        self.families.insert(family);
        self
    }

    /// Keeps [`Backend::Native`] from the driver's built-ins of `family`, as if it had none: the
    /// way round a driver that gets them wrong. [`Family::Base`] is always the driver's.
    pub fn fill_in(mut self, family: Family) -> Self {
        self.filled_in.insert(family);
        self
    }

    /// Also defines the built-ins' own names, as calls on a handle named `clkit_sg`. An existing
    /// kernel then needs only `CLKIT_KERNEL_ATTRIBUTES` and `CLKIT_SUB_GROUP(clkit_sg);`.
    pub fn with_standard_names(mut self) -> Self {
        self.standard_names = true;
        self
    }

    /// The source, in OpenCL C 1.2 with clang's `overloadable` attribute.
    pub fn source(&self) -> String {
        let mut source: String = (self.filled_in.iter().filter_map(|family| family.fill_macro()))
            .map(|name| format!("#define {name}\n"))
            .collect();
        source += &self.core;
        let mut files = Vec::from(COMMON);
        for file in self.families.iter().flat_map(|family| family.files()) {
            if !files.contains(file) {
                files.push(file);
            }
        }
        source.extend(files);
        if self.standard_names {
            source.extend(self.families.iter().map(|&family| standard_names(family)));
        }
        source
    }
}
