//! The values that the hardware or the caller puts into registers besides the arguments.
//!
//! llc decides from a function's attributes which of them the kernel descriptor asks for, so the
//! same attributes decide here where each one is.

use super::kernel_arguments::first_argument_offset;
use super::registers::Registers;
use super::{Abi, Convention, Stage};
use crate::attributes;
use crate::gcn::subtarget::Os;
use crate::gcn::{
    Features, Generation, RegClass, Subtarget, node, occupancy, reg, settings, space,
};
use isel_codegen::ir::{Global, Module};
use isel_codegen::{Build, Context};
use isel_runtime::{MemFlags, MemOperand, NodeSpec, Opcode, PhysReg, Refusal, Value, ValueType};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::gcn) enum Input {
    ImplicitBuffer,
    ScratchDescriptor,
    Dispatch,
    Queue,
    Arguments,
    DispatchId,
    FlatScratchInit,
    ImplicitArguments,
    KernelId,
    ScratchWaveOffset,
    /// Along an axis.
    Workgroup(u8),
    Workitem(u8),
}

impl Input {
    pub fn read_by(intrinsic: Opcode) -> Option<Self> {
        Some(match intrinsic {
            node::int_amdgcn_workitem_id_x => Self::Workitem(0),
            node::int_amdgcn_workitem_id_y => Self::Workitem(1),
            node::int_amdgcn_workitem_id_z => Self::Workitem(2),
            node::int_amdgcn_workgroup_id_x => Self::Workgroup(0),
            node::int_amdgcn_workgroup_id_y => Self::Workgroup(1),
            node::int_amdgcn_workgroup_id_z => Self::Workgroup(2),
            node::int_amdgcn_dispatch_ptr => Self::Dispatch,
            node::int_amdgcn_dispatch_id => Self::DispatchId,
            node::int_amdgcn_queue_ptr => Self::Queue,
            node::int_amdgcn_kernarg_segment_ptr => Self::Arguments,
            node::int_amdgcn_implicitarg_ptr => Self::ImplicitArguments,
            node::int_amdgcn_implicit_buffer_ptr => Self::ImplicitBuffer,
            node::int_amdgcn_lds_kernel_id => Self::KernelId,
            _ => return None,
        })
    }

    /// Its key in MIR's `argumentInfo`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ImplicitBuffer => "implicitBufferPtr",
            Self::ScratchDescriptor => "privateSegmentBuffer",
            Self::Dispatch => "dispatchPtr",
            Self::Queue => "queuePtr",
            Self::Arguments => "kernargSegmentPtr",
            Self::DispatchId => "dispatchID",
            Self::FlatScratchInit => "flatScratchInit",
            Self::ImplicitArguments => "implicitArgPtr",
            Self::KernelId => "LDSKernelId",
            Self::ScratchWaveOffset => "privateSegmentWaveByteOffset",
            Self::Workgroup(axis) => {
                ["workGroupIDX", "workGroupIDY", "workGroupIDZ"][usize::from(axis)]
            }
            Self::Workitem(axis) => {
                ["workItemIDX", "workItemIDY", "workItemIDZ"][usize::from(axis)]
            }
        }
    }

    fn dwords(self) -> u8 {
        match self {
            Self::ScratchDescriptor => 4,
            Self::KernelId | Self::ScratchWaveOffset | Self::Workgroup(_) | Self::Workitem(_) => 1,
            _ => 2,
        }
    }

    /// The attribute which promises that the function does not read it.
    pub fn waiver(self) -> &'static str {
        match self {
            Self::Dispatch => "amdgpu-no-dispatch-ptr",
            Self::Queue => "amdgpu-no-queue-ptr",
            Self::DispatchId => "amdgpu-no-dispatch-id",
            Self::ImplicitArguments => "amdgpu-no-implicitarg-ptr",
            Self::KernelId => "amdgpu-no-lds-kernel-id",
            Self::Workgroup(axis) => {
                ["amdgpu-no-workgroup-id-x", "amdgpu-no-workgroup-id-y", "amdgpu-no-workgroup-id-z"]
                    [usize::from(axis)]
            }
            Self::Workitem(axis) => {
                ["amdgpu-no-workitem-id-x", "amdgpu-no-workitem-id-y", "amdgpu-no-workitem-id-z"]
                    [usize::from(axis)]
            }
            _ => "",
        }
    }
}

