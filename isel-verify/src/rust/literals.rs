//! Which expressions take their integer type from their place.
//!
//! rustc infers a literal's type from all the uses of its value, and falls back on `i32`. The
//! translator takes that fallback only where the value has no other use.

use syn::{BinOp, Expr, Lit, Stmt};

use super::integers::IntType;
use super::tokens::text_of;

pub(super) fn shifts(op: BinOp) -> bool {
    matches!(op, BinOp::Shl(_) | BinOp::Shr(_))
}

pub(super) fn compares(op: BinOp) -> bool {
    matches!(
        op,
        BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)
    )
}

fn tail(statements: &[Stmt]) -> Option<&Expr> {
    if let Some(Stmt::Expr(last, None)) = statements.last() { Some(last) } else { None }
}

/// Whether each part that has the type of the whole is a bare literal, or passes `is_open`.
fn consists_of(code: &Expr, is_open: fn(&Expr) -> bool) -> bool {
    let part = |code: &Expr| consists_of(code, is_open);
    let block = |block: &syn::Block| tail(&block.stmts).is_some_and(part);
    match code {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.suffix().is_empty(),
        Expr::Paren(inner) => part(&inner.expr),
        Expr::Unary(inner) => part(&inner.expr),
        Expr::Reference(inner) => part(&inner.expr),
        Expr::Binary(both) if shifts(both.op) => part(&both.left),
        Expr::Binary(both) => !compares(both.op) && part(&both.left) && part(&both.right),
        Expr::Block(inner) => block(&inner.block),
        Expr::If(code) => block(&code.then_branch) && code.else_branch.iter().all(|(_, x)| part(x)),
        Expr::Match(code) => code.arms.iter().all(|arm| part(&arm.body)),
        _ => is_open(code),
    }
}

/// Whether the expression's integer type comes from its place.
pub(super) fn is_flexible(code: &Expr) -> bool {
    consists_of(code, |code| match code {
        Expr::MethodCall(call) => call.method == "into",
        Expr::Call(call) => text_of(&call.func) == "Some" && call.args.iter().all(is_flexible),
        _ => false,
    })
}

/// The type of an expression of bare literals, in a place that takes any integer.
pub(super) fn fallback(code: &Expr) -> Option<IntType> {
    consists_of(code, |_| false).then_some(IntType::I32)
}

/// The same for the value of a code block.
pub(super) fn block_fallback(statements: &[Stmt]) -> Option<IntType> {
    fallback(tail(statements)?)
}

/// The type of bare literals that are cast to `to`. The cast gives its type only to a lone literal.
pub(super) fn under_cast(code: &Expr, to: IntType) -> Option<IntType> {
    match code {
        Expr::Paren(inner) => under_cast(&inner.expr, to),
        Expr::Unary(inner) => under_cast(&inner.expr, to),
        Expr::Lit(_) => Some(to),
        Expr::Binary(_) | Expr::If(_) | Expr::Match(_) => fallback(code),
        _ => None,
    }
}
