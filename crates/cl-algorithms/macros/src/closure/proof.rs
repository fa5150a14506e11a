//! Code that does nothing, and compiles only if a name means what the tree says.
//!
//! A macro sees names, not what they refer to. So a name only chooses which proof to ask of rustc.

use super::scope::{Lowering, start};
use super::support_call;
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Member, Path};

/// Where `std` has a method, for the types that have it there.
#[derive(Clone, Copy)]
pub(super) enum Home {
    /// On the type itself, taking `self`.
    Inherent,
    /// On the type itself, taking `&self`.
    Borrowing,
    /// On floats and in `Ord`.
    Extreme,
    /// Every receiver that `cl!` accepts has it, taking `&self`.
    Everywhere,
}

/// `value`, with a proof in which `site` stands for its type. It is no closure, whose captures would
/// stay open until rustc has checked the whole function.
pub(super) fn about(value: impl ToTokens, span: Span, proof: TokenStream) -> Expr {
    let private = support(span);
    Expr::Verbatim(quote_spanned! {generated(span)=> (match #value {
        value => {
            if false { let site = #private::proof::site_of(&value); #proof }
            value
        }
    })})
}

/// Puts `proof` ahead of `expr`, where it can name the closure's variables.
pub(super) fn precede(expr: &mut Expr, proof: TokenStream) {
    if !proof.is_empty() {
        let span = start(expr);
        let arguments = quote_spanned!(generated(span)=> if false { #proof }, #expr);
        *expr = support_call(span, "proof::after", arguments);
    }
}

/// As [`about`], where `receiver` stands for the type if that is known so far, and else for a decoy.
pub(super) fn about_known(value: &Expr, span: Span, proof: TokenStream) -> Expr {
    let private = support(span);
    let proof = quote_spanned! {generated(span)=>
        let open = if true { site.never() } else { #private::proof::any() };
        let receiver = site.settle(open, site.nothing()).known_so_far();
        #proof
    };
    about(value, span, proof)
}

/// That no trait of the user's gives `receiver` the method `name`, with that many arguments.
pub(super) fn method(
    slot: impl ToTokens,
    name: &Ident,
    arguments: usize,
    home: Home,
) -> TokenStream {
    let span = generated(name.span());
    let (private, name) = (support(span), Ident::new(&name.to_string(), span));
    let arguments = vec![quote_spanned!(span=> #private::proof::any()); arguments.min(3)];
    let ask = |decoy: &str| {
        let decoy = format_ident!("{decoy}{}", arguments.len(), span = span);
        quote_spanned! {span=> {
            use #private::shadowing::#decoy;
            receiver.value().#name(#(#arguments),*)
        }}
    };
    let unasked = quote_spanned!(span=> #private::shadowing::Decoy);
    let (rule, first, last) = match home {
        Home::Inherent => ("Inherent", ask("First"), ask("Last")),
        Home::Borrowing => ("Borrowing", ask("First"), ask("Last")),
        Home::Extreme => ("Extreme", unasked, ask("Last")),
        Home::Everywhere => ("Borrowing", ask("First"), unasked),
    };
    let rule = Ident::new(rule, span);
    quote_spanned! {span=>
        #slot.unshadowed(#private::shadowing::#rule, (receiver.value(), #first, #last));
    }
}

/// `receiver`, with the proof of [`method`] for one that is always built in.
pub(super) fn unshadowed(receiver: &Expr, name: &Ident, arguments: usize) -> Expr {
    let (span, private) = (generated(name.span()), support(name.span()));
    let slot = quote_spanned!(span=> #private::Slot::<#private::call::Native>::NEW);
    let home = super::method::home(&name.to_string()).expect("a trait may have this method");
    about_known(receiver, span, method(slot, name, arguments, home))
}

/// The field of what `base` refers to, which must be its own: a constant cannot call `Deref`.
pub(super) fn own_field(base: TokenStream, member: &Member) -> TokenStream {
    let (span, private) = (generated(member.span()), support(member.span()));
    // The `break` gives `sample` its type before the field is looked up.
    quote_spanned! {span=>
        #private::proof::alike(#base, const {
            'typed: {
                let sample = ::core::option::Option::None;
                if false { break 'typed sample; }
                if let ::core::option::Option::Some(base) = sample { let _ = &base.#member; }
                sample
            }
        }).#member
    }
}

/// That each step from a variable to `place` takes a field of its own or an item of an array.
pub(super) fn steps(place: &Expr) -> TokenStream {
    fn reference(place: &Expr) -> TokenStream {
        let span = generated(place.span());
        let value = match place {
            Expr::Field(field) => own_field(reference(&field.base), &field.member),
            Expr::Index(index) => {
                let array = reference(&index.expr);
                support_call(span, "items::at", array).into_token_stream()
            }
            variable => variable.into_token_stream(),
        };
        quote_spanned!(span=> &#value)
    }
    if matches!(place, Expr::Path(_)) {
        return TokenStream::new();
    }
    let last = reference(place);
    quote_spanned!(generated(place.span())=> let _ = #last;)
}

impl Lowering {
    /// That `name` in a pattern binds a variable: a constant cannot stand before an `@`.
    pub(super) fn prove_binding(&mut self, name: &Ident) {
        if !self.proved_bindings.insert(name.to_string()) {
            return;
        }
        let (span, mut name) = (generated(name.span()), name.clone());
        name.set_span(span);
        self.proofs.push(quote_spanned!(span=> { let #name @ () = (); }));
    }

    /// That `path` is the macro `name` of `std`. A glob may not hide another macro of an outer scope.
    pub(super) fn prove_macro(&mut self, path: &Path, name: &str, arguments: TokenStream) {
        let (span, mut path) = (generated(path.span()), path.clone());
        if path.get_ident().is_some() {
            // An import must not see a local variable of that name.
            path.segments[0].ident.set_span(span);
        }
        let (private, alias) = (support(span), format_ident!("{name}_of_std", span = span));
        self.proofs.push(quote_spanned! {span=> {
            use #path as #alias;
            { use #private::proof::macros::*; let _ = #alias!(#arguments); }
        }});
    }
}
