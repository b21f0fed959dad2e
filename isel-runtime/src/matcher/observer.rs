//! Watching the matcher at work.

use super::Matcher;
use crate::table::format::{Case, Op, Probe, Reader, split_opcode_key};
use crate::{CondCode, Dag, PatternId, Phase, Tables, Value, ValueType};

/// Hears what the matcher does. `()` hears nothing, and costs nothing.
pub trait Observer {
    /// Whether to call [`Self::rejected`], which makes matching several times slower.
    const WANTS_REJECTIONS: bool = false;

    /// The patterns for this node's opcode are about to be tried: those of a phase, or selection's.
    #[inline]
    fn attempt(&mut self, _dag: &Dag, _node: Value, _phase: Option<Phase>) {}

    /// A check failed. Before a pattern wins, each better one with the same root opcode is in
    /// exactly one rejection; some worse ones may be too.
    #[inline]
    fn rejected(&mut self, _dag: &Dag, _rejection: &Rejection<'_>) {}

    /// A pattern won. The node is not replaced yet.
    #[inline]
    fn matched(&mut self, _dag: &Dag, _node: Value, _pattern: PatternId) {}
}

impl Observer for () {}

/// A failed check, and the patterns that it rules out.
pub struct Rejection<'a> {
    matcher: &'a Matcher<'a>,
    check: Op<'a>,
    /// Where the tree that the check guards starts.
    guarded: usize,
}

impl<'a> Rejection<'a> {
    pub(super) fn new(matcher: &'a Matcher<'a>, check: Op<'a>, guarded: usize) -> Self {
        Self { matcher, check, guarded }
    }

    /// The value that failed the check: the root, if it is about the subtarget or the whole match.
    pub fn value(&self) -> Value {
        self.matcher.slot(self.check.slot())
    }

    /// What the patterns wanted of [`Self::value`], such as `has type i32`. Of several predicates
    /// it names those that do not hold.
    pub fn demand(&self) -> String {
        let Matcher { tables, types, graph, .. } = self.matcher;
        if let Op::Condition { condition } = self.check
            && let Some((required, _)) = tables.program.conditions().nth(condition as usize)
        {
            let lacking = required.iter().map(|id| id as usize).filter(|&id| !graph.predicates[id]);
            let names: Vec<_> = lacking.map(|id| tables.program.predicates[id]).collect();
            if !names.is_empty() {
                return format!("is on a subtarget with {}", names.join(", "));
            }
        }
        self.check.demand(tables, types)
    }

    /// The patterns that it rules out, the best first, each with the number of its checks that were
    /// still to come. The fewer, the nearer the miss.
    pub fn patterns(&self) -> Vec<(PatternId, usize)> {
        let (mut patterns, mut trees) = (Vec::new(), vec![(self.guarded, 0)]);
        while let Some((start, checks)) = trees.pop() {
            let mut code = Reader::new(self.matcher.tables.program.code, start);
            match code.read() {
                Op::Try { skip } => {
                    trees.extend([(code.at, checks), (code.at + skip as usize, checks)]);
                }
                Op::Switch { cases, .. } => trees.extend(
                    Case::all(cases).map(|case| (code.at + case.offset as usize, checks + 1)),
                ),
                Op::Accept { pattern, .. } | Op::Refuse { pattern, .. } => {
                    patterns.push((PatternId(pattern), checks));
                }
                _ => trees.push((code.at, checks + 1)),
            }
        }
        patterns.sort_unstable();
        patterns
    }
}

