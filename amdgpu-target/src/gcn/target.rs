//! What the back end asks of the target.

use super::abi::{Abi, Convention};
use super::global_address::SharedMemory;
use super::{
    Bound, CUTS, Gcn, TABLES, access, buffer, image, intrinsics, lanes, llvm, mask_use, matrix,
    native, node, prepare, registers, settings, space,
};
use isel_codegen::Error;
use isel_codegen::ir::{Function, Global, Instruction, Module};
use isel_codegen::legalize::Actions;
use isel_codegen::llvm::{FileType, MirAdapter};
use isel_codegen::native::{Finished, Pass};
use isel_codegen::{AsmConstraints, Branch, Call, Context, IrPass, Lanes, MachinePass, Target};
use isel_runtime::{
    Callbacks, Dag, Description, Facts, MachineFunction, MachineInst, MemFlags, MemOperand,
    NodeFlags, Opcode, Refusal, RegClassId, RegisterModel, Results, Tables, Value, ValueType,
};
use smallvec::smallvec;

impl RegisterModel for Bound<Gcn> {
    fn class_for(&self, _: &Description<'_>, ty: ValueType, divergent: bool) -> Option<RegClassId> {
        registers::class_for(&self.0.subtarget, ty, divergent)
    }

    fn class_beside(
        &self,
        _: &Description<'_>,
        neighbour: RegClassId,
        ty: ValueType,
    ) -> Option<RegClassId> {
        registers::class_beside(&self.0.subtarget, neighbour, ty)
    }

    fn actual_class(&self, class: RegClassId) -> RegClassId {
        registers::actual_class(&self.0.subtarget, class)
    }

    fn post_select(
        &mut self,
        hook: u16,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        Callbacks::post_select(self, hook, function, instruction)
    }
}

impl Target for Bound<Gcn> {
    fn tables(&self) -> &'static Tables<'static> {
        &TABLES
    }

