//! One instruction at a time: its facts, its bytes and its text.

mod encode;
mod print;

pub(crate) use encode::{Bits, insert};
pub use print::spell_symbol;

use crate::registers::RegisterFile;
use isel_runtime::isa::{InstructionFacts, TypedCall};
use isel_runtime::{Callbacks, Dag, InstId, Tables, Value, format};
use smallvec::SmallVec;
use std::cell::{OnceCell, RefCell};

/// Encodes and prints the instructions of a pattern file. It needs no `Machine`.
pub struct InstructionSet<'t> {
    pub(crate) tables: &'t Tables<'t>,
    pub(crate) registers: RegisterFile<'t>,
    facts: Vec<OnceCell<Box<InstructionFacts>>>,
    /// The code blocks of patterns take their constants as nodes.
    constants: RefCell<Dag>,
}

impl<'t> InstructionSet<'t> {
    /// Loads the registers. An instruction is loaded when it is first met.
    pub fn new(tables: &'t Tables<'t>) -> Self {
        let description = &tables.description;
        Self {
            tables,
            registers: RegisterFile::new(description),
            facts: description.instruction_ids().map(|_| OnceCell::new()).collect(),
            constants: RefCell::new(Dag::new(description)),
        }
    }

    /// An instruction's encodings, syntax and expansions.
    #[inline]
    pub fn facts(&self, opcode: InstId) -> &InstructionFacts {
        self.facts[opcode.0 as usize].get_or_init(|| self.tables.isa.instruction(opcode).into())
    }

    /// Runs a block on some constants, if they fit its type.
    fn with_constants<R>(
        &self,
        call: TypedCall,
        values: &[i64],
        run: impl FnOnce(&Dag, &[Value]) -> R,
    ) -> Option<R> {
        /// The graph is emptied when it has so many.
        const KEPT: usize = 1024;
        let mut dag = self.constants.borrow_mut();
        if dag.value_count() > KEPT {
            dag.clear();
        }
        let node = |&value: &i64| {
            format::fits(value.into(), call.ty.bits().clamp(1, 64))
                .then(|| dag.target_constant(call.ty, value as u64))
        };
        let nodes: SmallVec<[_; 2]> = values.iter().map(node).collect::<Option<_>>()?;
        Some(run(&dag, &nodes))
    }

    pub(crate) fn passes(&self, callbacks: &dyn Callbacks, test: TypedCall, value: i64) -> bool {
        self.with_constants(test, &[value], |dag, nodes| {
            callbacks.test(test.number, dag, nodes[0], &[])
        }) == Some(true)
    }

    pub(crate) fn transform(
        &self,
        callbacks: &dyn Callbacks,
        call: TypedCall,
        values: &[i64],
    ) -> Option<i64> {
        let number = self.with_constants(call, values, |dag, nodes| {
            callbacks.compute(call.number, dag, nodes)
        })?;
        format::fits(number, 64).then_some(number as i64)
    }
}
