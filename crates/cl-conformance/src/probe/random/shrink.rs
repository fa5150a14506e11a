//! Makes a failing random kernel smaller.

use super::{Exchange, Expression, Load, Place, RandomKernel, Statement};
use crate::value::Scalar;

impl RandomKernel {
    /// The smallest kernel that `fails` within so many `tries`, each of which costs a build.
    pub(crate) fn shrunk(mut self, mut tries: usize, mut fails: impl FnMut(&Self) -> bool) -> Self {
        // Each step costs more tries for less gain than the one before it.
        let steps: [fn(&Self) -> Vec<Self>; 5] = [
            Self::showing_less,
            Self::halved,
            Self::with_fewer_statements,
            Self::with_fewer_members,
            Self::plainer,
        ];
        loop {
            let before = self.clone();
            for step in steps {
                let mut next = 0;
                while let Some(smaller) = step(&self).into_iter().nth(next).filter(|_| tries > 0) {
                    tries -= 1;
                    if fails(&smaller) { self = smaller } else { next += 1 }
                }
            }
            if self == before {
                return self;
            }
        }
    }

    /// Shows only the result that is number `cell` of the output.
    pub(crate) fn showing(&self, cell: usize) -> Self {
        Self { shown: vec![self.shown[cell % self.shown.len()]], ..self.clone() }
    }

    fn showing_less(&self) -> Vec<Self> {
        halves(&self.shown, 1).into_iter().map(|shown| Self { shown, ..self.clone() }).collect()
    }

    fn halved(&self) -> Vec<Self> {
        let halves = halves(&self.statements, 2).into_iter();
        halves.map(|statements| Self { statements, ..self.clone() }).collect()
    }

    fn with_fewer_statements(&self) -> Vec<Self> {
        self.edited(&|statement| {
            let lifted = statement.blocks().iter().filter(|block| !block.is_empty()).cloned();
            [Vec::new()].into_iter().chain(lifted).collect()
        })
    }

    fn plainer(&self) -> Vec<Self> {
        self.edited(&|statement| {
            let mut statement = statement.clone();
            let mut all = Vec::new();
            for k in 0..statement.expressions().len() {
                for plainer in statement.expressions()[k].plainer() {
                    let mut edited = statement.clone();
                    *edited.expressions()[k] = plainer;
                    all.push(vec![edited]);
                }
            }
            all
        })
    }

    fn edited(&self, edit: &dyn Fn(&Statement) -> Vec<Vec<Statement>>) -> Vec<Self> {
        let all = edits(&self.statements, edit).into_iter();
        all.map(|statements| Self { statements, ..self.clone() }).collect()
    }

    fn with_fewer_members(&self) -> Vec<Self> {
        let mut named = Vec::from_iter(self.shown.iter().filter_map(|place| place.member()));
        self.statements.clone().iter_mut().for_each(|statement| statement.name_members(&mut named));
        let kept = (0..self.members.len()).filter(|&member| self.members[member].is_some());
        let without = |member: usize| {
            let mut kernel = self.clone();
            kernel.members[member] = None;
            Some(kernel).filter(|kernel| kernel.members.iter().any(Option::is_some))
        };
        kept.filter(|member| !named.contains(member)).filter_map(without).collect()
    }
}

/// Both halves, if there are more than `least`.
fn halves<T: Clone>(all: &[T], least: usize) -> Vec<Vec<T>> {
    let halves = <[_; 2]>::from(all.split_at(all.len() / 2));
    halves.into_iter().filter(|_| all.len() > least).map(Vec::from).collect()
}

/// Each block that one edit makes of `block`, the outer edits first.
fn edits(
    block: &[Statement],
    edit: &dyn Fn(&Statement) -> Vec<Vec<Statement>>,
) -> Vec<Vec<Statement>> {
    let replaced = |k: usize, by: &[Statement]| [&block[..k], by, &block[k + 1..]].concat();
    let mut all = Vec::new();
    for (k, statement) in block.iter().enumerate() {
        all.extend(edit(statement).iter().map(|by| replaced(k, by)));
    }
    for (k, statement) in block.iter().enumerate() {
        for (side, inner) in statement.blocks().iter().enumerate() {
            for edited in edits(inner, edit) {
                let mut statement = statement.clone();
                statement.blocks_mut()[side] = edited;
                all.push(replaced(k, &[statement]));
            }
        }
    }
    all
}

impl Place {
    fn member(self) -> Option<usize> {
        if let Self::Field { member, .. } = self { Some(member) } else { None }
    }
}

impl Statement {
    fn blocks(&self) -> &[Vec<Self>] {
        if let Self::If(_, blocks) | Self::Loop { blocks, .. } = self { blocks } else { &[] }
    }

    fn blocks_mut(&mut self) -> &mut [Vec<Self>] {
        if let Self::If(_, blocks) | Self::Loop { blocks, .. } = self { blocks } else { &mut [] }
    }

    fn expressions(&mut self) -> Vec<&mut Expression> {
        match self {
            Self::Assign(_, one)
            | Self::Copy { condition: one, .. }
            | Self::If(one, _)
            | Self::Exchange(Exchange { load: Load::Number { from: one, .. }, .. })
            | Self::Return(one) => vec![one],
            Self::Loop { count, exit, .. } => [count].into_iter().chain(exit).collect(),
            Self::Exchange(_) => Vec::new(),
        }
    }

    fn name_members(&mut self, named: &mut Vec<usize>) {
        if let Self::Assign(to, _)
        | Self::Exchange(Exchange { load: Load::Number { to, .. }, .. }) = self
        {
            named.extend(to.member());
        }
        self.expressions().into_iter().for_each(|expression| expression.name_members(named));
        self.blocks_mut().iter_mut().flatten().for_each(|statement| statement.name_members(named));
    }
}

impl Expression {
    fn parts(&mut self) -> &mut [Self] {
        match self {
            Self::Item { index: one, .. } | Self::Unary(_, _, one) => std::slice::from_mut(one),
            Self::Binary(_, _, parts) => &mut parts[..],
            Self::Choice(_, parts) => &mut parts[..],
            _ => &mut [],
        }
    }

    /// It with a constant or a part in the place of the whole, or of a part.
    fn plainer(&mut self) -> Vec<Self> {
        let mut parts = self.parts().to_vec();
        let constant = (!parts.is_empty()).then_some(Self::Constant(Scalar::Uint, 1));
        let mut all = Vec::from_iter(constant.into_iter().chain(parts.clone()));
        for (k, part) in parts.iter_mut().enumerate() {
            for plainer in part.plainer() {
                let mut whole = self.clone();
                whole.parts()[k] = plainer;
                all.push(whole);
            }
        }
        all
    }

    fn name_members(&mut self, named: &mut Vec<usize>) {
        match *self {
            Self::Read(place) => named.extend(place.member()),
            Self::Item { member, .. } => named.push(member),
            _ => {}
        }
        self.parts().iter_mut().for_each(|part| part.name_members(named));
    }
}
