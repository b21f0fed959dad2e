//! What a target adds to MIR.

use super::Phrases;
use crate::ir::{GlobalId, Module};
use isel_runtime::{Description, Facts, MachineFunction, PhysReg, RegClassId};

/// The names that a target's numbers have in MIR.
#[derive(Clone, Copy, Default)]
pub struct MirNames {
    /// For [`Symbol::relocation`](isel_runtime::Symbol::relocation), from 1 on.
    pub relocations: &'static [&'static str],
    /// For register masks.
    pub register_masks: &'static [&'static str],
    /// For the target's two bits of [`MemFlags`](isel_runtime::MemFlags).
    pub memory_flags: &'static [&'static str],
}

/// What LLVM needs to know of a target's functions beyond their instructions.
pub trait MirAdapter: Sync {
    /// The names of the target's numbers.
    fn names(&self) -> MirNames {
        MirNames::default()
    }

    /// LLVM's own number for a register class that an operand of inline assembly can have. Without one,
    /// llc may move the operand into any larger class.
    fn class_number(&self, _class: RegClassId) -> Option<u16> {
        None
    }

    /// Whether LLVM's verifier accepts code straight from selection. If not, each function is marked
    /// `failedISel`, which keeps llc from verifying it as it reads it.
    fn is_valid_as_selected(&self) -> bool {
        true
    }

    /// Whether LLVM reads the instructions that the native back end leaves.
    fn takes_final_code(&self) -> bool {
        false
    }

    /// Gives such code what LLVM's verifier wants of it: each block's `live_ins`, and `undef` flags.
    fn mark_liveness(&self, _function: &mut MachineFunction) {}

    /// Fills in a function's `machineFunctionInfo`.
    fn function_info(&self, _function: &MachineFunction, _info: &mut Mapping<'_>) {}

    /// Whether [`Self::annotate`] needs these facts of a function. The others are not kept.
    fn needs_facts(&self, _facts: &Facts) -> bool {
        true
    }

    /// Puts into the IR what MIR has no place for. It gets the facts of the selected functions, and
    /// must leave their code alone.
    fn annotate(
        &self,
        _module: &mut Module,
        _options: &crate::Options,
        _functions: &[(GlobalId, &Facts)],
    ) {
    }
}

/// A mapping of YAML that is being written. One with no entries is left out.
pub struct Mapping<'a> {
    pub(super) out: &'a mut String,
    pub(super) phrases: &'a mut Phrases,
    pub(super) description: &'a Description<'a>,
    pub(super) depth: usize,
}

impl Mapping<'_> {
    #[inline(always)]
    fn key(&mut self, key: &'static str) {
        const INDENTED: &str = "\n       ";
        let end = self.out.len() + 1 + 2 * self.depth;
        self.out.push_str(INDENTED);
        while self.out.len() < end {
            self.out.push(' ');
        }
        self.out.truncate(end);
        self.out.push_str(key);
        self.out.push(':');
    }

    /// Adds `true` or `false`.
    #[inline(always)]
    pub fn flag(&mut self, key: &'static str, value: bool) {
        self.key(key);
        self.out.push_str(if value { " true" } else { " false" });
    }

    /// Adds a number.
    #[inline(always)]
    pub fn number(&mut self, key: &'static str, value: u32) {
        self.key(key);
        self.out.push(' ');
        self.out.push_str(itoa::Buffer::new().format(value));
    }

    /// Adds a register.
    #[inline(always)]
    pub fn register(&mut self, key: &'static str, register: PhysReg) {
        self.key(key);
        self.out.push_str(" '");
        self.phrases.physical_register(self.out, self.description, register);
        self.out.push('\'');
    }

    /// Adds a mapping on one line: a register as `reg`, and perhaps the `mask` of its bits.
    #[inline(always)]
    pub fn register_bits(&mut self, key: &'static str, register: PhysReg, mask: Option<u32>) {
        self.key(key);
        self.out.push_str(" { reg: '");
        self.phrases.physical_register(self.out, self.description, register);
        match mask {
            Some(mask) => self.out.extend(["', mask: ", itoa::Buffer::new().format(mask), " }"]),
            None => self.out.push_str("' }"),
        }
    }

    /// Adds a mapping, whose entries `fill` adds.
    #[inline(always)]
    pub fn mapping(&mut self, key: &'static str, fill: impl FnOnce(&mut Mapping<'_>)) {
        let start = self.out.len();
        self.key(key);
        let empty = self.out.len();
        self.depth += 1;
        fill(self);
        self.depth -= 1;
        if self.out.len() == empty {
            self.out.truncate(start);
        }
    }
}
