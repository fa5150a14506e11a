//! What an engine is written with.

pub(crate) use super::types::{CName, CType, Index, Item, ItemType, Output, Record, Total};
pub(crate) use super::types::{INT, UCHAR, UINT, ULONG, c_names, record};
pub(crate) use super::{Chunks, Length, Memory, Narrowed, Outcome, Pointer, Published};
pub(crate) use super::{Declaration, Destination, Launch, Layout, Plan, Planner, Program, Shape};
pub(crate) use super::{groups, kernels};
pub(crate) use crate::closure::{Body, Func};
pub(crate) use crate::codegen::{Generator, Role, Stage, Stages, stages};
pub(crate) use crate::policy::{Engine, Strategy};
pub(crate) use crate::sequence::sink::{Sink, check_room};
pub(crate) use crate::{IndexedSequence, Sequence};
pub(crate) use cl_core::{Buffer, Element, Error, Queue, Result, Slice, SliceMut};
pub(crate) use cl_kernels::algorithms::Source;
