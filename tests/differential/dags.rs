//! Makes a DAG in the shape of a pattern, with small changes that keep each node well typed.

use std::collections::HashMap;

use fastrand::Rng;
use isel_dsl::Analysis;
use isel_dsl::model::{OperatorId, Properties, Rule, TypeId};
use isel_dsl::patterns::{Mark, Name, NodeId, Op, Pattern};
use isel_dsl::table::{Numbering, numbered, orderings, widening};
use isel_runtime::{
    AtomicOrdering, CondCode, Dag, Extension, MemFlags, MemOperand, NodeSpec, Opcode, PhysReg,
    Value, ValueType,
};

const OTHER_TYPES: [ValueType; 4] = [ValueType::I8, ValueType::I32, ValueType::I64, ValueType::F32];

pub struct Maker<'a> {
    analysis: &'a Analysis,
    numbering: &'a Numbering,
    /// The sources that may stand in for a value of each type.
    donors: HashMap<ValueType, Vec<NodeId>>,
}

impl<'a> Maker<'a> {
    pub fn new(analysis: &'a Analysis, numbering: &'a Numbering) -> Self {
        let mut maker = Self { analysis, numbering, donors: HashMap::new() };
        for (_, pattern) in numbered(analysis, numbering) {
            maker.donors.entry(maker.type_of(pattern.source)).or_default().push(pattern.source);
        }
        maker
    }

    /// Fills `dag`, and returns the node to match.
    pub fn make(&self, dag: &mut Dag, pattern: &Pattern, rng: Rng, mutates: bool) -> Value {
        dag.clear();
        let chains = vec![dag.entry()];
        let mut draft = Draft {
            maker: self,
            dag,
            rng,
            mutates,
            grafts: 3,
            names: HashMap::new(),
            chains,
            values: vec![],
        };
        let ty = self.type_of(pattern.source);
        let root = match (self.analysis.patterns.trees[pattern.source].op, pattern.root) {
            (Op::Complex(_) | Op::ComplexLeaf(_), Some(operator)) => draft.bare(operator, ty),
            _ => draft.faithful(pattern.source, ty),
        };
        draft.use_some(root);
        root
    }

    fn ty(&self, ty: TypeId) -> ValueType {
        self.numbering.types[ty].unwrap_or(ValueType::I64)
    }

    fn type_of(&self, id: NodeId) -> ValueType {
        self.analysis.patterns.trees.types(id).first().map_or(ValueType::CHAIN, |&ty| self.ty(ty))
    }

    /// Whether the tables may take the type at a position for granted, or another from it.
    fn is_bound(&self, operator: OperatorId, position: usize) -> bool {
        self.analysis.model.operators[operator].constraints.iter().any(
            |constraint| match constraint.rule {
                Rule::Is(_) => constraint.position == position,
                Rule::SameAs(other) => constraint.position == position || other == position,
                _ => false,
            },
        )
    }
}

struct Draft<'a> {
    maker: &'a Maker<'a>,
    dag: &'a mut Dag,
    rng: Rng,
    mutates: bool,
    /// How many more sources of other patterns may be put in.
    grafts: u32,
    names: HashMap<Name, Value>,
    chains: Vec<Value>,
    values: Vec<Value>,
}

