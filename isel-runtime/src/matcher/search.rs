//! Walks the tree of one root opcode until a pattern is accepted.

use super::{Callbacks, Matcher, Observer, Rejection, Site};
use crate::table::format::{Case, List, Op, Probe, Reader};
use crate::{Dag, Opcode, PatternId, Value};
use smallvec::SmallVec;

/// What the winning pattern does.
pub(super) enum Outcome<'t> {
    /// Follows this recipe, whose arguments are in `Matcher::values`.
    Replace(Reader<'t>),
    Refuse(&'t [u8]),
}

impl<'t> Matcher<'t> {
    #[inline(always)]
    pub(super) fn search<O: Observer>(
        &mut self,
        tree: u32,
        dag: &mut Dag,
        root: Value,
        callbacks: &mut (impl Callbacks + ?Sized),
        observer: &mut O,
    ) -> Option<(PatternId, Outcome<'t>)> {
        let mut code = Reader::new(self.tables.program.code, tree as usize);
        self.alternatives.clear();
        self.slots.clear();
        self.slots.push(root);
        // The tree may put a pattern before better ones that a built-in check rules out. For an
        // observer, the search goes on after the winner to find those checks.
        let mut winner = None;
        loop {
            let start = code.at;
            match code.read() {
                Op::Test { .. } | Op::Complex { .. } | Op::Accept { .. } | Op::Refuse { .. }
                    if O::WANTS_REJECTIONS && winner.is_some() => {}
                Op::Try { skip } => {
                    self.alternatives.push((code.at as u32 + skip, self.slots.len() as u32));
                    continue;
                }
                Op::Switch { probe, slot, cases } => {
                    let key = probe.key(dag, self.slot(slot));
                    if O::WANTS_REJECTIONS {
                        for case in Case::all(cases).filter(|case| Some(case.key) != key) {
                            let check = Op::Is { probe, slot, key: case.key };
                            let rest = code.at + case.offset as usize;
                            observer.rejected(dag, &Rejection::new(self, check, rest));
                        }
                    }
                    if let Some(offset) = key.and_then(|key| find_case(cases, key)) {
                        code.at += offset as usize;
                        continue;
                    }
                }
                Op::Refuse { pattern, message } => {
                    winner = Some((PatternId(pattern), Outcome::Refuse(message)));
                    if !O::WANTS_REJECTIONS {
                        return winner;
                    }
                }
                op @ Op::Accept { pattern, recipe, arguments, folded } => {
                    if let Some(recipe) = self.accept(dag, recipe, arguments, folded) {
                        winner = Some((PatternId(pattern), Outcome::Replace(recipe)));
                        if !O::WANTS_REJECTIONS {
                            return winner;
                        }
                    } else if O::WANTS_REJECTIONS {
                        observer.rejected(dag, &Rejection::new(self, op, start));
                    }
                }
                op => {
                    if self.check(op, dag, callbacks) {
                        continue;
                    }
                    if O::WANTS_REJECTIONS {
                        observer.rejected(dag, &Rejection::new(self, op, code.at));
                    }
                }
            }
            let Some((next, slots)) = self.alternatives.pop() else { return winner };
            code.at = next as usize;
            self.slots.truncate(slots as usize);
        }
    }

    #[inline(always)]
    pub(super) fn slot(&self, slot: u32) -> Value {
        self.slots[slot as usize]
    }

    /// Runs an operation that either holds or fails.
    #[inline(always)]
    fn check(
        &mut self,
        op: Op<'_>,
        dag: &mut Dag,
        callbacks: &mut (impl Callbacks + ?Sized),
    ) -> bool {
        match op {
            Op::Is { probe, slot, key } => probe.key(dag, self.slot(slot)) == Some(key),
            Op::Opcode { slot, key } => Probe::Opcode.key(dag, self.slot(slot)) == Some(key),
            Op::Type { slot, ty } => dag.ty(self.slot(slot)) == self.types[ty as usize],
            Op::Operands { slot, count } => {
                let operands = dag.operands(self.slot(slot));
                self.append((operands.len() == count as usize).then_some(operands))
            }
            Op::LeadingOperands { slot, count } => {
                self.append(dag.operands(self.slot(slot)).get(..count as usize))
            }
            Op::Result { slot, number } => {
                let (node, number) = (self.slot(slot), number as usize);
                number < dag.data_result_count(node)
                    && self.append(Some(&[dag.result(node, number)]))
            }
            Op::Same { slot, other } => self.slot(slot) == self.slot(other),
            Op::Constant { slot, bits } => {
                let value = self.slot(slot);
                dag.as_bits(value).is_some_and(|own| dag.ty(value).sign_extend(own) == bits as i64)
            }
            Op::Splat { slot, bits } => is_splat(dag, self.slot(slot), bits),
            Op::Filled { slot, bit } => is_filled(dag, self.slot(slot), bit != 0),
            Op::Uses { slot, count } => dag.use_count(dag.node_of(self.slot(slot))) == count,
            Op::Unshared { slot } => {
                let node = self.slot(slot);
                let results = dag.results(node).take(dag.data_result_count(node));
                results.map(|result| dag.use_count(result)).sum::<u32>() == 1
            }
            Op::AddressSpace { slot, spaces } => dag
                .memory(self.slot(slot))
                .is_some_and(|memory| spaces.iter().any(|space| space == memory.address_space)),
            Op::Aligned { slot, bytes } => {
                dag.memory(self.slot(slot)).is_some_and(|memory| u64::from(memory.align()) >= bytes)
            }
            Op::Ordering { slot, orderings } => dag
                .memory(self.slot(slot))
                .is_some_and(|memory| orderings >> memory.ordering as u8 & 1 != 0),
            Op::Condition { condition } => {
                *self.conditions.get(condition as usize).expect("call resolve_predicates first")
            }
            Op::Test { slot, test, operands: List([]) } => {
                callbacks.test(test, dag, self.slot(slot), &[])
            }
            Op::Test { slot, test, operands } => {
                let operands: SmallVec<[Value; 8]> =
                    operands.iter().map(|x| self.slot(x)).collect();
                callbacks.test(test, dag, self.slot(slot), &operands)
            }
            Op::Complex { slot, parent, complex, count } => {
                let site =
                    Site { value: self.slot(slot), parent: self.slot(parent), root: self.slot(0) };
                let first = self.slots.len();
                self.slots.resize(first + count as usize, site.value);
                callbacks.complex(complex, dag, site, &mut self.slots[first..])
            }
            Op::Try { .. } | Op::Switch { .. } | Op::Accept { .. } | Op::Refuse { .. } => {
                unreachable!("the search runs these itself")
            }
        }
    }

    #[inline(always)]
    fn append(&mut self, values: Option<&[Value]>) -> bool {
        // A call to memcpy costs more than these few words do.
        values.inspect(|values| values.iter().for_each(|&value| self.slots.push(value))).is_some()
    }

    /// The steps of the recipe, if it can replace what was matched.
    fn accept(
        &mut self,
        dag: &Dag,
        recipe: u32,
        arguments: List<'_>,
        folded: List<'_>,
    ) -> Option<Reader<'t>> {
        let root = self.slot(0);
        let mut recipe = Reader::new(self.tables.program.recipes, recipe as usize);
        let replaced = recipe.read::<u32>() as usize;
        let mut surplus = replaced..dag.data_result_count(root);
        if surplus.any(|number| dag.use_count(dag.result(root, number)) != 0) {
            return None;
        }
        let slot = |slot| self.slots[slot as usize];
        self.values.clear();
        arguments.iter().for_each(|argument| self.values.push(slot(argument)));
        self.rest.clear();
        if let Some(listed) = recipe.read::<u32>().checked_sub(1) {
            self.rest.extend_from_slice(&dag.operands(root)[listed as usize..]);
        }
        let taken = self.values.iter().chain(&self.rest).copied();
        self.fold.plan(dag, root, folded.iter().map(slot), taken).then_some(recipe)
    }
}

