//! The addresses of globals: offsets into shared memory, and relocations for the rest.

use super::abi::Convention;
use super::subtarget::Os;
use super::{Gcn, node, space};
use crate::attributes;
use isel_codegen::ir::{Function, Global, GlobalId, GlobalKind, Linkage, Module};
use isel_codegen::{Build, Context, Pointer};
use isel_runtime::{
    Dag, MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Results, Symbol, Value, ValueType,
};
use std::collections::BTreeMap;

/// Each relocation of a low dword is followed by that of the high one.
pub(super) const RELOCATIONS: &[&str] = &[
    "amdgpu-rel32-lo",
    "amdgpu-rel32-hi",
    "amdgpu-gotprel32-lo",
    "amdgpu-gotprel32-hi",
    "amdgpu-abs32-lo",
    "amdgpu-abs32-hi",
];
const RELATIVE: u8 = 1;
const IN_OFFSET_TABLE: u8 = 3;
const ABSOLUTE: u8 = 5;

/// Whether a symbol with this relocation stands for a distance.
pub(super) fn is_relative(relocation: u8) -> bool {
    (RELATIVE..ABSOLUTE).contains(&relocation)
}

/// The LDS and GDS of an entry function.
#[derive(Default)]
pub(super) struct SharedMemory {
    pub local_size: u32,
    pub region_size: u32,
    /// The alignment of the LDS that a launch adds after the rest, if the function uses any.
    pub dynamic_align: Option<u32>,
    offsets: BTreeMap<u32, u32>,
}

impl SharedMemory {
    /// Starts after what llc has already laid out.
    pub fn new(function: &Function) -> Self {
        let size = |name| attributes::number(&function.signature.attributes, name);
        let [local_size, region_size] =
            ["amdgpu-lds-size", "amdgpu-gds-size"].map(|name| size(name).unwrap_or(0));
        Self { local_size, region_size, ..Self::default() }
    }

    fn allocate(&mut self, id: u32, space: u32, size: u64, align: u32) -> Option<u32> {
        if let Some(&offset) = self.offsets.get(&id) {
            return Some(offset);
        }
        let total =
            if space == space::LOCAL { &mut self.local_size } else { &mut self.region_size };
        let offset = total.checked_next_multiple_of(align)?;
        *total = offset.checked_add(size.try_into().ok()?)?;
        self.offsets.insert(id, offset);
        Some(offset)
    }
}

/// The address that preparation has given a variable in shared memory.
pub(super) fn fixed_address(module: &Module, global: &Global) -> Option<u64> {
    let [low, high] = module.attached(global.attachments, "absolute_symbol")? else { return None };
    low.as_int().filter(|&offset| high.as_int() == offset.checked_add(1))
}

/// Whether a linker places a variable of the LDS. HSA and PAL have none that does.
fn is_placed_by_linker(os: Os, global: &Global) -> bool {
    global.address_space == space::LOCAL
        && global.linkage == Linkage::External
        && !matches!(os, Os::Hsa | Os::Pal)
}

/// Whether a global is in shared memory, at a place that each entry function chooses for itself.
pub(super) fn is_placed_by_entry(os: Os, module: &Module, global: &Global) -> bool {
    matches!(global.address_space, space::LOCAL | space::REGION)
        && fixed_address(module, global).is_none()
        && !is_placed_by_linker(os, global)
}

/// The symbol with the relocations of its low and its high dword.
fn halves(dag: &mut Dag, symbol: Symbol, low: u8) -> [Value; 2] {
    [low, low + 1].map(|relocation| {
        dag.symbol(Opcode::TARGET_GLOBAL_ADDRESS, ValueType::I32, Symbol { relocation, ..symbol })
    })
}

