//! Reads legal types and actions.

use isel_runtime::format::ACTION_CLASSES;

use super::{Read, Reader};
use crate::model::{LegalizationFact, Says, TypeId, TypeKind};
use crate::records::RecordId;

impl Reader<'_> {
    pub(super) fn read_legalization(&mut self) {
        for record in self.records.defs_of_named("LegalizationFact") {
            if let Ok(says) = self.legalization_fact(record) {
                let predicates = self.predicates(record);
                self.model.legalization.push(LegalizationFact { record, predicates, says });
            }
        }
    }

    fn legalization_fact(&mut self, record: RecordId) -> Read<Says> {
        let records = self.records;
        let is_a = |class: &str| records.is_a_named(record, class);
        let types = records.def_list_field(record, "Types");
        let types = types.map(|def| self.fixed_type(record, "Types", def));
        let types = types.collect::<Read<Vec<_>>>()?;
        let ty = records.def_field(record, "Type").map(|def| self.fixed_type(record, "Type", def));
        let ty = ty.transpose()?;
        if is_a("LegalTypes") {
            return Ok(Says::LegalTypes(types));
        }
        if let Some(class) = ACTION_CLASSES.into_iter().find(|class| is_a(class)) {
            return self.action(record, class, types, ty);
        }
        let least = if is_a("ComparisonType") { 1 } else { 8 };
        if ty.map(|ty| &self.model.types[ty]).is_some_and(|it| {
            let is_scalar = it.kind == TypeKind::Integer && it.vector.is_none();
            !is_scalar || !it.bits.is_power_of_two() || !(least..=64).contains(&it.bits)
        }) {
            let message = format!("this must be an integer type of {least} to 64 bits");
            return Err(self.error(record, records.span(record), message));
        }
        Ok(match is_a("WordType") {
            true => Says::Word(self.need(record, "Type", ty)?),
            false if is_a("ShiftAmountType") => Says::ShiftAmount(ty),
            false => Says::Comparison(self.need(record, "Type", ty)?),
        })
    }

    fn action(
        &mut self,
        record: RecordId,
        class: &'static str,
        types: Vec<TypeId>,
        to: Option<TypeId>,
    ) -> Read<Says> {
        let records = self.records;
        let node = |def| {
            let node = self.model.meanings.operator(def);
            node.ok_or_else(|| self.wrong_kind(record, "Nodes", def, "a node or an intrinsic"))
        };
        let nodes = records.def_list_field(record, "Nodes").map(node).collect::<Read<_>>()?;
        if matches!(class, "PromoteAction" | "BitcastAction") {
            let to = self.need(record, "Type", to)?;
            let (to, is_promotion) = (&self.model.types[to], class == "PromoteAction");
            let misfit =
                types.iter().map(|&ty| &self.model.types[ty]).find(|from| match is_promotion {
                    true => from.bits >= to.bits || from.kind != to.kind,
                    false => from.bits > to.bits || from.name == to.name,
                });
            if let Some(from) = misfit {
                let needed = match is_promotion {
                    true => "a wider type of the same kind",
                    false => "another type that holds its bits",
                };
                let message =
                    format!("{} cannot be computed in {}: it needs {needed}", from.name, to.name);
                return Err(self.error(record, records.span(record), message));
            }
        }
        Ok(Says::Action { class, nodes, types, to })
    }

    fn fixed_type(&mut self, record: RecordId, field: &str, def: RecordId) -> Read<TypeId> {
        let ty = self.model.meanings.value_type(def).and_then(|ty| ty.simple());
        ty.filter(|&ty| self.model.types[ty].bits > 0)
            .ok_or_else(|| self.wrong_kind(record, field, def, "one type of a fixed size"))
    }
}
