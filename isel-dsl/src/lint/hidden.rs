//! Patterns that never win, since earlier ones match all that they do.
//!
//! The patterns so far are kept in a trie of their shapes, so each is compared only with those that
//! have its own nodes or a wildcard in their place.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Linter;
use crate::diagnostics::Diagnostic;
use crate::findings::Lint;
use crate::model::{CodeInput, MemoryTest, NodeTest, OperatorId, Properties, TypeId};
use crate::patterns::{Analysis, Mark, Name, NodeId, Op, Outcome, Pattern, Step};
use crate::records::RecordId;
use crate::source::Span;

/// How many patterns of one shape are kept for comparison, which keeps the time linear.
const SHAPE_LIMIT: usize = 200;
/// How many patterns may share the subtargets of a hidden one among them.
const SHARE_LIMIT: usize = 8;

type Hiders<'a> = SmallVec<[&'a Pattern; 2]>;

/// What a node demands, apart from its tests and its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Token {
    op: Op,
    ty: Option<TypeId>,
    children: u8,
}

pub(super) struct Index<'a> {
    analysis: &'a Analysis,
    /// For each operator, the first with the same opcode.
    canonical: Vec<OperatorId>,
    imm: Option<OperatorId>,
    edges: FxHashMap<(u32, Token), u32>,
    leaves: FxHashMap<u32, Vec<&'a Pattern>>,
}