impl Gcn {
    pub(super) fn lower_global_address(
        &mut self,
        context: &mut Context<'_>,
        node: Value,
    ) -> Result<Value, Refusal> {
        let symbol = context.dag.as_symbol(node).expect("the node is a global's address");
        let (global, ty) =
            (context.module.global(GlobalId::from_raw(symbol.id)), context.dag.ty(node));
        let refuse = |why| Refusal::new(format!("`@{}` {why}", global.name));
        match global.address_space {
            space::LOCAL | space::REGION => {
                return self.shared_address(context, global, symbol).map_err(refuse);
            }
            space::PRIVATE => return Err(refuse("is in private memory, which has no globals")),
            _ if ty.bits() > 64 => return Err(refuse("is in a buffer's address space")),
            _ => {}
        }
        let dag = &mut *context.dag;
        let is_absolute = context.module.attached(global.attachments, "absolute_symbol").is_some();
        let address = if is_absolute || matches!(self.subtarget.os, Os::Pal | Os::Mesa) {
            let dwords = halves(dag, symbol, ABSOLUTE)
                .map(|half| dag.node(node::absolute, ValueType::I32, &[half]));
            dag.node(Opcode::BUILD_PAIR, ValueType::I64, &dwords)
        } else if global.is_local() {
            let operands = halves(dag, symbol, RELATIVE);
            dag.node(node::pc_relative, ValueType::I64, &operands)
        } else {
            let operands = halves(dag, symbol, IN_OFFSET_TABLE);
            let entry = [dag.node(node::pc_relative, ValueType::I64, &operands)];
            let flags = MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE;
            let mut memory = MemOperand::new(ValueType::I64, flags, space::CONSTANT, 8);
            memory.pointer = Some(Pointer::OffsetTable.number());
            dag.build(
                NodeSpec::new(Opcode::LOAD, &[ValueType::I64], &entry)
                    .chain(dag.entry())
                    .memory(memory),
            )
        };
        Ok(dag.resize(Opcode::ZERO_EXTEND, address, ty))
    }

    /// The LDS that the function has before any that a launch adds. Without HSA or PAL, a linker knows it.
    pub(super) fn lower_static_size(&self, context: &mut Context<'_>) -> Option<Results> {
        let dag = &mut *context.dag;
        if matches!(self.subtarget.os, Os::Hsa | Os::Pal) {
            return Some([dag.node(node::static_lds_size, ValueType::I32, &[])][..].into());
        }
        let id = context.module.find_global("llvm.amdgcn.groupstaticsize")?.raw();
        let [low, _] = halves(dag, Symbol { id, offset: 0, relocation: 0 }, ABSOLUTE);
        Some([dag.node(node::absolute, ValueType::I32, &[low])][..].into())
    }

    fn shared_address(
        &mut self,
        context: &mut Context<'_>,
        global: &Global,
        symbol: Symbol,
    ) -> Result<Value, &'static str> {
        let (module, dag) = (context.module, &mut *context.dag);
        let GlobalKind::Variable { ty, initializer, .. } = global.kind else {
            return Err("is in shared memory, but no variable");
        };
        if initializer.is_some_and(|value| !value.is_undefined()) {
            return Err("has an initializer, which shared memory cannot have");
        }
        let is_external =
            global.address_space == space::LOCAL && global.linkage == Linkage::External;
        let has_loader = matches!(self.subtarget.os, Os::Hsa | Os::Pal);
        let (size, align) = (module.types.size(ty), module.variable_align(global));
        if is_external && has_loader && size == 0 && self.abi.convention.is_entry() {
            let memory = &mut self.shared_memory;
            memory.dynamic_align = memory.dynamic_align.max(Some(align));
            return Ok(dag.node(node::static_lds_size, ValueType::I32, &[]));
        }
        if let Some(offset) = fixed_address(module, global) {
            return Ok(dag.constant(ValueType::I32, offset));
        }
        if is_placed_by_linker(self.subtarget.os, global) {
            let [low, _] = halves(dag, symbol, ABSOLUTE);
            return Ok(dag.node(node::absolute, ValueType::I32, &[low]));
        }
        if self.abi.convention == Convention::Function {
            return Err("has no fixed address, so only a kernel or graphics code can use it");
        }
        let offset = self.shared_memory.allocate(symbol.id, global.address_space, size, align);
        Ok(dag.word(offset.ok_or("does not fit into shared memory")?))
    }
}
