//! Reads registers, subregister indices and register classes.

use super::register_sets::RegisterSets;
use super::{Read, Reader, Reported, defs_by_name};
use crate::model::{
    ClassId, MAX_REGISTERS, Meaning, Register, RegisterClass, RegisterId, SubRegId, SubRegIndex,
};
use crate::records::RecordId;

impl Reader<'_> {
    pub(super) fn read_registers(&mut self) {
        let records = self.records;
        self.each("SubRegIndex", |this, record| {
            let extent = |field| u32::try_from(records.int_field(record, field)?).ok();
            let index = SubRegIndex {
                name: this.name(record),
                bits: extent("Size"),
                offset: extent("Offset"),
            };
            Ok(Meaning::SubReg(this.model.subreg_indices.push(index)))
        });

        let declared = defs_by_name(records, "Register");
        if let Some(&record) = declared.get(MAX_REGISTERS) {
            self.too_many_registers(record);
        }
        for &record in &declared {
            let register = Register {
                name: self.name(record),
                record: Some(record),
                aliases: Vec::new(),
                subregs: Vec::new(),
                classes: Vec::new(),
            };
            let id = self.model.registers.push(register);
            self.model.meanings.set(record, Meaning::Register(id));
        }
        for (index, &record) in declared.iter().enumerate() {
            self.model.registers[index].aliases = self.registers(record, "Aliases");
            let parts = self.registers(record, "SubRegs");
            self.model.registers[index].subregs =
                self.subreg_indices(record).into_iter().zip(parts).collect();
        }

        let mut sets = RegisterSets::new(self);
        for record in defs_by_name(records, "RegisterTuples") {
            // Tuples that no class lists are registers all the same.
            _ = sets.members(record);
        }
        let classes = defs_by_name(records, "RegisterClass");
        let members: Vec<_> = classes.iter().map(|&record| sets.members(record)).collect();
        for (record, members) in classes.into_iter().zip(members) {
            let class = members.and_then(|members| self.class(record, &members));
            self.model.meanings.set(record, class.map_or(Meaning::Broken, Meaning::Class));
        }
        self.relate_classes();
    }

    pub(super) fn too_many_registers(&mut self, record: RecordId) -> Reported {
        self.error(
            record,
            self.records.span(record),
            format!("there are more than {MAX_REGISTERS} registers"),
        )
    }

    pub(super) fn registers(&self, record: RecordId, field: &str) -> Vec<RegisterId> {
        let defs = self.records.def_list_field(record, field);
        defs.filter_map(|def| self.model.meanings.register(def)).collect()
    }

    pub(super) fn subreg_indices(&self, record: RecordId) -> Vec<SubRegId> {
        let index = |def| match self.model.meanings.of(def) {
            Meaning::SubReg(index) => Some(index),
            _ => None,
        };
        self.records.def_list_field(record, "SubRegIndices").filter_map(index).collect()
    }

    fn class(&mut self, record: RecordId, members: &[RegisterId]) -> Read<ClassId> {
        let records = self.records;
        let types = records.def_list_field(record, "RegTypes");
        let types = types.map(|def| self.model.meanings.value_type(def).cloned().ok_or(Reported));
        let types: Vec<_> = types.collect::<Read<_>>()?;
        let Some(first) = types.first() else {
            return Err(self.error(
                record,
                records.span(record),
                "a register class needs at least one type",
            ));
        };
        let size = records.int_field(record, "Size").and_then(|size| u32::try_from(size).ok());
        let id = self.model.classes.push(RegisterClass {
            name: self.name(record),
            record,
            bits: size.filter(|&size| size > 0).unwrap_or(self.model.types[first.0[0].1].bits),
            types,
            members: members.to_vec(),
            subclasses: Vec::new(),
            allocatable: records.bool_field(record, "isAllocatable").unwrap_or(true),
            target_flags: records.int_field(record, "TSFlags").unwrap_or(0) as u64,
        });
        members.iter().for_each(|&member| self.model.registers[member].classes.push(id));
        Ok(id)
    }

    /// A class's superclasses are those that each of its members is in.
    fn relate_classes(&mut self) {
        let model = &mut self.model;
        for id in model.classes.indices() {
            let class = &model.classes[id];
            let mut lists = class.members.iter().map(|&member| &model.registers[member].classes);
            let mut previous = lists.next();
            let mut superclasses = previous.cloned().unwrap_or(vec![id]);
            superclasses.retain(|&other| model.classes[other].bits <= class.bits);
            for list in lists {
                if previous.replace(list) != Some(list) {
                    superclasses.retain(|other| list.binary_search(other).is_ok());
                }
            }
            superclasses.into_iter().for_each(|other| model.classes[other].subclasses.push(id));
        }
    }
}
