//! Nodes, registers and instructions in the runtime's form.

use isel_runtime::format::{InstRow, NodeRow, TypeRule};
use isel_runtime::{
    Description, InstFlags, InstId, NodeProperties, OperandDesc, PhysReg, RegClassId,
};
use rustc_hash::FxHashMap;

use super::registers::{Registers, are_disjoint};
use super::{Calls, Numbering};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::findings::{Findings, Lint};
use crate::model::{
    Instruction, InstructionFlags, Model, Operand, OperandKind, OperandTypeId, Operator,
    Properties, RegisterId, Rule, TypeId, TypeKind,
};
use crate::patterns::Analysis;

/// An owned `OperandDesc`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct OperandInfo {
    pub name: Box<str>,
    pub ty: OperandTypeId,
    /// The type of the operand that it is a part of, or else its own.
    pub whole_ty: OperandTypeId,
    /// The operand that it is a part of, or else its own name.
    pub whole: Box<str>,
    /// What the operand's type calls this part, as in `$address.base`.
    part: Box<str>,
    class: Option<RegClassId>,
    pub tied_to: Option<u8>,
    early_clobber: bool,
}

/// What a `Description` borrows.
#[derive(Debug, Default)]
pub struct Declarations {
    text: String,
    nodes: Vec<u8>,
    type_rules: Vec<u8>,
    first_intrinsic: usize,
    instructions: Vec<u8>,
    operands: Vec<OperandInfo>,
    implicit_registers: Vec<PhysReg>,
    registers: Registers,
}

impl Declarations {
    pub(super) fn new(
        analysis: &Analysis,
        numbering: &Numbering,
        calls: &mut Calls,
        findings: &mut Findings,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut this = Self::default();
        for &id in &numbering.node_order {
            this.add_node(&analysis.model.operators[id], analysis, numbering);
        }
        this.add_instructions(analysis, numbering, calls, findings, diagnostics);
        this.registers = Registers::new(analysis, numbering, &mut this.text);
        this
    }

