//! Turns every live node of a DAG into machine nodes.

use super::{Callbacks, Matcher, Observer};
use crate::{Dag, InstId, Opcode, Refusal, Rewriter, Value};

/// The most nodes that selecting one node may give rise to, through hooks that make generic nodes.
const OFFSPRING_LIMIT: usize = 1 << 18;

impl Matcher<'_> {
    /// Replaces each live node by machine nodes, users before their operands. Read the result
    /// through [`Dag::resolve`], as the [`Emitter`](crate::Emitter) does.
    ///
    /// # Errors
    /// The first node that cannot be selected, with the reason unless no pattern matched.
    pub fn select(
        &mut self,
        dag: &mut Dag,
        callbacks: &mut (impl Callbacks + ?Sized),
        observer: &mut impl Observer,
    ) -> Result<(), (Value, Option<Refusal>)> {
        if cfg!(debug_assertions) {
            dag.verify(&self.tables.description).map_err(|(node, why)| (node, Some(why)))?;
        }
        if !dag.is_sorted() {
            let sorted = Rewriter::default().run(dag, |_, _| Ok(None::<()>));
            sorted.map_err(|_| (dag.root(), Some(Refusal::new("the graph has a cycle"))))?;
        }
        dag.forget_newly_used();
        self.late.clear();
        self.fold.ranks.clear();
        self.fold.ranks.resize(dag.value_count(), u32::MAX);
        (0..).zip(dag.sorted()).for_each(|(rank, node)| self.fold.ranks[node.index()] = rank);
        self.fold.untouched_below = u32::MAX;
        for rank in (0..dag.sorted().len() as u32).rev() {
            let sweep = dag.sorted()[rank as usize];
            if !is_pending(dag, sweep) {
                continue;
            }
            self.fold.untouched_below = self.fold.untouched_below.min(rank);
            self.select_node(dag, sweep, callbacks, observer).map_err(|why| (sweep, why))?;
            for offspring in 0.. {
                while let Some(node) = dag.pop_newly_used() {
                    if self.fold.rank(node) > rank && is_pending(dag, node) {
                        self.late.push(node);
                    }
                }
                let Some(node) = self.late.pop() else { break };
                if offspring == OFFSPRING_LIMIT {
                    return Err((sweep, Some(Refusal::new("hooks keep making nodes to select"))));
                }
                if is_pending(dag, node) {
                    self.select_node(dag, node, callbacks, observer).map_err(|why| (node, why))?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn select_node(
        &mut self,
        dag: &mut Dag,
        node: Value,
        callbacks: &mut (impl Callbacks + ?Sized),
        observer: &mut impl Observer,
    ) -> Result<(), Option<Refusal>> {
        let pattern = match self.tree(None, dag.opcode(node)) {
            Some(tree) => self.apply(tree, None, dag, node, callbacks, observer)?,
            None => None,
        };
        if pattern.is_none() {
            select_by_hook(dag, node, callbacks)?;
        }
        if dag.is_replaced(node) {
            return Ok(());
        }
        Err(Some(Refusal::new(match pattern {
            Some(pattern) => {
                format!("the pattern at {} selects it as itself", self.tables.origin(pattern))
            }
            None => "its hook selects it as itself".to_owned(),
        })))
    }
}

fn select_by_hook(
    dag: &mut Dag,
    node: Value,
    callbacks: &mut (impl Callbacks + ?Sized),
) -> Result<(), Option<Refusal>> {
    dag.set_place(dag.place(node));
    let results = match callbacks.custom_select(dag, node)? {
        Some(results) => results,
        None if dag.opcode(node) == Opcode::UNDEF => {
            smallvec::smallvec![dag.node(InstId::IMPLICIT_DEF, dag.ty(node), &[])]
        }
        None => return Err(None),
    };
    let (given, wanted) = (results.len(), dag.results(node).len());
    if given != wanted {
        let why = format!("its hook gives {given} results, not {wanted} with chain and glue");
        return Err(Some(Refusal::new(why)));
    }
    dag.replace(node, &results);
    Ok(())
}

/// Whether the value stands for a live node that the emitter cannot take as it is.
#[inline]
fn is_pending(dag: &Dag, node: Value) -> bool {
    let opcode = dag.opcode(node);
    let is_final = matches!(
        opcode,
        Opcode::ENTRY_TOKEN
            | Opcode::TARGET_CONSTANT
            | Opcode::TARGET_CONSTANT_FP
            | Opcode::TARGET_GLOBAL_ADDRESS
            | Opcode::TARGET_FRAME_INDEX
            | Opcode::BASIC_BLOCK
            | Opcode::CONDCODE
            | Opcode::VALUETYPE
            | Opcode::REGISTER
            | Opcode::REGISTER_MASK
            | Opcode::TOKEN_FACTOR
            | Opcode::COPY_FROM_REG
            | Opcode::COPY_TO_REG
            | Opcode::IN_REG
            | Opcode::ASSERT_SEXT
            | Opcode::ASSERT_ZEXT
            | Opcode::FREEZE
            | Opcode::PIN
    );
    dag.starts_live_node(node) & !is_final & opcode.instruction().is_none()
}
