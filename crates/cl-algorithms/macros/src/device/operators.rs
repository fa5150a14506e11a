//! The traits of `std` that closures reach by a symbol, or by `from` and `into`.

use super::parts::Parts;
use super::types::without_arguments;
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{GenericArgument, Ident, ImplItemFn, Path, PathArguments, Type, WherePredicate};
use syn::{parse_quote, parse_quote_spanned};

const BINARY: &str = "Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Binary,
    Unary,
    Assign,
    Index,
    Comparison,
    From,
}

/// What a path seems to name. If it names another trait, what is made of it does not compile.
#[derive(Clone)]
pub(super) struct Trait {
    name: Ident,
    kind: Kind,
    /// Its type argument.
    other: Option<Type>,
    path: Path,
}

/// One function of a [`Trait`].
pub(super) struct Symbol {
    of: Trait,
    method: Ident,
    /// Its name among the library's operators.
    op: Ident,
}

impl Trait {
    pub(super) fn named(path: &Path) -> Option<Self> {
        let last = path.segments.last()?;
        let is_binary = |name| BINARY.split(' ').any(|binary| binary == name);
        let kind = match last.ident.to_string().as_str() {
            "Neg" | "Not" => Kind::Unary,
            "Index" => Kind::Index,
            "PartialEq" | "PartialOrd" | "Ord" => Kind::Comparison,
            "From" => Kind::From,
            name if is_binary(name) => Kind::Binary,
            name if name.strip_suffix("Assign").is_some_and(is_binary) => Kind::Assign,
            _ => return None,
        };
        let other = match &last.arguments {
            PathArguments::AngleBracketed(list) => match list.args.first() {
                Some(GenericArgument::Type(other)) => Some(other.clone()),
                _ => None,
            },
            _ => None,
        };
        Some(Self { name: last.ident.clone(), kind, other, path: path.clone() })
    }

    /// The function `method`, if it has a symbol.
    pub(super) fn of(&self, method: &str) -> Option<Symbol> {
        let op = match (self.kind, method) {
            (Kind::Comparison, "eq" | "ne" | "lt" | "le" | "gt" | "ge") => {
                format_ident!("{}{}", method[..1].to_uppercase(), method[1..])
            }
            (Kind::Comparison, _) => return None,
            _ => self.name.clone(),
        };
        Some(Symbol { of: self.clone(), method: format_ident!("{method}"), op })
    }

