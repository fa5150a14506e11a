//! How a call is named in an id, and written in a kernel.

use super::*;
use crate::Subject;
use crate::value::Scalar;

impl Call {
    /// The name of the built-in, or of the host's query.
    pub(crate) fn name(self) -> String {
        let prefix = match self.scope() {
            None | Some(Scope::Uniform) => "sub_group_",
            Some(Scope::Intel) => "intel_sub_group_",
            Some(Scope::NonUniform) => "sub_group_non_uniform_",
            Some(Scope::Cluster(_)) => "sub_group_clustered_",
            Some(Scope::WorkGroup) => "work_group_",
        };
        let stem = match self.op {
            Op::Query(query) => return query.name().into(),
            Op::HostQuery(query) => return query.name().into(),
            Op::Mask(relation) => return format!("get_sub_group_{relation:?}_mask").to_lowercase(),
            Op::IntelShuffle(shuffle) => return format!("intel_{prefix}{}", shuffle.name()),
            Op::Block(block) => return block.name(self.ty),
            Op::Fold(_, span, operator) => {
                return format!("{prefix}{}_{}", span.name(), operator.name());
            }
            Op::Barrier(_) => "barrier",
            Op::All(_) => "all",
            Op::Any(_) => "any",
            Op::AllEqual => "non_uniform_all_equal",
            Op::Elect => "elect",
            Op::Broadcast(_) => "broadcast",
            Op::BroadcastFirst => "broadcast_first",
            Op::Ballot => "ballot",
            Op::Bits(bits) => bits.name(),
            Op::Shuffle(shuffle) => shuffle.name(),
            Op::Rotate(_) => "rotate",
        };
        format!("{prefix}{stem}")
    }

    /// Its constant arguments, as the start of the shape in an id.
    pub(crate) fn variant(self) -> String {
        let text = match (self.op, self.scope()) {
            (_, Some(Scope::Cluster(size))) => format!("cluster{size}-"),
            (Op::Barrier(fence), _) => format!("{fence:?}-"),
            (Op::Block(block), _) => {
                let region =
                    block.region(self.ty).map(|(width, height)| format!("{width}x{height}-"));
                let image = block.texels().map(|texels| format!("{texels:?}-{:?}-", block.edge()));
                region.unwrap_or_default() + &image.unwrap_or_default()
            }
            _ => String::new(),
        };
        text.to_lowercase()
    }

    /// The statements that make the call on the kernel's arguments numbered `n`, for work-item `i`.
    pub(crate) fn statements(self, n: usize, subject: Subject) -> Vec<String> {
        let (x, y, at) = (format!("x{n}[i]"), format!("y{n}[i]"), format!("at{n}[i]"));
        let takes_handle = self.spans_the_work_group() && subject != Subject::Native;
        let name = match self.op {
            Op::Broadcast(Scope::WorkGroup) if !takes_handle => {
                let (name, width) = (self.name(), "get_local_size(0)");
                return vec![
                    format!("if (get_work_dim() == 1) out{n}[i] = {name}({x}, {at});"),
                    format!("else out{n}[i] = {name}({x}, {at} % {width}, {at} / {width});"),
                ];
            }
            Op::Barrier(fence) => return fence.statements(n),
            Op::HostQuery(HostQuery::MaxSize | HostQuery::RequiredSize) => {
                Query::MaxSize.name().into()
            }
            Op::HostQuery(_) => Query::Count.name().into(),
            _ if takes_handle => format!("clkit_{}", self.name()),
            _ => self.name(),
        };
        let arguments = match self.op {
            Op::Block(block) => block.arguments(self.ty, n),
            _ => {
                let mut arguments = Vec::new();
                arguments.extend(takes_handle.then(|| "wg".to_owned()));
                arguments.extend(self.takes_x().then_some(x));
                arguments.extend(self.takes_y().then_some(y));
                arguments.extend(self.address().map(|_| at));
                if let Some(Scope::Cluster(size)) = self.scope() {
                    arguments.push(size.to_string());
                }
                arguments
            }
        };
        let target = self.result().map(|_| format!("out{n}[i] = ")).unwrap_or_default();
        vec![format!("{target}{name}({});", arguments.join(", "))]
    }
}

