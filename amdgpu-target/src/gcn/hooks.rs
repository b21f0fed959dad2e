//! The methods that the pattern files name. Each is one call into a family's module.

use super::address::{global, lds, private, scalar};
use super::{Gcn, Hooks, Subtarget, buffer, bytes, classes, image, matrix, modifiers, operands};
use isel_runtime::{
    Dag, MachineFunction, MachineInst, NodeFlags, Refusal, Results, Value, ValueType,
};

/// A register and an immediate.
type Indexed = Option<(Value, i64)>;
/// Two registers and an immediate.
type TwiceIndexed = Option<(Value, Value, i64)>;
/// A vector offset, a descriptor, a scalar offset and an immediate.
type InBuffer = Option<(Value, Value, Value, i64)>;

impl Hooks for Gcn {
    fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    fn moved_bytes(&mut self, dag: &mut Dag, value: Value) -> TwiceIndexed {
        bytes::permutation(dag, value)
    }

    fn tested_classes(&mut self, dag: &mut Dag, condition: Value) -> Indexed {
        classes::tested(dag, condition)
    }

    fn float_pair_modifiers(&mut self, dag: &mut Dag, value: Value) -> Indexed {
        Some(modifiers::float_pair(dag, value))
    }

    fn matrix_factor(&mut self, dag: &mut Dag, value: Value) -> Indexed {
        Some(matrix::factor(dag, value))
    }

    fn matrix_half_sum(&mut self, dag: &mut Dag, value: Value) -> Indexed {
        Some(matrix::signs(dag, value, ValueType::V2F16))
    }

    fn matrix_float_sum(&mut self, dag: &mut Dag, value: Value) -> Indexed {
        Some(matrix::signs(dag, value, ValueType::F32))
    }

    fn matrix_constant(&mut self, dag: &mut Dag, value: Value) -> Option<i64> {
        matrix::constant(dag, value)
    }

    fn matrix_byte_index(&mut self, dag: &mut Dag, value: Value) -> Indexed {
        Some(matrix::index(dag, value, 8))
    }

    fn matrix_short_index(&mut self, dag: &mut Dag, value: Value) -> Indexed {
        Some(matrix::index(dag, value, 16))
    }

    fn flat_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        Some(global::flat(&self.subtarget, dag, address))
    }

    fn global_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        Some(global::vector(&self.subtarget, dag, address))
    }

    fn scalar_base_address(&mut self, dag: &mut Dag, address: Value) -> TwiceIndexed {
        global::scalar_base(&self.subtarget, dag, address)
    }

    fn resource_address(&mut self, dag: &mut Dag, address: Value) -> TwiceIndexed {
        global::resource(&self.subtarget, dag, address)
    }

    fn addr64_address(&mut self, dag: &mut Dag, address: Value) -> InBuffer {
        Some(global::addr64(&self.subtarget, dag, address))
    }

    fn lds_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        Some(lds::single(&self.subtarget, dag, address))
    }

    fn lds_pair_address(
        &mut self,
        dag: &mut Dag,
        address: Value,
        access: Value,
    ) -> Option<(Value, i64, i64)> {
        lds::pair(&self.subtarget, dag, address, access)
    }

    fn gds_address(&mut self, dag: &mut Dag, address: Value) -> Option<(Value, i64, i64)> {
        let (base, offset) = lds::single(&self.subtarget, dag, address);
        Some((base, offset, self.shared_memory.region_size.into()))
    }

    fn counter_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        Some(lds::counter(&self.subtarget, dag, address))
    }

    fn scalar_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        Some(scalar::immediate(&self.subtarget, dag, address))
    }

    fn scalar_short_address(&mut self, dag: &mut Dag, address: Value, access: Value) -> Indexed {
        scalar::short(&self.subtarget, dag, address, access)
    }

    fn scalar_short_sum_address(
        &mut self,
        dag: &mut Dag,
        address: Value,
        access: Value,
    ) -> TwiceIndexed {
        scalar::short_sum(&self.subtarget, dag, address, access)
    }

    fn scalar_literal_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        scalar::literal(&self.subtarget, dag, address)
    }

    fn scalar_register_address(&mut self, dag: &mut Dag, address: Value) -> Option<(Value, Value)> {
        scalar::register(&self.subtarget, dag, address)
    }

    fn scalar_sum_address(&mut self, dag: &mut Dag, address: Value) -> TwiceIndexed {
        scalar::sum(&self.subtarget, dag, address)
    }

    fn stack_object(&mut self, dag: &mut Dag, object: Value) -> Option<[Value; 1]> {
        Some([private::fold_object(dag, object)])
    }

    fn private_offset(&mut self, dag: &mut Dag, address: Value) -> TwiceIndexed {
        private::fixed(dag, self.abi.scratch_descriptor(), address)
    }

    fn private_address(&mut self, dag: &mut Dag, address: Value) -> InBuffer {
        Some(private::in_buffer(&self.subtarget, dag, self.abi.scratch_descriptor(), address))
    }

    fn scratch_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        Some(private::scratch(&self.subtarget, dag, address))
    }

    fn scratch_scalar_address(&mut self, dag: &mut Dag, address: Value) -> Indexed {
        private::scratch_scalar(&self.subtarget, dag, address)
    }

    fn scratch_mixed_address(&mut self, dag: &mut Dag, address: Value) -> TwiceIndexed {
        private::scratch_mixed(&self.subtarget, dag, address)
    }

    fn buffer_offset(&mut self, dag: &mut Dag, offset: Value) -> Indexed {
        Some(buffer::split_offset(&self.subtarget, dag, offset))
    }

    fn buffer_scalar_offset(&mut self, dag: &mut Dag, offset: Value) -> Option<[Value; 1]> {
        Some([buffer::scalar_offset(&self.subtarget, dag, offset)])
    }

    fn scalar_buffer_offset(&mut self, dag: &mut Dag, offset: Value) -> Indexed {
        buffer::split_scalar_offset(&self.subtarget, dag, offset)
    }

    fn refuse_image(&mut self, dag: &mut Dag, node: Value) -> Result<Option<Results>, Refusal> {
        Err(image::refusal(dag, node))
    }

    fn check_status_room(
        &mut self,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        image::post_select::check_status_room(&self.subtarget, function, instruction)
    }

    fn clear_status(
        &mut self,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        image::post_select::start_as_zeros(&self.subtarget, function, instruction, None);
        Ok(())
    }

    fn align_image_address(
        &mut self,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        image::post_select::align_address(&self.subtarget, function, instruction);
        image::post_select::check_status_room(&self.subtarget, function, instruction)
    }

    fn ask_for_guards(
        &mut self,
        _: &mut MachineFunction,
        _: &mut MachineInst,
    ) -> Result<(), Refusal> {
        self.needs_guards = true;
        Ok(())
    }

    fn tell_from_clamp(
        &mut self,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        // llc leaves an instruction alone if it may raise an exception.
        if let [_, first_modifiers, _, second_modifiers, ..] = instruction.operands(function)
            && first_modifiers != second_modifiers
        {
            instruction.flags |= NodeFlags::STRICT;
        }
        self.limit_scalar_sources(function, instruction)
    }

    fn limit_scalar_sources(
        &mut self,
        function: &mut MachineFunction,
        instruction: &mut MachineInst,
    ) -> Result<(), Refusal> {
        operands::limit_scalar_sources(&self.subtarget, function, instruction);
        Ok(())
    }
}
