//! Statements and expressions, as written. Text is borrowed from the preprocessor's output.

use std::borrow::Cow;

use crate::diagnostics::Diagnostic;
use crate::records::op::Op;
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Statement<'s> {
    /// From the keyword to the end of the body.
    pub span: Span,
    pub kind: StatementKind<'s>,
}

#[derive(Debug)]
pub(crate) enum StatementKind<'s> {
    Class { header: Header<'s>, members: Vec<Member<'s>> },
    Multiclass { header: Header<'s>, body: Vec<Statement<'s>> },
    Def { name: Option<Expr<'s>>, parents: Vec<ClassRef<'s>>, members: Vec<Member<'s>> },
    Defm { name: Option<Expr<'s>>, parents: Vec<ClassRef<'s>> },
    Let { bindings: Vec<Binding<'s>>, body: Block<'s> },
    Foreach { variable: Name<'s>, over: LoopOver<'s>, body: Block<'s> },
    If { condition: Expr<'s>, then: Block<'s>, otherwise: Option<Block<'s>> },
    Defset { ty: TypeName<'s>, name: Name<'s>, body: Vec<Statement<'s>> },
    Deftype { name: Name<'s>, ty: TypeName<'s> },
    Common(Common<'s>),
}

/// What may stand in a record's body.
#[derive(Debug)]
pub(crate) enum Member<'s> {
    Field(Declaration<'s>),
    Let(Binding<'s>),
    Common(Common<'s>),
}

/// What may stand both in a record's body and outside.
#[derive(Debug)]
pub(crate) enum Common<'s> {
    Defvar {
        name: Name<'s>,
        value: Expr<'s>,
    },
    Assert {
        condition: Expr<'s>,
        message: Expr<'s>,
    },
    Dump {
        message: Expr<'s>,
    },
    /// A syntax error, and the names that the text passed over might have defined.
    Mistake {
        error: Box<Diagnostic>,
        names: Vec<&'s str>,
    },
}

#[derive(Debug)]
pub(crate) struct Block<'s> {
    pub statements: Vec<Statement<'s>>,
    pub has_braces: bool,
}

#[derive(Debug)]
pub(crate) struct Header<'s> {
    pub name: Name<'s>,
    pub params: Vec<Declaration<'s>>,
    pub parents: Vec<ClassRef<'s>>,
}

#[derive(Debug)]
pub(crate) struct Declaration<'s> {
    /// Declared with `field`.
    pub is_loose: bool,
    pub ty: TypeName<'s>,
    pub name: Name<'s>,
    pub value: Option<Expr<'s>>,
}

/// `name{bits} = value`.
#[derive(Debug)]
pub(crate) struct Binding<'s> {
    pub name: Name<'s>,
    pub bits: Vec<Range<'s>>,
    pub value: Expr<'s>,
}

#[derive(Debug)]
pub(crate) enum LoopOver<'s> {
    /// A list, or one number.
    Value(Expr<'s>),
    Ranges(Vec<Range<'s>>),
}

/// `Class<arguments>`.
#[derive(Debug)]
pub(crate) struct ClassRef<'s> {
    pub name: Name<'s>,
    pub args: Vec<Argument<'s>>,
}

#[derive(Debug)]
pub(crate) struct Argument<'s> {
    pub name: Option<Name<'s>>,
    pub value: Expr<'s>,
}

#[derive(Debug)]
pub(crate) struct TypeName<'s> {
    pub span: Span,
    pub kind: TypeKind<'s>,
}

#[derive(Debug)]
pub(crate) enum TypeKind<'s> {
    /// A built-in type, an alias or a class.
    Named(&'s str),
    Bits(i64),
    List(Box<TypeName<'s>>),
}

#[derive(Debug)]
pub(crate) struct Expr<'s> {
    pub span: Span,
    pub kind: ExprKind<'s>,
}

#[derive(Debug)]
pub(crate) enum ExprKind<'s> {
    Unset,
    Int(i64),
    Binary {
        value: i64,
        width: usize,
    },
    String(Cow<'s, str>),
    Code(&'s str),
    Name(&'s str),
    Instance(Box<ClassRef<'s>>),
    Bits(Vec<Expr<'s>>),
    List(Vec<Expr<'s>>, Option<Box<TypeName<'s>>>),
    /// The operator, then the arguments.
    Dag(Vec<DagPart<'s>>),
    Operation(Box<Operation<'s>>),
    Suffixed(Box<Expr<'s>>, Vec<Suffix<'s>>),
    /// `a # b # c`, and whether a last `#` follows.
    Paste(Vec<Expr<'s>>, bool),
}

#[derive(Debug)]
pub(crate) struct DagPart<'s> {
    pub value: Expr<'s>,
    pub label: Option<Name<'s>>,
}

#[derive(Debug)]
pub(crate) struct Operation<'s> {
    pub op: Op,
    /// Of the operator's name.
    pub span: Span,
    pub ty: Option<TypeName<'s>>,
    pub args: Vec<Expr<'s>>,
}

#[derive(Debug)]
pub(crate) enum Suffix<'s> {
    Field(Name<'s>),
    Bits(Vec<Range<'s>>, Span),
    /// `is_list`: there is a comma, so even one index gives a list.
    Elements {
        ranges: Vec<Range<'s>>,
        is_list: bool,
        span: Span,
    },
}

#[derive(Debug)]
pub(crate) struct Range<'s> {
    pub first: Expr<'s>,
    pub last: Option<Expr<'s>>,
}