#[inline(always)]
fn find_case(cases: &[u8], key: u32) -> Option<u32> {
    let (mut low, mut high) = (0, Case::count(cases));
    while high - low > 4 {
        let middle = low.midpoint(high);
        if Case::get(cases, middle).key <= key { low = middle } else { high = middle }
    }
    (low..high).map(|at| Case::get(cases, at)).find(|case| case.key == key).map(|case| case.offset)
}

/// Whether each lane is a constant with these bits. A lane's operand may be wider than the lane.
fn is_splat(dag: &Dag, vector: Value, bits: u64) -> bool {
    let ty = dag.ty(vector);
    // Constants wider than 64 bits are zero-extended, so none is negative.
    let representable = ty.element_bits() <= 64 || bits as i64 >= 0;
    let has_bits = |&lane| dag.as_bits(lane).is_some_and(|own| (own ^ bits) & ty.mask() == 0);
    matches!(dag.opcode(vector), Opcode::BUILD_VECTOR | Opcode::SPLAT_VECTOR)
        && representable
        && dag.operands(vector).iter().all(has_bits)
}

fn is_filled(dag: &Dag, mut vector: Value, set: bool) -> bool {
    while let Some([inner]) = dag.as_node(vector, Opcode::BITCAST) {
        vector = inner;
    }
    is_splat(dag, vector, if set { u64::MAX } else { 0 })
}
