//! Builds the result of the pattern that won, and puts it in the place of the matched nodes.

use super::{Callbacks, Matcher};
use crate::table::format::{Input, Leaf, List, Role, Step, fits, type_at};
use crate::{
    Dag, InstId, NodeFlags, NodeSpec, Opcode, PhysReg, Refusal, Results, Value, ValueType,
};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// The flags that hold for every part of a floating-point computation.
const FLOAT_FLAGS: NodeFlags = NodeFlags::FAST.union(NodeFlags::STRICT);
const DIVERGENCE_FLAGS: NodeFlags = NodeFlags::DIVERGENT.union(NodeFlags::UNIFORM);

/// What the next node of a result can take over.
struct Inherited {
    root: Value,
    flags: NodeFlags,
    chain: Option<Value>,
    glue_in: Option<Value>,
    glue_out: Option<Value>,
    /// The glue of the last node that is ordered.
    order: Option<Value>,
    /// The match has no chain, glue or memory.
    is_plain: bool,
    /// The root may be among the values at hand.
    has_root: bool,
}

impl Matcher<'_> {
    /// An error is the end of a sentence about the pattern.
    pub(super) fn follow(
        &mut self,
        first_step: u32,
        dag: &mut Dag,
        root: Value,
        callbacks: &mut (impl Callbacks + ?Sized),
    ) -> Result<(), Refusal> {
        let chain = (!self.fold.chains.is_empty()).then(|| dag.token_factor(&self.fold.chains));
        let flags = dag.flags(root) - DIVERGENCE_FLAGS;
        let (glue_in, fold) = (self.fold.glue, &self.fold);
        let is_plain = chain.is_none()
            && fold.nodes.is_empty()
            && fold.accesses.is_empty()
            && !dag.is_glued(root);
        let has_root = self.values.contains(&root);
        let mut inherited = Inherited {
            root,
            flags,
            chain,
            glue_in,
            glue_out: None,
            order: None,
            is_plain,
            has_root,
        };
        let mut next = first_step as usize;
        loop {
            next += 1;
            let value = match self.graph.recipe_steps[next - 1] {
                Step::Constant { ty, immediate, bits } => {
                    constant(dag, self.types[ty as usize], immediate, (bits as i64).into())?
                }
                Step::Convert { input, immediate } => {
                    let input = self.input(dag, input);
                    convert(dag, input, immediate)
                }
                Step::Compute { transform, ty, immediate, inputs } => {
                    self.gather(dag, inputs);
                    let number = callbacks.compute(transform, dag, &self.operands);
                    let ty = self.types[ty as usize];
                    if !fits(number, ty.element_bits().clamp(1, 64)) {
                        let name = self.tables.program.transforms[transform as usize];
                        let why = format!("gets {number} from {name}, which does not fit in {ty}");
                        return Err(Refusal::new(why));
                    }
                    constant(dag, ty, immediate, number)?
                }
                Step::Transform { transform, input } => {
                    let input = self.input(dag, input);
                    callbacks.transform(transform, dag, input)
                }
                Step::InRegister { register, input } => {
                    let input = self.input(dag, input);
                    dag.in_reg(PhysReg::new(register as u16), input)
                }
                step @ (Step::Node { opcode: number, role, types, operands }
                | Step::Instruction { instruction: number, role, types, operands }) => {
                    let opcode = match step {
                        Step::Node { .. } => Opcode::from_index(number as usize),
                        _ => InstId(number).into(),
                    };
                    self.make_node(dag, opcode, role, types, operands, &mut inherited)?;
                    continue;
                }
                Step::Repeat { input } => {
                    let input = self.input(dag, input);
                    dag.frozen_if_undef(input)
                }
                Step::DropFlags { flags } => {
                    inherited.flags -= NodeFlags::from_bits_retain(flags as u16);
                    continue;
                }
                Step::BindType { ty, input, halves } => {
                    let input = self.input(dag, input);
                    let bits = type_at(dag, input).bits() * u32::from(halves) / 2;
                    self.types[ty as usize] = ValueType::int(bits);
                    continue;
                }
                Step::NameType { ty } => dag.value_type(self.types[ty as usize]),
                Step::Finish { results } => return self.finish(dag, results, &inherited),
            };
            inherited.has_root |= value == root;
            self.values.push(value);
        }
    }

    #[inline(always)]
    fn input(&self, dag: &mut Dag, input: u32) -> Value {
        match Input::decode(input) {
            Input::Value(index) => self.values[index as usize],
            Input::Leaf(index) => {
                let leaf = Leaf::get(self.tables.program.leaves, index as usize);
                let ty = self.types[usize::from(leaf.ty)];
                dag.leaf(Opcode::from_index(leaf.opcode.into()), ty, leaf.payload)
            }
        }
    }

    #[inline(always)]
    fn gather(&mut self, dag: &mut Dag, inputs: List<'_>) {
        self.operands.clear();
        // Most lists are two short numbers.
        if let &[first @ ..0x80, second @ ..0x80] = inputs.0 {
            let both = [self.input(dag, first.into()), self.input(dag, second.into())];
            return self.operands.extend_from_slice(&both);
        }
        for input in inputs.iter() {
            let value = self.input(dag, input);
            self.operands.push(value);
        }
    }

    #[inline(always)]
    fn make_node(
        &mut self,
        dag: &mut Dag,
        opcode: Opcode,
        role: Role,
        types: List<'_>,
        operands: List<'_>,
        inherited: &mut Inherited,
    ) -> Result<(), Refusal> {
        self.gather(dag, operands);
        if inherited.has_root && self.operands.contains(&inherited.root) {
            return Err(Refusal::new("has the node that it replaces as an operand of its result"));
        }
        // Most nodes have one result, and nothing to take over but the root's flags and divergence.
        let takes_more = Role::REST | Role::RESIZE | Role::ORDERED;
        if let (&[ty @ ..0x80], true) =
            (types.0, inherited.is_plain && !role.intersects(takes_more))
            && (opcode.instruction().is_some() || !role.contains(Role::CHAIN))
        {
            let types = [self.types[usize::from(ty)]];
            let at_hand = match opcode {
                _ if role.contains(Role::ROOT) => None,
                Opcode::EXTRACT_ELEMENT => half_at_hand(dag, types[0], &self.operands),
                _ if self.folds_constants => with_constant(dag, opcode, &self.operands),
                _ => None,
            };
            if let Some(value) = at_hand {
                self.values.push(value);
                return Ok(());
            }
            let mut spec = NodeSpec::new(opcode, &types, &self.operands);
            spec.flags = flags_for(dag, &spec, role, inherited);
            let node = plain_node(dag, &spec, role);
            inherited.has_root |= node == inherited.root;
            self.values.push(node);
            return Ok(());
        }
        inherited.has_root = true;
        self.make_any_node(dag, opcode, role, types, inherited)
    }

    #[inline(never)]
    fn make_any_node(
        &mut self,
        dag: &mut Dag,
        mut opcode: Opcode,
        role: Role,
        types: List<'_>,
        inherited: &mut Inherited,
    ) -> Result<(), Refusal> {
        if role.contains(Role::REST) {
            self.operands.extend_from_slice(&self.rest);
        }
        let (numbers, mut types) = (types, SmallVec::<[ValueType; 4]>::new());
        numbers.iter().for_each(|number| types.push(self.types[number as usize]));
        if role.contains(Role::RESIZE) {
            match types[0].bits().cmp(&dag.ty(self.operands[0]).bits()) {
                Ordering::Equal => {
                    self.values.push(self.operands[0]);
                    return Ok(());
                }
                Ordering::Less => opcode = Opcode::TRUNCATE,
                Ordering::Greater if opcode == Opcode::TRUNCATE => opcode = Opcode::ZERO_EXTEND,
                Ordering::Greater => {}
            }
        }
        let is_machine = opcode.instruction().is_some();
        let mut spec = NodeSpec::new(opcode, &types, &self.operands);
        spec.chain = inherited.chain.filter(|_| role.contains(Role::CHAIN));
        let is_on_chain = spec.chain.is_some();
        if types.is_empty() || role.contains(Role::CHAIN) && !is_machine {
            spec.chain.get_or_insert(dag.entry());
        }
        spec.glue = inherited.glue_in.take_if(|_| role.contains(Role::GLUE_IN));
        spec.gives_glue =
            role.contains(Role::GLUE_OUT) && dag.glue_result(inherited.root).is_some();
        if role.contains(Role::ORDERED) {
            spec.glue = inherited.order.or_else(|| spec.glue.or(inherited.glue_in.take()));
            spec.gives_glue = true;
        }
        // An instruction with no memory operand may access anything, which covers several accesses.
        if role.contains(Role::MEMORY) && (self.fold.accesses.len() == 1 || !is_machine) {
            spec.memory = self.fold.accesses.first().and_then(|&node| dag.memory(node)).copied();
        }
        spec.flags = flags_for(dag, &spec, role, inherited);
        if let ([_], None, None, false, None) =
            (spec.types, spec.chain, spec.glue, spec.gives_glue, &spec.memory)
        {
            self.values.push(plain_node(dag, &spec, role));
            return Ok(());
        }
        let node = dag.build(spec);
        self.values.extend(dag.results(node).take(types.len()));
        if is_on_chain {
            inherited.chain = dag.chain_result(node);
        }
        inherited.glue_out = dag.glue_result(node).or(inherited.glue_out);
        if role.contains(Role::ORDERED) {
            inherited.is_plain = false;
            inherited.order = inherited.glue_out;
        }
        Ok(())
    }

    #[inline(always)]
    fn finish(
        &mut self,
        dag: &mut Dag,
        results: List<'_>,
        inherited: &Inherited,
    ) -> Result<(), Refusal> {
        let root = inherited.root;
        if let (&[only @ ..0x80], true) =
            (results.0, inherited.is_plain && dag.results(root).len() == 1)
        {
            let only = self.input(dag, only.into());
            dag.replace(root, &[only]);
            return Ok(());
        }
        let glue = inherited.glue_out.or(inherited.glue_in);
        if glue.is_none() && dag.glue_result(root).is_some_and(|glue| dag.use_count(glue) > 0) {
            return Err(Refusal::new("gives no glue for the node's user"));
        }
        self.gather(dag, results);
        // A result that is the root itself is a loop, which the caller reports.
        if replace(dag, root, &self.operands, inherited.chain, glue) {
            for &node in &self.fold.nodes {
                replace(dag, node, &[], inherited.chain, None);
                self.fold.untouched_below = self.fold.untouched_below.min(self.fold.rank(node));
            }
        }
        Ok(())
    }
}

