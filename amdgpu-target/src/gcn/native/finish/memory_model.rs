//! Gives atomic, volatile and non-temporal accesses their cache policy, and the waits and cache controls
//! that their ordering asks for (AMDGPUUsage, "Memory Model" for GFX942, for GFX10-GFX11 and for GFX12).
//!
//! An access with no `MemOperand` is a plain one. The waits are `S_WAIT_FOR_MEMORY`, which `waits` resolves.

use super::{Outcome, describe, reaches_gds, rewrite, signal};
use crate::gcn::facts::Facts;
use crate::gcn::{Counter, Features, Generation, Inst, Native, space, traits};
use isel_codegen::ir::Module;
use isel_machine::{Backend, Error};
use isel_runtime::{
    AtomicOrdering, InstFlags, MachineFunction, MachineInst, MemFlags, MemOperand, Operand,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Thread,
    Wave,
    Workgroup,
    Agent,
    System,
}

/// The scopes of a module, by their numbers in an access.
#[derive(Default)]
pub(in crate::gcn) struct Scopes(Vec<String>);

impl Scopes {
    pub fn of(module: &Module) -> Self {
        Self(module.scopes().to_vec())
    }

    /// A fence has LLVM's number, which is 0 for a single thread, and counts the others from 1.
    fn of_fence(&self, number: usize) -> &str {
        let mut others = self.0.iter().filter(|it| *it != "singlethread");
        number.checked_sub(1).and_then(|it| others.nth(it)).map_or("singlethread", |it| it)
    }
}

/// A scope, and whether it orders only the address space of its access.
fn read_scope(name: &str) -> Result<(Scope, bool), String> {
    let narrowed = name.strip_suffix("-one-as").or((name == "one-as").then_some(""));
    let scope = match narrowed.unwrap_or(name) {
        "" => Scope::System,
        "agent" => Scope::Agent,
        "workgroup" => Scope::Workgroup,
        "wavefront" => Scope::Wave,
        "singlethread" => Scope::Thread,
        _ => return Err(format!("there is no synchronization scope `{name}`")),
    };
    Ok((scope, narrowed.is_some()))
}

/// Sets of the memories that the hardware tells apart.
const GLOBAL: u8 = 1;
const SHARED: u8 = 2;
const PRIVATE: u8 = 4;
const ALL: u8 = GLOBAL | SHARED | PRIVATE;

const fn bit(counter: Counter) -> u32 {
    1 << counter as u32
}
const ATOMIC_LOADS: u32 = bit(Counter::LoadCount);
const LOADS: u32 = ATOMIC_LOADS | bit(Counter::SampleCount) | bit(Counter::RayCount);
const STORES: u32 = bit(Counter::StoreCount);

/// The bits of a cache policy on gfx11, and its fields on gfx12.
const GLC: i64 = 1;
const SLC: i64 = 2;
const DLC: i64 = 4;
const HINT: i64 = 7;
const NON_TEMPORAL: i64 = 1;
const LAST_USE: i64 = 3;
const SCOPE: i64 = 3 << 3;
/// Those of gfx942.
const SC0: i64 = 1;
const NT: i64 = 2;
const SC1: i64 = 16;

/// What an atomic access or a fence orders.
#[derive(Clone, Copy)]
struct Order {
    scope: Scope,
    memories: u8,
    /// Whether it orders one memory against another. The accesses of the LDS alone stay in order.
    is_across: bool,
}

struct Model<'a> {
    function: &'a mut MachineFunction,
    out: &'a mut Vec<MachineInst>,
    is_gfx12: bool,
    is_cdna: bool,
    /// Whether a workgroup's waves share one first cache.
    is_cu_mode: bool,
    /// Whether each access is waited for, so that a fault names the one that caused it.
    is_precise: bool,
}

pub(in crate::gcn::native) fn run(
    target: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    let (scopes, subtarget) = (&target.0.scopes, &Facts::of(function).subtarget);
    let (is_gfx12, is_cdna) = (subtarget.generation >= Generation::Gfx12, subtarget.is_cdna());
    let is_cu_mode =
        if is_cdna { !subtarget.has(Features::TG_SPLIT) } else { subtarget.has(Features::CU_MODE) };
    let is_precise = subtarget.has(Features::PRECISE_MEMORY);
    rewrite(function, |function, old, out| {
        let mut model = Model { function, out, is_gfx12, is_cdna, is_cu_mode, is_precise };
        for instruction in old {
            model.function.set_place(instruction.place);
            let added = model.add(instruction, scopes);
            added.map_err(|cause| Error::at(model.function, instruction, cause))?;
        }
        Ok(())
    })
}

fn acquires(ordering: AtomicOrdering) -> bool {
    use AtomicOrdering::*;
    matches!(ordering, Acquire | AcquireRelease | SequentiallyConsistent)
}

fn releases(ordering: AtomicOrdering) -> bool {
    use AtomicOrdering::*;
    matches!(ordering, Release | AcquireRelease | SequentiallyConsistent)
}

