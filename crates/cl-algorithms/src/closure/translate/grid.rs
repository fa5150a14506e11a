//! Captured shaped views, whose items are found by their coordinates.

use super::operand::{BOOL, Operand, USIZE};
use super::{Flow, Translator};
use crate::closure::tree::Expr;
use cl_core::Fault;
use cl_core::internal::Type;
use std::fmt::Display;

/// A view, as the program names it.
#[derive(Debug)]
pub struct Grid {
    /// `Item at(Env *env, ulong position)`.
    pub(crate) at: String,
    /// An array of `rank` lengths.
    pub(crate) shape: String,
    /// Such an array and the first position, unless the view is in row-major order.
    pub(crate) strides: Option<[String; 2]>,
    pub(crate) rank: usize,
    pub(crate) item: Type,
    pub(crate) can_fault: bool,
}

impl Grid {
    /// An expression for where in its source the item at `place` lies.
    pub(crate) fn position(&self, place: impl Iterator<Item = impl Display>) -> String {
        match &self.strides {
            Some([strides, start]) => {
                place.enumerate().fold(start.clone(), |sum, (axis, index)| {
                    format!("{sum} + {index} * {strides}.item[{axis}]")
                })
            }
            None => place
                .zip(self.lengths())
                .fold("0".into(), |outer, (index, len)| format!("({outer} * {len} + {index})")),
        }
    }

    /// For each coordinate, an expression for whether it is inside.
    fn tests(&self, place: &[Operand]) -> Vec<String> {
        let test = |(axis, (index, len))| format!("IS_BELOW({index}, {axis}, {len})");
        place.iter().zip(self.lengths()).enumerate().map(test).collect()
    }

    fn lengths(&self) -> impl Iterator<Item = Operand> {
        (0..self.rank).map(|axis| Operand::new(format!("{}.item[{axis}]", self.shape), USIZE))
    }
}

impl Translator<'_> {
    /// `grid[place]`.
    pub(super) fn grid_element(&mut self, grid: &Grid, place: &Expr) -> Flow {
        let place = self.value(place).map(|place| self.parts(&place))?;
        for ((index, len), test) in place.iter().zip(grid.lengths()).zip(grid.tests(&place)) {
            let outside = self.temporary(BOOL, format_args!("!{test}"));
            self.fault_with(&outside, Fault::IndexOutOfBounds, Some([index, &len]))?;
        }
        Ok(self.grid_item(grid, &place))
    }

    /// `len`, `is_empty` or `get`.
    pub(super) fn grid_method(
        &mut self,
        grid: &Grid,
        name: &str,
        args: &[Expr],
        result: &Type,
    ) -> Flow {
        let [place] = args else {
            let len = self
                .temporary(USIZE, Vec::from_iter(grid.lengths().map(|len| len.code)).join(" * "));
            return Ok(if name == "len" { len } else { self.equals(&len, 0) });
        };
        let place = self.value(place).map(|place| self.parts(&place))?;
        let inside = self.temporary(BOOL, grid.tests(&place).join(" && "));
        self.option_if(&inside, result, |this| this.grid_item(grid, &place))
    }

    /// The item at a place that is known to be inside.
    fn grid_item(&mut self, grid: &Grid, place: &[Operand]) -> Operand {
        let position = grid.position(place.iter());
        let item = self.temporary(grid.item.clone(), format_args!("{}(env, {position})", grid.at));
        if grid.can_fault {
            self.leave_if_faulted();
        }
        item
    }
}
