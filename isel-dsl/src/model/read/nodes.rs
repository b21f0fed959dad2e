//! Reads `SDNode`s and intrinsics.

use super::{Read, Reader};
use crate::model::{
    Constraint, MAX_OPERANDS, Meaning, Operator, OperatorId, Properties, Rule, TypeKind,
};
use crate::records::RecordId;

impl Reader<'_> {
    pub(super) fn read_operators(&mut self) {
        let records = self.records;
        self.each("SDNode", |this, record| {
            let node = this.node(record)?;
            Ok(Meaning::Operator(this.model.operators.push(node)))
        });
        let first_intrinsic = self.model.operators.len();
        self.each("Intrinsic", |this, record| {
            let intrinsic = this.intrinsic(record)?;
            Ok(Meaning::Operator(this.model.operators.push(intrinsic)))
        });

        let operators = &mut self.model.operators;
        let mut order: Vec<(&str, OperatorId)> =
            (operators.iter_enumerated().skip(first_intrinsic))
                .map(|(id, it)| (records.str_field(it.record, "TargetPrefix").unwrap_or(""), id))
                .collect();
        order.sort_by_key(|&(prefix, id)| (prefix, &operators[id].opcode));
        for (index, &(_, id)) in order.iter().enumerate() {
            operators[id].intrinsic = Some(index as u32 + 1);
        }

        self.each("CondCode", |this, record| {
            Ok(Meaning::CondCode(this.model.cond_codes.push(this.name(record))))
        });
    }

    pub(super) fn properties(&self, record: RecordId) -> Properties {
        let property = |def| match self.records.name(def) {
            "SDNPCommutative" => Properties::COMMUTATIVE,
            "SDNPAssociative" => Properties::ASSOCIATIVE,
            "SDNPHasChain" => Properties::HAS_CHAIN,
            "SDNPOutGlue" => Properties::OUT_GLUE,
            "SDNPInGlue" => Properties::IN_GLUE,
            "SDNPOptInGlue" => Properties::OPT_IN_GLUE,
            "SDNPMayStore" => Properties::MAY_STORE,
            "SDNPMayLoad" => Properties::MAY_LOAD,
            "SDNPSideEffect" => Properties::SIDE_EFFECT,
            "SDNPMemOperand" => Properties::MEM_OPERAND,
            "SDNPVariadic" => Properties::VARIADIC,
            "SDNPWantRoot" => Properties::WANT_ROOT,
            "SDNPWantParent" => Properties::WANT_PARENT,
            "SDNPDivergent" => Properties::DIVERGENT,
            "SDNPUniform" => Properties::UNIFORM,
            _ => Properties::empty(),
        };
        self.records.def_list_field(record, "Properties").map(property).collect()
    }

    fn node(&mut self, record: RecordId) -> Read<Operator> {
        let records = self.records;
        let profile = self.def(record, "TypeProfile")?;
        let results = self.count(profile, "NumResults", MAX_OPERANDS)?;
        let operands = match records.int_field(profile, "NumOperands") {
            Some(..0) => None,
            _ => Some(self.count(profile, "NumOperands", MAX_OPERANDS)?),
        };
        let constraints = records.def_list_field(profile, "Constraints");
        let constraints = constraints.map(|def| self.constraint(def)).collect::<Read<_>>()?;
        let imm_args = records.list_field(record, "ImmArgs").unwrap_or_default();
        let imm_args = imm_args.iter().filter_map(|&value| records.as_int(value)).collect();
        Ok(Operator {
            name: self.name(record),
            record,
            opcode: self.need(record, "Opcode", records.str_field(record, "Opcode"))?.to_owned(),
            intrinsic: None,
            results,
            operands,
            properties: self.properties(record),
            imm_args: self.immediate_operands(record, imm_args, operands)?,
            constraints,
        })
    }

    fn immediate_operands(
        &mut self,
        record: RecordId,
        numbers: Vec<i64>,
        operands: Option<usize>,
    ) -> Read<Vec<usize>> {
        let count = operands.unwrap_or(MAX_OPERANDS);
        match numbers.iter().find(|&&number| !(0..count as i64).contains(&number)) {
            Some(number) if self.model.rust_code_blocks => {
                let message = format!(
                    "operand {number} is to be an immediate, but there are {count}, counted from 0"
                );
                Err(self.error(record, self.records.span(record), message))
            }
            _ => Ok(numbers
                .into_iter()
                .filter_map(|n| usize::try_from(n).ok())
                .filter(|&n| n < count)
                .collect()),
        }
    }

    fn constraint(&mut self, record: RecordId) -> Read<Constraint> {
        let records = self.records;
        let position = self.count(record, "OperandNum", 2 * MAX_OPERANDS)?;
        for &class in records.superclasses(record) {
            let mut other = |field| self.count(record, field, 2 * MAX_OPERANDS);
            let rule = match records.name(class) {
                "SDTCisPtrTy" => Rule::Pointer,
                "SDTCisInt" => Rule::Integer,
                "SDTCisFP" => Rule::Float,
                "SDTCisVec" => Rule::Vector,
                "SDTCisSameAs" => Rule::SameAs(other("OtherOperandNum")?),
                "SDTCisVTSmallerThanOp" => Rule::NamesSmallerThan(other("OtherOperandNum")?),
                "SDTCisOpSmallerThanOp" => Rule::SmallerThan(other("BigOperandNum")?),
                "SDTCisEltOfVec" => Rule::ElementOf(other("OtherOpNum")?),
                "SDTCisSubVecOfVec" => Rule::SubVectorOf(other("OtherOpNum")?),
                "SDTCisSameNumEltsAs" => Rule::SameLanesAs(other("OtherOperandNum")?),
                "SDTCisSameSizeAs" => Rule::SameSizeAs(other("OtherOperandNum")?),
                "SDTCisVT" => Rule::Is(self.value_type(record, "VT")?),
                "SDTCVecEltisVT" => Rule::VectorOf(self.value_type(record, "VT")?),
                _ => continue,
            };
            return Ok(Constraint { position, rule });
        }
        Err(self.error(record, records.span(record), "this is no known kind of type constraint"))
    }

    fn intrinsic(&mut self, record: RecordId) -> Read<Operator> {
        let records = self.records;
        let name = records.name(record);
        let opcode = match (records.str_field(record, "LLVMName"), name.strip_prefix("int_")) {
            (Some(given), _) if !given.is_empty() => given.to_owned(),
            (_, Some(rest)) => format!("llvm.{}", rest.replace('_', ".")),
            _ => {
                let message = "the name of an intrinsic's def must start with 'int_'";
                return Err(self.error(record, records.span(record), message));
            }
        };
        let results = records.list_field(record, "RetTypes").map_or(0, <[_]>::len);
        let constraints = self.signature(record)?;
        let operands = constraints.len().saturating_sub(results);
        if operands.max(results) > MAX_OPERANDS {
            let message = format!(
                "an intrinsic may have at most {MAX_OPERANDS} operands and as many results"
            );
            return Err(self.error(record, records.span(record), message));
        }

        let mut properties = self.properties(record);
        let mut memory = Properties::MAY_LOAD | Properties::MAY_STORE;
        let mut anywhere = true;
        let mut imm_args = Vec::new();
        let imm_arg = records.class("ImmArg");
        for def in records.def_list_field(record, "IntrProperties") {
            match records.name(def) {
                "IntrNoMem" => memory = Properties::empty(),
                "IntrReadMem" => memory -= Properties::MAY_STORE,
                "IntrWriteMem" => memory -= Properties::MAY_LOAD,
                "IntrArgMemOnly"
                | "IntrInaccessibleMemOnly"
                | "IntrInaccessibleMemOrArgMemOnly" => anywhere = false,
                "IntrHasSideEffects" => properties |= Properties::SIDE_EFFECT,
                "Commutative" => properties |= Properties::COMMUTATIVE,
                "IntrDivergent" => properties |= Properties::DIVERGENT,
                "IntrUniform" => properties |= Properties::UNIFORM,
                _ if imm_arg.is_some_and(|class| records.is_a(def, class)) => {
                    imm_args.extend(records.int_field(def, "ArgNo").map(|n| n.saturating_sub(1)));
                }
                _ => {}
            }
        }
        if anywhere && memory == Properties::MAY_LOAD | Properties::MAY_STORE {
            properties |= Properties::SIDE_EFFECT;
        }
        if results == 0 || !memory.is_empty() || properties.contains(Properties::SIDE_EFFECT) {
            properties |= Properties::HAS_CHAIN;
        }
        Ok(Operator {
            name: name.to_owned(),
            record,
            opcode,
            intrinsic: Some(0),
            results,
            operands: Some(operands),
            properties: properties | memory,
            imm_args: self.immediate_operands(record, imm_args, Some(operands))?,
            constraints,
        })
    }

    /// One constraint for each result and parameter.
    fn signature(&mut self, record: RecordId) -> Read<Vec<Constraint>> {
        let records = self.records;
        // LLVM's prelude has replaced each `LLVMMatchType` by its wildcard, and so does not tie them.
        let types: Vec<RecordId> = if records.field(record, "Types").is_some() {
            records.def_list_field(record, "Types").collect()
        } else {
            records
                .def_list_field(record, "RetTypes")
                .chain(records.def_list_field(record, "ParamTypes"))
                .collect()
        };
        let match_type = records.class("LLVMMatchType").filter(|_| self.model.rust_code_blocks);
        let mut constraints = Vec::with_capacity(types.len());
        for (position, &def) in types.iter().enumerate() {
            let rule = if match_type.is_some_and(|class| records.is_a(def, class)) {
                let number = self.count(def, "Number", 2 * MAX_OPERANDS)?;
                let wildcard =
                    (0..types.len()).filter(|&at| self.is_wildcard(types[at])).nth(number);
                Rule::SameAs(wildcard.ok_or_else(|| {
                    let message = format!(
                        "LLVMMatchType<{number}> has no wildcard to match: they are counted from 0"
                    );
                    self.error(record, records.span(record), message)
                })?)
            } else {
                Rule::Is(self.value_type(def, "VT")?)
            };
            constraints.push(Constraint { position, rule });
        }
        Ok(constraints)
    }

    fn is_wildcard(&self, llvm_type: RecordId) -> bool {
        let def =
            self.records.def_field(llvm_type, "VT").filter(|&def| self.records.name(def) != "iPTR");
        let ty = def.and_then(|def| self.model.meanings.value_type(def)?.simple());
        ty.is_some_and(|ty| matches!(self.model.types[ty].kind, TypeKind::Overloaded(_)))
    }
}
