//! Reads operand types and instructions.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Read, Reader, Reported, defs_by_name};
use crate::diagnostics::Diagnostic;
use crate::model::{
    Instruction, InstructionFlags as Flags, MAX_OPERANDS, Meaning, Operand, OperandKind,
    OperandType, OperandTypeId, RegisterId, TypeId,
};
use crate::records::{Dag, RecordId, Symbol, Value};

const FLAG_FIELDS: [(&str, Flags); 16] = [
    ("mayLoad", Flags::MAY_LOAD),
    ("mayStore", Flags::MAY_STORE),
    ("hasSideEffects", Flags::HAS_SIDE_EFFECTS),
    ("isTerminator", Flags::TERMINATOR),
    ("isBranch", Flags::BRANCH),
    ("isReturn", Flags::RETURN),
    ("isCall", Flags::CALL),
    ("isBarrier", Flags::BARRIER),
    ("isConvergent", Flags::CONVERGENT),
    ("isCommutable", Flags::COMMUTABLE),
    ("mayRaiseFPException", Flags::MAY_RAISE_FP_EXCEPTION),
    ("hasCtrlDep", Flags::HAS_CTRL_DEP),
    ("canFoldAsLoad", Flags::CAN_FOLD_AS_LOAD),
    ("usesCustomInserter", Flags::USES_CUSTOM_INSERTER),
    ("isMoveImm", Flags::MOVE_IMM),
    ("isReMaterializable", Flags::REMATERIALIZABLE),
];

/// An instruction's `outs` and `ins`.
#[derive(Clone)]
struct Signature {
    operands: Arc<[Operand]>,
    defs: usize,
    variadic: bool,
}

/// What many instructions share.
#[derive(Default)]
struct Shared {
    flag_fields: Vec<(Symbol, Flags)>,
    signatures: FxHashMap<[Value; 2], Signature>,
    register_types: FxHashMap<RegisterId, Option<TypeId>>,
}

