//! Calls of captured closures, `#[device]` functions and constructors.

use super::arguments::Arguments;
use super::capture::Use;
use super::expr::last_name;
use super::path_call::PRIMITIVES;
use super::scope::{Function, Lowering};
use super::slot::Slot;
use super::{MOST_PARAMETERS, Tree, proof, support_call, unsupported, unwrap};
use crate::{generated, support};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprCall, ExprMethodCall, ExprPath, Ident, Path, PathArguments, Result};

/// Names that cannot be imported, so that no twin can be looked for: those of other primitives, of
/// tools, and of the prelude's unstable macros.
const TAKEN: &str = "char str u128 i128 f16 bf16 f128 clippy diagnostic miri rust_analyzer rustfmt \
    alloc_error_handler bench cfg cfg_accessible cfg_eval concat_bytes const_format_args \
    define_opaque deref derive_const eii eii_declaration log_syntax pattern_type test_case \
    trace_macros type_ascribe unsafe_eii";

/// What stands for a function's name in types: its FNV-1a hash.
pub(crate) fn name_hash(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

pub(super) fn name_value(name: &Ident) -> TokenStream {
    let (private, hash) = (support(name.span()), name_hash(&name.unraw().to_string()));
    quote_spanned!(generated(name.span())=> #private::call::Name::<#hash>)
}

/// The constant by which [`owner_of`] finds the function `name`.
pub(crate) fn hidden_name(name: &Ident) -> Ident {
    format_ident!("__cl_{}", name.unraw(), span = generated(name.span()))
}

/// What `path` names a function of, and the name. That is a type, or for the name of a built-in
/// function it may be the twin of one in a module, where `#[device]` has put a constant.
pub(super) fn owner_of(path: &ExprPath) -> TokenStream {
    let mut path = path.clone();
    let last = path.path.segments.last_mut().expect("a path has a name");
    let (span, name, hidden) =
        (generated(last.span()), name_value(&last.ident), hidden_name(&last.ident));
    *last = hidden.clone().into();
    let private = support(span);
    let path = match &path.qself {
        Some(syn::QSelf { ty, .. }) => quote_spanned!(span=> <#ty>::#hidden),
        None => quote!(#path),
    };
    quote_spanned! {span=> {
        trait __ClOwner: ::core::marker::Sized {
            const #hidden: (#name, #private::proof::Site<Self, ()>) = (#name, #private::proof::Site::NEW);
        }
        impl<T> __ClOwner for T {}
        #path
    }}
}

/// The twin of the function at `path`, or else `Plain::__Twin`.
///
/// An import takes a name from every namespace that has it, and the constant keeps it from failing.
/// Where no type is imported, the outer `__cl_twin` shows; where that has no `__Twin`, `Plain`'s does.
fn twin_of(path: &Path) -> TokenStream {
    let (span, mut path) = (generated(path.span()), path.clone());
    let private = support(span);
    let plain = quote_spanned!(span=> #private::call::Plain);
    path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    let mut constant = None;
    if let Some(name) = path.get_ident().map(|name| name.unraw().to_string()) {
        if TAKEN.split(' ').chain(PRIMITIVES).any(|taken| taken == name) {
            return quote_spanned!(span=> #plain::__Twin);
        }
        // An import must not see a local variable of that name.
        path.segments[0].ident.set_span(span);
        constant = Some(quote_spanned!(span=> const #path: () = ();));
    }
    quote_spanned! {span=> {
        use #plain as __cl_twin;
        { #constant use #path as __cl_twin; { use #plain::*; { use __cl_twin::*; __Twin } } }
    }}
}

/// Whether `path` ends in a function of a type, and not of a module. If the guess is wrong, what
/// follows from it does not compile.
pub(super) fn is_of_type(path: &ExprPath) -> bool {
    let owner = path.path.segments.iter().rev().nth(1).map(|owner| owner.ident.unraw().to_string());
    path.qself.is_some()
        || owner.is_some_and(|owner| {
            owner.starts_with(char::is_uppercase)
                || PRIMITIVES.iter().chain(&["f16", "bf16"]).any(|name| *name == owner)
        })
}

fn recursion(name: &Ident) -> Error {
    Error::new(name.span(), "recursion is not possible on a device: write a loop")
}

impl Lowering {
    pub(super) fn call(&mut self, expr: &mut Expr) -> Result<Tree> {
        let Expr::Call(ExprCall { func, args, .. }) = expr else { unreachable!("this is a call") };
        unwrap(func);
        if !self.is_free(func) {
            let what = "calling this: only `#[device]` functions and captured `cl!` closures";
            return Err(unsupported(func, what));
        }
        if let Expr::Path(path) = &**func {
            let path = path.clone();
            if last_name(&path.path).starts_with(char::is_uppercase) {
                let items = self.exprs(args.iter_mut())?;
                let slot = self.slot(expr);
                // A pattern cannot name a function.
                let variant = self.variant(self.types[slot], quote!(#path(..)));
                return Ok(quote!(t::Expr::Construct(&[#(#items),*], #variant, #slot)));
            }
            if self.function.is_some() || path.qself.is_some() || path.path.get_ident().is_none() {
                let args = Vec::from_iter(std::mem::take(args));
                return self.path_call(expr, &path, args);
            }
        }
        if self.function.is_some() {
            return Err(unsupported(func, "calling this: only `#[device]` functions"));
        }
        // The capture is made outside, and takes a function's generics from its first call.
        let (first, count) = (Slot::outside(self.captures.len(), func.span()), self.captures.len());
        let helper = self.capture_with(func, Use::Called, |func, span| {
            let (span, private) = (generated(span), support(span));
            let twin = match func {
                Expr::Path(path) => twin_of(&path.path),
                _ => quote_spanned!(span=> #private::call::Plain::__Twin),
            };
            support_call(span, "capture_helper", quote_spanned!(span=> || &#func, #twin, #first))
        });
        let (slot, callee) = if helper == count {
            self.slots.outside.push(first);
            (first, self.callee_in(first))
        } else {
            self.callee(first.span())
        };
        let list = self.arguments(Arguments::new(slot), std::mem::take(args))?;
        let function =
            support_call(slot.span(), "callee", quote_spanned!(slot.span()=> &#func, #slot));
        *expr = list.invoke(function, false);
        let trees = list.trees;
        Ok(quote!(t::Expr::Call(#callee, ::core::option::Option::Some(#helper), &[#(#trees),*])))
    }

    fn arguments(
        &mut self,
        mut list: Arguments,
        args: impl IntoIterator<Item = Expr>,
    ) -> Result<Arguments> {
        for arg in args {
            if list.values.len() == MOST_PARAMETERS {
                return Err(unsupported(arg, &format!("more than {MOST_PARAMETERS} arguments")));
            }
            self.pass(&mut list, arg)?;
        }
        Ok(list)
    }

    /// A call of the `#[device]` function at `path`.
    pub(super) fn function_call(
        &mut self,
        expr: &mut Expr,
        path: &ExprPath,
        args: Vec<Expr>,
    ) -> Result<Tree> {
        let segments = Vec::from_iter(&path.path.segments);
        let last = segments.last().expect("a path has a name");
        match (&self.function, &segments[..], &path.qself) {
            (Some(Function::Free(own)), [_], None) if last.ident == *own => {
                return Err(recursion(&last.ident));
            }
            (Some(Function::Inherent(own)), [owner, _], None)
                if owner.ident == "Self" && last.ident == *own =>
            {
                return Err(recursion(&last.ident));
            }
            _ => {}
        }
        let (slot, callee) = self.own_callee(last.ident.span());
        let (span, mut instance) = (slot.span(), None);
        let owner = if is_of_type(path) {
            owner_of(path)
        } else {
            let (twin, generics) = (twin_of(&path.path), &last.arguments);
            if !generics.is_none() {
                instance =
                    Some(quote_spanned!(span=> .instance((#twin).__cl_instance #generics())));
            }
            let twin = support_call(span, "call::twin", twin);
            quote!(#twin)
        };
        let found = support_call(span, "call::find", quote!(#slot, #owner));
        self.checks.push(quote_spanned!(span=> let _ = #slot.named(#path);));
        let list = self.arguments(Arguments::new(slot), args)?;
        *expr = list.invoke(quote_spanned!(span=> #found #instance.named(#path)), false);
        Ok(call_tree(callee, &list))
    }

    /// A call of a method that is not built in.
    pub(super) fn own_method_call(&mut self, expr: &mut Expr) -> Result<Tree> {
        let Expr::MethodCall(ExprMethodCall { receiver, method, turbofish, args, .. }) = expr
        else {
            unreachable!("this is a method call")
        };
        self.peel(receiver);
        if let (Some(Function::Inherent(own)), Expr::Path(path)) = (&self.function, &**receiver)
            && method == own
            && path.path.is_ident(crate::device::SELF)
        {
            return Err(recursion(method));
        }
        let (slot, callee) = self.own_callee(method.span());
        let (span, mut list) = (slot.span(), Arguments::new(slot));
        self.pass_changing(&mut list, std::mem::replace(receiver, Expr::PLACEHOLDER))?;
        let mut list = self.arguments(list, std::mem::take(args))?;

        // Rust has to find a method of the same signature, and no trait's that takes `self` may
        // come before one that takes a reference.
        let name = name_value(method);
        let found = support_call(span, "call::find", quote_spanned!(span=> #slot, (#name, site)));
        let real = (1..list.values.len()).map(|i| format_ident!("real{i}", span = span));
        let (real, mut decoy) = (Vec::from_iter(real), method.clone());
        decoy.set_span(span);
        let proof = quote_spanned! {span=>
            let (_, #(#real,)*) = #slot.real_arguments();
            #slot.real_result((*#slot.receiver()).#method #turbofish(#(#real),*));
            {
                trait __ClAhead: ::core::marker::Sized { fn #decoy(self) {} }
                impl<T> __ClAhead for T {}
                #slot.borrowed().#decoy();
            }
        };
        // Generics are needed at once. The rest can wait, until the arguments have chosen among impls.
        let at_once = turbofish.is_some().then(|| proof.clone());
        self.proofs.extend(at_once.is_none().then(|| quote_spanned!(span=> { #proof })));
        let found = quote_spanned!(span=> let _ = #found; #at_once);
        list.values[0].1 = proof::about(&list.values[0].1, span, found);
        *expr = list.invoke(slot, true);
        Ok(call_tree(callee, &list))
    }
}

fn call_tree(callee: usize, Arguments { trees, .. }: &Arguments) -> Tree {
    quote!(t::Expr::Call(#callee, ::core::option::Option::None, &[#(#trees),*]))
}