    /// Adds what `std` provides of a comparison, where `functions` do not have their own.
    pub(super) fn add_provided(&self, functions: &mut Vec<ImplItemFn>) {
        let (span, other) =
            (generated(self.name.span()), self.other.clone().unwrap_or(parse_quote!(Self)));
        let order = |name: &str, outcomes: [&str; 2]| -> ImplItemFn {
            let (name, [one, or]) =
                (Ident::new(name, span), outcomes.map(|name| Ident::new(name, span)));
            parse_quote_spanned! {span=>
                fn #name(&self, other: &#other) -> bool {
                    ::core::matches!(
                        self.partial_cmp(other),
                        ::core::option::Option::Some(::core::cmp::Ordering::#one | ::core::cmp::Ordering::#or)
                    )
                }
            }
        };
        let provided = match self.name.to_string().as_str() {
            "PartialEq" => {
                vec![
                    parse_quote_spanned!(span=> fn ne(&self, other: &#other) -> bool { !(self == other) }),
                ]
            }
            "PartialOrd" => vec![
                order("lt", ["Less", "Less"]),
                order("le", ["Less", "Equal"]),
                order("gt", ["Greater", "Greater"]),
                order("ge", ["Greater", "Equal"]),
            ],
            "Ord" => vec![
                parse_quote_spanned!(span=> fn min(self, other: Self) -> Self {
                    if other.cmp(&self).is_lt() { other } else { self }
                }),
                parse_quote_spanned!(span=> fn max(self, other: Self) -> Self {
                    if other.cmp(&self).is_lt() { self } else { other }
                }),
            ],
            _ => Vec::new(),
        };
        let is_missing =
            |new: &ImplItemFn| functions.iter().all(|own| own.sig.ident != new.sig.ident);
        let missing = Vec::from_iter(provided.into_iter().filter(is_missing));
        functions.extend(missing);
    }

    /// What a twin needs of a type with this bound, to use its operator.
    pub(super) fn device_bound(&self, ty: &Type) -> Option<WherePredicate> {
        let (span, private) = (generated(self.name.span()), support(self.name.span()));
        let (name, other) = (&self.name, self.other.as_ref().unwrap_or(ty));
        let path = without_arguments(&self.path);
        let (other, output) = match (self.kind, name.to_string().as_str()) {
            (Kind::Binary, _) => (quote!(#other), quote!(<#ty as #path<#other>>::Output)),
            (Kind::Unary, _) => (quote!(()), quote!(<#ty as #path>::Output)),
            (Kind::Assign, _) => (quote!(#other), quote!(#ty)),
            (Kind::From, _) => {
                return Some(parse_quote_spanned!(span=> #ty: #private::Convert<#other>));
            }
            (_, "PartialEq") => return Some(parse_quote_spanned!(span=> #ty: #private::Equal)),
            (_, "PartialOrd") => {
                return Some(parse_quote_spanned!(span=> #ty: #private::Comparable));
            }
            (_, "Ord") => return Some(parse_quote_spanned!(span=> #ty: #private::Extremes)),
            _ => return None,
        };
        Some(parse_quote_spanned! {span=>
            #ty: #private::Operator<#private::op::#name, #other, Output = #output>
        })
    }
}

impl Symbol {
    /// The implementation through which closures find the twin.
    pub(super) fn implement(&self, parts: &Parts<'_>) -> TokenStream {
        let (Self { of: Trait { name, kind, other, .. }, method, op }, span) = (self, parts.span);
        let (private, owner, defined) = (support(span), parts.owner(), parts.defined());
        let (generic, _, bounds) = parts.generics.split_for_impl();
        let module = match kind {
            Kind::Comparison => "cmp",
            Kind::From => "convert",
            _ => "ops",
        };
        let (module, real) = (Ident::new(module, Span::call_site()), parts.function());
        let proof = parts.proof(quote_spanned! {span=>
            let _ = #private::proof::same_function(<Self as ::core::#module::#name<#other>>::#method, #real);
        });
        let definition = quote_spanned! {span=>
            const DEFINITION: ::core::option::Option<#private::Definition> =
                ::core::option::Option::Some(#defined.definition);
        };
        let (rhs, result) =
            (parts.parameters.get(1).map_or(quote!(()), |rhs| quote!(#rhs)), &parts.result);
        let (output, body) = match kind {
            Kind::From => {
                return quote_spanned! {span=>
                    #proof
                    impl #generic #private::Convert<#other> for #owner #bounds {
                        #definition

                        #[inline]
                        fn convert(value: #other, _: impl ::core::ops::FnOnce(#other) -> Self) -> Self {
                            (#defined.host)(&mut (value,))
                        }
                    }
                };
            }
            Kind::Unary => (quote!(#result), quote_spanned!(span=> (#defined.host)(&mut (x,)))),
            Kind::Assign => (
                quote!(Self),
                quote_spanned!(span=> let mut both = (x, _y); (#defined.host)(&mut both); both.0),
            ),
            _ => (quote!(#result), quote_spanned!(span=> (#defined.host)(&mut (x, _y)))),
        };
        quote_spanned! {span=>
            #proof
            impl #generic #private::Operator<#private::op::#op, #rhs> for #owner #bounds {
                type Output = #output;
                #definition

                #[inline]
                fn apply(x: Self, _y: #rhs) -> #output { #body }
            }
        }
    }
}
