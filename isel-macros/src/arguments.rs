//! What the macro is called with.

use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, LitStr, Token};

pub struct Arguments {
    pub path: LitStr,
    pub include: Vec<String>,
    pub define: Vec<String>,
    pub contract_hooks: Option<Expr>,
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut arguments = Self {
            path: input.parse()?,
            include: Vec::new(),
            define: Vec::new(),
            contract_hooks: None,
        };
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if input.is_empty() {
                break;
            }
            let name: Ident = input.parse()?;
            input.parse::<Token![=]>()?;
            match &*name.to_string() {
                "include" => arguments.include.extend(strings(input)?),
                "define" => arguments.define.extend(strings(input)?),
                "contract_hooks" => arguments.contract_hooks = Some(input.parse()?),
                _ => {
                    return Err(syn::Error::new(
                        name.span(),
                        "expected `include`, `define` or `contract_hooks`",
                    ));
                }
            }
        }
        Ok(arguments)
    }
}

fn strings(input: ParseStream<'_>) -> syn::Result<Vec<String>> {
    let list;
    syn::bracketed!(list in input);
    let strings = list.parse_terminated(<LitStr as Parse>::parse, Token![,])?;
    Ok(strings.iter().map(LitStr::value).collect())
}
