//! Reads predicates, hardware modes and value types.

use rustc_hash::FxHashMap;

use super::{Read, Reader, defs_by_name};
use crate::model::{
    HwMode, MAX_MODES, MAX_TYPES, Meaning, ModeId, Overload, Predicate, PredicateId, TypeByMode,
    TypeId, TypeKind, ValueType, VectorShape, Width,
};
use crate::records::RecordId;

/// The most bits in a lane, and the most lanes.
const MAX_EXTENT: usize = isel_runtime::ValueType::LIMIT as usize;

impl Reader<'_> {
    pub(super) fn read_predicates(&mut self) {
        self.each("Predicate", |this, record| {
            let condition = this.need(record, "CondString", this.code(record, "CondString"))?;
            let predicate = Predicate { name: this.name(record), condition };
            Ok(Meaning::Predicate(this.model.predicates.push(predicate)))
        });
    }

    pub(super) fn predicates(&self, record: RecordId) -> Vec<PredicateId> {
        let defs = self.records.def_list_field(record, "Predicates");
        defs.filter_map(|def| self.model.meanings.predicate(def)).collect()
    }

    pub(super) fn read_types(&mut self) {
        let records = self.records;
        let modes = self.read_modes();
        let (by_mode, mut plain): (Vec<_>, Vec<_>) = records
            .defs_of_named("ValueType")
            .into_iter()
            .partition(|&def| records.is_a_named(def, "HwModeSelect"));
        // Records with one number are one type, and the first of them describes it.
        plain.sort_by_key(|&def| records.int_field(def, "Value"));
        let mut last: Option<(i64, TypeId)> = None;
        for record in plain {
            let number = records.int_field(record, "Value");
            let ty = match last {
                Some((known, ty)) if number == Some(known) => Ok(ty),
                _ => self.plain_type(record, number.is_some()).map(|ty| self.model.types.push(ty)),
            };
            if let Ok(ty) = ty {
                last = number.map(|number| (number, ty));
            }
            self.define_type(record, ty.map(TypeByMode::from));
        }
        for record in by_mode {
            let ty = self.type_by_mode(record, &modes);
            self.define_type(record, ty);
        }
    }

    fn define_type(&mut self, record: RecordId, ty: Read<TypeByMode>) {
        match ty {
            Ok(ty) => self.model.meanings.set_type(record, ty),
            Err(_) => self.model.meanings.set(record, Meaning::Broken),
        }
    }

    fn read_modes(&mut self) -> FxHashMap<RecordId, ModeId> {
        self.model.modes.push(HwMode { name: "DefaultMode".into(), predicates: Vec::new() });
        let mut ids = FxHashMap::default();
        for record in defs_by_name(self.records, "HwMode") {
            let mode = HwMode { name: self.name(record), predicates: self.predicates(record) };
            if mode.name == "DefaultMode" {
                ids.insert(record, ModeId::DEFAULT);
            } else if self.model.modes.len() < MAX_MODES {
                ids.insert(record, self.model.modes.push(mode));
            } else {
                let message = format!("there are more than {MAX_MODES} hardware modes");
                self.error(record, self.records.span(record), message);
                break;
            }
        }
        ids
    }

    fn plain_type(&mut self, record: RecordId, numbered: bool) -> Read<ValueType> {
        let records = self.records;
        if self.model.types.len() == MAX_TYPES {
            let message = format!("there are more than {MAX_TYPES} value types");
            return Err(self.error(record, records.span(record), message));
        }
        let kind = match records.name(record) {
            "Any" => TypeKind::Overloaded(Overload::Any),
            "iAny" => TypeKind::Overloaded(Overload::Integer),
            "fAny" => TypeKind::Overloaded(Overload::Float),
            "vAny" => TypeKind::Overloaded(Overload::Vector),
            "iPTR" if numbered => TypeKind::Pointer,
            "iPTR" | "iPTRAny" | "pAny" => TypeKind::Overloaded(Overload::Pointer),
            "OtherVT" => TypeKind::Other,
            _ if self.flag(record, "isInteger") => TypeKind::Integer,
            _ if self.flag(record, "isFP") => TypeKind::Float,
            _ => TypeKind::Opaque,
        };
        let mut vector = None;
        if self.flag(record, "isVector") {
            let element = self.value_type(record, "ElementType")?.simple();
            let element = element.filter(|&ty| self.model.types[ty].vector.is_none());
            let lanes = self.count(record, "nElem", MAX_EXTENT)? as u32;
            let Some(element) = element.filter(|_| lanes > 0) else {
                let message = "a vector needs at least one lane, of a scalar type";
                return Err(self.error(record, records.span(record), message));
            };
            vector =
                Some(VectorShape { element, lanes, scalable: self.flag(record, "isScalable") });
        }
        let lanes = vector.map_or(1, |shape| shape.lanes as usize);
        let bits = self.count(record, "Size", MAX_EXTENT * lanes)? as u32;
        let width = self.width(record)?;
        if bits == 0 && width.is_none() && matches!(kind, TypeKind::Integer | TypeKind::Float) {
            return Err(self.field_error(record, "Size", "a number needs at least one bit"));
        }
        let name = records.str_field(record, "LLVMName").unwrap_or(records.name(record)).to_owned();
        Ok(ValueType { name, kind, bits, vector, width })
    }

    fn width(&mut self, record: RecordId) -> Read<Option<Width>> {
        let records = self.records;
        if !records.is_a_named(record, "IntegerVariable") {
            return Ok(None);
        }
        if records.is_a_named(record, "DerivedInteger") {
            let base = self.value_type(record, "Base")?.0[0].1;
            return Ok(Some(match records.is_a_named(record, "HalfOf") {
                true => Width::Halves(base, 1),
                false if records.is_a_named(record, "TwiceOf") => Width::Halves(base, 4),
                false => Width::Given(base),
            }));
        }
        let [least, most, step] =
            ["Least", "Most", "Step"].map(|field| self.count(record, field, MAX_EXTENT));
        let (least, most, step) = (least?.max(1) as u32, most? as u32, step?.max(1) as u32);
        let listed = records.list_field(record, "Samples").unwrap_or_default().iter();
        let samples: Vec<_> = listed
            .filter_map(|&it| u32::try_from(records.as_int(it)?).ok())
            .filter(|it| (least..=most).contains(it) && it.is_multiple_of(step))
            .collect();
        if samples.is_empty() {
            let message = "none of the Samples is a width that this integer can have";
            return Err(self.error(record, records.span(record), message));
        }
        Ok(Some(Width::Any { least, most, step, samples }))
    }

    fn type_by_mode(
        &mut self,
        record: RecordId,
        modes: &FxHashMap<RecordId, ModeId>,
    ) -> Read<TypeByMode> {
        let keys: Vec<_> = self.records.def_list_field(record, "Modes").collect();
        let types: Vec<_> = self.records.def_list_field(record, "Objects").collect();
        if keys.len() != types.len() || keys.is_empty() {
            let message = format!("there are {} modes but {} types", keys.len(), types.len());
            return Err(self.error(record, self.records.span(record), message));
        }
        let mut result = TypeByMode::default();
        for (mode, def) in keys.into_iter().zip(types) {
            let ty = self.model.meanings.value_type(def).and_then(TypeByMode::simple);
            let ty =
                ty.ok_or_else(|| self.wrong_kind(record, "Objects", def, "a plain value type"))?;
            result.0.push((*modes.get(&mode).ok_or(super::Reported)?, ty));
        }
        result.0.sort_by_key(|entry| entry.0);
        result.0.dedup_by_key(|entry| entry.0);
        Ok(result)
    }
}
