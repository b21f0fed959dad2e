//! Takes one block's DAG from what was built to machine nodes.

use crate::inspect::{self, Source};
use crate::legalize::{Legalizer, Outcome, legalize_types};
use crate::native::{Library, stack};
use crate::{
    Context, Target,
    combine::{combine, early, find_half, fold_constants},
};
use isel_runtime::isa::Machine;
use isel_runtime::{
    Callbacks, Dag, Matcher, Opcode, PatternId, Phase, Refusal, Results, RewriteError, Rewriter,
    Value, ValueType,
};
use std::sync::Arc;

mod generic;
#[cfg(test)]
mod tests;

/// The tables of `patterns/generic.td`, and its code blocks for a word of 32 bits.
pub fn generic_rewrites() -> (&'static isel_runtime::Tables<'static>, impl isel_runtime::Callbacks)
{
    (&generic::TABLES, generic::Bound(generic::Integers::USUAL))
}

/// A rule that fired, for the message about a loop.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Target(PatternId),
    Generic(PatternId),
    Code(&'static str),
}

type Step = Result<Option<Rule>, Refusal>;

/// A node that could not be selected, and why if a rule said so.
pub(crate) type Failure = (Value, Option<Refusal>);

/// The rules of the target and the generic ones.
struct Rules {
    target: Matcher<'static>,
    generic: Matcher<'static>,
    /// What the predicates of `generic` were resolved for.
    integers: generic::Integers,
    library: Option<Library>,
    inspector: Option<inspect::Shared>,
}

pub(crate) struct Passes {
    rules: Rules,
    rewriter: Rewriter,
    /// The nodes that a second round of legalization can pass over.
    was_legal: Vec<bool>,
}

#[inline(always)]
fn replace(
    dag: &mut Dag,
    node: Value,
    results: Option<Results>,
    name: &'static str,
) -> Option<Rule> {
    dag.replace(node, &results?).then_some(Rule::Code(name))
}

impl Rules {
    #[inline(always)]
    fn of_target(
        &mut self,
        phase: Phase,
        dag: &mut Dag,
        target: &mut impl Target,
        node: Value,
    ) -> Step {
        if !self.target.has_rewrites(phase, dag.opcode(node)) {
            return Ok(None);
        }
        if self.inspector.is_some() {
            return Ok(self.inspected(false, phase, dag, target, node)?.map(Rule::Target));
        }
        Ok(self.target.rewrite(phase, dag, node, target, &mut ())?.map(Rule::Target))
    }

    #[inline(always)]
    fn generic(&mut self, phase: Phase, dag: &mut Dag, node: Value) -> Step {
        if !self.generic.has_rewrites(phase, dag.opcode(node)) {
            return Ok(None);
        }
        let hooks = &mut generic::Bound(self.integers);
        if self.inspector.is_some() {
            return Ok(self.inspected(true, phase, dag, hooks, node)?.map(Rule::Generic));
        }
        Ok(self.generic.rewrite(phase, dag, node, hooks, &mut ())?.map(Rule::Generic))
    }

    #[cold]
    fn inspected(
        &mut self,
        is_generic: bool,
        phase: Phase,
        dag: &mut Dag,
        callbacks: &mut dyn Callbacks,
        node: Value,
    ) -> Result<Option<PatternId>, Refusal> {
        let Some(inspector) = &self.inspector else { return Ok(None) };
        let matcher = if is_generic { &mut self.generic } else { &mut self.target };
        let observer = &mut inspector.observer(Source { tables: matcher.tables(), is_generic });
        matcher.rewrite(phase, dag, node, callbacks, observer)
    }

    #[inline]
    fn tell(&self, dag: &Dag, node: Value, rule: Option<Rule>) {
        if let (Some(rule), Some(inspector)) = (rule, &self.inspector) {
            let code = if let Rule::Code(name) = rule { Some(name) } else { None };
            inspector.get().rewritten(dag, node, code);
        }
    }

    #[inline(always)]
    fn combine(&mut self, dag: &mut Dag, target: &mut impl Target, node: Value) -> Step {
        if dag.operands(node).is_empty() {
            return self.of_target(Phase::COMBINE, dag, target, node);
        }
        let simpler = combine(dag, node);
        if let Some(rule) = replace(dag, node, simpler, "a built-in simplification") {
            return Ok(Some(rule));
        }
        match self.generic(Phase::COMBINE, dag, node)? {
            None => self.of_target(Phase::COMBINE, dag, target, node),
            applied => Ok(applied),
        }
    }

    /// All the simplifications, for a graph that is not legal yet.
    #[inline]
    fn simplify(&mut self, dag: &mut Dag, target: &mut impl Target, node: Value) -> Step {
        if let Some(rule) = self.combine(dag, target, node)? {
            return Ok(Some(rule));
        }
        if dag.operands(node).is_empty() {
            return Ok(None);
        }
        let simpler = early::simplify(dag, node, target.actions().word());
        match replace(dag, node, simpler, "a built-in simplification") {
            None => self.generic(generic::phase::Early, dag, node),
            applied => Ok(applied),
        }
    }

