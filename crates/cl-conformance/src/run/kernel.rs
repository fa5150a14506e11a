//! The source of the kernel that makes a batch of calls.

use super::protocol::Setup;
use crate::Subject;
use crate::catalogue::{Call, Fence, Op, Scope};
use crate::probe::Need;
use crate::shape::{Form, largest_group};
use crate::value::Type;
use cl_core::{Device, Feature, Version};
use cl_kernels::sub_group::{Family, Library};
use std::collections::BTreeSet;

/// What a kernel argument holds for its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    X,
    Y,
    At,
    Memory,
    Out,
}

impl Role {
    /// The arguments of `call` in order, with the types of their elements.
    pub(super) fn all(call: Call) -> impl Iterator<Item = (Self, Type)> {
        let has_y = call.takes_y() || matches!(call.op, Op::Barrier(Fence::Global | Fence::Scoped));
        let types = [
            (Self::X, call.takes_x().then_some(call.ty)),
            (Self::Y, has_y.then_some(call.ty)),
            (Self::At, call.address()),
            (Self::Memory, call.block().map(|_| call.ty.scalar.times(1))),
            (Self::Out, call.result()),
        ];
        types.into_iter().filter_map(|(role, ty)| Some((role, ty?)))
    }

    /// The argument that is judged.
    pub(super) fn output(call: Call) -> Self {
        if call.result().is_some() { Self::Out } else { Self::Memory }
    }

    pub(super) fn name(self, n: usize) -> String {
        format!("{self:?}{n}").to_lowercase()
    }
}

/// A program whose one kernel is `check`.
pub(super) struct Source {
    pub(super) text: String,
    pub(super) language: Option<Version>,
}

impl Source {
    /// `None` before OpenCL 2.0.
    pub(super) fn newest_language(device: Device) -> Option<Version> {
        [Version::new(3, 0), Version::new(2, 0)].into_iter().find(|&v| device.version() >= v)
    }

    pub(super) fn new(
        setup: &Setup,
        device: Device,
        size: Option<usize>,
        form: Form,
        calls: &[Call],
    ) -> Self {
        let language = Self::newest_language(device).filter(|_| setup.subject.uses_driver());
        let (header, attribute) = match (setup.subject.backend(), size) {
            (Some(backend), Some(size)) => {
                let mut library = Library::new(backend, size, largest_group(Some(size)));
                library = calls.iter().fold(library, |library, call| library.with(call.family().1));
                if setup.subject == Subject::NativeFilled {
                    library = Family::ALL.iter().copied().fold(library, Library::fill_in);
                }
                (library.with_standard_names().source(), "CLKIT_KERNEL_ATTRIBUTES\n".into())
            }
            _ => {
                let attribute = size
                    .map(|size| format!("__attribute__((intel_reqd_sub_group_size({size})))\n"));
                let types = calls.iter().filter_map(|call| Need::of(call.ty.scalar));
                let needs = types.chain([Need::Feature(Feature::SubGroups)]);
                (pragmas(device, needs), attribute.unwrap_or_default())
            }
        };

        let mut parameters =
            vec!["global uint4 *places".to_owned(), "global const int *active".into()];
        for (n, &call) in calls.iter().enumerate() {
            parameters.extend(
                Role::all(call).map(|(role, ty)| parameter(call, role, ty) + &role.name(n)),
            );
        }
        let body: String = body(setup.subject, size, form, calls)
            .iter()
            .map(|line| format!("  {line}\n"))
            .collect();
        let (prelude, parameters) = (&setup.prelude, parameters.join(",\n                  "));
        let text =
            format!("{header}{prelude}\n{attribute}kernel void check({parameters}) {{\n{body}}}\n");
        Self { text, language }
    }
}

/// Enables each extension behind `needs` that the device has.
pub(super) fn pragmas(device: Device, needs: impl Iterator<Item = Need>) -> String {
    let names = BTreeSet::from_iter(needs.filter_map(Need::extension));
    let present = names.into_iter().filter(|name| device.has_extension(name));
    present.map(|name| format!("#pragma OPENCL EXTENSION {name} : enable\n")).collect()
}

fn parameter(call: Call, role: Role, ty: Type) -> String {
    let written = role == Role::output(call) || role == Role::Y && !call.takes_y();
    let image = role == Role::Memory && call.block().is_some_and(|block| block.texels().is_some());
    match (image, written) {
        (true, true) => "write_only image2d_t ".into(),
        (true, false) => "read_only image2d_t ".into(),
        (false, true) => format!("global {ty} *"),
        (false, false) => format!("global const {ty} *"),
    }
}

fn body(subject: Subject, size: Option<usize>, form: Form, calls: &[Call]) -> Vec<String> {
    let mut lines: Vec<String> = vec![
        "const int local_id = get_local_id(1) * get_local_size(0) + get_local_id(0);".into(),
        "const int group_id = get_group_id(1) * get_num_groups(0) + get_group_id(0);".into(),
        "const int i = group_id * get_local_size(0) * get_local_size(1) + local_id;".into(),
    ];
    match form {
        _ if subject == Subject::Native => {}
        Form::Plain | Form::Branch => lines.push("CLKIT_SUB_GROUP(clkit_sg);".into()),
        Form::Flag => lines.extend([
            "CLKIT_SUB_GROUP(whole);".into(),
            "const clkit_sub_group clkit_sg = clkit_sub_group_where(whole, active[i]);".into(),
        ]),
    }
    let spans_work_groups = calls.iter().any(|call| call.spans_the_work_group());
    if spans_work_groups && subject != Subject::Native {
        lines.push("CLKIT_WORK_GROUP(wg, clkit_sg);".into());
    }
    for (n, _) in calls.iter().enumerate().filter(|(_, call)| call.op == Op::Barrier(Fence::Local))
    {
        lines.push(format!("local uint shared{n}[{}];", largest_group(size)));
    }
    lines.push(match spans_work_groups && subject == Subject::Native {
        // The device need not have sub-groups.
        true => "places[i] = (uint4)(0, local_id, get_local_size(0) * get_local_size(1), 0);".into(),
        false => "places[i] = (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size(), 0);".into(),
    });

    let statements = calls.iter().enumerate().flat_map(|(n, call)| match call.scope() {
        // A cluster larger than the sub-group is undefined behaviour.
        Some(Scope::Cluster(cluster)) if size.is_none() => {
            vec![format!(
                "if ({cluster} <= get_max_sub_group_size()) {}",
                call.statements(n, subject).concat()
            )]
        }
        _ => call.statements(n, subject),
    });
    if form == Form::Branch {
        // Some drivers run a block call that no lane reaches. This test is plainly the same in all
        // work-items, so it keeps them from it in the launch that only finds the lanes.
        if calls.iter().any(|call| call.block().is_some()) {
            lines.push(
                "const int any_active = active[get_global_size(0) * get_global_size(1)];".into(),
            );
            lines.push("if (!any_active) return;".into());
        }
        lines.push("if (active[i]) {".into());
        lines.extend(statements.map(|line| format!("  {line}")));
        lines.push("}".into());
    } else {
        lines.extend(statements);
    }
    lines
}