/// The SGPRs where a called function finds its inputs.
const CALLEE_INPUTS: [(Input, u16); 9] = [
    (Input::ScratchDescriptor, 0),
    (Input::Dispatch, 4),
    (Input::Queue, 6),
    (Input::ImplicitArguments, 8),
    (Input::DispatchId, 10),
    (Input::Workgroup(0), 12),
    (Input::Workgroup(1), 13),
    (Input::Workgroup(2), 14),
    (Input::KernelId, 15),
];

/// The first SGPR that a function must preserve.
pub(super) const CALLEE_SAVED_SGPRS: u16 = 30;

/// Where the queue's address is among the implicit arguments, from code object version 5 on.
const QUEUE_OFFSET: u64 = 200;

/// The bits of a register that hold an input.
#[derive(Clone, Copy)]
pub(in crate::gcn) struct Place {
    pub input: Input,
    pub register: PhysReg,
    pub mask: u32,
}

#[derive(Default)]
pub(in crate::gcn) struct Inputs {
    pub places: SmallVec<[Place; 16]>,
}

impl Inputs {
    fn find(&self, input: Input) -> Option<Place> {
        self.places.iter().copied().find(|place| place.input == input)
    }

    /// Puts an input into SGPRs from `first` on, and gives the next.
    fn put(&mut self, input: Input, first: u16) -> u16 {
        self.places.push(Place {
            input,
            register: reg::SGPR0.offset(first).run(input.dwords()),
            mask: u32::MAX,
        });
        first + u16::from(input.dwords())
    }

    /// Puts a work-item's id into its own VGPR, or into its ten bits of a shared one.
    fn put_workitem(&mut self, axis: u8, shared: Option<PhysReg>) {
        let (register, mask) = shared
            .map_or((reg::VGPR0.offset(axis.into()), u32::MAX), |x| (x, 0x3ff << (10 * axis)));
        self.places.push(Place { input: Input::Workitem(axis), register, mask });
    }
}

fn is_wanted(context: &Context<'_>, input: Input) -> bool {
    !context.function.signature.attributes.has(input.waiver())
}

pub(super) fn has_queue_register(module: &Module) -> bool {
    module.flag("amdhsa_code_object_version").is_some_and(|version| version < 500)
}

/// The highest id that a work-item can have along an axis.
pub fn max_workitem(module: &Module, function: &Global, axis: u8) -> u64 {
    let required = module.attached(function.attachments, "reqd_work_group_size");
    let flat = || {
        occupancy::stated_workgroup_size(&function.as_function()?.signature.attributes)
            .map(u64::from)
    };
    let size = required
        .filter(|sizes| sizes.len() == 3)
        .and_then(|sizes| sizes[usize::from(axis)].as_int());
    size.or_else(flat).unwrap_or(occupancy::MAX_WORKGROUP_SIZE.into()).saturating_sub(1)
}

/// The inputs that a called function gets in SGPRs, by the attributes that it has.
fn passed_inputs(
    subtarget: &Subtarget,
    context: &Context<'_>,
    waives: &impl Fn(&str) -> bool,
) -> smallvec::IntoIter<[(Input, u16); 16]> {
    let is_passed = |&(input, _): &(Input, u16)| match input {
        Input::ScratchDescriptor => !subtarget.uses_flat_scratch(),
        Input::Queue if !has_queue_register(context.module) => false,
        _ => !waives(input.waiver()),
    };
    CALLEE_INPUTS.into_iter().filter(is_passed).collect::<SmallVec<[_; 16]>>().into_iter()
}

/// A bit for each SGPR of an input.
fn sgprs((input, first): (Input, u16)) -> u128 {
    ((1 << input.dwords()) - 1) << first
}