impl Block {
    fn name(self, ty: Type) -> String {
        let media = if self.region(ty).is_some() { "media_" } else { "" };
        let verb = if self.write { "write" } else { "read" };
        let suffix = match ty.scalar {
            _ if !self.suffixed => "",
            Scalar::Uchar => "_uc",
            Scalar::Ushort => "_us",
            Scalar::Ulong => "_ul",
            _ => "_ui",
        };
        format!("intel_sub_group_{media}block_{verb}{suffix}{}", ty.digits())
    }

    fn arguments(self, ty: Type, n: usize) -> Vec<String> {
        let (bytes, rows) = (ty.scalar.bytes(), ty.width);
        let at = match self.storage {
            Storage::BeignetImage => {
                format!("(int2)({bytes} * get_sub_group_id() * get_max_sub_group_size(), 0)")
            }
            Storage::BeignetMedia => format!(
                "(int2)({bytes} * (get_sub_group_id() * get_sub_group_size() + \
                 get_group_id(0) * get_local_size(0)), get_global_id(1) * {rows})"
            ),
            _ => format!("at{n}[i]"),
        };
        let (memory, data) = (format!("memory{n}"), self.write.then(|| format!("x{n}[i]")));
        let arguments = match self.region(ty) {
            Some((width, height)) => {
                vec![Some(format!("{at}, {width}, {height}")), data, Some(memory)]
            }
            None if self.storage == Storage::Buffer => vec![Some(format!("{memory} + {at}")), data],
            None => vec![Some(memory), Some(at), data],
        };
        arguments.into_iter().flatten().collect()
    }
}

impl Fence {
    /// Each lane stores its value, and then loads that of the work-item `at` places on.
    fn statements(self, n: usize) -> Vec<String> {
        let (own, flags) = match self {
            Self::Local => (format!("shared{n}[local_id"), "CLK_LOCAL_MEM_FENCE"),
            Self::Global => (format!("y{n}[i"), "CLK_GLOBAL_MEM_FENCE"),
            Self::Scoped => (
                format!("y{n}[i"),
                "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group",
            ),
        };
        vec![
            format!("{own}] = x{n}[i];"),
            format!("sub_group_barrier({flags});"),
            format!("out{n}[i] = {own} + at{n}[i]];"),
        ]
    }
}

macro_rules! names {
    ($($type:ident { $($variant:ident $name:literal),* })*) => {$(
        impl $type {
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    )*};
}

names! {
    Query {
        Size "get_sub_group_size", MaxSize "get_max_sub_group_size", Count "get_num_sub_groups",
        EnqueuedCount "get_enqueued_num_sub_groups", Id "get_sub_group_id",
        LocalId "get_sub_group_local_id"
    }
    HostQuery {
        MaxSize "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE",
        Count "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE",
        LocalSizeForCount "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
        MaxCount "CL_KERNEL_MAX_NUM_SUB_GROUPS",
        RequiredSize "CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL"
    }
    Span { Reduce "reduce", Inclusive "scan_inclusive", Exclusive "scan_exclusive" }
    Operator {
        Add "add", Min "min", Max "max", Mul "mul", And "and", Or "or", Xor "xor",
        LogicalAnd "logical_and", LogicalOr "logical_or", LogicalXor "logical_xor"
    }
    Bits {
        Inverse "inverse_ballot", Extract "ballot_bit_extract", Count "ballot_bit_count",
        Inclusive "ballot_inclusive_scan", Exclusive "ballot_exclusive_scan",
        Lowest "ballot_find_lsb", Highest "ballot_find_msb"
    }
    Shuffle { Index "shuffle", Xor "shuffle_xor", Up "shuffle_up", Down "shuffle_down" }
}
