//! Adds up what a function needs together with all that it may call.

use crate::gcn::facts::Facts;
use isel_codegen::ir::{GlobalId, GlobalKind, Module};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    pub uses_vcc: bool,
    /// The deepest chain of frames that is known.
    pub stack_bytes: u64,
    pub has_dynamic_stack: bool,
    /// It may call any function of the module, through a pointer.
    calls_any: bool,
    /// It reaches a cycle, whose members' sums may lack each other's.
    has_cycle: bool,
    /// It may call a function of another module, whose registers are unknown.
    pub calls_unknown: bool,
}

impl Needs {
    fn own(facts: &Facts) -> Self {
        let usage = &facts.usage;
        Self {
            vgprs: usage.vgprs,
            agprs: usage.agprs,
            sgprs: usage.sgprs,
            uses_vcc: usage.uses_vcc,
            stack_bytes: usage.frame_bytes.into(),
            has_dynamic_stack: usage.has_dynamic_stack || usage.calls_indirectly,
            calls_any: usage.calls_indirectly,
            ..Self::default()
        }
    }

    /// Adds a callee, whose frame starts after so many bytes.
    fn add(&mut self, callee: &Self, frame_bytes: u64) {
        self.vgprs = self.vgprs.max(callee.vgprs);
        self.agprs = self.agprs.max(callee.agprs);
        self.sgprs = self.sgprs.max(callee.sgprs);
        self.uses_vcc |= callee.uses_vcc;
        self.stack_bytes = self.stack_bytes.max(frame_bytes + callee.stack_bytes);
        self.has_dynamic_stack |= callee.has_dynamic_stack;
        self.calls_any |= callee.calls_any;
        self.has_cycle |= callee.has_cycle;
        self.calls_unknown |= callee.calls_unknown;
    }
}

pub(super) struct CallGraph {
    needs: FxHashMap<GlobalId, Needs>,
    /// The functions of the module that each one calls by name.
    callees: FxHashMap<GlobalId, Vec<GlobalId>>,
    /// The most that any function needs which is no kernel.
    most: Needs,
}

impl CallGraph {
    pub fn new(module: &Module, functions: &[(GlobalId, &Facts)]) -> Self {
        let facts: FxHashMap<_, _> = functions.iter().copied().collect();
        let open = Needs { has_dynamic_stack: true, has_cycle: true, ..Needs::default() };
        let unknown = Needs { calls_unknown: true, calls_any: true, has_cycle: false, ..open };
        let mut callees = FxHashMap::<_, Vec<_>>::default();
        let (mut needs, mut most, mut stack) = (FxHashMap::default(), Needs::default(), Vec::new());
        // A pointer may be to any function that the module declares.
        most.calls_unknown = facts.values().any(|it| it.usage.calls_indirectly)
            && module.globals().any(|(_, it)| {
                it.as_function().is_some()
                    && it.as_definition().is_none()
                    && it.as_intrinsic().is_none()
            });
        for &(first, own) in functions {
            if needs.contains_key(&first) {
                continue;
            }
            // A function that is still on the stack counts as `open` for those that call it.
            needs.insert(first, open);
            stack.push((first, Needs::own(own), 0));
            while let Some((id, sum, next)) = stack.last_mut() {
                let usage = &facts[&*id].usage;
                let Some(&symbol) = usage.callees.get(*next) else {
                    if !facts[&*id].abi.convention.is_entry() {
                        most.add(sum, 0);
                    }
                    needs.insert(*id, *sum);
                    stack.pop();
                    continue;
                };
                let callee = match module.global(GlobalId::from_raw(symbol)).kind {
                    GlobalKind::Alias { target, .. } => module.base_global(target),
                    _ => Some(GlobalId::from_raw(symbol)),
                };
                match callee.and_then(|it| Some((it, needs.get(&it), *facts.get(&it)?))) {
                    Some((callee, None, own)) => {
                        needs.insert(callee, open);
                        stack.push((callee, Needs::own(own), 0));
                    }
                    known => {
                        callees.entry(*id).or_default().extend(known.map(|it| it.0));
                        sum.add(
                            known.and_then(|it| it.1).unwrap_or(&unknown),
                            usage.frame_bytes.into(),
                        );
                        *next += 1;
                    }
                }
            }
        }
        Self { needs, callees, most }
    }

    pub fn of(&self, function: GlobalId) -> Needs {
        let mut needs = self.needs[&function];
        let (mut pending, mut seen) =
            (Vec::from_iter(needs.has_cycle.then_some(function)), FxHashSet::default());
        while let Some(next) = pending.pop() {
            needs.add(&Needs { stack_bytes: 0, ..self.needs[&next] }, 0);
            pending.extend(
                self.callees.get(&next).into_iter().flatten().filter(|&&it| seen.insert(it)),
            );
        }
        if needs.calls_any {
            needs.add(&Needs { stack_bytes: 0, ..self.most }, 0);
        }
        needs
    }
}
