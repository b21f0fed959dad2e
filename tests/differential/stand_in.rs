//! Hooks whose answers are arbitrary, but the same for the same question.

use std::hash::{DefaultHasher, Hash, Hasher};

use isel_runtime::{
    Callbacks, Dag, MachineFunction, MachineInst, Refusal, Results, Site, Value, ValueType,
};

pub struct StandIn {
    pub seed: u64,
}

impl StandIn {
    fn draw(&self, question: impl Hash) -> usize {
        let mut hasher = DefaultHasher::new();
        (self.seed, question).hash(&mut hasher);
        hasher.finish() as usize
    }

    /// With seed 0 everything holds, so that most patterns are reached.
    fn agrees(&self, question: impl Hash) -> bool {
        self.seed == 0 || !self.draw(question).is_multiple_of(4)
    }
}

impl Callbacks for StandIn {
    fn predicate(&self, predicate: u32) -> bool {
        self.agrees(predicate)
    }

    fn test(&self, test: u32, _: &Dag, node: Value, operands: &[Value]) -> bool {
        self.agrees((test, node, operands))
    }

    fn compute(&self, transform: u32, _: &Dag, _: &[Value]) -> i128 {
        i128::from(transform & 1)
    }

    fn transform(&mut self, transform: u32, dag: &mut Dag, _: Value) -> Value {
        dag.target_constant(ValueType::I32, u64::from(transform & 1))
    }

    fn complex(&mut self, complex: u32, dag: &mut Dag, site: Site, results: &mut [Value]) -> bool {
        let question = (complex, site.value, site.parent, site.root);
        for (index, result) in results.iter_mut().enumerate() {
            let draw = self.draw((question, index));
            let operand = dag.operands(site.value).get(draw % 3).copied();
            *result =
                operand.unwrap_or_else(|| dag.target_constant(ValueType::I32, draw as u64 % 4));
        }
        self.agrees(question)
    }

    fn custom_select(&mut self, _: &mut Dag, _: Value) -> Result<Option<Results>, Refusal> {
        Ok(None)
    }

    fn post_select(
        &mut self,
        _: u16,
        _: &mut MachineFunction,
        _: &mut MachineInst,
    ) -> Result<(), Refusal> {
        Ok(())
    }
}
