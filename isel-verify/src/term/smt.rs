//! Terms as SMT-LIB text. No name from a pattern file goes into it.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::{Binary, Float, FloatOp, Format, Node, Op, Rounding, Term, Terms};

/// How much z3 is told about multiplication, division and floating-point arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Exact,
    /// Little more than that equal operands give equal results. This is far quicker where both
    /// sides do the same arithmetic. An `unsat` still holds, and a `sat` means nothing.
    Abstract,
}

/// Whether `Detail::Abstract` hides this term's operation.
pub fn is_hard(terms: &Terms, term: Term) -> bool {
    let Node { op, operands, .. } = terms.node(term);
    match op {
        Op::Binary(Binary::Mul) => terms.as_constant(operands[1]).is_none(),
        Op::Binary(op) => matches!(op, Binary::Udiv | Binary::Urem | Binary::Sdiv | Binary::Srem),
        _ => matches!(op, Op::Float(_)),
    }
}

/// Declares the variables as `v0`, `v1` and so on, asserts `goal`, and asks if that can hold.
pub fn script(terms: &Terms, goal: Term, detail: Detail) -> String {
    let mut writer =
        Writer { terms, detail, functions: BTreeSet::new(), products: BTreeSet::new() };
    let (mut text, mut body, mut has_floats) = (String::new(), String::new(), false);
    let used = terms.reachable(&[goal]);
    for &term in &used {
        let Node { op, width, .. } = terms.node(term);
        if let Op::Variable(number, _) = op {
            let _ = writeln!(text, "(declare-const v{number} (_ BitVec {width}))");
        }
        has_floats |= matches!(op, Op::Float(_));
        let _ = writeln!(body, "(let ((t{} {}))", term.0, writer.definition(term));
    }
    text.extend(writer.functions);
    text += &products(&writer.products);
    let _ = writeln!(text, "(assert {body}t{}{})", goal.0, ")".repeat(used.len()));
    text + match detail {
        Detail::Exact if has_floats => "(check-sat-using qffp)\n",
        Detail::Exact => "(check-sat-using qfbv)\n",
        Detail::Abstract => "(check-sat-using (then simplify ackermannize_bv qfbv))\n",
    }
}

/// Abstract multiplications. They commute, and the low bits of one are a narrower one.
fn products(widths: &BTreeSet<u32>) -> String {
    let (mut text, mut below) = (String::new(), 0);
    for &width in widths {
        let (sort, rest) = (format!("(_ BitVec {width})"), width - below);
        let _ = writeln!(text, "(declare-fun high{width} ({sort} {sort}) (_ BitVec {rest}))");
        let mut body = format!("(high{width} (ite (bvule a b) a b) (ite (bvule a b) b a))");
        if below > 0 {
            let low = format!("(_ extract {} 0)", below - 1);
            body = format!("(concat {body} (product{below} ({low} a) ({low} b)))");
        }
        let _ = writeln!(text, "(define-fun product{width} ((a {sort}) (b {sort})) {sort} {body})");
        below = width;
    }
    text
}

struct Writer<'a> {
    terms: &'a Terms,
    detail: Detail,
    functions: BTreeSet<String>,
    products: BTreeSet<u32>,
}