impl<'a> Index<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let Analysis { records, model, .. } = analysis;
        let mut first = FxHashMap::default();
        let operators = model.operators.iter_enumerated();
        let canonical: Vec<_> =
            operators.map(|(id, it)| *first.entry(&it.opcode).or_insert(id)).collect();
        let imm = records.def("imm").and_then(|def| model.meanings.operator(def));
        let imm = imm.map(|id| canonical[id.index()]);
        Self { analysis, canonical, imm, edges: FxHashMap::default(), leaves: FxHashMap::default() }
    }

    fn token(&self, node: NodeId) -> Token {
        let trees = &self.analysis.patterns.trees;
        let op = match trees[node].op {
            Op::Any(_) | Op::Register(_) => Op::Any(None),
            Op::Operator(id) => Op::Operator(self.canonical[id.index()]),
            op => op,
        };
        let children = trees.children(node).len() as u8;
        Token { op, ty: trees.types(node).first().copied(), children }
    }

    /// The nodes in preorder, each with the position that follows its subtree.
    fn spell(&self, node: NodeId, tokens: &mut Vec<(Token, usize)>) {
        let at = tokens.len();
        tokens.push((self.token(node), 0));
        let children = self.analysis.patterns.trees.children(node);
        children.iter().for_each(|&child| self.spell(child, tokens));
        tokens[at].1 = tokens.len();
    }

    fn insert(&mut self, tokens: &[(Token, usize)], pattern: &'a Pattern) {
        let leaf = tokens.iter().fold(0, |state, &(token, _)| {
            let next = self.edges.len() as u32 + 1;
            *self.edges.entry((state, token)).or_insert(next)
        });
        let leaf = self.leaves.entry(leaf).or_default();
        if leaf.len() < SHAPE_LIMIT {
            leaf.push(pattern);
        }
    }

    pub fn add(&mut self, pattern: &'a Pattern) {
        let mut tokens = Vec::new();
        self.spell(pattern.source, &mut tokens);
        self.insert(&tokens, pattern);
    }

    /// Whether a pattern applies wherever its source matches: it folds no effect, replaces every
    /// result, and asks nothing about uses, which may change after its phase.
    pub fn is_unconditional(&self, pattern: &Pattern) -> bool {
        let Analysis { model, patterns, .. } = self.analysis;
        let mut counts_uses = false;
        patterns.trees.walk(pattern.source, &mut |node| {
            counts_uses |= patterns.trees.marks(node).iter().any(|mark| match *mark {
                Mark::Test { fragment, .. } => model.fragments[fragment]
                    .test
                    .as_ref()
                    .is_some_and(|it| it.no_use || it.one_use),
                _ => false,
            });
        });
        let replaces_all = match pattern.outcome {
            Outcome::Replace { recipe, .. } => {
                patterns.recipes[recipe].results.len() == patterns.trees.types(pattern.source).len()
            }
            Outcome::Refuse(_) => true,
        };
        let has_all_modes = patterns.conditions[pattern.condition].excluded_modes.is_empty();
        replaces_all && has_all_modes && !counts_uses && self.ties(pattern.source) == (0, 0)
    }

    /// The patterns whose source matches all that this part of another source does.
    pub fn covering(&self, node: NodeId) -> Vec<&'a Pattern> {
        let (mut tokens, mut found) = (Vec::new(), Vec::new());
        self.spell(node, &mut tokens);
        self.find(&tokens, (0, 0), &mut |other| {
            found.extend(
                self.covers_node(other.source, node, true, &mut SmallVec::new()).then_some(other),
            );
        });
        found
    }

    /// Visits the patterns whose shape fits these tokens, from position `at` on.
    fn find(
        &self,
        tokens: &[(Token, usize)],
        (state, at): (u32, usize),
        visit: &mut impl FnMut(&'a Pattern),
    ) {
        let Some(&(token, end)) = tokens.get(at) else {
            return self.leaves.get(&state).into_iter().flatten().for_each(|&it| visit(it));
        };
        let leaf = |op| Token { op, children: 0, ..token };
        let any = (token.op != Op::Any(None)).then_some((leaf(Op::Any(None)), end));
        let imm = self.imm.filter(|_| matches!(token.op, Op::Integer(_)));
        let imm = imm.map(|imm| (leaf(Op::Operator(imm)), end));
        for (token, at) in [Some((token, at + 1)), any, imm].into_iter().flatten() {
            if let Some(&state) = self.edges.get(&(state, token)) {
                self.find(tokens, (state, at), visit);
            }
        }
    }

    /// Whether `wide` matches every DAG that `narrow` does, on a subtarget that has both.
    fn covers(&self, wide: &Pattern, narrow: &Pattern) -> bool {
        let patterns = &self.analysis.patterns;
        let modes = |it: &Pattern| &patterns.conditions[it.condition].excluded_modes;
        let is_variadic = |it: &Pattern| {
            let Outcome::Replace { recipe, .. } = it.outcome else { return false };
            let is_open =
                |step: &Step| matches!(step, Step::Instruction(it) if it.variadic_from.is_some());
            patterns.recipes[recipe].steps.iter().any(is_open)
        };
        let replaced = |it: &Pattern| match it.outcome {
            Outcome::Replace { recipe, .. } => patterns.recipes[recipe].results.len(),
            Outcome::Refuse(_) => usize::MAX,
        };
        let root = |it: &Pattern| match patterns.trees[it.source].op {
            Op::Operator(id) => Some(self.canonical[id.index()]),
            _ => it.root.map(|id| self.canonical[id.index()]),
        };
        // Whether a node with a chain can be folded depends on what else the pattern folds.
        let ties = self.ties(wide.source);
        self.covers_node(wide.source, narrow.source, true, &mut SmallVec::new())
            && root(wide) == root(narrow)
            && replaced(wide) >= replaced(narrow).min(patterns.trees.types(narrow.source).len())
            && (is_variadic(wide) || !is_variadic(narrow))
            && modes(wide).iter().all(|mode| modes(narrow).contains(mode))
            && (ties == (0, 0) || ties == self.ties(narrow.source))
    }

    /// How many nodes below the root have a chain or glue, and how many of those have a name.
    fn ties(&self, root: NodeId) -> (usize, usize) {
        let Analysis { model, patterns, .. } = self.analysis;
        let tying = Properties::HAS_CHAIN
            | Properties::IN_GLUE
            | Properties::OPT_IN_GLUE
            | Properties::OUT_GLUE;
        let mut counts = (0, 0);
        patterns.trees.walk(root, &mut |id| {
            let node = patterns.trees[id];
            if matches!(node.op, Op::Operator(it) if id != root && model.operators[it].properties.intersects(tying))
            {
                counts = (counts.0 + 1, counts.1 + usize::from(node.name.is_some()));
            }
        });
        counts
    }

    /// `is_ordinary` says that the value is no target constant.
    fn covers_node(
        &self,
        wide: NodeId,
        narrow: NodeId,
        is_ordinary: bool,
        bound: &mut SmallVec<[(Name, NodeId); 8]>,
    ) -> bool {
        let Analysis { model, patterns, .. } = self.analysis;
        let trees = &patterns.trees;
        if !trees.marks(wide).iter().all(|&mark| self.is_implied(mark, narrow)) {
            return false;
        }
        if let Some(name) = trees[wide].name {
            match bound.iter().find(|entry| entry.0 == name) {
                Some(&(_, first)) if trees[first].name.is_none() => return false,
                Some(&(_, first)) if trees[first].name != trees[narrow].name => return false,
                Some(_) => {}
                None => bound.push((name, narrow)),
            }
        }
        let (ours, theirs) = (self.token(wide), self.token(narrow));
        match (ours.op, theirs.op) {
            (Op::Any(_), _) => ours.ty == theirs.ty,
            (Op::Operator(id), Op::Integer(_)) => {
                is_ordinary && Some(id) == self.imm && ours.ty == theirs.ty
            }
            _ => {
                let mut pairs = trees.children(wide).iter().zip(trees.children(narrow)).enumerate();
                ours == theirs
                    && trees.types(wide) == trees.types(narrow)
                    && pairs.all(|(index, (&wide, &narrow))| {
                        let is_ordinary = matches!(ours.op, Op::Operator(id) if model.operators[id].takes_value_at(index));
                        self.covers_node(wide, narrow, is_ordinary, bound)
                    })
            }
        }
    }

    /// Whether what `node` matches is sure to pass the test that `mark` stands for.
    fn is_implied(&self, mark: Mark, node: NodeId) -> bool {
        let Analysis { model, patterns, .. } = self.analysis;
        let marks = patterns.trees.marks(node);
        let fragment = match mark {
            Mark::Transform(_) => return true,
            Mark::TestOperand { fragment, index, .. } => {
                return marks.iter().any(|other| {
                    matches!(*other, Mark::TestOperand { fragment: it, index: at, .. } if (it, at) == (fragment, index))
                });
            }
            Mark::Test { fragment, .. } => fragment,
        };
        let tests = marks.iter().filter_map(|mark| match *mark {
            Mark::Test { fragment, .. } => {
                Some((fragment, model.fragments[fragment].test.as_ref()?))
            }
            _ => None,
        });
        if tests.clone().any(|(other, _)| other == fragment) {
            return true;
        }
        let Some(NodeTest { memory, no_use, one_use, code }) = &model.fragments[fragment].test
        else {
            return true;
        };
        let some = |holds: &dyn Fn(&NodeTest) -> bool| tests.clone().any(|(_, test)| holds(test));
        let known = tests.clone().filter_map(|(_, test)| test.memory.as_ref());
        (!no_use || some(&|test| test.no_use))
            && (!one_use || some(&|test| test.one_use))
            && code.as_ref().is_none_or(|(input, code)| {
                *input != CodeInput::NodeAndOperands
                    && some(&|test| {
                        let other = test.code.as_ref();
                        other.is_some_and(|it| {
                            it.0 == *input && it.1.text.trim() == code.text.trim()
                        })
                    })
            })
            && memory.as_ref().is_none_or(|wanted| is_access_implied(wanted, known))
    }
}