impl Abi {
    /// Adds to a call's operands the inputs that its callee may read.
    pub(super) fn pass_inputs(
        &self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        waives: &impl Fn(&str) -> bool,
        registers: &mut Registers,
        operands: &mut Vec<Value>,
    ) {
        for (input, first) in passed_inputs(subtarget, context, waives) {
            registers.reserved |= sgprs((input, first));
            // Every call passes the scratch descriptor.
            if input != Input::ScratchDescriptor
                && is_wanted(context, input)
                && !(input == Input::KernelId && self.drops_kernel_id)
                && let Some(value) = self.input(subtarget, context, input)
            {
                operands
                    .push(context.dag.in_reg(reg::SGPR0.offset(first).run(input.dwords()), value));
            }
        }
        let axes = (0..3).filter(|&axis| !waives(Input::Workitem(axis).waiver()));
        let mut ids = None;
        for place in axes.filter_map(|axis| self.inputs.find(Input::Workitem(axis))) {
            let whole = read_place(context, Place { mask: u32::MAX, ..place });
            ids = Some(match place.input {
                Input::Workitem(axis) if place.mask == u32::MAX => {
                    let shifted = context.dag.shift(Opcode::SHL, whole, 10 * u32::from(axis));
                    ids.map_or(shifted, |ids| context.dag.binary(Opcode::OR, ids, shifted))
                }
                _ => whole,
            });
        }
        operands.extend(ids.map(|ids| context.dag.in_reg(reg::VGPR31, ids)));
    }

    /// Places the inputs that come before the arguments.
    pub(super) fn place_first_inputs(
        &mut self,
        subtarget: &Subtarget,
        context: &Context<'_>,
        registers: &mut Registers,
    ) {
        match self.convention {
            Convention::Graphics | Convention::Chain => {}
            Convention::Function => {
                for (input, first) in CALLEE_INPUTS {
                    self.inputs.put(input, first);
                }
                let waives = |name: &str| context.function.signature.attributes.has(name);
                registers.reserved = passed_inputs(subtarget, context, &waives).map(sgprs).sum();
                (0..3).for_each(|axis| self.inputs.put_workitem(axis, Some(reg::VGPR31)));
            }
            _ => registers.reserved = (1 << self.place_user_registers(subtarget, context)) - 1,
        }
    }

    /// Places what the driver sets, and gives the number of SGPRs that it takes.
    fn place_user_registers(&mut self, subtarget: &Subtarget, context: &Context<'_>) -> u16 {
        let (is_kernel, flat_scratch) =
            (self.convention == Convention::Kernel, subtarget.uses_flat_scratch());
        let has_runtime = subtarget.os == Os::Hsa || subtarget.os == Os::Mesa && is_kernel;
        let has_stack = settings::has_stack(context.function);
        let implicit_bytes = attributes::number(
            &context.function.signature.attributes,
            "amdgpu-implicitarg-num-bytes",
        );
        let has_implicit_arguments = is_wanted(context, Input::ImplicitArguments)
            && (subtarget.os == Os::Mesa || implicit_bytes != Some(0));
        let initializes_scratch = subtarget.has(Features::FLAT)
            && (flat_scratch || has_runtime && has_stack)
            && !subtarget.has(Features::ARCHITECTED_FLAT_SCRATCH)
            && subtarget.os != Os::Pal;
        let asks_for = |input| is_kernel && is_wanted(context, input);
        let candidates = [
            (Input::ImplicitBuffer, subtarget.os == Os::Mesa && !is_kernel),
            (Input::ScratchDescriptor, has_runtime && !flat_scratch),
            (Input::Dispatch, asks_for(Input::Dispatch)),
            (Input::Queue, asks_for(Input::Queue) && has_queue_register(context.module)),
            (
                Input::Arguments,
                is_kernel && (!context.function.parameters.is_empty() || has_implicit_arguments),
            ),
            (Input::DispatchId, asks_for(Input::DispatchId)),
            (Input::FlatScratchInit, initializes_scratch),
        ];
        let mut next = candidates
            .iter()
            .filter(|(_, present)| *present)
            .fold(0, |next, &(input, _)| self.inputs.put(input, next));
        // These CPUs need 16 initialized SGPRs. llc counts them from the list, so all seven are in it.
        if is_kernel && subtarget.has(Features::USER_SGPR_INIT_16_BUG | Features::WAVE32) {
            let mut absent: Vec<_> = candidates
                .iter()
                .filter(|(_, present)| !present)
                .map(|&(input, _)| input)
                .collect();
            absent.sort_by_key(|input| input.dwords());
            for input in absent {
                next = self.inputs.put(input, next);
                self.inputs.places.last_mut().into_iter().for_each(|padding| padding.mask = 0);
            }
        }
        next
    }

