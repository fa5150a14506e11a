//! The twin of one function: its signature and body as a closure has them.

use super::parts::Parts;
use super::{SELF, types};
use crate::closure::{
    Function, Lowering, MOST_PARAMETERS, Subject, change_list, check_attributes, is_built_in,
    unsupported,
};
use crate::{generated, support};
use proc_macro2::{Group, Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, Block, Error, Expr, FnArg, Generics, Item, Pat, Result, ReturnType, Signature, Stmt,
    Type, parse_quote,
};

pub(super) struct Twin {
    pub(super) attributes: Vec<Attribute>,
    pub(super) function: Function,
    pub(super) name: u64,
    /// The type that has the function.
    pub(super) owner: Type,
    /// The generics of its `impl` block.
    pub(super) outer: Generics,
    /// The path of the real function, inside an `impl` for the owner.
    pub(super) path: TokenStream,
    pub(super) signature: Signature,
    pub(super) body: Block,
    /// The types that the `impl` block defines.
    pub(super) associated: Vec<(Ident, Type)>,
}

struct Parameter {
    pattern: Pat,
    ty: Type,
    is_changed: bool,
}

/// A bit for each parameter that is `&mut`.
fn changed(parameters: &[Parameter]) -> u8 {
    parameters.iter().rev().fold(0, |bits, parameter| bits << 1 | u8::from(parameter.is_changed))
}