fn is_access_implied<'a>(
    wanted: &MemoryTest,
    known: impl Iterator<Item = &'a MemoryTest> + Clone,
) -> bool {
    macro_rules! implied {
        ($field:ident, $holds:expr) => {
            wanted.$field.as_ref().is_none_or(|wanted| {
                known.clone().filter_map(|it| it.$field.as_ref()).any(|known| $holds(known, wanted))
            })
        };
    }
    let is_subset = |some: &Vec<u32>, all: &Vec<u32>| some.iter().all(|it| all.contains(it));
    implied!(extension, PartialEq::eq)
        && implied!(truncating, PartialEq::eq)
        && implied!(memory_type, PartialEq::eq)
        && implied!(scalar_memory_type, PartialEq::eq)
        && implied!(address_spaces, is_subset)
        && implied!(min_alignment, PartialOrd::ge)
        && implied!(orderings, |&known, wanted| crate::model::Orderings::contains(wanted, known))
}

impl<'a> Linter<'a> {
    pub(super) fn hidden_patterns(&mut self) {
        let Analysis { records, patterns, .. } = self.analysis;
        let mut index = Index::new(self.analysis);
        let mut hidden = IndexMap::<RecordId, _, FxBuildHasher>::default();
        let (mut live, mut tokens) = (FxHashSet::default(), Vec::new());
        for table in patterns.rewrites.iter().chain([&patterns.selections]) {
            index.edges.clear();
            index.leaves.clear();
            for pattern in table {
                tokens.clear();
                index.spell(pattern.source, &mut tokens);
                if !live.contains(&pattern.record) {
                    if self.logic.never_holds(self.logic.predicates(pattern.condition)) {
                        continue;
                    }
                    if let Some(hiders) = self.hiders(&index, &tokens, pattern) {
                        hidden.entry(pattern.record).or_insert((pattern, hiders));
                        continue;
                    }
                    live.insert(pattern.record);
                }
                index.insert(&tokens, pattern);
            }
        }
        hidden.sort_unstable_keys();
        let live_defs: FxHashSet<_> = live.iter().map(|&record| records.span(record)).collect();
        let has_overflow = |it: &&Pattern| {
            patterns.findings.has(Lint::ComplexityOverflow, records.span(it.record))
        };
        for (&record, (pattern, hiders)) in &hidden {
            if live.contains(&record) || hiders.iter().chain([pattern]).any(has_overflow) {
                continue;
            }
            let is_duplicate = matches!(hiders[..], [only] if only.complexity == pattern.complexity && index.covers(pattern, only));
            let lint = if is_duplicate { Lint::DuplicateSource } else { Lint::HiddenPattern };
            self.add_dead(lint, record, &live_defs, |this, place| {
                this.word_hidden(pattern, hiders, is_duplicate, place)
            });
        }
    }