    /// In the last round, amounts and indices get the target's types.
    #[inline(always)]
    fn legalize(
        &mut self,
        dag: &mut Dag,
        target: &mut impl Target,
        node: Value,
        is_last: bool,
    ) -> Step {
        if dag.inputs(node).is_empty() {
            let (opcode, ty, actions) = (dag.opcode(node), dag.ty(node), target.actions());
            if dag.results(node).len() == 1
                && actions.is_legal_type(ty)
                && actions.get(opcode, ty).is_none()
                && !self.target.has_rewrites(Phase::LEGALIZE, opcode)
            {
                return Ok(None);
            }
        }
        // What a rule makes of a constant must be one again before its users pick their rules.
        let constant = fold_constants(dag, node);
        if let Some(rule) = replace(dag, node, constant, "a built-in simplification") {
            return Ok(Some(rule));
        }
        if let Some(library) = &self.library
            && let call @ Some(_) = library.call(dag, node)?
        {
            return Ok(replace(dag, node, call, "a library call"));
        }
        let mut outcome = legalize_types(dag, target, node);
        if matches!(outcome, Outcome::LegalTypes) {
            if dag.opcode(node) == Opcode::EXTRACT_ELEMENT
                && let half @ Some(_) = find_half(dag, node)
            {
                return Ok(replace(dag, node, half, "a built-in simplification"));
            }
            if let Some(rule) = self.of_target(Phase::LEGALIZE, dag, target, node)? {
                return Ok(Some(rule));
            }
            let mut legalizer = Legalizer { dag, actions: target.actions() };
            outcome = legalizer.apply_action(node);
            if matches!(outcome, Outcome::Keep) && target.actions().has_own_forms() {
                let own = legalizer.with_own_conditions(node);
                let own = own.or_else(|| is_last.then(|| legalizer.with_own_count(node))?);
                outcome = own.map_or(Outcome::Keep, Outcome::Replace);
            }
        }
        match outcome {
            Outcome::LegalTypes | Outcome::Keep => Ok(None),
            _ => self.carry_out(outcome, dag, target, node),
        }
    }

    #[inline(never)]
    fn carry_out(
        &mut self,
        outcome: Outcome,
        dag: &mut Dag,
        target: &mut impl Target,
        node: Value,
    ) -> Step {
        let applied = match outcome {
            Outcome::LegalTypes | Outcome::Keep => return Ok(None),
            Outcome::Replace(results) => {
                return Ok(replace(dag, node, Some(results), "the legalizer"));
            }
            Outcome::Split => self.generic(generic::phase::Split, dag, node)?,
            Outcome::Soften => self.generic(generic::phase::Soften, dag, node)?,
            Outcome::Promote(wide) => {
                self.generic.give_type(wide);
                self.generic(generic::phase::Promote, dag, node)?
            }
            Outcome::Expand => None,
        };
        if applied.is_some() { Ok(applied) } else { self.expand(dag, target, node) }
    }

    fn expand(&mut self, dag: &mut Dag, target: &mut impl Target, node: Value) -> Step {
        if let Some(rule) = self.generic(Phase::COMBINE, dag, node)? {
            return Ok(Some(rule));
        }
        if let Some(rule) = self.of_target(Phase::EXPAND, dag, target, node)? {
            return Ok(Some(rule));
        }
        if let Some(rule) = self.generic(Phase::EXPAND, dag, node)? {
            return Ok(Some(rule));
        }
        let results = Legalizer { dag, actions: target.actions() }.expand(node);
        let results = results.ok_or_else(|| Refusal::new("no rule makes this operation legal"))?;
        Ok(replace(dag, node, Some(results), "the legalizer"))
    }
}

impl Passes {
    pub fn new(target: &impl Target) -> Self {
        let (mut generic, integers) =
            (Matcher::new(&generic::TABLES).folding_constants(), generic::Integers::USUAL);
        generic.resolve_predicates(&generic::Bound(integers));
        let target = Matcher::new(target.tables());
        Self {
            rules: Rules { target, generic, integers, library: None, inspector: None },
            rewriter: Rewriter::default(),
            was_legal: Vec::new(),
        }
    }

    pub fn inspected_by(mut self, inspector: Option<inspect::Shared>) -> Self {
        self.rules.inspector = inspector;
        self
    }

    /// Has the machine's library compute the operations that it lists.
    pub fn calling(mut self, machine: Option<Arc<Machine>>) -> Self {
        let description = &self.rules.target.tables().description;
        self.rules.library = machine.map(|machine| Library::new(machine, description));
        self
    }

    pub fn sources(&self) -> [Source; 2] {
        [(&self.rules.target, false), (&self.rules.generic, true)]
            .map(|(matcher, is_generic)| Source { tables: matcher.tables(), is_generic })
    }

    /// Says why no pattern selects the node.
    pub fn nearest_misses(
        &mut self,
        dag: &mut Dag,
        target: &mut impl Target,
        node: Value,
    ) -> String {
        inspect::nearest_misses(&mut self.rules.target, dag, node, target)
    }

