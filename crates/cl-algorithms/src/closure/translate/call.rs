//! Calls of captured closures and of `#[device]` functions.
//!
//! A function is translated anew for what is known of its arguments, so that it leaves out the same
//! checks as the code would in place.

use super::operand::{Bounds, Operand};
use super::{Captured, Diverges, Emitted, Flow, Signature, Translator, translate_here};
use crate::closure::definition::Definition;
use crate::closure::tree::Expr;
use std::any::TypeId;
use std::collections::HashMap;

/// The functions that a closure has called so far, by the bounds of their arguments.
pub(super) type Functions = HashMap<(TypeId, Vec<Option<Bounds>>), Emitted>;

/// Whether `expr` is a variable or a part of one, and not a value that is computed.
fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Variable(_) => true,
        Expr::Field(base, _) | Expr::Index(base, _) => is_place(base),
        Expr::At(_, inner) | Expr::Overloaded(_, inner) => is_place(inner),
        _ => false,
    }
}

impl Translator<'_> {
    pub(super) fn call(&mut self, callee: usize, helper: Option<usize>, args: &[Expr]) -> Flow {
        if let Some(definition) = self.source.callees[callee] {
            return self.call_function(definition, &Vec::from_iter(args));
        }
        let Some(Captured::Helper(helper)) = helper.map(|capture| &self.captures[capture]) else {
            panic!("`cl!` called what is not a closure")
        };
        let args = self.values(args)?;
        Ok(self.invoke(helper, &args, 0))
    }

    /// An operator, index or method that means a `#[device]` function.
    pub(super) fn overloaded(&mut self, definition: Definition, operation: &Expr) -> Flow {
        match *operation {
            Expr::Negate(x) | Expr::Not(x) => self.call_function(definition, &[x]),
            Expr::Binary(_, x, y) | Expr::Compare(_, x, y) | Expr::Index(x, y) => {
                self.call_function(definition, &[x, y])
            }
            Expr::Method(_, args, _) => self.call_function(definition, &Vec::from_iter(args)),
            Expr::Update(_, place, operand) => {
                let (operand, place) = (self.value(operand)?, self.place(place)?);
                let args = [self.copy(&place), operand];
                let result = self.apply(definition, &args)?;
                self.store(&place, &args[0]);
                Ok(result)
            }
            _ => panic!("`cl!` overloaded {operation:?}"),
        }
    }

    /// A `&mut` parameter gets the address of a copy, which is then written back.
    fn call_function(&mut self, definition: Definition, args: &[&Expr]) -> Flow {
        let (mut values, mut changes) = (Vec::new(), Vec::new());
        for (position, arg) in args.iter().enumerate() {
            if definition.changed >> position & 1 == 0 {
                values.push(self.value(arg)?);
                continue;
            }
            let place = self.place(arg)?;
            let copy = self.temporary(place.ty.clone(), &place);
            changes.extend(is_place(arg).then(|| (place, copy.clone())));
            values.push(copy);
        }
        let result = self.apply(definition, &values)?;
        changes.iter().for_each(|(place, value)| self.store(place, value));
        Ok(result)
    }

    fn apply(&mut self, definition: Definition, args: &[Operand]) -> Flow {
        if self.cost.is_too_long() {
            return Err(Diverges);
        }
        let Definition { changed, .. } = definition;
        let known = args.iter().enumerate().map(|(i, x)| x.known.filter(|_| changed >> i & 1 == 0));
        let key = ((definition.id)(), Vec::from_iter(known));
        if !self.functions.contains_key(&key) {
            let parameters = (definition.parameters)().into_iter().zip(key.1.clone()).collect();
            let signature = Signature { parameters, changed, result: (definition.result)() };
            let (source, depth) = ((definition.source)(), self.enclosing);
            let emitted = translate_here(self.g, &source, &[], self.functions, signature, depth);
            self.functions.insert(key.clone(), emitted);
        }
        let function = self.functions[&key].clone();
        Ok(self.invoke(&function, args, changed).within(function.known))
    }

    fn invoke(&mut self, function: &Emitted, args: &[Operand], changed: u8) -> Operand {
        assert!(args.iter().map(|arg| &arg.ty).eq(&function.parameters), "`cl!` mistook a type");
        let pass = |(i, arg)| format!(", {}{arg}", if changed >> i & 1 == 1 { "&" } else { "" });
        let args: String = args.iter().enumerate().map(pass).collect();
        self.cost.add(function.cost);
        let code = format!("{}(env{args})", function.name);
        let result = self.temporary(function.result.clone(), code);
        if function.can_fault {
            self.leave_if_faulted();
        }
        result
    }
}
