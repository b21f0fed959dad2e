//! Walks the tree of one root opcode until a pattern is accepted.

use super::graph::{Graph, Recipe, Step};
use super::{Callbacks, Matcher, Observer, Rejection, Site};
use crate::table::format::{Case, List, Op, Probe, type_at};
use crate::{Dag, Opcode, PatternId, Value, ValueType};
use smallvec::SmallVec;

/// What the winning pattern does.
pub(super) enum Outcome<'t> {
    /// Follows the recipe that starts with this step. Its arguments are in `Matcher::values`.
    Replace(u32),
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
        if self.graph.steps.is_empty() || self.graph.keeps_conditions != O::WANTS_REJECTIONS {
            self.graph.reset(&self.tables.program, O::WANTS_REJECTIONS);
        }
        self.slots[0] = root;
        // The tree may put a pattern before better ones that a built-in check rules out. For an
        // observer, the search goes on after the winner to find those checks.
        let (mut at, mut winner) = (tree, None);
        while let Some(step) = self.graph.steps.get(at as usize) {
            let fallback = step.fallback;
            match step.op {
                Op::Test { .. } | Op::Complex { .. } | Op::Accept { .. } | Op::Refuse { .. }
                    if O::WANTS_REJECTIONS && winner.is_some() => {}
                Op::Try { .. } => {
                    let slots = self.graph.decode(&self.tables.program, at);
                    self.slots.resize(self.slots.len().max(slots), root);
                    continue;
                }
                Op::Switch { probe, slot, cases } => {
                    let key = probe.key(dag, self.slot(slot));
                    if O::WANTS_REJECTIONS {
                        for case in Case::all(cases).filter(|case| Some(case.key) != key) {
                            let check = Op::Is { probe, slot, key: case.key };
                            let rest = (step.end + case.offset) as usize;
                            observer.rejected(dag, &Rejection::new(self, check, rest));
                        }
                    }
                    if let Some(case) = key.and_then(|key| find_case(cases, key)) {
                        at = step.next + case as u32;
                        continue;
                    }
                }
                Op::Refuse { pattern, message } => {
                    winner = Some((PatternId(pattern), Outcome::Refuse(message)));
                    if !O::WANTS_REJECTIONS {
                        break;
                    }
                }
                op @ Op::Accept { pattern, arguments, folded, .. } => {
                    let (start, recipe) =
                        (step.start as usize, self.graph.recipes[step.next as usize]);
                    if self.accept(dag, recipe, arguments, folded) {
                        winner = Some((PatternId(pattern), Outcome::Replace(recipe.first_step)));
                        if !O::WANTS_REJECTIONS {
                            break;
                        }
                    } else if O::WANTS_REJECTIONS {
                        observer.rejected(dag, &Rejection::new(self, op, start));
                    }
                }
                _ => {
                    if check(step, &mut self.slots, &self.types, &self.graph, dag, callbacks) {
                        at = step.next;
                        continue;
                    }
                    if O::WANTS_REJECTIONS {
                        observer.rejected(dag, &Rejection::new(self, step.op, step.end as usize));
                    }
                }
            }
            at = fallback;
        }
        winner
    }

    #[inline(always)]
    pub(super) fn slot(&self, slot: u32) -> Value {
        self.slots[slot as usize]
    }

    /// Whether the recipe can replace what was matched.
    #[inline(always)]
    fn accept(&mut self, dag: &Dag, recipe: Recipe, arguments: List<'_>, folded: List<'_>) -> bool {
        let (root, replaced) = (self.slot(0), recipe.replaced as usize);
        let is_used = |number| dag.use_count(dag.result(root, number)) != 0;
        if dag.results(root).len() > replaced
            && (replaced..dag.data_result_count(root)).any(is_used)
        {
            return false;
        }
        let slot = |slot| self.slots[slot as usize];
        self.values.clear();
        arguments.iter().for_each(|argument| self.values.push(slot(argument)));
        self.rest.clear();
        if let Some(listed) = recipe.listed {
            self.rest.extend_from_slice(&dag.operands(root)[listed as usize..]);
        }
        let taken = self.values.iter().chain(&self.rest).copied();
        self.fold.plan(dag, root, folded.iter().map(slot), taken)
    }
}