    pub(super) fn with_description<T>(&self, run: impl FnOnce(Description<'_>) -> T) -> T {
        let operands = self.operands.iter().map(|operand| OperandDesc {
            name: &operand.name,
            class: operand.class,
            tied_to: operand.tied_to,
            early_clobber: operand.early_clobber,
        });

        run(Description {
            text: &self.text,
            nodes: &self.nodes,
            type_rules: &self.type_rules,
            first_intrinsic: self.first_intrinsic,
            instructions: &self.instructions,
            operands: &operands.collect::<Vec<_>>(),
            implicit_registers: &self.implicit_registers,
            classes: &self.registers.classes(),
            registers: &self.registers.rows,
            register_lists: &self.registers.lists,
            subregister_indices: &self.registers.indices(),
        })
    }

    fn add_text(&mut self, text: &str) -> (u32, u32) {
        self.text += text;
        ((self.text.len() - text.len()) as u32, text.len() as u32)
    }

    /// Keeps the constraints that fix a number's type, or tie two types together.
    fn add_type_rules(&mut self, operator: &Operator, model: &Model, numbering: &Numbering) {
        let is_number =
            |&ty: &TypeId| matches!(model.types[ty].kind, TypeKind::Integer | TypeKind::Float);
        for constraint in &operator.constraints {
            let position = constraint.position as u16;
            let rule = match &constraint.rule {
                Rule::Is(ty) => {
                    let ty = ty.simple().filter(is_number).and_then(|ty| numbering.types[ty]);
                    ty.map(|ty| TypeRule { position, like: position, ty: ty.to_raw() })
                }
                &Rule::SameAs(like) if like != constraint.position => {
                    Some(TypeRule { position, like: like as u16, ty: 0 })
                }
                _ => None,
            };
            if let Some(rule) = rule {
                rule.push(&mut self.type_rules);
            }
        }
    }

    fn add_node(
        &mut self,
        operator: &Operator,
        Analysis { records, model, .. }: &Analysis,
        numbering: &Numbering,
    ) {
        let rules = TypeRule::count(&self.type_rules);
        self.add_type_rules(operator, model, numbering);
        let is_intrinsic = operator.intrinsic.is_some();
        self.first_intrinsic += usize::from(!is_intrinsic);
        let mut properties = NodeProperties::empty();
        properties.set(NodeProperties::INTRINSIC, is_intrinsic);
        let has_target = records.str_field(operator.record, "TargetPrefix") != Some("");
        properties.set(NodeProperties::GENERIC_INTRINSIC, !model.rust_code_blocks && !has_target);
        for (from, to) in [
            (Properties::COMMUTATIVE, NodeProperties::COMMUTATIVE),
            (Properties::HAS_CHAIN, NodeProperties::CHAIN),
            (Properties::MEM_OPERAND, NodeProperties::MEMORY),
            (Properties::MAY_LOAD, NodeProperties::MAY_LOAD),
            (Properties::MAY_STORE, NodeProperties::MAY_STORE),
            (Properties::SIDE_EFFECT, NodeProperties::SIDE_EFFECT),
            (Properties::DIVERGENT, NodeProperties::DIVERGENT),
            (Properties::UNIFORM, NodeProperties::UNIFORM),
        ] {
            properties.set(to, operator.properties.contains(from));
        }
        let (name, name_length) =
            self.add_text(if is_intrinsic { &operator.opcode } else { &operator.name });
        let fixed =
            operator.operands.filter(|_| !operator.properties.contains(Properties::VARIADIC));
        let immediates = operator.imm_args.iter().filter(|&&index| index < 64);
        let row = NodeRow {
            name,
            name_length,
            properties: properties.bits(),
            results: operator.results as u8,
            operands: fixed.and_then(|count| count.try_into().ok()).unwrap_or(-1),
            immediate_operands: immediates.fold(0, |mask, index| mask | 1 << index),
            rules: rules as u32,
            rule_count: (TypeRule::count(&self.type_rules) - rules) as u16,
        };
        row.push(&mut self.nodes);
    }

    fn add_instructions(
        &mut self,
        Analysis { records, model, .. }: &Analysis,
        numbering: &Numbering,
        calls: &mut Calls,
        findings: &mut Findings,
        diagnostics: &mut Diagnostics,
    ) {
        let mut operand_lists = FxHashMap::default();
        let mut register_lists = FxHashMap::<Vec<PhysReg>, u32>::default();
        for (number, id) in numbering.instruction_order.iter().enumerate() {
            let Some(instruction) = id.map(|id| &model.instructions[id]) else {
                let (name, name_length) = self.add_text(InstId::STANDARD[number]);
                InstRow { name, name_length, ..InstRow::default() }.push(&mut self.instructions);
                continue;
            };
            let signature: Vec<_> =
                instruction.operands.iter().map(|x| (&x.name, x.ty, &x.part_names)).collect();
            let key = (signature, instruction.defs, &instruction.constraints);
            let (operands, operand_count, results) =
                *operand_lists.entry(key).or_insert_with(|| {
                    let (list, results) =
                        operands(model, numbering, instruction).unwrap_or_else(|why| {
                            let error = Diagnostic::error(records.span(instruction.record), why);
                            diagnostics.push(
                                error.with_defm_chain(records.defm_chain(instruction.record)),
                            );
                            (Vec::new(), 0)
                        });
                    for why in list
                        .iter()
                        .filter_map(|input| impossible_tie(model, numbering, &list, input))
                    {
                        let place = records
                            .field_span(instruction.record, "Constraints")
                            .max(records.span(instruction.record));
                        findings.add(
                            records,
                            Lint::TiedClasses,
                            instruction.record,
                            Diagnostic::warning(place, why),
                        );
                    }
                    let range = (self.operands.len() as u32, list.len() as u16, results);
                    self.operands.extend(list);
                    range
                });
            let registers = instruction.implicit_defs.iter().chain(&instruction.implicit_uses);
            let registers = registers.map(|&id: &RegisterId| numbering.registers[id]).collect();
            let implicit = *register_lists.entry(registers).or_insert_with_key(|registers| {
                self.implicit_registers.extend(registers);
                (self.implicit_registers.len() - registers.len()) as u32
            });
            let post_select = instruction.post_select_hook.as_ref().map_or(0, |method| {
                let entry = calls.post_select.entry(method.clone());
                let number = entry.index();
                entry.or_insert(instruction.record);
                number as u16 + 1
            });
            let (name, name_length) =
                self.add_text(instruction.mir_name.as_ref().unwrap_or(&instruction.name));
            let row = InstRow {
                name,
                name_length,
                operands,
                operand_count,
                results,
                implicit,
                implicit_defs: instruction.implicit_defs.len() as u16,
                implicit_uses: instruction.implicit_uses.len() as u16,
                flags: instruction_flags(instruction.flags).bits(),
                target_flags: instruction.target_flags,
                post_select,
            };
            row.push(&mut self.instructions);
        }
    }
}

fn instruction_flags(flags: InstructionFlags) -> InstFlags {
    let pairs = [
        (InstructionFlags::MAY_LOAD, InstFlags::MAY_LOAD),
        (InstructionFlags::MAY_STORE, InstFlags::MAY_STORE),
        (InstructionFlags::HAS_SIDE_EFFECTS, InstFlags::SIDE_EFFECTS),
        (InstructionFlags::TERMINATOR, InstFlags::TERMINATOR),
        (InstructionFlags::BRANCH, InstFlags::BRANCH),
        (InstructionFlags::CALL, InstFlags::CALL),
        (InstructionFlags::RETURN, InstFlags::RETURN),
        (InstructionFlags::VARIADIC, InstFlags::VARIADIC),
        (InstructionFlags::MAY_RAISE_FP_EXCEPTION, InstFlags::MAY_RAISE_FP_EXCEPTION),
        (InstructionFlags::REMATERIALIZABLE, InstFlags::REMATERIALIZABLE),
    ];
    pairs.into_iter().filter(|&(from, _)| flags.contains(from)).map(|(_, to)| to).collect()
}

/// The machine operands, and how many of them are results.
pub(super) fn operands(
    model: &Model,
    numbering: &Numbering,
    instruction: &Instruction,
) -> Result<(Vec<OperandInfo>, u8), String> {
    let (mut list, mut results) = (Vec::new(), 0);
    for (index, operand) in instruction.operands.iter().enumerate() {
        let parts = &model.operand_types[operand.ty].parts[..];
        let parts: &[Operand] =
            if parts.is_empty() { std::slice::from_ref(operand) } else { parts };
        list.extend(parts.iter().enumerate().map(|(position, part)| {
            OperandInfo {
                name: (operand.part_names.get(position).into_iter().chain([&part.name]))
                    .find(|name| !name.is_empty())
                    .unwrap_or(&operand.name)
                    .clone(),
                whole: operand.name.clone(),
                ty: part.ty,
                whole_ty: operand.ty,
                part: part.name.clone(),
                class: match model.operand_types[part.ty].kind {
                    OperandKind::Class(id) | OperandKind::RegisterOperand(id) => {
                        Some(numbering.classes[id])
                    }
                    _ => None,
                },
                tied_to: None,
                early_clobber: false,
            }
        }));
        if index < instruction.defs {
            results = list.len();
        }
    }
    if results > 200 || list.len() > usize::from(u16::MAX) {
        return Err("an instruction can have at most 200 results and 65535 operands".to_owned());
    }
    for constraint in instruction.constraints.split(',').map(str::trim).filter(|x| !x.is_empty()) {
        constrain(&mut list, results, constraint)?;
    }
    Ok((list, results as u8))
}

/// Applies `$dst = $src` or `@earlyclobber $dst`.
fn constrain(list: &mut [OperandInfo], results: usize, constraint: &str) -> Result<(), String> {
    let find = |list: &[OperandInfo], text: &str| {
        let name = text.trim().trim_start_matches('$');
        let found = match name.split_once('.') {
            Some((whole, part)) => list.iter().position(|x| *x.whole == *whole && *x.part == *part),
            None => (list.iter().position(|x| *x.whole == *name))
                .or_else(|| list.iter().position(|x| *x.name == *name)),
        };
        found.ok_or_else(|| {
            format!("the constraint '{constraint}' names '${name}', which is no operand")
        })
    };
    if let Some(name) = constraint.strip_prefix("@earlyclobber") {
        list[find(list, name)?].early_clobber = true;
        return Ok(());
    }
    let Some((left, right)) = constraint.split_once('=') else {
        return Err(format!(
            "the constraint '{constraint}' is neither '$a = $b' nor '@earlyclobber $a'"
        ));
    };
    let (left, right) = (find(list, left)?, find(list, right)?);
    let (result, input) = (left.min(right), left.max(right));
    if result >= results || input < results {
        return Err(format!("the constraint '{constraint}' must tie an input to a result"));
    }
    list[input].tied_to = Some(result as u8);
    Ok(())
}

/// Why no register can be both an input and the result that it is tied to.
fn impossible_tie(
    model: &Model,
    numbering: &Numbering,
    all: &[OperandInfo],
    input: &OperandInfo,
) -> Option<String> {
    let result = &all[usize::from(input.tied_to?)];
    let [written, read] =
        [result.class?, input.class?].map(|it| numbering.class_order[usize::from(it.0)]);
    are_disjoint(model, written, read).then(|| {
        let [written, read] = [written, read].map(|class| &model.classes[class].name);
        let (result, input) = (&result.name, &input.name);
        format!(
            "no register is in both {written} and {read}, so ${result} cannot be tied to ${input}"
        )
    })
}
