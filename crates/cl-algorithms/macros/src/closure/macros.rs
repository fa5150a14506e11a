//! The macros of `std` that device code may call.

use super::capture::Use;
use super::expr::last_name;
use super::pattern::Subject;
use super::scope::Lowering;
use super::{Tree, located, support_call, unsupported};
use crate::generated;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, Ident, LitStr, Macro, Pat, Result, Token};

const UNREACHABLE: &str = "internal error: entered unreachable code";

impl Lowering {
    pub(super) fn macro_call(&mut self, expr: &mut Expr) -> Result<Tree> {
        let span = generated(expr.span());
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else {
            unreachable!("this is a macro")
        };
        let name = call.path.span();
        let panic = |text: String| located(quote!(t::Expr::Panic), name, Some(quote!(#text)));
        match last_name(&call.path).as_str() {
            "matches" => self.matches(call),
            which @ ("panic" | "unreachable") => {
                let message = call.parse_body_with(message)?;
                if let Some(message) = &message {
                    call.tokens = self.with_arguments(message);
                }
                let text = match (which, message.as_ref().map(printed)) {
                    ("panic", text) => text.unwrap_or("explicit panic".into()),
                    (_, None) => UNREACHABLE.into(),
                    (_, Some(text)) => format!("{UNREACHABLE}: {text}"),
                };
                // Whoever's macro it is, it gives no value and jumps nowhere.
                let closure = quote_spanned!(span=> || -> ! { #expr });
                *expr = support_call(span, "proof::diverge", closure);
                Ok(panic(text))
            }
            "assert" => {
                let (mut condition, message) = call.parse_body_with(|input: ParseStream<'_>| {
                    let condition: Expr = input.parse()?;
                    input.parse::<Option<Token![,]>>()?;
                    Ok((condition, message(input)?))
                })?;
                let text = format!("assertion failed: {}", condition.to_token_stream());
                let failure = panic(message.as_ref().map_or(text.clone(), printed));
                let message =
                    message.map_or(quote!("{}", #text), |text| self.with_arguments(&text));
                let tree = self.expr(&mut condition)?;
                let condition = support_call(condition.span(), "kept::boolean", condition);
                call.tokens = quote!(#condition, #message);
                self.prove_macro(&call.path, "assert", quote!(true));
                Ok(quote!(t::Expr::If(&#tree, &t::Expr::Unit, &#failure)))
            }
            _ => {
                let what = "this macro: only `matches!`, `assert!`, `panic!` and `unreachable!`";
                Err(unsupported(&call.path, what))
            }
        }
    }

    /// A format string, with an argument for each variable that it names from outside the closure.
    fn with_arguments(&mut self, message: &LitStr) -> TokenStream {
        let text = message.value().replace("{{", "");
        let fields = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
        let mut names = std::collections::BTreeSet::new();
        for field in fields {
            let (value, format) = field.split_once(':').unwrap_or((field, ""));
            let widths = format.split_inclusive('$').filter_map(|part| part.strip_suffix('$'));
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
            names.extend(widths.filter_map(|part| part.rsplit(|c| !is_in_name(c)).next()));
            names.insert(value.trim());
        }
        let mut tokens = message.to_token_stream();
        for name in names.iter().map(|name| name.trim_start_matches(|c: char| c.is_ascii_digit())) {
            let Ok(mut name) = Ident::parse_any.parse_str(name) else { continue };
            name.set_span(message.span());
            let mut value =
                Expr::Path(syn::ExprPath { attrs: vec![], qself: None, path: name.clone().into() });
            if self.function.is_none() && self.is_free(&value) {
                self.capture(&mut value, Use::Printed);
                tokens.extend(quote!(, #name = #value));
            }
        }
        tokens
    }

    fn matches(&mut self, call: &mut Macro) -> Result<Tree> {
        let (mut value, mut pattern, mut guard) =
            call.parse_body_with(|input: ParseStream<'_>| {
                let value: Expr = input.parse()?;
                input.parse::<Token![,]>()?;
                let pattern = Pat::parse_multi_with_leading_vert(input)?;
                let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>());
                input.parse::<Option<Token![,]>>()?;
                Ok((value, pattern, guard.transpose()?))
            })?;
        let tree = self.expr(&mut value)?;
        let mut subject = Subject::default();
        let head = self.scoped(|this| this.arm_head(&mut subject, &mut pattern, guard.as_mut()))?;
        let otherwise = self.arm_head(&mut subject, &mut syn::parse_quote!(_), None)?;
        subject.is(&mut value);
        self.prove_macro(&call.path, "matches", quote!(0, 0));
        let guard = guard.map(|guard| quote!(if #guard));
        call.tokens = quote!(#value, #pattern #guard);
        Ok(quote!(t::Expr::Match(&#tree, &[
            t::Arm { #head, body: t::Expr::Bool(true) },
            t::Arm { #otherwise, body: t::Expr::Bool(false) },
        ])))
    }
}

/// The text of a format string. A name in braces stays as it is written.
fn printed(message: &LitStr) -> String {
    message.value().replace("{{", "{").replace("}}", "}")
}

/// The message of a panic, which cannot have arguments: the device would not evaluate them.
fn message(input: ParseStream<'_>) -> Result<Option<LitStr>> {
    let message = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    if input.is_empty() {
        Ok(message)
    } else {
        Err(input.error("device code does not support arguments in a message"))
    }
}