/// Runs an operation that either holds or fails.
#[inline(always)]
fn check(
    step: &Step<'_>,
    slots: &mut [Value],
    types: &[ValueType],
    graph: &Graph<'_>,
    dag: &mut Dag,
    callbacks: &mut (impl Callbacks + ?Sized),
) -> bool {
    let at = |slot: u32| slots[slot as usize];
    match step.op {
        Op::Is { probe, slot, key } => probe.key(dag, at(slot)) == Some(key),
        Op::Opcode { slot, key } => Probe::Opcode.key(dag, at(slot)) == Some(key),
        Op::Type { slot, ty } => dag.ty(at(slot)) == types[ty as usize],
        Op::Operands { slot, count } => {
            let operands = dag.operands(at(slot));
            append(
                &mut slots[step.slots as usize..],
                (operands.len() == count as usize).then_some(operands),
            )
        }
        Op::LeadingOperands { slot, count } => {
            let operands = dag.operands(at(slot)).get(..count as usize);
            append(&mut slots[step.slots as usize..], operands)
        }
        Op::Result { slot, number } => {
            let (node, number) = (at(slot), number as usize);
            number < dag.data_result_count(node)
                && append(&mut slots[step.slots as usize..], Some(&[dag.result(node, number)]))
        }
        Op::Same { slot, other } => at(slot) == at(other),
        Op::Integer { slot, least, most, step } => {
            let ty = type_at(dag, at(slot));
            let is_integer = ty.is_int() && !ty.is_vector();
            is_integer && (least..=most).contains(&ty.bits()) && ty.bits().is_multiple_of(step)
        }
        Op::SameType { slot, other } => type_at(dag, at(slot)) == type_at(dag, at(other)),
        Op::Constant { slot, bits } => {
            let value = at(slot);
            dag.as_bits(value).is_some_and(|own| dag.ty(value).sign_extend(own) == bits as i64)
        }
        Op::Splat { slot, bits } => is_splat(dag, at(slot), bits),
        Op::Filled { slot, bit } => is_filled(dag, at(slot), bit != 0),
        Op::Uses { slot, count } => dag.use_count(dag.node_of(at(slot))) == count,
        Op::Unshared { slot } => {
            let node = at(slot);
            let results = dag.results(node).take(dag.data_result_count(node));
            results.map(|result| dag.use_count(result)).sum::<u32>() == 1
        }
        Op::AddressSpace { slot, spaces } => dag
            .memory(at(slot))
            .is_some_and(|memory| spaces.iter().any(|space| space == memory.address_space)),
        Op::Aligned { slot, bytes } => {
            dag.memory(at(slot)).is_some_and(|memory| u64::from(memory.align()) >= bytes)
        }
        Op::Ordering { slot, orderings } => {
            dag.memory(at(slot)).is_some_and(|memory| orderings >> memory.ordering as u8 & 1 != 0)
        }
        Op::Condition { condition } => graph.meets(condition),
        Op::Test { slot, test, operands: List([]) } => callbacks.test(test, dag, at(slot), &[]),
        Op::Test { slot, test, operands } => {
            let operands: SmallVec<[Value; 8]> = operands.iter().map(&at).collect();
            callbacks.test(test, dag, at(slot), &operands)
        }
        Op::Complex { slot, parent, complex, count } => {
            let site = Site { value: at(slot), parent: at(parent), root: at(0) };
            let results = &mut slots[step.slots as usize..][..count as usize];
            results.fill(site.value);
            callbacks.complex(complex, dag, site, results)
        }
        Op::Try { .. } | Op::Switch { .. } | Op::Accept { .. } | Op::Refuse { .. } => {
            unreachable!("the search runs these itself")
        }
    }
}

#[inline(always)]
fn append(free_slots: &mut [Value], values: Option<&[Value]>) -> bool {
    // A call to memcpy costs more than a few words do.
    match (free_slots, values) {
        (_, None) => return false,
        ([first, ..], Some(&[only])) => *first = only,
        ([first, second, ..], Some(&[left, right])) => (*first, *second) = (left, right),
        (free_slots, Some(values)) => free_slots[..values.len()].copy_from_slice(values),
    }
    true
}

/// The position of the case with this key.
#[inline(always)]
fn find_case(cases: &[u8], key: u32) -> Option<usize> {
    let (cases, _) = cases.as_chunks::<{ Case::SIZE }>();
    let key_of = |case: &[u8; Case::SIZE]| Case::get(case, 0).key;
    if cases.len() <= 6 {
        return cases.iter().position(|case| key_of(case) == key);
    }
    cases.binary_search_by_key(&key, key_of).ok()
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