    /// Places what the hardware sets after the arguments.
    pub(super) fn place_last_inputs(
        &mut self,
        subtarget: &Subtarget,
        context: &Context<'_>,
        registers: &Registers,
    ) {
        let mut next = registers.first_free_scalar();
        // The prologue that llc gives a function with calls needs VCC and one SGPR more. The kernel's id
        // only means something to the LDS tables of its own module.
        self.drops_kernel_id = self.convention == Convention::Function
            && next >= CALLEE_SAVED_SGPRS
            && context.module.find_global("llvm.amdgcn.lds.kernel.id").is_none();
        if self.convention == Convention::Kernel {
            for input in
                (0..3).map(Input::Workgroup).filter(|_| !subtarget.has(Features::ARCHITECTED_SGPRS))
            {
                if input == Input::Workgroup(0) || is_wanted(context, input) {
                    next = self.inputs.put(input, next);
                }
            }
            let is_read = |&axis: &u8| {
                is_wanted(context, Input::Workitem(axis))
                    && max_workitem(context.module, context.global, axis) > 0
            };
            let last = (1..3).rfind(is_read).unwrap_or(0);
            let shared = (subtarget.has(Features::PACKED_TID) && last > 0).then_some(reg::VGPR0);
            (0..=last).for_each(|axis| self.inputs.put_workitem(axis, shared));
        }
        if self.convention.is_entry() && !subtarget.has(Features::ARCHITECTED_FLAT_SCRATCH) {
            // From gfx9 on, these run as one with the stage before them.
            let is_merged =
                matches!(self.convention, Convention::Shader(Stage::Hull | Stage::Geometry))
                    && subtarget.generation >= Generation::Gfx9;
            self.inputs.put(Input::ScratchWaveOffset, if is_merged { 5 } else { next });
        }
    }

    /// The value of an input, if the function gets it.
    pub(super) fn read(&self, context: &mut Context<'_>, input: Input) -> Option<Value> {
        self.inputs
            .find(input)
            .filter(|place| place.mask != 0)
            .map(|place| read_place(context, place))
    }

    /// Replaces an intrinsic that reads an input.
    pub fn lower_input(
        &self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        node: Value,
    ) -> Result<Option<Value>, Refusal> {
        if context.dag.opcode(node) == node::int_returnaddress {
            return Ok(self.return_address(context, node));
        }
        let Some(input) = Input::read_by(context.dag.opcode(node)) else { return Ok(None) };
        // Reading an input after promising not to has no defined result.
        let (waived, ty) = (!is_wanted(context, input), context.dag.ty(node));
        let value =
            self.input(subtarget, context, input).or_else(|| waived.then(|| context.dag.undef(ty)));
        let value = value.ok_or_else(|| {
            Refusal::new(format!("this function does not get `{}`", input.name()))
        })?;
        let fits =
            context.dag.results(node).len() == 1 && context.dag.ty(value) == context.dag.ty(node);
        fits.then_some(Some(value))
            .ok_or_else(|| Refusal::new("the call's types do not fit the intrinsic"))
    }