    fn default_triple(&self) -> &'static str {
        if self.0.subtarget.llc_finishes { CUTS.default_triple } else { TABLES.isa.triple }
    }

    fn begin_module(&mut self, module: &Module, triple: &str) -> Result<(), Refusal> {
        self.0.scopes = native::Scopes::of(module);
        self.0.subtarget.os = settings::os_of(triple)?;
        self.0.settings_basis = None;

        Ok(())
    }

    fn preparation(&self) -> Vec<IrPass<Self>> {
        let mut passes = prepare::passes();
        if !self.0.subtarget.llc_finishes {
            // It follows the upgrade, which settles the triple and the features.
            passes.insert(1, IrPass::of_module("supported", native::supported::run));
        }
        passes
    }

    fn begin_function(&mut self, _: &Module, function: &Function) -> Result<bool, Refusal> {
        let convention = Convention::of(&function.signature)?;
        let changed = self.0.adopt_settings(function, convention)?;
        if changed && !self.0.actions.are_stated_for(&TABLES, self) {
            self.0.actions = Actions::stated(&TABLES, self);
        }
        self.0.abi = Abi::new(convention);
        self.0.shared_memory = SharedMemory::new(function);
        Ok(changed)
    }

    fn cpu(&self) -> &str {
        self.0.subtarget.cpu()
    }

    fn actions(&self) -> &Actions {
        &self.0.actions
    }

    fn access_type(&self, dag: &Dag, node: Value, memory: &MemOperand) -> ValueType {
        access::access_type(&self.0.subtarget, dag, node, memory)
    }

    fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        self.0.abi.lower_arguments(&self.0.subtarget, context)
    }

    fn lower_return(&mut self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal> {
        self.0.abi.lower_return(&self.0.subtarget, context, values)
    }

    fn lower_call(
        &mut self,
        context: &mut Context<'_>,
        call: &Call<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        match call.intrinsic {
            None => self.0.abi.lower_call(&self.0.subtarget, context, call),
            Some(node::int_amdgcn_cs_chain) => {
                self.0.abi.lower_chain(&self.0.subtarget, context, call)
            }
            Some(_) => Err(Refusal::new("the call's types do not fit the intrinsic")),
        }
    }

    fn lower_branch(
        &mut self,
        context: &mut Context<'_>,
        branch: &Branch<'_>,
    ) -> Result<(), Refusal> {
        let marked = |name| context.module.attached(branch.instruction.attachments, name).is_some();
        if branch.divergent && !marked("amdgpu.uniform") && !marked("structurizecfg.uniform") {
            return Err(Refusal::new(
                "lanes can disagree on this branch, but only the function's other branches are annotated",
            ));
        }
        branch.lower_plainly(context);
        Ok(())
    }

    fn intrinsic_memory(
        &self,
        context: &Context<'_>,
        intrinsic: Opcode,
        call: &Instruction,
    ) -> Option<MemOperand> {
        buffer::memory(context, intrinsic, call)
            .or_else(|| image::memory(intrinsic))
            .or_else(|| intrinsics::memory(context, intrinsic, call))
    }

    fn lower_intrinsic(
        &mut self,
        context: &mut Context<'_>,
        node: Value,
        used_lanes: u32,
    ) -> Result<Option<Results>, Refusal> {
        image::lower(&self.0.subtarget, context.dag, node, used_lanes)
    }

    fn memory_flags(&self, module: &Module, access: &Instruction, space: u32) -> MemFlags {
        let marked = |name| module.attached(access.attachments, name).is_some();
        let mut flags = MemFlags::empty();
        // Each lane has private memory of its own, and a flat address may point there.
        flags.set(MemFlags::DIVERGENT, matches!(space, space::FLAT | space::PRIVATE));
        flags.set(MemFlags::TARGET_1, marked("amdgpu.noclobber"));
        flags.set(MemFlags::TARGET_2, marked("amdgpu.last.use"));
        flags
    }

    fn machine_passes(&self) -> Vec<Pass<Self>> {
        native::passes(&self.0.subtarget)
    }

    fn has_symbol(&self, global: &Global) -> bool {
        native::object::has_symbol(global)
    }

    fn null_address(&self, address_space: u32) -> Option<u64> {
        let starts_at_zero = matches!(address_space, space::LOCAL | space::REGION | space::PRIVATE);
        Some(if starts_at_zero { u32::MAX.into() } else { 0 })
    }

    fn write_object(&mut self, finished: Finished<'_>, emit: FileType) -> Result<Vec<u8>, Error> {
        native::object::write(self, finished, emit)
    }

    fn lanes(&self) -> Option<&dyn Lanes> {
        Some(&self.0)
    }

    fn constraints(&self) -> Option<&dyn AsmConstraints> {
        Some(&self.0.subtarget)
    }

    fn mir(&self) -> &'static dyn MirAdapter {
        &llvm::mir::Adapter
    }

    fn lower(
        &mut self,
        context: &mut Context<'_>,
        node: Value,
    ) -> Result<Option<Results>, Refusal> {
        let (gcn, opcode) = (&mut self.0, context.dag.opcode(node));
        if opcode == Opcode::GLOBAL_ADDRESS {
            return gcn.lower_global_address(context, node).map(|address| Some(smallvec![address]));
        }
        match opcode {
            Opcode::LOAD | Opcode::ATOMIC_LOAD => {
                return Ok(access::widen_address(&gcn.subtarget, context.dag, node));
            }
            Opcode::STACKSAVE | Opcode::STACKRESTORE | Opcode::DYNAMIC_STACKALLOC => {
                return Ok(gcn.abi.lower_stack_change(&gcn.subtarget, context.dag, node));
            }
            node::int_amdgcn_global_load_tr_b128 => {
                return Ok(intrinsics::transposed_in_dwords(context.dag, node));
            }
            Opcode::SELECT => return Ok(crate::choices::constant_last(context.dag, node)),
            node::int_amdgcn_groupstaticsize => return Ok(gcn.lower_static_size(context)),
            node::int_amdgcn_ds_ordered_add | node::int_amdgcn_ds_ordered_swap => {
                let convention = gcn.abi.convention;
                return intrinsics::ordered_count(&gcn.subtarget, convention, context.dag, node);
            }
            _ if opcode.is_generic() => return Ok(None),
            _ => {}
        }
        let dag = &mut *context.dag;
        let lowered = lanes::in_dwords(dag, node).or_else(|| matrix::in_dwords(dag, node));
        if let Some(results) = lowered {
            return Ok(Some(results));
        }
        if let Some(aperture) = gcn.abi.lower_aperture(&gcn.subtarget, context, node)? {
            return Ok(Some(smallvec![aperture]));
        }
        match gcn.abi.lower_input(&gcn.subtarget, context, node)? {
            Some(input) => Ok(Some(smallvec![input])),
            None => buffer::lower(&gcn.subtarget, context.dag, node),
        }
    }

    fn finish_function(&mut self, context: &mut Context<'_>) {
        let is_strict = |it: &MachineInst| it.flags.contains(NodeFlags::STRICT);
        let needs_guards = std::mem::take(&mut self.0.needs_guards);
        if self.0.subtarget.llc_finishes
            && (needs_guards || context.machine.instructions().any(is_strict))
        {
            llvm::guards::add(&self.0.subtarget, context.machine);
        }
        context.machine.facts = Facts::new(self.0.take_facts(context));
    }

    fn after_selection(&self) -> &'static [MachinePass] {
        super::banks::PASSES
    }
}

impl Lanes for Gcn {
    fn is_divergent_argument(&self, function: &Function, index: usize) -> bool {
        !Convention::of(&function.signature).is_ok_and(|it| it == Convention::Kernel)
            && !function.signature.parameter(index).has("inreg")
    }

    fn first_lane(&self) -> Opcode {
        node::int_amdgcn_readfirstlane
    }

    fn mask_operand(&self, intrinsic: Opcode) -> Option<usize> {
        mask_use(intrinsic)?.operand.map(|position| position as usize)
    }

    fn branching_node(&self, intrinsic: Opcode) -> Option<Opcode> {
        mask_use(intrinsic)?.branch
    }
}