    /// Earlier patterns of which one is sure to match wherever `pattern` does.
    fn hiders(
        &mut self,
        index: &Index<'a>,
        tokens: &[(Token, usize)],
        pattern: &Pattern,
    ) -> Option<Hiders<'a>> {
        let mut wider = Hiders::new();
        index.find(tokens, (0, 0), &mut |other| {
            wider.extend(index.covers(other, pattern).then_some(other))
        });
        // They are elements of one table.
        wider.sort_unstable_by_key(|&other| std::ptr::from_ref(other));
        let logic = &mut self.logic;
        let given = logic.predicates(pattern.condition);
        if let Some(&one) =
            wider.iter().find(|it| logic.implies(given, logic.predicates(it.condition)))
        {
            return Some(smallvec::smallvec![one]);
        }
        let mut hides = |hiders: &[&Pattern]| {
            let lists: Vec<_> = hiders.iter().map(|it| logic.predicates(it.condition)).collect();
            hiders.len() > 1 && logic.is_possible(given, &lists) == Some(false)
        };
        wider.truncate(SHARE_LIMIT);
        if !hides(&wider) {
            return None;
        }
        for at in (0..wider.len()).rev() {
            let spare = wider.remove(at);
            if !hides(&wider) {
                wider.insert(at, spare);
            }
        }
        Some(wider)
    }

    fn word_hidden(
        &self,
        pattern: &Pattern,
        hiders: &[&Pattern],
        is_duplicate: bool,
        place: Span,
    ) -> Diagnostic {
        let Analysis { records, model, patterns } = self.analysis;
        let first = hiders[0];
        let printer = crate::patterns::display::Printer { records, model, patterns };
        let result = |it: &Pattern| match &it.outcome {
            Outcome::Replace { recipe, .. } => Ok(*recipe),
            Outcome::Refuse(message) => Err(message.clone()),
        };
        let message = match (is_duplicate, hiders.len()) {
            (true, _) if result(first) == result(pattern) => {
                "this pattern is never chosen: it repeats another"
            }
            (true, _) => {
                "this pattern is never chosen: another has the same source and priority, and a different result"
            }
            (_, 1) => {
                "this pattern is never chosen: another matches all that it does, and comes first"
            }
            _ => {
                "this pattern is never chosen: on each subtarget, another matches all that it does and comes first"
            }
        };
        let mut warning = Diagnostic::warning(place, message)
            .with_note(format!("it matches {}", printer.tree(pattern.source)));
        warning = records
            .loop_notes(records.record(pattern.record).turn)
            .fold(warning, Diagnostic::with_note);
        for hider in hiders {
            let mut note = format!("this one wins{}", records.loop_clause(hider.record));
            let given = self.logic.predicates(hider.condition);
            if hiders.len() > 1 {
                note += &format!(" with {}", self.logic.names(given));
            }
            note += &match (hider.complexity, pattern.complexity) {
                (its, ours) if its > ours => format!(": its complexity is {its}, against {ours}"),
                _ if hider.record < pattern.record => String::new(),
                _ => ": its result is shorter".to_owned(),
            };
            warning = warning.with_note_at(records.span(hider.record), note);
            if let Some(&defm) = records.defm_chain(hider.record).last() {
                warning = warning.with_note_at(defm, "and this defm made the winner");
            }
        }
        if first.complexity > pattern.complexity {
            let raise = first.complexity - pattern.complexity + 1;
            warning =
                warning.with_help(format!("to prefer it, raise its AddedComplexity by {raise}"));
        }
        warning
    }
}