    /// Null for an entry function, and for the callers' frames, which cannot be found.
    fn return_address(&self, context: &mut Context<'_>, node: Value) -> Option<Value> {
        let depth = context.dag.as_unsigned(context.dag.operand(node, 0))?;
        if depth != 0 || self.convention.is_entry() {
            return Some(context.dag.constant(context.dag.ty(node), 0));
        }
        let copy = context.machine.live_in(reg::SGPR30.run(2), RegClass::SGPR_64);
        (context.dag.ty(node) == ValueType::I64)
            .then(|| context.dag.copy_from_reg(ValueType::I64, copy, false))
    }

    /// An input, wherever this convention and this CPU keep it.
    pub(super) fn input(
        &self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        input: Input,
    ) -> Option<Value> {
        let is_kernel = self.convention == Convention::Kernel;
        let is_graphics =
            matches!(self.convention, Convention::Shader(stage) if stage != Stage::Compute);
        match input {
            Input::Workitem(axis) => {
                let highest = max_workitem(context.module, context.global, axis);
                if highest == 0 {
                    return Some(context.dag.word(0));
                }
                let id = self.read(context, input)?;
                let width = context.dag.value_type(ValueType::int(highest.min(1023).ilog2() + 1));
                Some(context.dag.binary(Opcode::ASSERT_ZEXT, id, width))
            }
            Input::Workgroup(axis)
                if subtarget.has(Features::ARCHITECTED_SGPRS) && !is_graphics =>
            {
                let (register, mask) =
                    [(reg::TTMP9, u32::MAX), (reg::TTMP7, 0xffff), (reg::TTMP7, 0xffff << 16)]
                        [usize::from(axis)];
                let whole = context.dag.copy_from_reg(ValueType::I32, register, false);
                Some(extract(context, whole, mask))
            }
            Input::ImplicitArguments if is_kernel => {
                let align = if subtarget.os == Os::Hsa { 8 } else { 4 };
                let offset = self.kernel_arguments.0.next_multiple_of(align)
                    + first_argument_offset(subtarget);
                let segment = self.input(subtarget, context, Input::Arguments)?;
                Some(context.dag.offset_address(segment, offset.into()))
            }
            Input::Queue if !has_queue_register(context.module) && subtarget.os == Os::Hsa => {
                let implicit = self.input(subtarget, context, Input::ImplicitArguments)?;
                let (dag, flags) = (
                    &mut *context.dag,
                    MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE,
                );
                let (address, memory) = (
                    dag.offset_address(implicit, QUEUE_OFFSET),
                    MemOperand::new(ValueType::I64, flags, space::CONSTANT, 8),
                );
                Some(
                    dag.build(
                        NodeSpec::new(Opcode::LOAD, &[ValueType::I64], &[address])
                            .chain(dag.entry())
                            .memory(memory),
                    ),
                )
            }
            Input::Arguments => {
                self.read(context, input).or_else(|| Some(context.dag.constant(ValueType::I64, 0)))
            }
            Input::KernelId if is_kernel => {
                let id = context
                    .module
                    .attached(context.global.attachments, "llvm.amdgcn.lds.kernel.id")?;
                Some(context.dag.constant(ValueType::I32, id.first()?.as_int()?))
            }
            _ => self.read(context, input),
        }
    }
}

fn read_place(context: &mut Context<'_>, place: Place) -> Value {
    let divergent = matches!(place.input, Input::Workitem(_));
    let (class, ty) = match place.input.dwords() {
        1 if divergent => (RegClass::VGPR_32, ValueType::I32),
        1 => (RegClass::SGPR_32, ValueType::I32),
        2 => (RegClass::SGPR_64, ValueType::I64),
        _ => (RegClass::SGPR_128, ValueType::V4I32),
    };
    let copy = context.machine.live_in(place.register, class);
    let whole = context.dag.copy_from_reg(ty, copy, divergent);
    extract(context, whole, place.mask)
}

fn extract(context: &mut Context<'_>, whole: Value, mask: u32) -> Value {
    if mask == u32::MAX {
        return whole;
    }
    let shifted = context.dag.shift(Opcode::SRL, whole, mask.trailing_zeros());
    context.dag.binary_with(Opcode::AND, shifted, (mask >> mask.trailing_zeros()).into())
}