/// What an `extract_element` of these operands would simplify to. Each split of an integer asks for
/// several, so this spares the legalizer half of its steps.
#[inline(never)]
fn half_at_hand(dag: &mut Dag, ty: ValueType, operands: &[Value]) -> Option<Value> {
    let &[whole, index] = operands else { return None };
    let index = dag.as_unsigned(index).filter(|&it| it < 2)? as usize;
    if !ty.is_int() || ty.is_vector() || dag.ty(whole).bits() != 2 * ty.bits() {
        return None;
    }
    let halves = match dag.opcode(whole) {
        Opcode::CONSTANT => {
            let bits = dag.payload(whole).checked_shr(index as u32 * ty.bits());
            return Some(dag.constant(ty, bits.unwrap_or(0)));
        }
        Opcode::BITCAST => dag.as_node::<2>(dag.operand(whole, 0), Opcode::BUILD_VECTOR)?,
        _ => dag.as_node(whole, Opcode::BUILD_PAIR)?,
    };
    Some(halves[index]).filter(|&half| dag.ty(half) == ty && !dag.is_replaced(half))
}

/// What an operation with a zero, or a product with a power of two, would simplify to. The high half of a wide
/// integer is often one of those.
#[inline]
fn with_constant(dag: &mut Dag, opcode: Opcode, operands: &[Value]) -> Option<Value> {
    let is_absorbed = match opcode {
        Opcode::ADD | Opcode::OR | Opcode::XOR => false,
        Opcode::MUL | Opcode::MULHU | Opcode::AND => true,
        _ => return None,
    };
    let (constant, other) = match *operands {
        [other, constant] | [constant, other] if dag.opcode(constant) == Opcode::CONSTANT => {
            (constant, other)
        }
        _ => return None,
    };
    match dag.payload(constant) {
        0 => Some(if is_absorbed { constant } else { other }),
        factor @ 2.. if opcode == Opcode::MUL && factor.is_power_of_two() => {
            let amount = dag.constant(ValueType::I32, factor.ilog2().into());
            Some(dag.node(Opcode::SHL, dag.ty(other), &[other, amount]))
        }
        _ => None,
    }
}