impl Op<'_> {
    /// The slot that it examines: the root's, if none in particular.
    pub fn slot(self) -> u32 {
        match self {
            Self::Switch { slot, .. }
            | Self::Is { slot, .. }
            | Self::Opcode { slot, .. }
            | Self::Type { slot, .. }
            | Self::Operands { slot, .. }
            | Self::LeadingOperands { slot, .. }
            | Self::Result { slot, .. }
            | Self::Same { slot, .. }
            | Self::Integer { slot, .. }
            | Self::SameType { slot, .. }
            | Self::Constant { slot, .. }
            | Self::Splat { slot, .. }
            | Self::Filled { slot, .. }
            | Self::Uses { slot, .. }
            | Self::Unshared { slot }
            | Self::AddressSpace { slot, .. }
            | Self::Aligned { slot, .. }
            | Self::Ordering { slot, .. }
            | Self::Test { slot, .. }
            | Self::Complex { slot, .. } => slot,
            Self::Try { .. }
            | Self::Condition { .. }
            | Self::Accept { .. }
            | Self::Refuse { .. } => 0,
        }
    }

    /// What a check wants of its value, as the end of a sentence about that value.
    pub fn demand(self, tables: &Tables<'_>, types: &[ValueType]) -> String {
        let program = &tables.program;
        match self {
            Self::Is { probe, key, .. } => probe.demand(key, tables),
            Self::Opcode { key, .. } => Probe::Opcode.demand(key, tables),
            Self::Type { ty, .. } => format!("has type {}", types[ty as usize]),
            Self::Operands { count, .. } => format!("has {count} operands"),
            Self::LeadingOperands { count, .. } => format!("has at least {count} operands"),
            Self::Result { number, .. } => format!("has a result {number}"),
            Self::Integer { least, most, step: 1, .. } => {
                format!("is an integer of {least} to {most} bits")
            }
            Self::Integer { least, most, step, .. } => {
                format!("is an integer of {least} to {most} bits, in steps of {step}")
            }
            Self::SameType { .. } => "has the type that its variable has elsewhere".to_owned(),
            Self::Same { .. } => "is the value that has the same name".to_owned(),
            Self::Constant { bits, .. } => format!("is the constant {}", bits as i64),
            Self::Splat { bits, .. } => format!("has {} in every lane", bits as i64),
            Self::Filled { bit, .. } => format!("is a vector whose bits are all {bit}"),
            Self::Uses { count: 0, .. } => "has no use".to_owned(),
            Self::Uses { .. } => "has one use".to_owned(),
            Self::Unshared { .. } => "has one use, so that it can be folded".to_owned(),
            Self::AddressSpace { spaces, .. } => {
                let spaces: Vec<_> = spaces.iter().map(|space| space.to_string()).collect();
                format!("is in address space {}", spaces.join(" or "))
            }
            Self::Aligned { bytes, .. } => format!("is aligned to {bytes} bytes"),
            Self::Ordering { orderings, .. } => {
                let names = [
                    "none",
                    "unordered",
                    "monotonic",
                    "",
                    "acquire",
                    "release",
                    "acq_rel",
                    "seq_cst",
                ];
                let allowed = (0..8).filter(|bit| orderings >> bit & 1 != 0).map(|bit| names[bit]);
                format!("has atomic ordering {}", allowed.collect::<Vec<_>>().join(" or "))
            }
            Self::Condition { condition } => {
                let names = |list: crate::format::List<'_>| {
                    list.iter().map(|id| program.predicates[id as usize]).collect::<Vec<_>>()
                };
                let mut parts = Vec::new();
                if let Some((required, excluded)) = program.conditions().nth(condition as usize) {
                    parts.extend(names(required).into_iter().map(str::to_owned));
                    parts.extend(
                        excluded.into_iter().map(|x| format!("not ({})", names(x).join(", "))),
                    );
                }
                format!("is on a subtarget with {}", parts.join(", "))
            }
            Self::Test { test, .. } => format!("passes {}", program.tests[test as usize]),
            Self::Complex { complex, .. } => {
                format!("matches {}", program.complex_patterns[complex as usize])
            }
            Self::Accept { .. } => {
                "has no other result in use, and merges with the matched nodes without a cycle"
                    .to_owned()
            }
            Self::Try { .. } | Self::Switch { .. } | Self::Refuse { .. } => String::new(),
        }
    }
}

impl Probe {
    /// What it means that the probe gives `key`, as the end of a sentence about the value.
    pub fn demand(self, key: u32, tables: &Tables<'_>) -> String {
        let ty = ValueType::from_raw(key);
        match self {
            Self::Opcode => match split_opcode_key(key) {
                (opcode, 0) => format!("is {}", tables.description.opcode_name(opcode)),
                (opcode, n) => {
                    format!("is result {n} of {}", tables.description.opcode_name(opcode))
                }
            },
            Self::Type => format!("has type {ty}"),
            Self::Constant => format!("is the constant {}", key as i32),
            Self::CondCode => format!("is {}", CondCode::from_raw(key as u8).name()),
            Self::NamedType => format!("names the type {ty}"),
            Self::Extension => ["does not extend", "any-extends", "sign-extends", "zero-extends"]
                [key as usize]
                .to_owned(),
            Self::Truncates => if key == 0 { "does not truncate" } else { "truncates" }.to_owned(),
            Self::MemoryType => format!("has type {ty} in memory"),
            Self::MemoryElement => format!("has lanes of type {ty} in memory"),
        }
    }
}
