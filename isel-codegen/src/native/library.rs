//! Replaces the operations that a subtarget lacks by calls.
//!
//! This happens as nodes are legalized, since rewrites and addresses make such operations too.

use super::convention::call_purely;
use isel_runtime::isa::{LibraryCall, Machine};
use isel_runtime::{Callbacks, Dag, Description, Opcode, Refusal, Results, Symbol, Value};
use std::sync::Arc;

/// The symbol of library call `n` has the number `n` below this.
const LAST_SYMBOL: u32 = (1 << 24) - 1;

pub(crate) struct Library {
    machine: Arc<Machine>,
    description: &'static Description<'static>,
    /// By opcode: the numbers of the calls that the subtarget has.
    by_opcode: Vec<Vec<u32>>,
}

impl Library {
    pub fn new(machine: Arc<Machine>, description: &'static Description<'static>) -> Self {
        Self { machine, description, by_opcode: Vec::new() }
    }

    /// The name of a symbol, if it is one of the library's.
    pub fn name(machine: &Machine, symbol: u32) -> Option<Arc<str>> {
        machine
            .library
            .get(LAST_SYMBOL.checked_sub(symbol)? as usize)
            .map(|call| call.name.as_str().into())
    }

    pub fn resolve_predicates(&mut self, callbacks: &impl Callbacks) {
        self.by_opcode.iter_mut().for_each(Vec::clear);
        for (number, call) in (0..).zip(&self.machine.library) {
            if call.predicates.iter().all(|&it| callbacks.predicate(it)) {
                self.by_opcode.resize(self.by_opcode.len().max(call.node.index() + 1), Vec::new());
                self.by_opcode[call.node.index()].push(number);
            }
        }
    }

    /// The result of the call that computes a node, if the library has one.
    #[inline]
    pub fn call(&self, dag: &mut Dag, node: Value) -> Result<Option<Results>, Refusal> {
        match self.by_opcode.get(dag.opcode(node).index()) {
            Some(calls) if !calls.is_empty() => self.call_one_of(calls, dag, node),
            _ => Ok(None),
        }
    }

    fn call_one_of(
        &self,
        calls: &[u32],
        dag: &mut Dag,
        node: Value,
    ) -> Result<Option<Results>, Refusal> {
        let calls = calls.iter();
        let mut calls = calls.map(|&number| (number, &self.machine.library[number as usize]));
        let operand = || dag.operands(node).first().map(|&it| dag.ty(it));
        let fits = |call: &LibraryCall| {
            call.ty == dag.ty(node) && operand().is_none_or(|ty| ty == call.operand)
        };
        let Some((number, call)) = calls.find(|it| fits(it.1)) else {
            return Ok(None);
        };
        if dag.results(node).len() != 1
            || dag.operands(node).iter().any(|&it| !dag.ty(it).is_data())
        {
            return Err(Refusal::new(
                "a `LibraryCall` must be for a node that makes one value of others, with no effect",
            ));
        }
        let (symbol, operands) = (
            Symbol { id: LAST_SYMBOL - number, offset: 0, relocation: 0 },
            dag.operands(node).to_vec(),
        );
        let callee =
            dag.symbol(Opcode::GLOBAL_ADDRESS, self.machine.conventions[0].arguments[0].ty, symbol);
        let result = call_purely(&self.machine, self.description, dag, callee, &operands, call)?;
        Ok(Some(Results::from_slice(&[result])))
    }
}