/// A node with one result, and no chain, glue or memory.
#[inline(always)]
fn plain_node(dag: &mut Dag, spec: &NodeSpec<'_>, role: Role) -> Value {
    // The root had no equal, so an instruction of several operands that takes its place seldom has one.
    if spec.opcode.instruction().is_some() && role.contains(Role::ROOT) && spec.operands.len() > 1 {
        dag.unshared(spec.opcode, spec.types[0], spec.operands, spec.flags)
    } else {
        dag.plain(spec.opcode, spec.types[0], spec.operands, spec.flags)
    }
}

/// The node that takes the root's place is as divergent as that.
#[inline(always)]
fn flags_for(dag: &Dag, spec: &NodeSpec<'_>, role: Role, inherited: &Inherited) -> NodeFlags {
    let is_root = role.contains(Role::ROOT);
    let flags = match inherited.flags.is_empty() || is_root && spec.opcode.instruction().is_some() {
        true => inherited.flags,
        false => inherited_flags(dag, spec, inherited),
    };
    match dag.is_divergent(inherited.root) {
        divergent if !is_root || dag.diverges(&spec.flags(flags)) == divergent => flags,
        true => flags | NodeFlags::DIVERGENT,
        false => flags | NodeFlags::UNIFORM,
    }
}

#[inline]
fn inherited_flags(dag: &Dag, spec: &NodeSpec<'_>, inherited: &Inherited) -> NodeFlags {
    let Inherited { root, flags, .. } = *inherited;
    let operand_types = spec.operands.iter().map(|&operand| dag.ty(operand));
    let computes_on_floats = !spec.operands.is_empty()
        && operand_types.chain(spec.types.iter().copied()).any(ValueType::is_float);
    let is_float = |&value: &Value| dag.ty(value).is_float();
    let root_has_floats =
        dag.operands(root).iter().any(is_float) || dag.results(root).any(|x| is_float(&x));
    // A promise that says nothing of the root is not one to hand on.
    let hands_on = root_has_floats && dag.opcode(root).takes_fast_math_flags();
    match computes_on_floats {
        true if hands_on && spec.opcode.takes_fast_math_flags() => flags & FLOAT_FLAGS,
        true => flags & NodeFlags::STRICT,
        false => NodeFlags::empty(),
    }
}

