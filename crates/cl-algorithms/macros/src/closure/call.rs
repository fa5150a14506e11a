//! Calls of helpers, constructors, associated functions and macros.

use super::expr::last_name;
use super::scope::{Lowering, Use};
use super::{Tree, method, support_call, unsupported, unwrap};
use crate::{generated, support};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprPath, LitStr, Macro, Pat, Result, Token};

/// Associated functions of number types, each with the trait that has it on the host.
const CONSTRUCTORS: &[(&str, &str)] = &[
    ("from", "FromPrimitive"),
    ("cast_from", "Number"),
    ("from_f32", "NarrowFloat"),
    ("from_bits", "FloatMethods"),
    ("from_le_bytes", "IntegerMethods"),
    ("from_be_bytes", "IntegerMethods"),
];

impl Lowering {
    pub(super) fn call(&mut self, expr: &mut Expr) -> Result<Tree> {
        let span = generated(expr.span());
        let Expr::Call(ExprCall { func, args, .. }) = expr else { unreachable!("this is a call") };
        unwrap(func);
        if !self.is_free(func) {
            return Err(unsupported(func, "calling this: only captured `cl!` closures"));
        }
        if let Expr::Path(path) = &**func {
            let name = last_name(&path.path);
            if name == "Some" && args.len() == 1 {
                let value = self.expr(&mut args[0])?;
                return Ok(quote!(t::Expr::Some(&#value)));
            }
            if name.starts_with(char::is_uppercase) {
                // With braces, rustc takes only a struct and not a function of that name.
                let items = self.exprs(args.iter_mut())?;
                let (positions, args) = ((0..args.len()).map(syn::Index::from), args.iter());
                *expr = Expr::Verbatim(quote_spanned!(span=> #path { #(#positions: #args),* }));
                let slot = self.slot(expr);
                return Ok(quote!(t::Expr::Items(&[#(#items),*], #slot)));
            }
            if path.qself.is_some() || path.path.segments.len() > 1 {
                let (path, args) = (path.clone(), args.iter().cloned().collect());
                return self.associated(expr, &path, args);
            }
        }
        let trees = self.exprs(args.iter_mut())?;
        let (helper, args) = (self.capture(func, Use::Called), args.iter());
        *expr = Expr::Verbatim(quote_spanned!(span=> #func.invoke((#(#args,)*))));
        Ok(quote!(t::Expr::Call(#helper, &[#(#trees),*])))
    }

    /// `f32::from_bits(x)`, `u32::max(a, b)` or `cmp::max(a, b)`.
    fn associated(
        &mut self,
        expr: &mut Expr,
        path: &ExprPath,
        mut args: Vec<Expr>,
    ) -> Result<Tree> {
        let (name, owner, span) = (last_name(&path.path), owner(path), generated(expr.span()));
        let private = support(span);
        let constructor = CONSTRUCTORS.iter().find(|row| row.0 == name).map(|row| row.1);
        let host = method::numeric(&name).filter(|_| !args.is_empty());
        if constructor.is_none() && host.is_none() {
            let what = "this function: call it outside and capture the result, \
                        or write it with `cl!` and capture that";
            return Err(unsupported(path, what));
        }
        let trees = self.arguments(&name, &mut args)?;
        let in_cmp = path.path.segments.iter().rev().nth(1).is_some_and(|s| s.ident == "cmp");
        *expr = if let Some(source) = constructor {
            let (source, name) = (syn::Ident::new(source, span), syn::Ident::new(&name, span));
            let any = (name == "from").then(|| quote!(<_>));
            let function = quote_spanned!(span=> <#owner as #private::#source #any>::#name);
            Expr::Verbatim(quote_spanned!(span=> #function(#(#args),*)))
        } else if in_cmp {
            Expr::Verbatim(quote_spanned!(span=> #path(#(#private::comparable(#args)),*)))
        } else {
            let first = &args[0];
            args[0] = Expr::Verbatim(quote_spanned!(span=> #private::same::<#owner>(#first)));
            support_call(span, &host.unwrap_or_default(), quote!(#(#args),*))
        };
        let slot = self.slot(expr);
        Ok(quote!(t::Expr::Method(#name, &[#(#trees),*], #slot)))
    }

    pub(super) fn macro_call(&mut self, call: &mut Macro) -> Result<Tree> {
        match last_name(&call.path).as_str() {
            "matches" => self.matches(call),
            "panic" | "unreachable" => {
                call.parse_body_with(message)?;
                Ok(quote!(t::Expr::Panic))
            }
            "assert" => {
                let (mut condition, message) = call.parse_body_with(|input: ParseStream<'_>| {
                    let condition: Expr = input.parse()?;
                    input.parse::<Option<Token![,]>>()?;
                    Ok((condition, message(input)?))
                })?;
                let text = format!("assertion failed: {}", condition.to_token_stream());
                let message = message.map_or(quote!("{}", #text), ToTokens::into_token_stream);
                let tree = self.expr(&mut condition)?;
                call.tokens = quote!(#condition, #message);
                Ok(quote!(t::Expr::If(&#tree, &t::Expr::Unit, &t::Expr::Panic)))
            }
            _ => {
                let what = "this macro: only `matches!`, `assert!`, `panic!` and `unreachable!`";
                Err(unsupported(&call.path, what))
            }
        }
    }

    fn matches(&mut self, call: &mut Macro) -> Result<Tree> {
        let (mut value, pattern, mut guard) = call.parse_body_with(|input: ParseStream<'_>| {
            let value: Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>());
            input.parse::<Option<Token![,]>>()?;
            Ok((value, pattern, guard.transpose()?))
        })?;
        let tree = self.expr(&mut value)?;
        let head = self.scoped(|this| this.arm_head(&pattern, guard.as_mut()))?;
        let otherwise = self.arm_head(&syn::parse_quote!(_), None)?;
        let guard = guard.map(|guard| quote!(if #guard));
        call.tokens = quote!(#value, #pattern #guard);
        Ok(quote!(t::Expr::Match(&#tree, &[
            t::Arm { #head, body: t::Expr::Bool(true) },
            t::Arm { #otherwise, body: t::Expr::Bool(false) },
        ])))
    }
}

/// The message of a panic, which cannot have arguments: the device would not evaluate them.
fn message(input: ParseStream<'_>) -> Result<Option<LitStr>> {
    let message = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    if input.is_empty() {
        Ok(message)
    } else {
        Err(input.error("`cl!` does not support arguments in a message"))
    }
}

/// The type that `path` names a function of.
fn owner(path: &ExprPath) -> TokenStream {
    if let Some(qself) = &path.qself {
        return qself.ty.to_token_stream();
    }
    let (colons, segments) = (path.path.leading_colon, &path.path.segments);
    let owner: Punctuated<_, Token![::]> = segments.iter().take(segments.len() - 1).collect();
    quote!(#colons #owner)
}