impl Reader<'_> {
    pub(super) fn read_operand_types(&mut self) {
        let records = self.records;
        for class in
            ["RegisterClass", "RegisterOperand", "Operand", "PointerLikeRegClass", "unknown_class"]
        {
            for record in defs_by_name(records, class) {
                if self.model.meanings.operand_type(record).is_some() {
                    continue;
                }
                let Ok(kind) = self.operand_kind(record, class) else {
                    self.model.meanings.set(record, Meaning::Broken);
                    continue;
                };
                let defaults = records.dag_field(record, "DefaultOps");
                let has_default = defaults.is_some_and(|dag| !dag.values.is_empty());
                let ty = OperandType {
                    name: self.name(record),
                    record,
                    kind,
                    parts: Vec::new(),
                    has_default,
                };
                let id = self.model.operand_types.push(ty);
                self.model.meanings.set_operand_type(record, id);
            }
        }
        for id in self.model.operand_types.indices() {
            let OperandType { record, ref kind, .. } = self.model.operand_types[id];
            if let (OperandKind::Value(_), Some(dag)) =
                (kind, records.dag_field(record, "MIOperandInfo"))
            {
                self.model.operand_types[id].parts = self.parts(dag);
            }
        }
    }

    fn operand_kind(&mut self, record: RecordId, class: &str) -> Read<OperandKind> {
        let register_class = |this: &Self, def| match this.model.meanings.of(def) {
            Meaning::Class(class) => Ok(class),
            _ => Err(Reported),
        };
        Ok(match class {
            "RegisterClass" => OperandKind::Class(register_class(self, record)?),
            "RegisterOperand" => {
                let def = self.def(record, "RegClass")?;
                let class = register_class(self, def)?;
                self.model.meanings.set(record, Meaning::Class(class));
                OperandKind::RegisterOperand(class)
            }
            "Operand" => OperandKind::Value(self.value_type(record, "Type")?),
            "PointerLikeRegClass" => OperandKind::Pointer,
            _ => OperandKind::Unknown,
        })
    }

    /// A part that is no operand type takes anything: only a pattern that fills it could tell.
    fn parts(&mut self, dag: Dag<'_>) -> Vec<Operand> {
        let records = self.records;
        let unknown = records.def("unknown").and_then(|def| self.model.meanings.operand_type(def));
        let part = |arg: crate::records::DagArg| {
            let ty = arg.value.as_def().and_then(|def| self.model.meanings.operand_type(def));
            Some(Operand {
                part_names: Box::default(),
                name: arg.name.map_or("", |name| records.text(name)).into(),
                ty: ty.or(unknown)?,
            })
        };
        dag.args().filter_map(part).collect()
    }

    pub(super) fn read_instructions(&mut self) {
        let flag_field = |&(name, flag)| Some((self.records.symbol(name)?, flag));
        let flag_fields = FLAG_FIELDS.iter().filter_map(flag_field).collect();
        let mut shared = Shared { flag_fields, ..Shared::default() };
        self.each("Instruction", |this, record| {
            let instruction = this.instruction(record, &mut shared)?;
            Ok(Meaning::Instruction(this.model.instructions.push(instruction)))
        });
    }

    fn instruction(&mut self, record: RecordId, shared: &mut Shared) -> Read<Instruction> {
        let records = self.records;
        let lists = ["OutOperandList", "InOperandList"]
            .map(|field| records.field(record, field).unwrap_or(Value::UNSET));
        let signature = match shared.signatures.get(&lists) {
            Some(known) => known.clone(),
            None => {
                let signature = self.operand_lists(record, lists)?;
                shared.signatures.entry(lists).or_insert(signature).clone()
            }
        };
        let (mut flags, mut unset_flags) = (Flags::empty(), Flags::empty());
        flags.set(Flags::VARIADIC, signature.variadic);
        for &(field, flag) in &shared.flag_fields {
            match records.field_by_symbol(record, field).and_then(|value| records.as_bool(value)) {
                Some(set) => flags.set(flag, set),
                None => unset_flags |= flag & Flags::EFFECTS,
            }
        }
        let implicit_defs = self.registers(record, "Defs");
        let implicit_result = implicit_defs.first().and_then(|&register| {
            *shared.register_types.entry(register).or_insert_with(|| {
                match &self.model.register_types(register)[..] {
                    [only] => only.simple(),
                    _ => None,
                }
            })
        });
        let text = |field| {
            records.str_field(record, field).filter(|text| !text.is_empty()).map(str::to_owned)
        };
        Ok(Instruction {
            name: self.name(record),
            record,
            mir_name: text("MirName"),
            operands: signature.operands,
            defs: signature.defs,
            implicit_defs,
            implicit_uses: self.registers(record, "Uses"),
            implicit_result,
            flags,
            unset_flags,
            target_flags: records.int_field(record, "TSFlags").unwrap_or(0) as u64,
            constraints: text("Constraints").unwrap_or_default(),
            post_select_hook: text("PostSelectHook"),
            predicates: self.predicates(record),
            code_size: records.int_field(record, "CodeSize").unwrap_or(0),
        })
    }

    fn operand_lists(&mut self, record: RecordId, lists: [Value; 2]) -> Read<Signature> {
        let records = self.records;
        let (mut operands, mut defs, mut variadic) = (Vec::new(), 0, false);
        let mut names = FxHashSet::default();
        for (list, operator) in lists.into_iter().zip(["outs", "ins"]) {
            defs = operands.len();
            let is_operator = |dag: &Dag<'_>| {
                dag.operator.as_def().is_some_and(|def| records.name(def) == operator)
            };
            let Some(dag) = records.as_dag(list).filter(is_operator) else {
                let message = format!("this list of operands must be written ({operator} ...)");
                return Err(self.error(record, records.dag_span(record, list), message));
            };
            for (index, arg) in dag.args().enumerate() {
                if arg.value.as_def().is_some_and(|def| records.name(def) == "variable_ops") {
                    variadic = true;
                    continue;
                }
                let place = || records.dag_arg_span(record, list, index);
                let ty = self.operand_type(record, arg.value, place)?;
                let Some(name) = arg.name.map(|name| records.text(name)) else {
                    let ty = &self.model.operand_types[ty].name;
                    let error = Diagnostic::error(place(), "this operand has no name");
                    return Err(self.report(record, error.with_help(format!("write {ty}:$name"))));
                };
                if !names.insert(name) {
                    return Err(self.error(
                        record,
                        place(),
                        format!("two operands are called ${name}"),
                    ));
                }
                let parts = records.as_dag(arg.value).into_iter().flat_map(|parts| parts.args());
                let part_names = parts
                    .map(|part| part.name.map_or("", |name| records.text(name)).into())
                    .collect();
                operands.push(Operand { name: name.into(), ty, part_names });
            }
        }
        if operands.len() > MAX_OPERANDS {
            let message = format!("an instruction may have at most {MAX_OPERANDS} operands");
            return Err(self.error(record, records.span(record), message));
        }
        Ok(Signature { operands: operands.into(), defs, variadic })
    }

    /// The type of an entry of `ins` or `outs`, which may name its parts as in `(memory $base, $offset)`.
    fn operand_type(
        &mut self,
        record: RecordId,
        value: Value,
        place: impl Fn() -> crate::source::Span,
    ) -> Read<OperandTypeId> {
        let records = self.records;
        let named_parts = records.as_dag(value);
        let def = named_parts.map_or(value, |dag| dag.operator).as_def();
        let Some(id) = def.and_then(|def| self.model.meanings.operand_type(def)) else {
            if def.is_some_and(|def| self.model.meanings.of(def) == Meaning::Broken) {
                return Err(Reported);
            }
            let error = Diagnostic::error(
                place(),
                format!("'{}' is not an operand type", records.display(value)),
            )
            .with_note("an operand is a RegisterClass, a RegisterOperand, an Operand or 'unknown'");
            return Err(self.report(record, error));
        };
        let ty = &self.model.operand_types[id];
        match named_parts.map(|dag| dag.values.len()) {
            Some(named) if named != ty.parts.len().max(1) => {
                let has =
                    if ty.parts.is_empty() { "no".to_owned() } else { ty.parts.len().to_string() };
                let message =
                    format!("'{}' has {has} sub-operands, but {named} are named", ty.name);
                Err(self.error(record, place(), message))
            }
            _ => Ok(id),
        }
    }
}
