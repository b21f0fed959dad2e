//! Random Rust expressions that compile, with as few types written out as rustc allows.

use fastrand::Rng;

const TYPES: [&str; 10] = ["i8", "u8", "i16", "i32", "u32", "i64", "i64", "u64", "usize", "i128"];
/// So few that they often hide each other.
const NAMES: [&str; 2] = ["a", "b"];
/// These are declared in `items.rs`.
const CONSTANTS: [&str; 7] = [
    "LIMIT",
    "inner::LIMIT",
    "inner::inner::LIMIT",
    "renamed::LIMIT",
    "self::other::LIMIT",
    "STEP",
    "other::STEP",
];

/// Who says what type an expression has.
#[derive(Clone, Copy, PartialEq)]
enum Typed {
    Itself,
    ByPlace,
}
use Typed::{ByPlace, Itself};

pub struct Writer {
    rng: Rng,
    /// Each local's name and type.
    scope: Vec<(&'static str, &'static str, Typed)>,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), scope: Vec::new() }
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())]
    }

    pub fn any_number(&mut self, depth: u32) -> String {
        let ty = self.pick(&TYPES);
        self.number(ty, Itself, depth)
    }

    fn literal(&mut self) -> u32 {
        self.pick(&[0, 1, 1, 2, 3, 7, 8, 31, 32, 63, 100, 127])
    }

    /// Made of bare literals alone.
    fn literals(&mut self, depth: u32) -> String {
        let literal = self.literal();
        match self.rng.u32(..if depth == 0 { 2 } else { 6 }) {
            0 => literal.to_string(),
            1 => format!("({literal} << {})", self.pick(&[1, 7, 25, 31])),
            2 => format!("(!{})", self.literals(depth - 1)),
            3 => format!("({{ {} }})", self.literals(depth - 1)),
            4 => format!("(if {} {{ {} }} else {{ !{literal} }})", self.truth(0), self.literals(0)),
            _ => format!("({literal} - {})", self.literals(depth - 1)),
        }
    }

    fn leaf(&mut self, ty: &'static str, typed: Typed) -> String {
        let name = self.pick(&NAMES);
        match (self.scope.iter().rev().find(|local| local.0 == name), self.rng.u32(..12)) {
            (Some(&(_, its, how)), ..9) if its == ty && (how == Itself || typed == ByPlace) => {
                name.into()
            }
            (Some(&(_, _, Itself)), ..6) => format!("({name} as {ty})"),
            (_, ..4) if typed == ByPlace => self.literals(0),
            (_, 4) => format!("{}{ty}", self.literal()),
            (_, 5) => format!("{ty}::{}", self.pick(&["MIN", "MAX"])),
            (_, 6) => format!("({} as {ty})", self.pick(&CONSTANTS)),
            (_, 7) => {
                format!("({} as {ty})", self.pick(&["subtarget.width", "!subtarget.width", "bits"]))
            }
            _ => format!("({} as {ty})", self.pick(&["imm", "imm", "bits"])),
        }
    }

    /// An expression that sees one more local.
    fn with_local(
        &mut self,
        local: (&'static str, &'static str, Typed),
        write: impl FnOnce(&mut Self) -> String,
    ) -> String {
        self.scope.push(local);
        let text = write(self);
        self.scope.pop();
        text
    }

    /// Two operands of one type, of which one says what that is.
    fn operands(&mut self, ty: &'static str, typed: Typed, depth: u32) -> [String; 2] {
        let mut both = [self.number(ty, typed, depth), self.number(ty, ByPlace, depth)];
        self.rng.shuffle(&mut both);
        both
    }

    fn number(&mut self, ty: &'static str, typed: Typed, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty, typed) };
        let (name, other) = (self.pick(&NAMES), self.pick(&TYPES));
        match self.rng.u32(..20) {
            0..4 => {
                let [a, b] = self.operands(ty, typed, depth);
                format!(
                    "({a} {} {b})",
                    self.pick(&["+", "-", "*", "/", "%", "&", "&", "|", "|", "^", "^"])
                )
            }
            4 => {
                let amount =
                    if self.rng.bool() { self.literal().to_string() } else { self.any_number(0) };
                format!(
                    "({} {} ({amount} & 15))",
                    self.number(ty, typed, depth),
                    self.pick(&["<<", ">>"])
                )
            }
            5 if ty.starts_with('i') => format!("(-{})", self.number(ty, Itself, depth)),
            5 | 6 => format!("(!{})", self.number(ty, typed, depth)),
            7 => format!("({} as {ty})", self.any_number(depth)),
            8 => format!("({} as {ty})", self.literals(2)),
            9 => format!("({ty}::from({}))", self.truth(depth)),
            10 | 11 => self.method(ty, depth),
            12 => {
                let ([yes, no], test) = (self.operands(ty, typed, depth), self.truth(depth));
                format!("(if {test} {{ {yes} }} else {{ {no} }})")
            }
            13 => {
                let (value, first) =
                    (self.number(other, Itself, depth), self.number(ty, ByPlace, 0));
                let local = (name, other, Itself);
                let guard = self.with_local(local, |this| this.truth(0));
                let second = self.with_local(local, |this| this.number(ty, ByPlace, depth));
                let last = self.number(ty, typed, 0);
                format!(
                    "(match {value} {{ 0 | 3..=8 => {first}, {name} if {guard} => {second}, _ => {last} }})"
                )
            }
            14 | 15 => {
                let (its, how) = self.pick(&[(other, Itself), (ty, ByPlace)]);
                let value = if how == Itself {
                    self.number(its, how, depth)
                } else {
                    self.literal().to_string()
                };
                let body = self.with_local((name, its, how), |this| this.number(ty, typed, depth));
                format!("({{ let {name} = {value}; {body} }})")
            }
            16 => {
                let body =
                    self.with_local((name, other, Itself), |this| this.number(ty, Itself, depth));
                let argument = self.number(other, ByPlace, 0);
                format!("({{ let change = |{name}: {other}| {body}; change({argument}) }})")
            }
            17 => {
                let ([a, b], index) =
                    (self.operands(ty, Itself, 0), self.number("usize", ByPlace, depth));
                format!("[{a}, {b}][{index} % 3]")
            }
            18 => {
                let (value, otherwise) =
                    (self.number(other, Itself, depth), self.number(ty, ByPlace, 0));
                format!("{ty}::try_from({value}).unwrap_or({otherwise})")
            }
            _ => format!("({} as {ty})", self.call(depth)),
        }
    }

    fn method(&mut self, ty: &'static str, depth: u32) -> String {
        let (a, b) = (self.number(ty, Itself, depth), self.number(ty, ByPlace, depth));
        let operation = self.pick(&["add", "sub", "mul"]);
        let counts = [
            "count_ones",
            "count_zeros",
            "leading_zeros",
            "leading_ones",
            "trailing_zeros",
            "trailing_ones",
            "ilog2",
        ];
        match self.rng.u32(..8) {
            0 => format!("{a}.{}_{operation}({b})", self.pick(&["wrapping", "saturating"])),
            1 => {
                format!("{a}.checked_{operation}({b}).{}", self.pick(&["unwrap()", "unwrap_or(3)"]))
            }
            2 => format!("{a}.{}({b})", self.pick(&["min", "max"])),
            3 => format!(
                "{a}.wrapping_{}({})",
                self.pick(&["shl", "shr"]),
                self.number("u32", ByPlace, 0)
            ),
            4 => format!("({a}.{}() as {ty})", self.pick(&counts)),
            5 if ty.starts_with('i') => {
                format!("({a}.{}() as {ty})", self.pick(&["abs", "wrapping_abs", "unsigned_abs"]))
            }
            6 => format!(
                "{a}.checked_shl({}).map_or({b}, |it| it ^ 1)",
                self.number("u32", ByPlace, 0)
            ),
            _ => format!("{a}.{}()", self.pick(&["reverse_bits", "swap_bytes", "wrapping_neg"])),
        }
    }

    /// A call of a function of `items.rs`.
    fn call(&mut self, depth: u32) -> String {
        match self.rng.u32(..8) {
            0..4 => format!(
                "{}({})",
                self.pick(&["scaled", "inner::scaled"]),
                self.number("i64", ByPlace, depth)
            ),
            4 => "inner::applied(|it| it - LIMIT)".into(),
            5 => format!("halved({})", self.number("u64", ByPlace, depth)),
            _ => format!("top({}).unwrap_or(1)", self.truth(depth)),
        }
    }

    pub fn truth(&mut self, depth: u32) -> String {
        let (ty, below) = (self.pick(&TYPES), depth.saturating_sub(1));
        let relation = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        match self.rng.u32(..if depth == 0 { 5 } else { 13 }) {
            0 => self.pick(&["subtarget.is_new", "(!subtarget.is_new)"]).into(),
            1 => {
                format!("({{ let first = {}; subtarget.width {relation} first }})", self.literal())
            }
            2..7 => {
                let [a, b] = self.operands(ty, Itself, below);
                format!("({a} {relation} {b})")
            }
            7 => format!(
                "({} {} {})",
                self.truth(below),
                self.pick(&["&&", "||", "^"]),
                self.truth(below)
            ),
            8 => format!("({} {relation} {})", self.literals(1), self.literals(1)),
            9 => {
                let (low, value) = (self.literal(), self.number(ty, Itself, below));
                format!("({low}{}127).contains(&{value})", self.pick(&["..", "..="]))
            }
            10 => format!("matches!({}, 1 | 5..=40 | LIMIT)", self.number("i64", Itself, below)),
            11 => {
                let ([a, b], name) = (self.operands(ty, Itself, 0), self.pick(&NAMES));
                let test = self.with_local((name, ty, Itself), |this| this.truth(below));
                format!(
                    "[{a}, {b}].into_iter().{}(|{name}: {ty}| {test})",
                    self.pick(&["any", "all"])
                )
            }
            _ => {
                let (a, b) = (self.number(ty, Itself, below), self.number(ty, ByPlace, 0));
                format!("({a}.checked_add(1) {relation} Some({b}))")
            }
        }
    }
}
