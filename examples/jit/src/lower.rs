//! Turns the language's trees into IR, with the builder.

use crate::{Expression, Function, Operator, Statement};
use isel_codegen::ir::{Access, Builder, Module, Op, Operand, TypeId};
use isel_runtime::CondCode;

const WORD: TypeId = TypeId::I64;

/// The program's functions become the module's first globals. The others that it calls are declared.
pub fn lower(module: &mut Module, program: &[Function]) {
    let declare = |it: &Function| module.add_function(it.name, WORD, &vec![WORD; it.parameters]);
    for (id, function) in program.iter().map(declare).collect::<Vec<_>>().into_iter().zip(program) {
        module.build(id, |builder| {
            let first = |it| {
                if it < function.parameters { builder.argument(it) } else { Operand::zero(WORD) }
            };
            let mut lowering =
                Lowering { variables: (0..function.variables).map(first).collect(), builder };
            lowering.run(&function.body);
            let result = lowering.value(&function.result);
            lowering.builder.ret(Some(result));
        });
    }
}

struct Lowering<'a, 'b> {
    builder: &'a mut Builder<'b>,
    /// What each holds now.
    variables: Vec<Operand>,
}

impl Lowering<'_, '_> {
    fn run(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Assign(variable, value) => self.variables[*variable] = self.value(value),
                Statement::While(condition, body) => self.repeat(condition, body),
            }
        }
    }

    /// Each variable becomes a `phi`. The allocator gives one that never changes no move.
    fn repeat(&mut self, condition: &Expression, body: &[Statement]) {
        let (before, [head, inside, after]) =
            (self.builder.current_block(), [(); 3].map(|()| self.builder.new_block()));
        self.builder.jump(head);
        self.builder.switch_to(head);
        let phis: Vec<_> = self.variables.iter().map(|_| self.builder.phi(WORD)).collect();
        self.enter(&phis, before);
        let goes_on = self.test(condition);
        self.builder.branch(goes_on, inside, after);
        self.builder.switch_to(inside);
        self.run(body);
        self.enter(&phis, self.builder.current_block());
        self.builder.jump(head);
        self.builder.switch_to(after);
    }

    fn enter(&mut self, phis: &[Operand], from: isel_codegen::ir::BlockId) {
        for (&phi, variable) in phis.iter().zip(&mut self.variables) {
            self.builder.add_incoming(phi, std::mem::replace(variable, phi), from);
        }
    }

    fn test(&mut self, condition: &Expression) -> Operand {
        let value = self.value(condition);
        self.builder.compare(CondCode::NE, value, Operand::zero(WORD))
    }

    fn value(&mut self, expression: &Expression) -> Operand {
        match expression {
            Expression::Number(number) => self.builder.int(WORD, *number),
            Expression::Variable(variable) => self.variables[*variable],
            Expression::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|it| self.value(it));
                self.binary(*operator, left, right)
            }
            Expression::Choose(parts) => {
                let (condition, yes, no) =
                    (self.test(&parts[0]), self.value(&parts[1]), self.value(&parts[2]));
                self.builder.select(condition, yes, no)
            }
            Expression::Load(operands) => {
                let [base, index] = operands.each_ref().map(|it| self.value(it));
                let base = self.builder.cast(Op::IntToPtr, base, TypeId::PTR);
                let address = self.builder.gep(WORD, base, &[index]);
                self.builder.load(WORD, address, Access::default())
            }
            Expression::Call(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|it| self.value(it)).collect();
                let module = &mut *self.builder.module;
                let known = module.find_global(name);
                let callee = known.unwrap_or_else(|| {
                    module.add_function(name, WORD, &vec![WORD; arguments.len()])
                });
                self.builder.call(callee, &arguments)
            }
        }
    }

    fn binary(&mut self, operator: Operator, left: Operand, right: Operand) -> Operand {
        let builder = &mut *self.builder;
        let [one, low_bits] = [1, 63].map(|it| builder.int(WORD, it));
        let (op, right) = match operator {
            Operator::Add => (Op::Add, right),
            Operator::Subtract => (Op::Sub, right),
            Operator::Multiply => (Op::Mul, right),
            Operator::Divide => {
                (Op::UDiv, builder.call_intrinsic("llvm.umax", WORD, &[right, one]))
            }
            Operator::And => (Op::And, right),
            Operator::Or => (Op::Or, right),
            Operator::Xor => (Op::Xor, right),
            Operator::ShiftLeft => (Op::Shl, builder.binary(Op::And, right, low_bits)),
            Operator::ShiftRight => (Op::LShr, builder.binary(Op::And, right, low_bits)),
            Operator::ShiftRightSigned => (Op::AShr, builder.binary(Op::And, right, low_bits)),
            Operator::Compare(code) => {
                let holds = builder.compare(code, left, right);
                return builder.cast(Op::ZExt, holds, WORD);
            }
        };
        builder.binary(op, left, right)
    }
}
