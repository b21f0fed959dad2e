//! What the back end asks of the target.

use super::addresses::{self, LocalMemory};
use super::own_data::OwnData;
use super::{Bound, CUTS, R600, RegClass, Subtarget, TABLES, access, mir};
use isel_codegen::ir::{Function, Instruction, Module};
use isel_codegen::legalize::Actions;
use isel_codegen::llvm::MirAdapter;
use isel_codegen::{Context, Target};
use isel_runtime::{
    Callbacks, Dag, Description, Facts, MachineFunction, MachineInst, MemFlags, MemOperand, Opcode,
    Refusal, RegClassId, RegisterModel, Results, Tables, Value, ValueType,
};
use smallvec::smallvec;

impl RegisterModel for Bound<R600> {
    fn class_for(&self, _: &Description<'_>, ty: ValueType, _: bool) -> Option<RegClassId> {
        let class = match ty.bits() {
            1 | 32 => RegClass::R600_Reg32,
            64 => RegClass::R600_Reg64,
            128 => RegClass::R600_Reg128,
            _ => return None,
        };
        Some(class.into())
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

impl Target for Bound<R600> {
    fn tables(&self) -> &'static Tables<'static> {
        &TABLES
    }

    fn default_triple(&self) -> &'static str {
        CUTS.default_triple
    }

    fn data_layout(&self) -> &'static str {
        "p:32:32-i64:64-A5"
    }

    fn begin_module(&mut self, module: &Module, triple: &str) -> Result<(), Refusal> {
        let mut parts = triple.split('-');
        if parts.next() != Some("r600") {
            return Err(Refusal::new(format!("the triple `{triple}` is not for `r600`")));
        }
        if parts.any(|part| matches!(part, "amdhsa" | "amdpal" | "mesa3d")) {
            return Err(Refusal::new(format!("the triple `{triple}` names a driver of GCN GPUs")));
        }
        self.0.own_data = OwnData::new(module);
        Ok(())
    }

    fn begin_function(&mut self, module: &Module, function: &Function) -> Result<bool, Refusal> {
        let r600 = &mut self.0;
        r600.abi.begin_function(&function.signature)?;
        r600.own_data.begin_function(module, &function.body)?;
        crate::attributes::check_numbers(&function.signature.attributes)?;
        r600.local_memory = LocalMemory::new(function);

        // As in llc, the function's CPU wins, and the command line's features come last.
        let attribute = |name| function.signature.attributes.text(name).unwrap_or_default();
        let cpu = Some(attribute("target-cpu")).filter(|cpu| !cpu.is_empty());
        let features = [attribute("target-features"), &r600.options.features].join(",");
        let subtarget =
            Subtarget::new(cpu.unwrap_or(&r600.options.cpu), &features).map_err(Refusal::new)?;
        let changed = subtarget != r600.subtarget;
        if changed {
            r600.subtarget = subtarget;
            self.0.actions = Actions::stated(&TABLES, self);
        }
        Ok(changed)
    }

    fn cpu(&self) -> &str {
        self.0.subtarget.cpu
    }

    fn actions(&self) -> &Actions {
        &self.0.actions
    }

    fn access_type(&self, dag: &Dag, node: Value, memory: &MemOperand) -> ValueType {
        access::access_type(dag, node, memory)
    }

    fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        self.0.abi.lower_arguments(context)
    }

    fn lower_return(&mut self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal> {
        self.0.abi.lower_return(context, values)
    }

    fn memory_flags(&self, _: &Module, instruction: &Instruction, _: u32) -> MemFlags {
        if self.0.own_data.is_read_by(instruction) { access::OWN_DATA } else { MemFlags::empty() }
    }

    fn lower(
        &mut self,
        context: &mut Context<'_>,
        node: Value,
    ) -> Result<Option<Results>, Refusal> {
        access::check(&self.0.subtarget, context.dag, node)?;
        if let swapped @ Some(_) = crate::choices::constant_last(context.dag, node) {
            return Ok(swapped);
        }
        let value = if context.dag.opcode(node) == Opcode::GLOBAL_ADDRESS {
            Some(addresses::of_global(&mut self.0.local_memory, context, node)?)
        } else {
            self.0.abi.lower_input(context, node)?
        };
        Ok(value.map(|value| smallvec![value]))
    }

    fn mir(&self) -> &'static dyn MirAdapter {
        &mir::Adapter
    }

    fn finish_function(&mut self, context: &mut Context<'_>) {
        context.machine.facts = Facts::new(std::mem::take(&mut self.0.local_memory));
    }
}
