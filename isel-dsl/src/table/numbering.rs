//! The runtime's number for each type, node, register and instruction of the model.

use index_vec::{Idx, IndexVec};
use isel_runtime::{
    CondCode, InstId, Opcode, Phase, PhysReg, RegClassId, SubRegIndex, TypeKind as Kind, ValueType,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::{Diagnostic, Diagnostics, Severity};
use crate::model::{
    ClassId, CondCodeId, InstructionId, Model, OperatorId, PhaseId, RegisterId, SubRegId, TypeId,
    TypeKind, Width,
};
use crate::records::Records;

/// Each field maps the model's ids to the runtime's; each `_order` goes the other way.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Numbering {
    /// `None` for `iPTR` and for a `GivenInteger`, which Rust resolves.
    pub types: IndexVec<TypeId, Option<ValueType>>,
    pub opcodes: IndexVec<OperatorId, Opcode>,
    /// One operator for each target opcode.
    pub node_order: Vec<OperatorId>,
    pub instructions: IndexVec<InstructionId, InstId>,
    /// `None` for a standard instruction that the file does not declare.
    pub instruction_order: Vec<Option<InstructionId>>,
    pub classes: IndexVec<ClassId, RegClassId>,
    pub class_order: Vec<ClassId>,
    /// A tuple is a run where it can be. The others are numbered after the declared registers.
    pub registers: IndexVec<RegisterId, PhysReg>,
    /// The declared registers.
    pub register_order: Vec<RegisterId>,
    pub subregs: IndexVec<SubRegId, SubRegIndex>,
    pub subreg_order: Vec<SubRegId>,
    /// `None` for a condition that the runtime lacks.
    pub cond_codes: IndexVec<CondCodeId, Option<CondCode>>,
    pub phases: IndexVec<PhaseId, Phase>,
}

impl Numbering {
    pub(super) fn new(records: &Records, model: &Model, diagnostics: &mut Diagnostics) -> Self {
        let class_order = as_defined(records, "RegisterClass", &model.classes, |x| &x.name);
        // A tuple may have the name of a declared register.
        let register_order =
            as_defined(records, "Register", &model.registers, |x| x.record.map_or("", |_| &x.name));
        let subreg_order = as_defined(records, "SubRegIndex", &model.subreg_indices, |x| &x.name);
        for (what, count) in [
            ("register classes", class_order.len()),
            ("registers", register_order.len()),
            ("subregister indices", subreg_order.len()),
            ("rewrite phases", model.phases.len() + Phase::STANDARD.len()),
        ] {
            if count >= usize::from(u16::MAX) {
                let message =
                    format!("there are {count} {what}, and the limit is {}", u16::MAX - 1);
                diagnostics.push(Diagnostic::new(Severity::Error, None, message));
            }
        }
        let (opcodes, node_order) = number_operators(model);
        let instruction_order = order_instructions(model);
        let mut instructions: IndexVec<InstructionId, InstId> =
            model.instructions.iter().map(|_| InstId(0)).collect();
        for (number, id) in instruction_order.iter().enumerate() {
            if let Some(id) = *id {
                instructions[id] = InstId(number as u32);
            }
        }
        let mut next_phase = Phase::STANDARD.len()..;
        let phases = model.phases.iter().map(|name| {
            let standard = Phase::STANDARD.iter().position(|known| known == name);
            Phase(standard.or_else(|| next_phase.next()).unwrap_or_default() as u16)
        });
        Self {
            types: model.types.indices().map(|id| value_type(model, id)).collect(),
            opcodes,
            node_order,
            instructions,
            instruction_order,
            classes: invert(&class_order, model.classes.len(), RegClassId),
            class_order,
            registers: number_registers(model, &register_order),
            register_order,
            subregs: invert(&subreg_order, model.subreg_indices.len(), SubRegIndex),
            subreg_order,
            cond_codes: model.cond_codes.iter().map(|name| CondCode::from_name(name)).collect(),
            phases: phases.collect(),
        }
    }
}

/// The items that have a def of `class`, in the order of those defs.
fn as_defined<I: Idx, T>(
    records: &Records,
    class: &str,
    items: &IndexVec<I, T>,
    name: impl Fn(&T) -> &str,
) -> Vec<I> {
    let ids: FxHashMap<_, _> = items.iter_enumerated().map(|(id, item)| (name(item), id)).collect();
    let defs = records.defs_of_named(class);
    defs.into_iter().filter_map(|def| ids.get(records.name(def)).copied()).collect()
}