    pub fn resolve_predicates(&mut self, target: &impl Target) {
        self.rules.target.resolve_predicates(target);
        let integers = generic::Integers {
            word_bits: target.actions().word().bits(),
            has_i64: target.actions().is_legal_type(ValueType::I64),
        };
        if std::mem::replace(&mut self.rules.integers, integers) != integers {
            self.rules.generic.resolve_predicates(&generic::Bound(integers));
        }
        self.rules.library.iter_mut().for_each(|library| library.resolve_predicates(target));
    }

    fn run(
        &mut self,
        dag: &mut Dag,
        mut step: impl FnMut(&mut Rules, &mut Dag, Value) -> Step,
    ) -> Result<(), Failure> {
        let rules = &mut self.rules;
        let told =
            |dag: &mut Dag, node| step(rules, dag, node).inspect(|&it| rules.tell(dag, node, it));
        self.rewriter.run(dag, told).map_err(|error| match error {
            RewriteError::Refused(node, why) => (node, Some(why)),
            RewriteError::Loop(node, trail) => {
                let name = |rule: &Rule| match *rule {
                    Rule::Target(pattern) => rules.target.tables().origin(pattern).to_string(),
                    Rule::Generic(pattern) => rules.generic.tables().origin(pattern).to_string(),
                    Rule::Code(name) => name.to_owned(),
                };
                let names: Vec<_> = trail.iter().map(name).collect();
                (
                    node,
                    Some(Refusal::new(format!("these rewrites never end: {}", names.join("; ")))),
                )
            }
        })
    }

    /// Simplifies, and applies the target's lowering to what is left.
    pub fn lower(
        &mut self,
        context: &mut Context<'_>,
        target: &mut impl Target,
    ) -> Result<(), Failure> {
        let Context { module, global, function, uses, dag, machine, chain, warnings, native } =
            context;
        self.run(dag, |rules, dag, node| {
            if let Some(rule) = rules.simplify(dag, target, node)? {
                return Ok(Some(rule));
            }
            let context = &mut Context {
                module,
                global,
                function,
                uses,
                dag,
                machine,
                chain: *chain,
                native: *native,
                warnings,
            };
            let lowered = target.lower(context, node)?;
            let applied = match replace(dag, node, lowered, "the target's lowering") {
                None => rules.of_target(Phase::LOWER, dag, target, node)?,
                applied => applied,
            };
            let Some(native) = native.filter(|_| applied.is_none()) else { return Ok(applied) };
            let lowered = stack::lower(native, &machine.frame, dag, node);
            Ok(replace(dag, node, lowered, "the machine's stack"))
        })
    }

    /// Makes a lowered DAG legal, and simplifies it again.
    pub fn legalize(&mut self, dag: &mut Dag, target: &mut impl Target) -> Result<(), Failure> {
        let before = dag.value_count();
        self.was_legal.clear();
        self.run(dag, |rules, dag, node| rules.legalize(dag, target, node, false))?;
        let (legal, has_own_forms) = (dag.replacements(), target.actions().has_own_forms());
        if dag.value_count() != before {
            if has_own_forms {
                self.was_legal.resize(dag.value_count(), false);
                dag.live_nodes().for_each(|node| self.was_legal[node.index()] = true);
            }
            self.run(dag, |rules, dag, node| rules.combine(dag, target, node))?;
        }
        let was_legal = std::mem::take(&mut self.was_legal);
        let (combined, has_own_counts) = (dag.replacements(), target.actions().has_own_counts());
        if has_own_counts || has_own_forms && combined != legal {
            self.run(dag, |rules, dag, node| match was_legal.get(node.index()) {
                Some(true) if !has_own_counts => Ok(None),
                _ => rules.legalize(dag, target, node, true),
            })?;
        }
        if dag.replacements() != combined {
            // A rewrite could bring the other forms back.
            self.run(dag, |_, dag, node| {
                let simpler = combine(dag, node);
                Ok(replace(dag, node, simpler, "a built-in simplification"))
            })?;
        }
        self.was_legal = was_legal;
        Ok(())
    }

    /// Applies the target's `Late` rewrites, which give a legal DAG the forms that patterns match.
    pub fn rewrite_late(&mut self, dag: &mut Dag, target: &mut impl Target) -> Result<(), Failure> {
        let has_late = |node| self.rules.target.has_rewrites(Phase::LATE, dag.opcode(node));
        if dag.live_nodes().any(has_late) {
            self.run(dag, |rules, dag, node| match fold_constants(dag, node) {
                None => rules.of_target(Phase::LATE, dag, target, node),
                constant => Ok(replace(dag, node, constant, "a built-in simplification")),
            })?;
        }
        Ok(())
    }

    /// Replaces each node by machine nodes.
    pub fn select(&mut self, dag: &mut Dag, target: &mut impl Target) -> Result<(), Failure> {
        let Some(inspector) = &self.rules.inspector else {
            return self.rules.target.select(dag, target, &mut ());
        };
        let [source, _] = self.sources();
        let callbacks: &mut dyn Callbacks = target;
        self.rules.target.select(dag, callbacks, &mut inspector.observer(source))
    }
}
