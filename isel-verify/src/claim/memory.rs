//! What a source's fragments say of its memory accesses.

use isel_dsl::model::{Extension, MemoryTest, OperatorId, Properties, TypeKind};
use isel_dsl::patterns::{Mark, NodeId};

use super::source::{Condition, Source};
use crate::meaning::Memory;
use crate::rust::Seen;

impl<'a> Source<'a> {
    fn memory_tests(&self, node: NodeId) -> Vec<&'a MemoryTest> {
        let test = |mark: &Mark| match *mark {
            Mark::Test { fragment, .. } => self.model().fragments[fragment].test.as_ref(),
            _ => None,
        };
        self.trees().marks(node).iter().filter_map(|mark| test(mark)?.memory.as_ref()).collect()
    }

    /// The memory operand of a node. What its fragments leave open may be anything.
    pub(super) fn memory(&mut self, node: NodeId, id: OperatorId, seen: &Seen) -> Memory {
        let (state, terms, model) = (self.state, &self.state.terms, self.model());
        let tests = self.memory_tests(node);
        if tests.is_empty() && !model.operators[id].properties.contains(Properties::MEM_OPERAND) {
            return Memory::default();
        }
        let ty = tests.iter().find_map(|test| test.memory_type).map(|ty| &model.types[ty]);
        let extension = tests.iter().find_map(|test| test.extension);
        let is_whole = extension == Some(Extension::None)
            || tests.iter().any(|test| test.truncating == Some(false));
        let extends = match extension {
            Some(known) => [Extension::Sign, Extension::Zero].map(|it| terms.truth(it == known)),
            None => ["sign-extending", "zero-extending"].map(|name| seen.flag(state, name)),
        };

        let mut lists = tests.iter().filter_map(|test| test.address_spaces.clone());
        let mut spaces = lists.next().map(|mut common| {
            lists.for_each(|list| common.retain(|space| list.contains(space)));
            common
        });
        if spaces.is_none() && self.description.opcode(id).is_some() {
            self.matched.takes_any_space = true;
            spaces = Some(self.description.meanings.address_spaces.clone());
        }
        Memory {
            width: ty.map(|ty| ty.bits),
            is_float: ty.is_some_and(|ty| ty.kind == TypeKind::Float),
            is_whole,
            extends: Some(extends),
            spaces,
        }
    }

    /// An alignment is a promise about the address of a plain load or store.
    pub(super) fn demand_alignment(&mut self, node: NodeId, first_access: usize) {
        let terms = &self.state.terms;
        let bytes = self.memory_tests(node).iter().filter_map(|test| test.min_alignment).max();
        let (Some(bytes @ 2..), [access]) = (bytes, &self.side.accesses[first_access..]) else {
            return;
        };
        let holds = match (&*access.kind, access.operands.first()) {
            ("load" | "store", Some(address)) => {
                terms.is(terms.slice(address.term, 0, bytes.ilog2().min(address.width())), 0)
            }
            _ => self.state.guess(1, "the access has no address to be aligned".into()),
        };
        self.matched.conditions.push(Condition::built_in(terms, holds));
    }
}
