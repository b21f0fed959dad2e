//! Runs random programs, and compares them with an interpreter of the language.

#![cfg(all(target_arch = "x86_64", unix))]

use fastrand::Rng;
use isel_runtime::CondCode;
use jit::{Expression, Function, Jit, Operator, Statement};

const WORDS: usize = 64;
const NAMES: [&str; 3] = ["first", "second", "main"];

/// It needs an aligned stack, as C's functions may.
extern "C" fn scramble(value: i64) -> i64 {
    #[repr(align(16))]
    struct Aligned(i64);
    let copy = Aligned(value);
    let misalignment = std::hint::black_box(&raw const copy).addr() % 16;
    copy.0.rotate_left(7) ^ 0x55 ^ misalignment as i64
}

struct Generator<'a> {
    rng: Rng,
    array: i64,
    earlier: &'a [Function],
    variables: usize,
}

impl Generator<'_> {
    fn expression(&mut self, depth: u32) -> Expression {
        use {CondCode as C, Operator as O};
        let operators = [
            O::Add,
            O::Subtract,
            O::Multiply,
            O::Divide,
            O::And,
            O::Or,
            O::Xor,
            O::ShiftLeft,
            O::ShiftRight,
            O::ShiftRightSigned,
        ];
        let codes = [C::EQ, C::NE, C::LT, C::LE, C::GT, C::GE, C::ULT, C::ULE, C::UGT, C::UGE];
        let (kind, choice) =
            (self.rng.u32(..if depth == 0 { 4 } else { 16 }), self.rng.usize(..10));
        let mut inner = || self.expression(depth - 1);
        match kind {
            4..=9 => Expression::Binary(operators[choice], [inner(), inner()].into()),
            10 | 11 => Expression::Binary(O::Compare(codes[choice]), [inner(), inner()].into()),
            12 => Expression::Choose([inner(), inner(), inner()].into()),
            13 => {
                let index = Expression::Binary(
                    O::And,
                    [inner(), Expression::Number(WORDS as i64 - 1)].into(),
                );
                Expression::Load([Expression::Number(self.array), index].into())
            }
            14 => Expression::Call("scramble", vec![inner()]),
            15 if !self.earlier.is_empty() => {
                let callee = &self.earlier[choice % self.earlier.len()];
                Expression::Call(
                    callee.name,
                    (0..callee.parameters).map(|_| self.expression(0)).collect(),
                )
            }
            0 => Expression::Number(self.rng.i64(..) >> self.rng.u32(..64)),
            _ => Expression::Variable(self.rng.usize(..self.variables)),
        }
    }

    /// The last variables count the turns of the loops.
    fn statements(&mut self, depth: usize) -> Vec<Statement> {
        let mut all = Vec::new();
        for _ in 0..self.rng.usize(1..8) {
            if depth > 0 && self.rng.u32(..4) == 0 {
                let (counter, mut body) = (self.variables + depth - 1, self.statements(depth - 1));
                let step = Expression::Binary(
                    Operator::Subtract,
                    [Expression::Variable(counter), Expression::Number(1)].into(),
                );
                body.push(Statement::Assign(counter, step));
                all.push(Statement::Assign(counter, Expression::Number(self.rng.i64(0..4))));
                all.push(Statement::While(Expression::Variable(counter), body));
            } else {
                all.push(Statement::Assign(self.rng.usize(..self.variables), self.expression(3)));
            }
        }
        all
    }
}

fn random_program(seed: u64, array: i64) -> Vec<Function> {
    let (mut program, mut rng) = (Vec::new(), Rng::with_seed(seed));
    for name in NAMES {
        let parameters = if name == "main" { 2 } else { rng.usize(1..10) };
        let variables = parameters + rng.usize(..16);
        let mut generator = Generator { rng: rng.fork(), array, earlier: &program, variables };
        let mix = |all, it| {
            Expression::Binary(Operator::Subtract, [Expression::Variable(it), all].into())
        };
        let (body, result) =
            (generator.statements(2), (0..variables).fold(generator.expression(2), mix));
        program.push(Function { name, parameters, variables: variables + 2, body, result });
    }
    program
}