/// Replaces a node. The results that nothing is given for are unused.
#[inline(always)]
fn replace(
    dag: &mut Dag,
    node: Value,
    data: &[Value],
    chain: Option<Value>,
    glue: Option<Value>,
) -> bool {
    let (count, nothing) = (dag.data_result_count(node), dag.entry());
    if data.len() == count && dag.results(node).len() == count {
        return dag.replace(node, data);
    }
    if data.len() < count {
        dag.unshare(node);
    }
    let mut results = Results::from_slice(data);
    results.resize(count, nothing);
    results.extend(dag.chain_result(node).map(|_| chain.unwrap_or(nothing)));
    results.extend(dag.glue_result(node).map(|_| glue.unwrap_or(nothing)));
    dag.replace(node, &results)
}

fn constant(dag: &mut Dag, ty: ValueType, immediate: u8, number: i128) -> Result<Value, Refusal> {
    if immediate != 0 {
        Ok(dag.target_constant(ty, number as u64))
    } else if number < 0 && ty.element_bits() > 64 {
        Err(Refusal::new(format!("makes {number}, which a constant of type {ty} cannot hold")))
    } else {
        Ok(dag.constant(ty, number as u64))
    }
}

fn convert(dag: &mut Dag, input: Value, immediate: u8) -> Value {
    match dag.as_bits(input) {
        Some(bits) if immediate != 0 => dag.target_constant(dag.ty(input), bits),
        Some(bits) => dag.constant(dag.ty(input), bits),
        None => input,
    }
}