/// A scope as gfx942's policy names it. The hardware knows which caches that passes.
fn scope_bits(scope: Scope) -> i64 {
    match scope {
        Scope::System => SC0 | SC1,
        Scope::Agent => SC1,
        Scope::Workgroup => SC0,
        _ => 0,
    }
}

fn memories(access: &MemOperand) -> u8 {
    match access.address_space {
        space::FLAT => ALL,
        space::LOCAL | space::REGION => SHARED,
        space::PRIVATE => PRIVATE,
        _ => GLOBAL,
    }
}

impl Model<'_> {
    #[inline]
    fn add(&mut self, instruction: &MachineInst, scopes: &Scopes) -> Result<(), String> {
        if instruction.opcode == Inst::ATOMIC_FENCE.id() {
            return self.fence(instruction, scopes);
        }
        let desc = describe(instruction);
        let (loads, stores) =
            (desc.flags.contains(InstFlags::MAY_LOAD), desc.flags.contains(InstFlags::MAY_STORE));
        let access = instruction.memory(self.function).copied();
        match access.filter(|_| desc.target_flags & (traits::VMEM | traits::LDS) != 0) {
            Some(access) if access.ordering != AtomicOrdering::NotAtomic => {
                self.atomic(instruction, &access, &scopes.0[usize::from(access.scope)])?;
            }
            Some(access) if loads != stores => self.plain(instruction, &access, stores),
            None if stores && !loads => self.store(instruction),
            _ if loads || stores => self.access(instruction),
            _ => self.out.push(*instruction),
        }
        Ok(())
    }

    fn access(&mut self, instruction: &MachineInst) {
        self.out.push(*instruction);
        let desc = describe(instruction);
        // The GDS answers out of order, and reads its sources late. Some of its instructions must have a wait right
        // after them, and then another instruction than `s_endpgm` (RDNA 3, 13.4.1).
        if reaches_gds(self.function, instruction, &desc) {
            self.out.push(signal(self.function, Inst::S_WAITCNT, 0));
            self.out.push(signal(self.function, Inst::S_NOP, 0));
        }
        if self.is_precise {
            let own = if desc.flags.contains(InstFlags::MAY_STORE) && desc.results == 0 {
                STORES
            } else {
                0
            };
            self.wait_for(LOADS | bit(Counter::SharedCount) | bit(Counter::ScalarCount) | own);
        }
    }

    fn wait_for(&mut self, counters: u32) {
        if counters != 0 {
            self.out.push(signal(self.function, Inst::S_WAIT_FOR_MEMORY, counters));
        }
    }

    /// Sets some bits of an instruction's cache policy, if it has one, and gives all of them.
    fn set_policy(&mut self, instruction: &MachineInst, field: i64, bits: i64) -> i64 {
        let position = describe(instruction).operand_named("cpol");
        let policy = position.map(|it| &mut instruction.operands_mut(self.function)[it]);
        let Some(Operand::Immediate(policy)) = policy else { return 0 };
        *policy = *policy & !field | bits;
        *policy
    }

    /// The first cache that all the waves of a scope share, as gfx12's policy names it. 0 is a wave's own.
    fn level(&self, scope: Scope) -> i64 {
        match scope {
            Scope::System => 3 << 3,
            Scope::Agent => 2 << 3,
            Scope::Workgroup if !self.is_cu_mode => 1 << 3,
            _ => 0,
        }
    }

    /// Waits for the LDS if that is ordered, and for these counters of other memory.
    fn wait(&mut self, order: Order, counters: u32, is_release: bool) {
        // What a wave of gfx11 or gfx12 releases must be done even where its workgroup has one cache, since
        // another wave may pass it on to a wider scope.
        let is_far = self.level(order.scope) != 0
            || is_release && order.scope == Scope::Workgroup && !self.is_cdna;
        let far = if is_far && order.memories & (GLOBAL | PRIVATE) != 0 { counters } else { 0 };
        let is_shared =
            order.is_across && order.memories & SHARED != 0 && order.scope >= Scope::Workgroup;
        self.wait_for(far | if is_shared { bit(Counter::SharedCount) } else { 0 });
    }

    fn release(&mut self, order: Order) {
        if self.is_gfx12 && order.scope == Scope::System && order.memories & GLOBAL != 0 {
            self.out.push(signal(self.function, Inst::GLOBAL_WB, SCOPE as u32));
        }
        if self.is_cdna && order.scope >= Scope::Agent && order.memories & GLOBAL != 0 {
            self.out.push(signal(self.function, Inst::BUFFER_WBL2, scope_bits(order.scope) as u32));
        }
        self.wait(order, LOADS | STORES, true);
    }

    /// Invalidates the caches that lie nearer than the scope's.
    fn acquire(&mut self, order: Order) {
        let level = self.level(order.scope);
        if level == 0 || order.memories & GLOBAL == 0 {
            return;
        }
        if self.is_gfx12 {
            return self.out.push(signal(self.function, Inst::GLOBAL_INV, level as u32));
        }
        if self.is_cdna {
            let policy = scope_bits(order.scope) as u32;
            return self.out.push(signal(self.function, Inst::BUFFER_INV, policy));
        }
        // The outer one goes first, or the inner could fill again with its stale lines.
        if order.scope >= Scope::Agent {
            self.out.push(self.function.new_instruction(Inst::BUFFER_GL1_INV, &[]));
        }
        self.out.push(self.function.new_instruction(Inst::BUFFER_GL0_INV, &[]));
    }

    fn fence(&mut self, fence: &MachineInst, scopes: &Scopes) -> Result<(), String> {
        let &[Operand::Immediate(ordering), Operand::Immediate(scope)] =
            fence.operands(self.function)
        else {
            return Err("a fence needs an ordering and a scope".into());
        };
        let (scope, is_narrow) = read_scope(scopes.of_fence(scope as usize))?;
        let order = Order { scope, memories: ALL, is_across: !is_narrow };
        if ordering == AtomicOrdering::Acquire as i64 {
            // The atomic that it pairs with may be an update with no result.
            self.wait(order, ATOMIC_LOADS | STORES, false);
        } else {
            self.release(order);
        }
        if ordering != AtomicOrdering::Release as i64 {
            self.acquire(order);
        }
        Ok(())
    }

    fn atomic(
        &mut self,
        instruction: &MachineInst,
        access: &MemOperand,
        scope: &str,
    ) -> Result<(), String> {
        let ((scope, is_narrow), own, desc) =
            (read_scope(scope)?, memories(access), describe(instruction));
        let scope = match own {
            PRIVATE => Scope::Thread,
            SHARED if access.address_space == space::REGION => scope.min(Scope::Agent),
            SHARED => scope.min(Scope::Workgroup),
            _ => scope,
        };
        let order =
            Order { scope, memories: if is_narrow { own } else { ALL }, is_across: !is_narrow };
        let (stores, level) = (desc.flags.contains(InstFlags::MAY_STORE), self.level(scope));
        let orderings = [access.ordering, access.failure_ordering];
        if access.ordering != AtomicOrdering::Unordered && self.is_cdna {
            // In an update, the first bit asks for the old value.
            let bits = match stores && desc.flags.contains(InstFlags::MAY_LOAD) {
                true if scope == Scope::System => SC1,
                true => 0,
                false => scope_bits(scope),
            };
            self.set_policy(instruction, 0, bits);
        } else if access.ordering != AtomicOrdering::Unordered && level != 0 {
            match self.is_gfx12 {
                true => _ = self.set_policy(instruction, SCOPE, level),
                false if !stores => _ = self.set_policy(instruction, GLC, GLC),
                false => {}
            }
        }
        let is_release = orderings.into_iter().any(releases);
        match is_release {
            true if stores => self.release(order),
            true => self.wait(order, LOADS | STORES, true),
            false => {}
        }
        self.access(instruction);
        if desc.flags.contains(InstFlags::MAY_LOAD) && orderings.into_iter().any(acquires) {
            let counters = if desc.results > 0 { ATOMIC_LOADS } else { STORES };
            self.wait(Order { memories: own, ..order }, counters, is_release);
            self.acquire(order);
        }
        Ok(())
    }

    fn plain(&mut self, instruction: &MachineInst, access: &MemOperand, stores: bool) {
        let (is_volatile, is_streamed) = (
            access.flags.contains(MemFlags::VOLATILE),
            access.flags.contains(MemFlags::NON_TEMPORAL),
        );
        let (field, bits) = match self.is_gfx12 {
            false if self.is_cdna && is_volatile => (0, SC0 | SC1),
            false if self.is_cdna && is_streamed => (0, NT),
            true if !stores && access.flags.contains(MemFlags::TARGET_2) => (HINT, LAST_USE),
            true if is_streamed => (HINT, NON_TEMPORAL),
            false if is_volatile => (0, if stores { DLC } else { DLC | GLC }),
            false if is_streamed => (0, if stores { DLC | SLC | GLC } else { DLC | SLC }),
            _ => (0, 0),
        };
        let scope = if self.is_gfx12 && is_volatile { SCOPE } else { 0 };
        if bits | scope != 0 {
            self.set_policy(instruction, field, bits | scope);
        }
        if stores {
            self.store(instruction)
        } else {
            self.access(instruction)
        }
        // Volatile accesses are seen from outside in their order.
        if is_volatile && memories(access) != SHARED {
            self.wait_for(if stores { STORES } else { LOADS });
        }
    }

    /// On gfx12, a store that reaches the system must not pass the accesses before it.
    fn store(&mut self, instruction: &MachineInst) {
        if self.is_gfx12 && self.set_policy(instruction, 0, 0) & SCOPE == SCOPE {
            self.wait_for(LOADS | STORES | bit(Counter::ScalarCount));
        }
        self.access(instruction);
    }
}
