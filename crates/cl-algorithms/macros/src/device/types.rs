//! The types and generics of a twin.

use super::operators;
use crate::closure::unsupported;
use crate::{generated, support};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Error, GenericParam, Generics, Ident, Lifetime, Path, PathArguments, Result, Type,
    TypeParamBound, WherePredicate, parse_quote, parse_quote_spanned,
};

pub(super) fn find_token(
    tokens: TokenStream,
    wanted: &dyn Fn(&TokenTree) -> bool,
) -> Option<TokenTree> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) => find_token(group.stream(), wanted),
        _ => wanted(&token).then_some(token),
    })
}

pub(crate) fn mentions(tokens: TokenStream, word: &str) -> bool {
    find_token(tokens, &|token| matches!(token, TokenTree::Ident(name) if name == word)).is_some()
}

pub(super) fn first_reference(tokens: &TokenStream) -> Option<TokenTree> {
    find_token(tokens.clone(), &|token| matches!(token, TokenTree::Punct(p) if p.as_char() == '&'))
}

pub(super) fn without_arguments(path: &Path) -> Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    path
}

/// Makes `&T` a `T`, and `&[T]` a `List<T>`.
#[derive(Default)]
pub(super) struct Eraser(Option<Error>);

pub(super) fn erase(visit: impl FnOnce(&mut Eraser)) -> Result<()> {
    let mut eraser = Eraser::default();
    visit(&mut eraser);
    eraser.0.map_or(Ok(()), Err)
}

impl VisitMut for Eraser {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Slice(_) = ty {
            let what = "changing a slice: return the new values, or take an array";
            self.0.get_or_insert(unsupported(&*ty, what));
        }
        let Type::Reference(reference) = ty else { return visit_mut::visit_type_mut(self, ty) };
        if reference.mutability.is_some() {
            self.0.get_or_insert(unsupported(&*reference, "`&mut` other than for a parameter"));
        }
        *ty = match &*reference.elem {
            Type::Slice(syn::TypeSlice { elem, .. }) => {
                parse_quote_spanned!(generated(elem.span())=> ::cl_algorithms::List<#elem>)
            }
            value => value.clone(),
        };
        self.visit_type_mut(ty);
    }
}

/// Makes every lifetime `'static`.
struct Forever;

impl VisitMut for Forever {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = parse_quote!('static);
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime = Some(parse_quote!('static));
        self.visit_type_mut(&mut reference.elem);
    }
}

pub(super) fn forever(ty: &Type) -> Type {
    let mut ty = ty.clone();
    Forever.visit_type_mut(&mut ty);
    ty
}

/// Replaces `Self::Output` and the like, which mean something only inside the trait's `impl`.
pub(super) struct Associated<'a>(pub(super) &'a [(Ident, Type)]);

impl Associated<'_> {
    fn meaning(&self, path: &Path) -> Option<&Type> {
        let [first, second, ..] = Vec::from_iter(&path.segments)[..] else { return None };
        let alias = self.0.iter().find(|alias| first.ident == "Self" && second.ident == alias.0);
        alias.map(|alias| &alias.1)
    }
}

impl VisitMut for Associated<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(syn::TypePath { qself: None, path })
                if path.segments.len() == 2
                    && let Some(meaning) = self.meaning(path) =>
            {
                *ty = meaning.clone();
            }
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_path_mut(&mut self, path: &mut Path) {
        visit_mut::visit_path_mut(self, path);
        if let Some(Type::Path(syn::TypePath { qself: None, path: meaning })) = self.meaning(path) {
            let mut whole = meaning.clone();
            for segment in &mut whole.segments {
                if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                    arguments.colon2_token.get_or_insert_default();
                }
            }
            whole.segments.extend(path.segments.iter().skip(2).cloned());
            *path = whole;
        }
    }
}

/// The generics of an `impl` block and of a function in it, without their lifetimes.
pub(super) fn joined(outer: &Generics, inner: &Generics) -> Generics {
    let mut generics = Generics::default();
    for part in [outer, inner] {
        let kept = part.params.iter().filter(|p| !matches!(p, GenericParam::Lifetime(_)));
        generics.params.extend(kept.cloned());
        let predicates = part.where_clause.iter().flat_map(|clause| &clause.predicates);
        let kept = predicates.filter(|predicate| matches!(predicate, WherePredicate::Type(_)));
        generics.make_where_clause().predicates.extend(kept.cloned());
    }
    Forever.visit_generics_mut(&mut generics);
    generics
}

/// The names of the types and constants among `generics`.
pub(crate) fn names(generics: &Generics) -> Vec<&Ident> {
    fn name(parameter: &GenericParam) -> Option<&Ident> {
        match parameter {
            GenericParam::Type(parameter) => Some(&parameter.ident),
            GenericParam::Const(parameter) => Some(&parameter.ident),
            GenericParam::Lifetime(_) => None,
        }
    }
    generics.params.iter().filter_map(name).collect()
}

/// Their declarations, without bounds.
pub(super) fn bare(generics: &Generics) -> Vec<TokenStream> {
    let declare = |parameter: &GenericParam| match parameter {
        GenericParam::Type(parameter) => Some(parameter.ident.to_token_stream()),
        GenericParam::Const(syn::ConstParam { ident, ty, .. }) => Some(quote!(const #ident: #ty)),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(declare).collect()
}

/// The declaration of a type that carries `generics`, and its name with them.
pub(super) fn marker(generics: &Generics, span: Span) -> (TokenStream, TokenStream) {
    let (declared, names) = (bare(generics), names(generics));
    let types = generics.type_params().map(|parameter| &parameter.ident);
    let declaration = quote_spanned! {span=>
        pub struct __ClItem<#(#declared),*>(::core::marker::PhantomData<(#(#types,)*)>);
    };
    (declaration, quote_spanned!(span=> __ClItem<#(#names),*>))
}

/// Replaces each `impl Trait` in `ty` with a new parameter of `generics`.
pub(super) fn name_impl_traits(ty: &mut Type, generics: &mut Generics) {
    struct Namer<'a>(&'a mut Generics);

    impl VisitMut for Namer<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = ty {
                let name = format_ident!("__ClImpl{}", self.0.params.len());
                self.0.params.push(parse_quote!(#name: #bounds));
                *ty = parse_quote!(#name);
            }
        }
    }
    Namer(generics).visit_type_mut(ty);
}

/// Requires of each type that a device has it, and the operators that its bounds name.
pub(super) fn add_device_bounds(generics: &mut Generics) {
    let mut bounded: Vec<(Type, Vec<TypeParamBound>)> = Vec::new();
    for syn::TypeParam { ident, bounds, .. } in generics.type_params() {
        bounded.push((parse_quote!(#ident), bounds.iter().cloned().collect()));
    }
    let parameters = bounded.len();
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        if let WherePredicate::Type(syn::PredicateType { bounded_ty, bounds, .. }) = predicate {
            bounded.push((bounded_ty.clone(), bounds.iter().cloned().collect()));
        }
    }
    let added = &mut generics.make_where_clause().predicates;
    for (position, (ty, bounds)) in bounded.into_iter().enumerate() {
        let private = support(ty.span());
        if position < parameters && !mentions(quote!(#(#bounds)*), "Value") {
            added.push(parse_quote_spanned!(generated(ty.span())=> #ty: #private::Element));
        }
        for bound in bounds {
            if let TypeParamBound::Trait(bound) = bound
                && let Some(operator) = operators::Trait::named(&bound.path)
            {
                added.extend(operator.device_bound(&ty));
            }
        }
    }
}
