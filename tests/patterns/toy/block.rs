//! Builds one block, and takes it through rewriting, selection and emission.

use isel_runtime::*;

use super::{Bound, RegClass, TABLES, Toy, node};

pub const I32: ValueType = ValueType::I32;

pub struct Block {
    pub dag: Dag,
    pub chain: Value,
    pub hooks: Bound<Toy>,
    function: MachineFunction,
}

impl RegisterModel for Bound<Toy> {
    fn post_select(
        &mut self,
        hook: u16,
        function: &mut MachineFunction,
        inst: &mut MachineInst,
    ) -> Result<(), Refusal> {
        Callbacks::post_select(self, hook, function, inst)
    }
}

impl Block {
    /// An empty block, and its inputs.
    pub fn new<const N: usize>(types: [ValueType; N]) -> (Self, [Value; N]) {
        let (mut dag, mut function) = (Dag::new(&TABLES.description), MachineFunction::default());
        let inputs = types.map(|ty| {
            let class = if ty.bits() == 64 { RegClass::Pair } else { RegClass::Word };
            dag.copy_from_reg(ty, function.new_register(class), false)
        });
        (Self { chain: dag.entry(), dag, hooks: Bound(Toy::default()), function }, inputs)
    }

    pub fn number(&mut self, number: i64) -> Value {
        self.dag.constant(I32, number as u64)
    }

    /// A node with the type of its last but one operand, or of its only one.
    pub fn op(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        self.dag.node(opcode, self.dag.ty(operands[operands.len().saturating_sub(2)]), operands)
    }

    pub fn op_number(&mut self, opcode: Opcode, value: Value, number: i64) -> Value {
        let number = self.number(number);
        self.op(opcode, &[value, number])
    }

    /// Puts a node at the end of the chain.
    pub fn effect(&mut self, spec: NodeSpec<'_>) -> Value {
        let node = self.dag.build(spec.chain(self.chain));
        self.chain = self.dag.chain_result(node).unwrap();
        node
    }

    pub fn load_with(&mut self, address: Value, memory: MemOperand) -> Value {
        self.effect(NodeSpec::new(Opcode::LOAD, &[I32], &[address]).memory(memory))
    }

    pub fn load(&mut self, address: Value) -> Value {
        self.load_with(address, MemOperand::new(I32, MemFlags::LOAD, 0, 4))
    }

    pub fn store(&mut self, value: Value, address: Value) {
        let memory = MemOperand::new(I32, MemFlags::STORE, 0, 4);
        self.effect(NodeSpec::new(Opcode::STORE, &[], &[value, address]).memory(memory));
    }

    pub fn finish(&mut self, results: &[Value]) {
        let root = self.effect(NodeSpec::new(node::toy_return, &[], results));
        self.dag.set_root(root);
    }

    pub fn rewrite(&mut self, phase: Phase) -> Result<(), String> {
        let mut matcher = Matcher::new(&TABLES);
        matcher.resolve_predicates(&self.hooks);
        let step =
            |dag: &mut Dag, node| matcher.rewrite(phase, dag, node, &mut self.hooks, &mut ());
        Rewriter::default().run(&mut self.dag, step).map_err(|error| match error {
            RewriteError::Refused(_, why) => why.to_string(),
            RewriteError::Loop(_, rules) => {
                rules.iter().map(|&rule| format!("{}\n", TABLES.origin(rule))).collect()
            }
        })
    }

    /// The live nodes, a line each.
    pub fn nodes(&self) -> String {
        let dag = &self.dag;
        let nodes = (1..dag.value_count())
            .map(Value::from_index)
            .filter(|&x| dag.node_of(x) == x && dag.is_live(x));
        let line = |node| {
            let flags: String =
                dag.flags(node).iter_names().map(|(name, _)| format!(" {name}")).collect();
            format!(
                "{node:?}: {} {:?}{flags}\n",
                dag.describe(node, &TABLES.description),
                dag.inputs(node)
            )
        };
        nodes.map(line).collect()
    }

    /// The instructions that return `results`, or else the error.
    pub fn select(mut self, results: &[Value]) -> String {
        self.finish(results);
        self.instructions(&mut ()).unwrap_or_else(|error| error)
    }

    pub fn instructions(&mut self, observer: &mut impl Observer) -> Result<String, String> {
        let (mut matcher, description) = (Matcher::new(&TABLES), &TABLES.description);
        matcher.resolve_predicates(&self.hooks);
        let selected = matcher.select(&mut self.dag, &mut self.hooks, observer);
        let emitted = selected.and_then(|()| {
            let emitted = Emitter::default().emit(
                &self.dag,
                &[],
                description,
                &mut self.hooks,
                &mut self.function,
            );
            emitted.map_err(|(node, why)| (node, Some(why)))
        });
        emitted.map_err(|(node, why)| {
            let why = why.map_or("no pattern".to_owned(), |why| why.to_string());
            format!("{}: {why}", self.dag.describe(node, description))
        })?;
        Ok(self.function.instructions().map(|inst| self.line(inst)).collect())
    }

    fn line(&self, inst: &MachineInst) -> String {
        let description = &TABLES.description;
        let operands = inst.operands(&self.function).iter().map(|&operand| match operand {
            Operand::Register { register: Register::Physical(register), .. } => {
                description.register_name(register).to_owned()
            }
            Operand::Register { register: Register::Virtual(register), part, flags, .. } => {
                let class = flags
                    .contains(RegFlags::DEF)
                    .then(|| description.class(self.function.class_of(register)).name);
                let suffix = part.map(|part| description.subregister_name(part)).or(class);
                format!(
                    "%{}{}",
                    register.index(),
                    suffix.map_or(String::new(), |suffix| format!(":{suffix}"))
                )
            }
            Operand::Immediate(number) => number.to_string(),
            Operand::SubRegIndex(index) => description.subregister_name(index).to_owned(),
            other => format!("{other:?}"),
        });
        let flags = inst.flags.iter_names().map(|(name, _)| format!(" {name}"));
        let memory = inst
            .memory(&self.function)
            .map(|memory| format!(" ({} in {})", memory.ty, memory.address_space));
        let (name, operands) =
            (description.instruction(inst.opcode).name, operands.collect::<Vec<_>>().join(", "));
        format!(
            "{}\n",
            format!("{name} {operands}{}", flags.chain(memory).collect::<String>()).trim_end()
        )
    }
}