impl Twin {
    /// The attributes that say whether the function exists.
    pub(super) fn conditions(&self) -> TokenStream {
        let conditions =
            self.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        quote!(#(#conditions)*)
    }

    /// The twin, and what `beside` adds to it.
    pub(super) fn expand(
        mut self,
        beside: impl FnOnce(&Parts<'_>) -> TokenStream,
    ) -> Result<TokenStream> {
        self.check()?;
        let (span, private) =
            (generated(self.signature.ident.span()), support(self.signature.ident.span()));
        let mut resolve = types::Associated(&self.associated);
        resolve.visit_signature_mut(&mut self.signature);
        resolve.visit_block_mut(&mut self.body);
        let mut generics = types::joined(&self.outer, &self.signature.generics);
        let named = generics.clone();
        let mut parameters = self.parameters()?;
        parameters.iter_mut().for_each(|p| types::name_impl_traits(&mut p.ty, &mut generics));
        types::add_device_bounds(&mut generics);

        let mut result = match &self.signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        };
        let real = Vec::from_iter(parameters.iter().map(|parameter| types::forever(&parameter.ty)));
        let real_result = types::forever(&result);
        let real = quote!((#(#real,)*), #real_result);
        for parameter in &mut parameters {
            if let (true, Type::Reference(reference)) = (parameter.is_changed, &parameter.ty) {
                parameter.ty = (*reference.elem).clone();
            }
            types::erase(|eraser| eraser.visit_type_mut(&mut parameter.ty))?;
        }
        types::erase(|eraser| eraser.visit_type_mut(&mut result))?;
        let definition = self.definition(&mut parameters, &result)?;

        let (name, owner, changed) =
            (self.name, &self.owner, change_list(changed(&parameters), span));
        let parameters = Vec::from_iter(parameters.into_iter().map(|parameter| parameter.ty));
        let (declared, item) = types::marker(&named, span);
        let arguments = quote!((#(#parameters,)*), #result);
        let interface = quote!(#private::Function<#name, #item, (#real), #arguments>);
        let parts =
            Parts { twin: &self, span, generics, parameters, result, interface, real, item };
        let (Parts { interface, real, item, .. }, function) = (&parts, parts.function());
        let (generic, _, bounds) = parts.generics.split_for_impl();
        let borrowed = match (&self.function, self.signature.receiver().map(|r| &*r.ty)) {
            (Function::Inherent(_), Some(Type::Reference(_))) => quote!(Self),
            _ => quote!(#private::call::Native),
        };
        // Without generics, recursion shows even if nothing calls the function.
        let evaluated = parts.generics.params.is_empty().then(|| {
            quote_spanned! {span=>
                let _ = <#owner as #private::Function<#name, #item, _, _, _>>
                    ::RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE;
            }
        });
        let (conditions, levels, beside) = (self.conditions(), self.lint_levels(), beside(&parts));
        Ok(quote_spanned! {span=>
            #conditions
            #levels
            const _: () = {
                #declared
                impl #generic #interface for #owner #bounds {
                    type Receiver = Self;
                    type Borrowed = #borrowed;
                    type Changed = #changed;
                    const RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE: #private::Defined<#arguments> =
                        #definition;

                    fn identity() -> ::core::any::TypeId {
                        #private::type_of::<#real, _>(#function)
                    }
                }
                #beside
                #evaluated
            };
        })
    }

    fn check(&self) -> Result<()> {
        let Signature { asyncness, unsafety, inputs, output, .. } = &self.signature;
        if asyncness.is_some() || unsafety.is_some() {
            return Err(unsupported(quote!(#asyncness #unsafety), "this kind of function"));
        }
        if let Some(extra) = inputs.iter().nth(MOST_PARAMETERS) {
            let message = format!(
                "a `#[device]` function takes at most {MOST_PARAMETERS} parameters: \
                 put some in a tuple or a struct"
            );
            return Err(Error::new_spanned(extra, message));
        }
        if types::mentions(output.to_token_stream(), "impl") {
            return Err(unsupported(output, "returning `impl Trait`: name the type"));
        }
        check_attributes(|finder| inputs.iter().for_each(|input| finder.visit_fn_arg(input)))
    }

    /// The function's own `allow`s and `expect`s, which the twin's copy of its code needs too.
    fn lint_levels(&self) -> TokenStream {
        let allowed = self.attributes.iter().filter_map(|attribute| {
            if attribute.path().is_ident("deprecated") {
                return Some(quote!(#[allow(deprecated)]));
            }
            let list = attribute.meta.require_list().ok()?;
            let lints = &list.tokens;
            (list.path.is_ident("allow") || list.path.is_ident("expect"))
                .then(|| quote!(#[allow(#lints)]))
        });
        allowed.collect()
    }

    fn parameters(&self) -> Result<Vec<Parameter>> {
        let (name, is_method) = (&self.signature.ident, self.signature.receiver().is_some());
        let parameter = |input: &FnArg| {
            let (mut pattern, mut ty) = match input {
                FnArg::Typed(typed) => ((*typed.pat).clone(), (*typed.ty).clone()),
                FnArg::Receiver(syn::Receiver {
                    reference, mutability, self_token, ty, ..
                }) => {
                    let (this, mutability) = (
                        Ident::new(SELF, self_token.span),
                        mutability.filter(|_| reference.is_none()),
                    );
                    (parse_quote!(#mutability #this), (**ty).clone())
                }
            };
            while let Type::Group(syn::TypeGroup { elem, .. }) = ty {
                ty = *elem;
            }
            let is_changed = matches!(&ty, Type::Reference(to) if to.mutability.is_some());
            match &mut pattern {
                _ if !is_changed => {}
                _ if is_method && is_built_in(&name.unraw().to_string()) => {
                    let what = "`&mut` in a method that has the name of a built-in one: rename it";
                    return Err(unsupported(name, what));
                }
                Pat::Ident(syn::PatIdent {
                    mutability: mutability @ None, subpat: None, ..
                }) => {
                    *mutability = Some(syn::Token![mut](generated(name.span())));
                }
                _ => {
                    return Err(unsupported(
                        pattern,
                        "this pattern for a `&mut`: write a plain name",
                    ));
                }
            }
            Ok(Parameter { pattern, ty, is_changed })
        };
        self.signature.inputs.iter().map(parameter).collect()
    }

    /// The constant that defines the function.
    fn definition(&mut self, parameters: &mut [Parameter], result: &Type) -> Result<TokenStream> {
        let span = generated(self.signature.ident.span());
        // Constants and imports move to where the closure's source sees them too.
        let is_hoisted =
            |step: &mut Stmt| matches!(step, Stmt::Item(Item::Const(_) | Item::Use(_)));
        let items = Vec::from_iter(self.body.stmts.extract_if(.., is_hoisted));
        let mut body: Expr = syn::parse2(without_self(self.body.to_token_stream()))?;
        check_attributes(|finder| finder.visit_expr(&body))?;
        types::erase(|eraser| eraser.visit_expr_mut(&mut body))?;

        let mut lowering = Lowering::of(self.function.clone());
        let (mut trees, mut values, mut writes) = (Vec::new(), Vec::new(), Vec::new());
        let changed = changed(parameters);
        for (position, Parameter { pattern, is_changed, .. }) in parameters.iter_mut().enumerate() {
            let (mut subject, member) = (Subject::default(), syn::Index::from(position));
            trees.push(lowering.parameter(&mut subject, pattern)?);
            let mut value = Expr::Verbatim(quote_spanned!(span=> _arguments.#member));
            if let (true, Pat::Ident(syn::PatIdent { ident, .. })) = (*is_changed, pattern) {
                lowering.borrow_last();
                writes.push(quote_spanned!(span=> #value = *&mut #ident;));
            }
            subject.is(&mut value);
            values.push(value);
        }
        let (private, tree) = (support(span), lowering.expr(&mut body)?);
        if changed != 0 {
            body = Expr::Verbatim(quote_spanned! {span=> {
                let result = #private::run(|| -> #result { #body });
                #(#writes)*
                result
            }});
        }
        let (patterns, types) =
            (parameters.iter().map(|p| &p.pattern), parameters.iter().map(|p| &p.ty));
        let (slots, source) = (lowering.declare_slots(), lowering.source(&trees, &tree));
        let (open, callees) = (lowering.open_slots(), lowering.definitions());
        // The `unsafe` vouches that tree and slots describe this very function.
        Ok(quote_spanned! {span=> {
            #(#items)*
            #slots
            let definition = #private::define(
                move |_arguments: &mut (#(#types,)*)| -> #result {
                    let (#(#patterns,)*) = (#(#values,)*);
                    #body
                },
                #source,
                #changed,
                unsafe { #private::Faithful::new() },
            );
            #open
            definition.calling(#callees)
        }})
    }
}

/// `tokens` with a plain variable for `self`, which no closure can declare.
fn without_self(tokens: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let renamed = tokens.iter().enumerate().map(|(i, token)| match (token, tokens.get(i + 1)) {
        (_, Some(TokenTree::Punct(next)))
            if next.as_char() == ':' && next.spacing() == Spacing::Joint =>
        {
            token.clone()
        }
        (TokenTree::Ident(name), _) if name == "self" => Ident::new(SELF, name.span()).into(),
        (TokenTree::Group(group), _) => {
            let mut renamed = Group::new(group.delimiter(), without_self(group.stream()));
            renamed.set_span(group.span());
            renamed.into()
        }
        _ => token.clone(),
    });
    renamed.collect()
}