impl Writer<'_> {
    /// A term of one bit is bound as a `Bool`, and this gives it as a vector again.
    fn vector(&self, term: Term) -> String {
        match self.terms.width(term) {
            1 => format!("(ite t{} #b1 #b0)", term.0),
            _ => format!("t{}", term.0),
        }
    }

    fn definition(&mut self, term: Term) -> String {
        let Node { op, width, operands } = self.terms.node(term);
        let bound: String = operands.iter().map(|operand| format!(" t{}", operand.0)).collect();
        let vectors: Vec<_> = operands.iter().map(|&operand| self.vector(operand)).collect();
        let call = |name: &str| format!("({name} {})", vectors.join(" "));
        let vector = match op {
            Op::Constant(bits) if width == 1 => return bits.bit(0).to_string(),
            Op::Not if width == 1 => return format!("(not{bound})"),
            Op::Binary(op @ (Binary::And | Binary::Or | Binary::Xor)) if width == 1 => {
                return format!("({}{bound})", op.name());
            }
            Op::Binary(Binary::Eq) => return format!("(={bound})"),
            Op::Binary(op) if op.compares() => return call(&format!("bv{}", op.name())),
            Op::If => return format!("(ite{bound})"),
            Op::Float(float) if self.detail == Detail::Abstract => {
                self.abstract_float(float, width, &operands)
            }
            _ if self.detail == Detail::Abstract && is_hard(self.terms, term) => {
                call(&self.function("", &op, width, &operands))
            }
            Op::Constant(bits) => format!("(_ bv{bits} {width})"),
            Op::Variable(number, _) => format!("v{number}"),
            Op::Not => call("bvnot"),
            Op::Binary(op) => call(&format!("bv{}", op.name())),
            Op::Concat => call("concat"),
            Op::Slice(first) => call(&format!("(_ extract {} {first})", first + width - 1)),
            Op::SignExtend => {
                call(&format!("(_ sign_extend {})", width - self.terms.width(operands[0])))
            }
            Op::Float(float) => float_operation(float, &vectors, width),
        };
        if width == 1 { format!("(= {vector} #b1)") } else { vector }
    }

    /// An operation of which only this is known: a NaN gives the NaN, a product or quotient has the
    /// sign of both operands, and elsewhere the sign of a zero can change only the sign of a zero.
    fn abstract_float(&mut self, float: Float, width: u32, operands: &[Term]) -> String {
        let (op, whole) = (Op::Float(float), operands.iter().map(|&it| self.vector(it)));
        let whole: Vec<_> = whole.collect();
        let value = self.function("", &op, width, operands);
        let from = match float.op {
            FloatOp::FromInteger { .. } => {
                let bits = format!("({value} {})", whole[0]);
                return format!(
                    "(let ((r {bits})) (ite {} (_ bv0 {width}) r))",
                    is_nan("r", float.format)
                );
            }
            FloatOp::ConvertFrom(from) => from,
            _ => float.format,
        };
        if let (FloatOp::Mul | FloatOp::Div, [a, b]) = (float.op, &whole[..]) {
            let [x, y] = [a, b].map(|bits| format!("(concat #b0 {})", magnitude(bits, from)));
            return format!(
                "(let ((r ({value} {x} {y}))) (ite (or {} {} {}) (_ bv{} {width}) \
                 (concat ((_ extract {top} {top}) (bvxor {a} {b})) {})))",
                is_nan(a, from),
                is_nan(b, from),
                is_nan("r", from),
                from.nan(),
                magnitude("r", from),
                top = width - 1,
            );
        }
        let unsigned = |bits: &String| {
            format!("(ite {} (_ bv0 {}) {bits})", is_zero(bits, from), from.width())
        };
        let bits =
            format!("({value} {})", whole.iter().map(unsigned).collect::<Vec<_>>().join(" "));
        if let FloatOp::ToInteger { .. } = float.op {
            return bits;
        }
        let nans: String = whole.iter().map(|bits| is_nan(bits, from)).collect();
        let signed =
            format!("({} {})", self.function("signed", &op, width, operands), whole.join(" "));
        format!(
            "(let ((r {bits})) (ite (or {nans} {}) (_ bv{} {width}) \
             (ite {} (concat ((_ extract 0 0) {signed}) (_ bv0 {})) r)))",
            is_nan("r", float.format),
            float.format.nan(),
            is_zero("r", float.format),
            width - 1,
        )
    }

    /// The name of a function that stands for a hard operation.
    fn function(&mut self, prefix: &str, op: &Op, width: u32, operands: &[Term]) -> String {
        if *op == Op::Binary(Binary::Mul) {
            self.products.insert(width);
            return format!("product{width}");
        }
        let from = self.terms.width(operands[0]);
        let label: String = format!("{op:?}").chars().filter(char::is_ascii_alphabetic).collect();
        let (label, sort) =
            (format!("{prefix}{label}_{from}_{width}"), format!("(_ BitVec {from})"));
        let sorts = vec![&*sort; operands.len()].join(" ");
        let mut text = format!("(declare-fun {label} ({sorts}) (_ BitVec {width}))\n");
        let commutes =
            matches!(op, Op::Float(Float { op: FloatOp::Add | FloatOp::Mul | FloatOp::Fma, .. }));
        if commutes {
            let (parameter, third) =
                if operands.len() == 3 { (format!("(c {sort})"), "c") } else { Default::default() };
            let _ = writeln!(
                text,
                "(define-fun sorted{label} ((a {sort}) (b {sort}) {parameter}) {sort} \
                 ({label} (ite (bvule a b) a b) (ite (bvule a b) b a) {third}))"
            );
        }
        self.functions.insert(text);
        if commutes { format!("sorted{label}") } else { label }
    }
}

fn magnitude(bits: &str, format: Format) -> String {
    format!("((_ extract {} 0) {bits})", format.width() - 2)
}

fn is_zero(bits: &str, format: Format) -> String {
    format!("(= {} (_ bv0 {}))", magnitude(bits, format), format.width() - 1)
}

fn is_nan(bits: &str, format: Format) -> String {
    format!(
        "(bvugt {} (_ bv{} {}))",
        magnitude(bits, format),
        format.infinity(),
        format.width() - 1
    )
}

fn float_operation(Float { op, format }: Float, operands: &[String], width: u32) -> String {
    let sizes = |format: Format| {
        format!("{} {}", format.width() - 1 - format.fraction_width(), format.fraction_width() + 1)
    };
    let floats = |format| -> String {
        operands.iter().map(|bits| format!(" ((_ to_fp {}) {bits})", sizes(format))).collect()
    };
    let (to, same) = (sizes(format), floats(format));
    let result = match op {
        FloatOp::Add => format!("(fp.add RNE{same})"),
        FloatOp::Mul => format!("(fp.mul RNE{same})"),
        FloatOp::Div => format!("(fp.div RNE{same})"),
        FloatOp::Fma => format!("(fp.fma RNE{same})"),
        FloatOp::Sqrt => format!("(fp.sqrt RNE{same})"),
        FloatOp::ToIntegral(rounding) => {
            let mode = match rounding {
                Rounding::Down => "RTN",
                Rounding::Up => "RTP",
                Rounding::ToZero => "RTZ",
                Rounding::ToEven => "RNE",
                Rounding::Away => "RNA",
            };
            format!("(fp.roundToIntegral {mode}{same})")
        }
        FloatOp::ConvertFrom(from) => format!("((_ to_fp {to}) RNE{})", floats(from)),
        FloatOp::FromInteger { is_signed } => {
            let suffix = if is_signed { "" } else { "_unsigned" };
            format!("((_ to_fp{suffix} {to}) RNE {})", operands[0])
        }
        FloatOp::ToInteger { is_signed } => {
            // z3 gives up on a signed integer of one bit. A wider one has the same low bit.
            let (sign, wider) = (if is_signed { 's' } else { 'u' }, width.max(2));
            return format!("((_ extract {} 0) ((_ fp.to_{sign}bv {wider}) RTZ{same}))", width - 1);
        }
    };
    format!(
        "(let ((r {result})) (ite (fp.isNaN r) (_ bv{} {width}) (fp.to_ieee_bv r)))",
        format.nan()
    )
}
