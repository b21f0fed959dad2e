//! A made-up target, compiled by the macro.

mod block;
mod description;
mod ranges;
mod rewriting;
mod selection;

use isel_runtime::{
    Dag, MachineFunction, MachineInst, Opcode, Operand, Refusal, Results, Value, ValueType,
};

isel_macros::patterns!(
    "toy.td",
    define = ["CIRCULAR"],
    contract_hooks = [Toy::default(), Toy::plain()]
);

pub struct Chip {
    has_multiply: bool,
    immediate_bits: u32,
}

struct Toy {
    chip: Chip,
    /// A bug, for the contract to find.
    mistakes_or_for_add: bool,
}

impl Default for Toy {
    fn default() -> Self {
        Self { chip: Chip { has_multiply: true, immediate_bits: 12 }, mistakes_or_for_add: false }
    }
}

impl Toy {
    fn plain() -> Self {
        Self { chip: Chip { has_multiply: false, immediate_bits: 4 }, ..Self::default() }
    }
}

fn fits(number: i64, bits: u32) -> bool {
    matches!(number >> (bits - 1), 0 | -1)
}

impl Hooks for Toy {
    fn subtarget(&self) -> &Chip {
        &self.chip
    }

    fn split_address(&mut self, dag: &mut Dag, value: Value) -> Option<(Value, i64)> {
        let or = dag.as_node(value, Opcode::OR).filter(|_| self.mistakes_or_for_add);
        let sum = dag
            .as_node(value, Opcode::ADD)
            .or(or)
            .and_then(|[base, offset]| Some((base, dag.as_signed(offset)?)));
        Some(match sum {
            Some((base, offset)) if fits(offset, self.chip.immediate_bits) => (base, offset),
            // The new nodes must be selected too.
            Some((base, offset)) => {
                let page = dag.constant(ValueType::I32, offset as u64 & !7);
                (dag.node(Opcode::ADD, ValueType::I32, &[base, page]), offset & 7)
            }
            None => (value, 0),
        })
    }

    fn count_bits(&mut self, dag: &mut Dag, node: Value) -> Result<Option<Results>, Refusal> {
        if dag.ty(node) == ValueType::I64 {
            return Err(Refusal::new("there is no wide bit count"));
        }
        let count = dag.as_unsigned(dag.operand(node, 0)).map(u64::count_ones);
        Ok(count.map(|count| Results::from_slice(&[dag.constant(ValueType::I32, count.into())])))
    }

    fn check_shift(
        &mut self,
        function: &mut MachineFunction,
        inst: &mut MachineInst,
    ) -> Result<(), Refusal> {
        match &mut inst.operands_mut(function)[2] {
            Operand::Immediate(0) => Err(Refusal::new("a rotation needs an amount")),
            Operand::Immediate(amount) => {
                *amount &= 31;
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

#[test]
fn a_broken_contract_has_a_counterexample() {
    use isel_runtime::oracle::contract::{Contract, Term};
    let term = Term::Node(Opcode::ADD, &[Term::Result(0), Term::Result(1)]);
    let contract = Contract { complex: 0, results: 2, types: &[ValueType::I32], term };
    let hooks = [Toy::default(), Toy { mistakes_or_for_add: true, ..Toy::default() }];
    snapbox::assert_data_eq!(
        contract.check(&TABLES, hooks.map(Bound)).unwrap_err(),
        snapbox::str![[r#"
address breaks its contract with hooks 1:
  matched  (or:i32 (sub:i32 NO_UNSIGNED_WRAP x1, 0x3c), 0xffffffff)
  contract (add:i32 (sub:i32 NO_UNSIGNED_WRAP x1, 0x3c), 0xffffffff)
  with x0.. = 0x9, 0x22dfb8dfa9cd9048, 0x4cf2cf252bcd21a8, 0x1001 these are 0xffffffff and 0xa9cd900b
"#]]
    );
}

#[test]
fn its_tables_agree_with_the_plain_matcher() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/patterns/toy/toy.td");
    let tally = crate::differential::compare(
        &isel_dsl::source::Input::Path(path.into()),
        &Default::default(),
        40,
    );
    let tally = tally.unwrap_or_else(|why| panic!("{why}"));
    assert!(
        tally.winners * 10 >= tally.patterns * 9,
        "{} of {} won",
        tally.winners,
        tally.patterns
    );
}
