use isel_runtime::*;

use super::{Inst, RegClass, TABLES, node, phase, reg, subreg};

#[test]
fn instructions() {
    let desc = |instruction: Inst| TABLES.description.instruction(instruction.id());
    assert_eq!((Inst::COPY.id(), Inst::PHI.into()), (InstId::COPY, InstId::PHI));
    assert_eq!(format!("{:?}", Inst::ADD_WIDE), "ADD_WIDE");
    assert_eq!(
        (desc(Inst::ADD_WIDE).name, desc(Inst::ADD_WIDE).target_flags),
        ("ADD", 0x80_0000_0001)
    );

    let load = desc(Inst::LOAD);
    let names: Vec<_> = load.operands.iter().map(|operand| operand.name).collect();
    assert_eq!(
        (&names[..], load.results, load.flags),
        (&["d", "base", "offset", "policy"][..], 1, InstFlags::MAY_LOAD)
    );
    assert_eq!((load.operands[1].class, load.operands[2].class), (Some(RegClass::Word.id()), None));
    assert_eq!(
        desc(Inst::MAC).operands.iter().map(|x| x.tied_to).collect::<Vec<_>>(),
        [None, None, None, Some(0)]
    );
    assert!(
        desc(Inst::REV).operands[0].early_clobber && !desc(Inst::REV).operands[1].early_clobber
    );
    assert_eq!(
        (desc(Inst::CMP).implicit_defs, desc(Inst::CMP).implicit_uses),
        (&[reg::FLAG][..], &[][..])
    );
    assert_eq!(desc(Inst::ROUND).implicit_uses, [reg::MODE]);
    assert!(
        desc(Inst::RET)
            .flags
            .contains(InstFlags::RETURN | InstFlags::TERMINATOR | InstFlags::VARIADIC)
    );
}

#[test]
fn registers_are_numbered_as_defined() {
    let description = &TABLES.description;
    assert_eq!((reg::ZERO.offset(3), description.register_name(reg::R3)), (reg::R3, "R3"));
    assert_eq!((subreg::high, description.subregister_name(subreg::low)), (SubRegIndex(1), "low"));
    assert_eq!(description.class_ids().next(), Some(RegClass::Word.id()));
    assert!(description.class_contains(RegClass::Word.id(), RegClass::Odd.id()));
    assert!(!description.class_contains(RegClass::Odd.id(), RegClass::Word.id()));
}

#[test]
fn nodes_and_phases() {
    let description = &TABLES.description;
    assert_eq!(description.intrinsic("llvm.toy.lane"), Some(node::int_toy_lane));
    assert_eq!(
        (description.intrinsic("llvm.toy"), description.intrinsic("toy_send")),
        (None, None)
    );
    let send = description.node(node::int_toy_send).unwrap();
    assert_eq!(
        (send.name, send.results, send.operands, send.immediate_operands),
        ("llvm.toy.send", 0, Some(1), 1)
    );
    assert!(send.properties.contains(NodeProperties::INTRINSIC | NodeProperties::CHAIN));
    assert_eq!(description.node(node::toy_return).unwrap().operands, None);
    assert_eq!(
        (phase::Combine, phase::Late, phase::Circular),
        (Phase::COMBINE, Phase::LATE, Phase(5))
    );
}
