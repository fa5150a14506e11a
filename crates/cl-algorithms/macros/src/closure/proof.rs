//! Code that does nothing, and compiles only if a name means what the tree says.
//!
//! A macro sees names, not what they refer to. So a name only chooses which proof to ask of rustc.

use super::scope::Lowering;
use super::support_call;
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Member, Pat, Path};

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

/// `value`, with a proof in which `site` stands for its type.
pub(super) fn about(value: impl ToTokens, span: Span, proof: TokenStream) -> Expr {
    support_call(span, "proof::about", quote_spanned!(generated(span)=> #value, |site| { #proof }))
}

/// Puts `proof` ahead of `expr`, where it can name the closure's variables.
pub(super) fn precede(expr: &mut Expr, proof: TokenStream) {
    if !proof.is_empty() {
        let span = expr.span();
        let arguments = quote_spanned!(generated(span)=> if false { #proof }, #expr);
        *expr = support_call(span, "proof::after", arguments);
    }
}

/// That no trait of the user's gives `site` the method `name`, with that many arguments.
pub(super) fn method(site: TokenStream, name: &Ident, arguments: usize, home: Home) -> TokenStream {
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
        Home::Inherent => ("inherent", ask("First"), ask("Last")),
        Home::Borrowing => ("borrowing", ask("First"), ask("Last")),
        Home::Extreme => ("extreme", unasked, ask("Last")),
        Home::Everywhere => ("borrowing", ask("First"), unasked),
    };
    let rule = Ident::new(rule, span);
    quote_spanned! {span=>
        let site = #site;
        let receiver = site.settle(|| site.never(), || site.never()).known_so_far();
        #private::shadowing::#rule((receiver.value(), #first, #last));
    }
}

/// `receiver`, with the proof of [`method`].
pub(super) fn receiver(receiver: &Expr, name: &Ident, arguments: usize, home: Home) -> Expr {
    let site = quote_spanned!(generated(name.span())=> site);
    about(receiver, receiver.span(), method(site, name, arguments, home))
}

/// `path(..)`, which has to build a tuple struct or `Some`: a pattern cannot name a function.
pub(super) fn constructed(call: &Expr, path: impl ToTokens) -> Expr {
    let proof = quote_spanned! {generated(call.span())=>
        match site.value() { #path(..) => (), _ => () }
    };
    about(call, call.span(), proof)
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
                support_call(span, "at", quote_spanned!(span=> #array, 0)).into_token_stream()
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

/// That each `Name { .. }` in `pattern` is a struct, which always matches, and not a variant.
pub(super) fn no_bare_variants(scrutinee: &mut Expr, pattern: &Pat) {
    let proofs = routes(pattern).into_iter().map(|(span, route)| {
        let private = support(span);
        quote_spanned! {generated(span)=>
            match site.value() { #route => #private::proof::not_a_variant(part), _ => () }
        }
    });
    let proofs: TokenStream = proofs.collect();
    if !proofs.is_empty() {
        *scrutinee = about(&*scrutinee, scrutinee.span(), proofs);
    }
}

/// For each `Name { .. }` in `pattern`, a pattern that binds `part` to what it is matched with.
fn routes(pattern: &Pat) -> Vec<(Span, TokenStream)> {
    let through = |inner: &Pat, wrap: &dyn Fn(TokenStream) -> TokenStream| -> Vec<_> {
        routes(inner).into_iter().map(|(span, route)| (span, wrap(route))).collect()
    };
    let among = |items: Vec<&Pat>, wrap: &dyn Fn(TokenStream) -> TokenStream| -> Vec<_> {
        let at = |position: usize, route: TokenStream| {
            let items = items.iter().enumerate().map(|(i, item)| match item {
                _ if i == position => route.clone(),
                Pat::Rest(_) => quote!(..),
                _ => quote!(_),
            });
            wrap(quote!(#(#items,)*))
        };
        (0..items.len()).flat_map(|i| through(items[i], &|route| at(i, route))).collect()
    };
    match pattern {
        Pat::Struct(shape) if shape.fields.is_empty() => {
            vec![(shape.span(), quote_spanned!(generated(shape.span())=> part))]
        }
        Pat::Struct(syn::PatStruct { path, fields, .. }) => {
            let field = |syn::FieldPat { member, pat, .. }: &_| {
                through(pat, &|route| quote!(#path { #member: #route, .. }))
            };
            fields.iter().flat_map(field).collect()
        }
        Pat::TupleStruct(syn::PatTupleStruct { path, elems, .. }) => {
            among(elems.iter().collect(), &|items| quote!(#path(#items)))
        }
        Pat::Tuple(tuple) => among(tuple.elems.iter().collect(), &|items| quote!((#items))),
        Pat::Slice(array) => among(array.elems.iter().collect(), &|items| quote!([#items])),
        Pat::Or(choice) => choice.cases.iter().flat_map(routes).collect(),
        Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Type(syn::PatType { pat, .. })
        | Pat::Ident(syn::PatIdent { subpat: Some((_, pat)), .. }) => routes(pat),
        _ => Vec::new(),
    }
}

impl Lowering {
    /// That `name` in a pattern binds a variable: a constant cannot stand before an `@`.
    pub(super) fn prove_binding(&mut self, name: &Ident) {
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
