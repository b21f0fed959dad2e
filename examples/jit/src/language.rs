//! The language. Every value has 64 bits, and wraps around.

use isel_runtime::CondCode;

/// An operator of two values.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Without sign. To divide by 0 is to divide by 1.
    Divide,
    And,
    Or,
    Xor,
    /// A shift takes the low six bits of its amount.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    /// 1 if the condition holds, else 0.
    Compare(CondCode),
}

/// What has a value. Its parts are computed from left to right.
#[derive(Clone, Debug)]
pub enum Expression {
    /// A constant.
    Number(i64),
    /// The variable with this number.
    Variable(usize),
    /// An operator on two values.
    Binary(Operator, Box<[Expression; 2]>),
    /// The second value if the first is not 0, else the third.
    Choose(Box<[Expression; 3]>),
    /// The word at an address, plus so many words.
    Load(Box<[Expression; 2]>),
    /// The result of the program's or the host's function of this name.
    Call(&'static str, Vec<Expression>),
}

/// What has an effect.
#[derive(Clone, Debug)]
pub enum Statement {
    /// Gives a variable a value.
    Assign(usize, Expression),
    /// Runs the statements again and again, while the value is not 0.
    While(Expression, Vec<Statement>),
}

/// A function of a program.
#[derive(Clone, Debug)]
pub struct Function {
    /// What calls name it by.
    pub name: &'static str,
    /// So many of the variables start as its arguments, and the others as 0.
    pub parameters: usize,
    /// The number of its variables.
    pub variables: usize,
    /// What it does.
    pub body: Vec<Statement>,
    /// What it then returns.
    pub result: Expression,
}
