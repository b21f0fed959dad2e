//! A compiler with its own IR, which uses only `isel-runtime` and the macro: it builds a DAG by
//! calls, and gets machine instructions back.

use isel_runtime::{
    Dag, Emitter, MachineFunction, MachineInst, Matcher, Opcode, Operand, Refusal, Register,
    RegisterModel, Value, ValueType,
};

isel_macros::patterns!("../machine.td");

/// The compiler's IR: a formula in one variable.
enum Formula<'a> {
    X,
    Number(u32),
    Sum(&'a Self, &'a Self),
    Product(&'a Self, &'a Self),
}

struct Machine;

impl Hooks for Machine {}
impl RegisterModel for Machine {}

fn build(dag: &mut Dag, formula: &Formula<'_>, x: Value) -> Value {
    let (opcode, operands) = match *formula {
        Formula::X => return x,
        Formula::Number(number) => return dag.constant(ValueType::I32, number.into()),
        Formula::Sum(a, b) => (Opcode::ADD, [a, b]),
        Formula::Product(a, b) => (Opcode::MUL, [a, b]),
    };
    let operands = operands.map(|operand| build(dag, operand, x));
    dag.node(opcode, ValueType::I32, &operands)
}

/// Code that takes `x` in `R0`, and leaves the formula's value there.
fn select(formula: &Formula<'_>) -> Result<MachineFunction, Refusal> {
    let description = &TABLES.description;
    let (mut dag, mut function) = (Dag::new(description), MachineFunction::default());
    let x = dag.copy_from_reg(ValueType::I32, reg::R0, false);
    let value = build(&mut dag, formula, x);
    // Only what the root needs is selected.
    let root = dag.copy_to_reg(dag.entry(), reg::R0, value);
    dag.set_root(root);

    if let Err((node, why)) = Matcher::new(&TABLES).select(&mut dag, &mut Bound(Machine), &mut ()) {
        let node = dag.describe(node, description);
        return Err(why.unwrap_or_else(|| Refusal::new(format!("no pattern matches `{node}`"))));
    }
    let emitted = Emitter::default().emit(&dag, &[], description, &mut Machine, &mut function);
    emitted.map(|()| function).map_err(|(_, why)| why)
}

fn text(function: &MachineFunction, instruction: &MachineInst) -> String {
    let description = &TABLES.description;
    let operands = instruction.operands(function).iter().map(|operand| match *operand {
        Operand::Register { register: Register::Virtual(it), .. } => format!("v{}", it.index()),
        Operand::Register { register: Register::Physical(it), .. } => {
            description.register_name(it).to_owned()
        }
        Operand::Immediate(number) => number.to_string(),
        other => format!("{other:?}"),
    });
    let name = description.instruction(instruction.opcode).name;
    format!("{name} {}", operands.collect::<Vec<_>>().join(", "))
}

/// (x + 3) * x + 1000
const EXAMPLE: Formula<'_> = {
    use Formula::{Number, Product, Sum, X};
    Sum(&Product(&Sum(&X, &Number(3)), &X), &Number(1000))
};

fn main() -> Result<(), Refusal> {
    let function = select(&EXAMPLE)?;
    for instruction in function.instructions() {
        println!("{}", text(&function, instruction));
    }
    Ok(())
}

#[test]
fn the_largest_patterns_win() {
    let function = select(&EXAMPLE).unwrap();
    let code: Vec<_> = function.instructions().collect();
    assert_eq!(code[3].opcode, Inst::MUL_ADD.id());
    assert_eq!(
        code.iter().map(|instruction| text(&function, instruction)).collect::<Vec<_>>(),
        [
            "COPY v0, R0",
            "ADD_BYTE v1, v0, 3",
            "MOVE v2, 1000",
            "MUL_ADD v3, v1, v0, v2",
            "COPY R0, v3"
        ]
    );
}
