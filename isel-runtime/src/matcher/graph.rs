//! The table's trees as one subtarget runs them.
//!
//! Where a failed check leads, and how many slots are in use there, follows from its place in the
//! tree. So each operation is decoded once, when a search first reaches it, into a step that links
//! to its successors. `Try`s and conditions leave no step.

use crate::table::format::{self, Case, Op, Program, Reader, Root};

/// The link to no step: the search has failed.
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Step<'t> {
    /// A `Try` marks a step that is not decoded yet.
    pub op: Op<'t>,
    /// Where in the table the operation starts, and where it ends.
    pub start: u32,
    pub end: u32,
    /// The slots in use before it.
    pub slots: u32,
    /// The step after success. A switch has one for each case, from this one on. An `Accept` has its
    /// position in [`Graph::recipes`].
    pub next: u32,
    /// The step after failure.
    pub fallback: u32,
}

/// What a winning pattern does with the root.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    /// How many of its results are replaced.
    pub replaced: u32,
    /// How many of its operands the pattern lists, if the others are handed on.
    pub listed: Option<u32>,
    /// Where it starts in [`Graph::recipe_steps`].
    pub first_step: u32,
}

#[derive(Default)]
pub(super) struct Graph<'t> {
    /// Whether the subtarget has each predicate, and whether it meets each condition.
    pub predicates: Vec<bool>,
    pub conditions: Vec<bool>,
    /// Whether conditions are steps after all, for an observer to hear of them.
    pub keeps_conditions: bool,
    /// The first step of each tree, in the order of the roots, and then all others.
    pub steps: Vec<Step<'t>>,
    pub recipes: Vec<Recipe>,
    pub recipe_steps: Vec<format::Step<'t>>,
}

fn undecoded<'t>(start: u32, slots: u32, fallback: u32) -> Step<'t> {
    Step { op: Op::Try { skip: 0 }, start, end: start, slots, next: NOWHERE, fallback }
}

impl<'t> Graph<'t> {
    /// Forgets all that was decoded.
    #[cold]
    pub fn reset(&mut self, program: &Program<'t>, keeps_conditions: bool) {
        self.keeps_conditions = keeps_conditions;
        self.steps.clear();
        self.recipes.clear();
        self.recipe_steps.clear();
        self.steps.extend(Root::all(program.roots).map(|root| undecoded(root.offset, 1, NOWHERE)));
    }

    pub fn meets(&self, condition: u32) -> bool {
        *self.conditions.get(condition as usize).expect("call resolve_predicates first")
    }

    /// Decodes a step, and gives the number of slots in use after it.
    #[inline(never)]
    pub fn decode(&mut self, program: &Program<'t>, index: u32) -> usize {
        // A step whose condition fails becomes a copy of its fallback.
        let (mut failed, mut current) = (Vec::new(), index);
        let (step, slots) = loop {
            match self.steps.get(current as usize) {
                None => break (never(), 0),
                Some(Step { op: Op::Try { .. }, .. }) => {}
                Some(&step) => break (step, 0),
            }
            failed.push(current);
            match self.read(program, self.steps[current as usize]) {
                Ok(decoded) => break decoded,
                Err(fallback) => current = fallback,
            }
        };
        failed.into_iter().for_each(|index| self.steps[index as usize] = step);
        slots as usize
    }

    /// The first operation that examines the DAG with the slots after it, or else where to go.
    fn read(&mut self, program: &Program<'t>, from: Step<'t>) -> Result<(Step<'t>, u32), u32> {
        let Step { slots, mut fallback, .. } = from;
        let mut code = Reader::new(program.code, from.start as usize);
        loop {
            let (start, op) = (code.at as u32, code.read());
            let (end, mut next) = (code.at as u32, self.steps.len() as u32);
            let after = match op {
                Op::Try { skip } => {
                    self.steps.push(undecoded(end + skip, slots, fallback));
                    fallback = next;
                    continue;
                }
                Op::Condition { condition } if !self.keeps_conditions => {
                    if self.meets(condition) {
                        continue;
                    }
                    return Err(fallback);
                }
                Op::Operands { count, .. }
                | Op::LeadingOperands { count, .. }
                | Op::Complex { count, .. } => slots + count,
                Op::Result { .. } => slots + 1,
                _ => slots,
            };
            match op {
                Op::Switch { cases, .. } => self.steps.extend(
                    Case::all(cases).map(|case| undecoded(end + case.offset, slots, fallback)),
                ),
                Op::Accept { recipe, .. } => {
                    next = self.read_recipe(Reader::new(program.recipes, recipe as usize));
                }
                Op::Refuse { .. } => {}
                _ => self.steps.push(undecoded(end, after, fallback)),
            }
            return Ok((Step { op, start, end, slots, next, fallback }, after));
        }
    }

    /// Gives its position in [`Self::recipes`].
    fn read_recipe(&mut self, mut code: Reader<'t>) -> u32 {
        let (replaced, listed) = (code.read(), code.read::<u32>().checked_sub(1));
        self.recipes.push(Recipe { replaced, listed, first_step: self.recipe_steps.len() as u32 });
        loop {
            let step = code.read();
            self.recipe_steps.push(step);
            if matches!(step, format::Step::Finish { .. }) {
                return self.recipes.len() as u32 - 1;
            }
        }
    }
}

/// A step that ends the search, whether it holds or not.
fn never<'t>() -> Step<'t> {
    Step { op: Op::Same { slot: 0, other: 0 }, ..undecoded(0, 1, NOWHERE) }
}