struct Interpreter<'a> {
    program: &'a [Function],
    array: &'a [i64],
}

impl Interpreter<'_> {
    fn call(&self, name: &str, mut variables: Vec<i64>) -> i64 {
        let Some(function) = self.program.iter().find(|it| it.name == name) else {
            return scramble(variables[0]);
        };
        variables.resize(function.variables, 0);
        self.run(&function.body, &mut variables);
        self.value(&function.result, &variables)
    }

    fn run(&self, statements: &[Statement], variables: &mut [i64]) {
        for statement in statements {
            match statement {
                Statement::Assign(variable, value) => {
                    variables[*variable] = self.value(value, variables)
                }
                Statement::While(condition, body) => {
                    while self.value(condition, variables) != 0 {
                        self.run(body, variables);
                    }
                }
            }
        }
    }

    fn value(&self, expression: &Expression, variables: &[i64]) -> i64 {
        let value = |it| self.value(it, variables);
        match expression {
            Expression::Number(number) => *number,
            Expression::Variable(variable) => variables[*variable],
            Expression::Choose(parts) => value(&parts[if value(&parts[0]) != 0 { 1 } else { 2 }]),
            Expression::Load(parts) => self.array[value(&parts[1]) as usize],
            Expression::Call(name, arguments) => {
                self.call(name, arguments.iter().map(value).collect())
            }
            Expression::Binary(operator, operands) => {
                let [a, b] = operands.each_ref().map(value);
                match *operator {
                    Operator::Add => a.wrapping_add(b),
                    Operator::Subtract => a.wrapping_sub(b),
                    Operator::Multiply => a.wrapping_mul(b),
                    Operator::Divide => (a as u64 / (b as u64).max(1)) as i64,
                    Operator::And => a & b,
                    Operator::Or => a | b,
                    Operator::Xor => a ^ b,
                    Operator::ShiftLeft => a.wrapping_shl(b as u32),
                    Operator::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
                    Operator::ShiftRightSigned => a.wrapping_shr(b as u32),
                    Operator::Compare(code) if code.is_signed() => {
                        code.holds(Some(a.cmp(&b))).into()
                    }
                    Operator::Compare(code) => code.holds(Some((a as u64).cmp(&(b as u64)))).into(),
                }
            }
        }
    }
}

#[test]
fn random_programs_compute_what_the_interpreter_does() {
    let array: Vec<i64> = (0..WORDS as i64).map(|it| scramble(it * it)).collect();
    let mut jit = Jit::default();
    for seed in 0..std::env::var("SEEDS").map_or(40, |it| it.parse().unwrap()) {
        let program = random_program(seed, array.as_ptr() as i64);
        let compiled = jit
            .compile(&program, &[("scramble", scramble)])
            .unwrap_or_else(|it| panic!("seed {seed}: {it}"));
        for arguments in [[0, 1], [-1, 63], [i64::MIN, 0x1234_5678_9abc]] {
            let expected =
                Interpreter { program: &program, array: &array }.call("main", arguments.into());
            // SAFETY: each index is masked, and each call follows its callee's declaration.
            assert_eq!(unsafe { compiled.call("main", arguments) }, Some(expected), "seed {seed}");
        }
    }
}

#[test]
fn a_function_that_the_host_lacks_is_an_error() {
    let result = Expression::Call("missing", vec![]);
    let program = [Function { name: "main", parameters: 0, variables: 0, body: vec![], result }];
    let error = Jit::default().compile(&program, &[]).err().unwrap();
    assert!(error.to_string().contains("nothing defines the symbol `missing`"), "{error}");
}

#[test]
fn the_example_sums_its_squares() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_jit")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        printed.contains("\timulq\t")
            && printed.ends_with("so far: 14\nso far: 30\nthe sum is 30\n"),
        "{printed}"
    );
}
