//! The prelude, and what the model reads from declarations.

use isel_dsl::model::{InstructionFlags, Model, Properties};
use isel_runtime::{CondCode, InstId, NodeProperties, Opcode};
use libtest_mimic::Trial;

use crate::{expand_text, trial};

pub fn trials() -> Vec<Trial> {
    vec![
        trial("the prelude declares what the runtime has", prelude),
        trial("sets of registers", register_sets),
        trial("inferred flags", inferred_flags),
    ]
}

fn model(text: &str) -> Model {
    expand_text(text).unwrap_or_else(|messages| panic!("{messages}")).model
}

fn prelude() {
    let model = model("include \"isel/rare_nodes.td\"");
    let generic: Vec<_> =
        model.operators.iter().filter(|node| node.opcode.starts_with("ISD::")).collect();
    assert_eq!(generic.len(), Opcode::generic().count());
    for opcode in Opcode::generic() {
        let node = generic.iter().find(|node| Some(&*node.name) == opcode.generic_name());
        let node = node.unwrap_or_else(|| panic!("{opcode:?} is not in the prelude"));
        assert_eq!(Some(&*node.opcode), opcode.llvm_name());
        let has = |property| opcode.generic_properties().unwrap().contains(property);
        assert_eq!(
            node.properties.contains(Properties::HAS_CHAIN),
            has(NodeProperties::CHAIN),
            "{opcode:?}"
        );
        assert_eq!(
            node.properties.contains(Properties::MEM_OPERAND),
            has(NodeProperties::MEMORY),
            "{opcode:?}"
        );
        assert!(
            node.properties.contains(Properties::COMMUTATIVE) || !has(NodeProperties::COMMUTATIVE),
            "{opcode:?}"
        );
    }
    assert_eq!(model.cond_codes.iter().filter_map(|name| CondCode::from_name(name)).count(), 24);
    for name in InstId::STANDARD {
        assert!(model.instructions.iter().any(|instruction| instruction.name == name), "{name}");
    }
}

fn register_sets() {
    let cases = [
        ("(sub GPR, R1, (sequence \"R%i\", 7, 4))", "R0 R2 R3"),
        ("(and (sequence \"R%u\", 6, 0, 2), (trunc GPR, 5))", "R4 R2 R0"),
        ("(rotl (shl GPR, 5), 1)", "R6 R7 R5"),
        ("(rotr (decimate GPR, 3), 4)", "R6 R0 R3"),
        ("(interleave (add R0, R1, R2), [R7, R0])", "R0 R7 R1 R2"),
    ];
    let class = |(index, (set, _)): (usize, &(&str, &str))| {
        format!("def C{index} : RegisterClass<\"\", [i32], 32, {set}>;")
    };
    let model = model(&cases.iter().enumerate().map(class).collect::<String>());
    let class = |name: &str| model.classes.iter().find(|class| class.name == name).unwrap();
    let members = |name: &str| {
        class(name)
            .members
            .iter()
            .map(|&id| &*model.registers[id].name)
            .collect::<Vec<_>>()
            .join(" ")
    };
    for (index, (_, expected)) in cases.iter().enumerate() {
        assert_eq!(members(&format!("C{index}")), *expected);
    }
    assert_eq!(members("PAIR"), "R0_R1 R2_R3 R4_R5 R6_R7");
    let subclasses = |name| {
        class(name).subclasses.iter().map(|&id| &*model.classes[id].name).collect::<Vec<_>>()
    };
    assert_eq!(subclasses("GPR"), ["C0", "C1", "C2", "C3", "C4", "GPR"]);
    assert_eq!(subclasses("C0"), ["C0"]);
}

fn inferred_flags() {
    let model = model(
        "def : Pat<(i32 (load i64:$p)), (LOAD $p, 0)>;
         def : Pat<(store i32:$v, i64:$p), (STORE $v, $p, 0)>;
         def HALT : Inst<(outs), (ins), [(trap)]>;",
    );
    let flags = |name| model.instructions.iter().find(|it| it.name == name).unwrap().flags;
    let expected = [
        InstructionFlags::MAY_LOAD,
        InstructionFlags::MAY_STORE,
        InstructionFlags::HAS_SIDE_EFFECTS,
        InstructionFlags::empty(),
    ];
    assert_eq!(["LOAD", "STORE", "HALT", "ADD"].map(flags), expected);
}