impl Draft<'_> {
    fn mutation(&mut self, one_in: u32) -> bool {
        self.mutates && self.rng.u32(..one_in) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn use_some(&mut self, root: Value) {
        let last = self.dag.results(root).last();
        let mut used: Vec<_> = last.into_iter().collect();
        for value in self.dag.results(root).chain(self.values.clone()).chain(self.chains.clone()) {
            if self.mutation(if self.dag.node_of(value) == root { 2 } else { 8 }) {
                used.push(value);
            }
        }
        let user = self.dag.node(Opcode::TOKEN_FACTOR, ValueType::CHAIN, &used);
        self.dag.set_root(user);
    }

    fn value(&mut self, id: NodeId) -> Value {
        let (ty, name) = (self.maker.type_of(id), self.maker.analysis.patterns.trees[id].name);
        let known = name.and_then(|name| self.names.get(&name).copied());
        if let Some(known) = known.filter(|&known| self.dag.ty(known) == ty && !self.mutation(6)) {
            return known;
        }
        let value = if ty.is_data() && self.mutation(12) {
            self.anything(ty)
        } else {
            self.faithful(id, ty)
        };
        self.names.extend(name.map(|name| (name, value)));
        self.values.push(value);
        value
    }

    fn anything(&mut self, ty: ValueType) -> Value {
        let earlier = self.values.iter().rev().copied().find(|&value| self.dag.ty(value) == ty);
        match (self.rng.u32(..6), self.maker.donors.get(&ty), earlier) {
            (0 | 1, Some(donors), _) if self.mutates && self.grafts > 0 && ty.is_data() => {
                self.grafts -= 1;
                let (names, donor) = (std::mem::take(&mut self.names), self.pick(donors));
                let value = self.faithful(donor, ty);
                self.names = names;
                value
            }
            (2, ..) if self.mutates && ty.is_data() => self.number(ty, None),
            (3, _, Some(earlier)) if self.mutates => earlier,
            _ => self.dag.register(ty, PhysReg::new(self.dag.value_count() as u16)),
        }
    }

    fn number(&mut self, ty: ValueType, wanted: Option<i64>) -> Value {
        let other = self.pick(&[0, 1, -1, 2, 16, 255, 1 << 31, 1 << 32]);
        let number = wanted.filter(|_| !self.mutation(8)).unwrap_or(other) as u64;
        if !ty.is_vector() && self.mutation(8) {
            self.dag.target_constant(ty, number)
        } else {
            self.dag.constant(ty, number)
        }
    }

    fn faithful(&mut self, id: NodeId, ty: ValueType) -> Value {
        let trees = &self.maker.analysis.patterns.trees;
        match trees[id].op {
            Op::Operator(operator) => self.operator(id, operator),
            Op::Pick(result) => {
                let node = self.faithful(trees.children(id)[0], ty);
                let other = self.dag.results(node).find(|&x| self.dag.ty(x) == ty);
                other.filter(|_| self.mutation(4)).unwrap_or(self.dag.result(node, result as usize))
            }
            Op::Integer(number) => self.number(ty, Some(number)),
            Op::AllOnes | Op::AllZeros => {
                let bits = Some(-i64::from(trees[id].op == Op::AllOnes));
                if !self.mutation(3) {
                    return self.number(ty, bits);
                }
                let other = self.number(ValueType::V2I16, bits);
                self.dag.node(Opcode::BITCAST, ty, &[other])
            }
            Op::Type(named) => {
                let named =
                    if self.mutation(6) { self.pick(&OTHER_TYPES) } else { self.maker.ty(named) };
                self.dag.value_type(named)
            }
            Op::CondCode(code) => {
                let (code, other) =
                    (self.maker.numbering.cond_codes[code], CondCode::from_raw(self.rng.u8(..24)));
                let code = code.filter(|_| !self.mutation(4)).unwrap_or(other);
                self.dag.cond_code(code)
            }
            _ => self.anything(ty),
        }
    }

    /// A node for a complex pattern at the root. The types that its profile fixes are all its own.
    fn bare(&mut self, operator: OperatorId, ty: ValueType) -> Value {
        let count = self.maker.analysis.model.operators[operator].operands.unwrap_or(2);
        let operands: Vec<_> = (0..count).map(|_| self.anything(ty)).collect();
        self.dag.node(self.maker.numbering.opcodes[operator], ty, &operands)
    }

    fn operator(&mut self, id: NodeId, operator: OperatorId) -> Value {
        let (maker, trees) = (self.maker, &self.maker.analysis.patterns.trees);
        let (declared, opcode) =
            (&maker.analysis.model.operators[operator], maker.numbering.opcodes[operator]);
        let mut types: Vec<_> = trees.types(id).iter().map(|&ty| maker.ty(ty)).collect();
        let mut operands = Vec::new();
        for (index, &child) in trees.children(id).iter().enumerate() {
            let retypes = self.mutation(16) && !maker.is_bound(operator, declared.results + index);
            let other = self.pick(&OTHER_TYPES);
            operands.push(if retypes { self.anything(other) } else { self.value(child) });
        }
        let properties = declared.properties;
        if (properties.contains(Properties::VARIADIC) || declared.operands.is_none())
            && self.mutation(6)
        {
            operands.push(self.anything(ValueType::I32));
        }
        if types.len() > 1 && !maker.is_bound(operator, 1) && self.mutation(8) {
            types[1] = self.pick(&OTHER_TYPES);
        }
        let mut spec = NodeSpec::new(opcode, &types, &operands);
        if properties.contains(Properties::HAS_CHAIN) || types.is_empty() {
            spec.chain = Some(self.chain());
        }
        if properties.contains(Properties::IN_GLUE)
            || properties.contains(Properties::OPT_IN_GLUE) && self.mutation(2)
        {
            let source = self.dag.build(
                NodeSpec::new(Opcode::COPY_TO_REG, &[], &[]).chain(self.dag.entry()).giving_glue(),
            );
            spec.glue = self.dag.glue_result(source);
        }
        spec.gives_glue = properties.contains(Properties::OUT_GLUE);
        if properties.contains(Properties::MEM_OPERAND) {
            let whole = types.first().copied().or(operands.first().map(|&x| self.dag.ty(x)));
            spec.memory = Some(self.memory(id, whole.unwrap_or(ValueType::I32)));
        } else if operands.is_empty() && opcode != Opcode::UNDEF {
            spec.payload = self.pick(&[0, 1, 2, 16]) & types.first().map_or(0, |ty| ty.mask());
        }
        let node = self.dag.build(spec);
        self.chains.extend(self.dag.chain_result(node));
        node
    }

    fn chain(&mut self) -> Value {
        let chains = self.chains.clone();
        let (last, other) = (chains[chains.len() - 1], self.pick(&chains));
        match self.rng.u32(..5) {
            0 if self.mutates => other,
            1 if self.mutates => self.dag.token_factor(&[last, other]),
            2 if self.mutates => self.dag.build(NodeSpec::new(Opcode::TRAP, &[], &[]).chain(last)),
            _ => last,
        }
    }

    fn memory(&mut self, id: NodeId, whole: ValueType) -> MemOperand {
        let Analysis { model, patterns, .. } = self.maker.analysis;
        let mut memory = MemOperand::new(whole, MemFlags::LOAD, 0, 16);
        for mark in patterns.trees.marks(id) {
            let &Mark::Test { fragment, .. } = mark else { continue };
            let Some(test) =
                model.fragments[fragment].test.as_ref().and_then(|x| x.memory.as_ref())
            else {
                continue;
            };
            memory.extension = test.extension.map_or(memory.extension, widening);
            if test.truncating == Some(true) && memory.ty == whole {
                memory.ty = ValueType::I1;
            }
            memory.ty = test
                .scalar_memory_type
                .map_or(memory.ty, |ty| whole.with_element(self.maker.ty(ty)));
            memory.ty = test.memory_type.map_or(memory.ty, |ty| self.maker.ty(ty));
            memory.address_space = test
                .address_spaces
                .iter()
                .flatten()
                .copied()
                .last()
                .unwrap_or(memory.address_space);
            memory.base_align = test.min_alignment.map_or(memory.base_align, |bytes| bytes as u32);
            memory.ordering =
                test.orderings.and_then(|set| orderings(set).last()).unwrap_or(memory.ordering);
        }
        match self.rng.u32(..12) {
            _ if !self.mutates => {}
            0 => {
                memory.extension =
                    self.pick(&[Extension::None, Extension::Any, Extension::Sign, Extension::Zero])
            }
            1 => memory.ty = self.pick(&OTHER_TYPES),
            2 => memory.address_space = self.rng.u32(..6),
            3 => memory.base_align = 1 << self.rng.u32(..4),
            4 => memory.ordering = self.pick(&[AtomicOrdering::Monotonic, AtomicOrdering::Acquire]),
            _ => {}
        }
        memory
    }
}