fn invert<I: Idx, T>(order: &[I], count: usize, make: impl Fn(u16) -> T) -> IndexVec<I, T> {
    let mut numbers: IndexVec<I, T> = (0..count).map(|_| make(u16::MAX)).collect();
    for (number, &id) in order.iter().enumerate() {
        numbers[id] = make(number as u16);
    }
    numbers
}

fn number_registers(model: &Model, declared: &[RegisterId]) -> IndexVec<RegisterId, PhysReg> {
    let mut numbers = invert(declared, model.registers.len(), PhysReg::new);
    let (mut next, mut runs) = (declared.len() as u16.., FxHashSet::default());
    for (id, tuple) in model.registers.iter_enumerated().filter(|it| it.1.record.is_none()) {
        let first = numbers[tuple.subregs[0].1];
        let follows = |(&(_, part), at): (&(_, RegisterId), u32)| {
            model.registers[part].record.is_some() && u32::from(numbers[part].number()) == at
        };
        let is_run = tuple.subregs.iter().zip(first.number().into()..).all(follows);
        let run = u8::try_from(tuple.subregs.len()).ok().filter(|_| is_run).map(|it| first.run(it));
        let run = run.filter(|&run| runs.insert(run));
        numbers[id] = run.unwrap_or_else(|| PhysReg::new(next.next().unwrap_or_default()));
    }
    numbers
}

/// Intrinsics come last and in the order of their names, so that a binary search finds one.
fn number_operators(model: &Model) -> (IndexVec<OperatorId, Opcode>, Vec<OperatorId>) {
    let generic =
        Opcode::generic().filter_map(|opcode| Some(((false, opcode.llvm_name()?), opcode)));
    let mut known: FxHashMap<_, _> = generic.collect();
    let mut ids: Vec<_> = model.operators.indices().collect();
    ids.sort_by_key(|&id| model.operators[id].intrinsic.map(|_| &model.operators[id].opcode));
    let mut opcodes: IndexVec<OperatorId, _> = ids.iter().map(|_| Opcode::UNDEF).collect();
    let mut order = Vec::new();
    for id in ids {
        let operator = &model.operators[id];
        opcodes[id] =
            *known.entry((operator.intrinsic.is_some(), &operator.opcode)).or_insert_with(|| {
                order.push(id);
                Opcode::target(order.len() - 1)
            });
    }
    (opcodes, order)
}

fn order_instructions(model: &Model) -> Vec<Option<InstructionId>> {
    let mut order = vec![None; InstId::STANDARD.len()];
    for (id, instruction) in model.instructions.iter_enumerated() {
        match InstId::STANDARD.iter().position(|&name| name == instruction.name) {
            Some(number) => order[number] = Some(id),
            None => order.push(Some(id)),
        }
    }
    order
}

fn value_type(model: &Model, id: TypeId) -> Option<ValueType> {
    let ty = &model.types[id];
    // Types that the runtime has no shape for are only ever compared.
    let opaque = ValueType::scalar(Kind::Opaque, id.raw().min(ValueType::LIMIT));
    if let Some(shape) = ty.vector {
        let element = value_type(model, shape.element).unwrap_or(opaque);
        return Some(match shape.lanes {
            1..=ValueType::LIMIT if shape.scalable => element.scalable_vector(shape.lanes),
            1..=ValueType::LIMIT => element.vector(shape.lanes),
            _ => opaque,
        });
    }
    Some(match (ty.kind, &*ty.name) {
        (TypeKind::Pointer, _) => return None,
        _ if matches!(ty.width, Some(Width::Given(_))) => return None,
        // A recipe puts the real type in the place of this one.
        _ if ty.width.is_some() => opaque,
        (TypeKind::Other, _) => ValueType::CHAIN,
        (_, "Glue") => ValueType::GLUE,
        (_, "Untyped" | "untyped") => ValueType::UNTYPED,
        (_, "bf16") => ValueType::BF16,
        (_, "ppcf128") => opaque,
        (TypeKind::Integer, _) if ty.bits <= ValueType::LIMIT => ValueType::int(ty.bits),
        (TypeKind::Float, _) if ty.bits <= ValueType::LIMIT => {
            ValueType::scalar(Kind::Float, ty.bits)
        }
        _ => opaque,
    })
}
