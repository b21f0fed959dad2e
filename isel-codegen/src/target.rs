//! What a target tells the back end.

use crate::Frame;
use crate::ir::{Function, Global, Instruction, Module, Signature, TypeId};
use crate::legalize::Actions;
use isel_runtime::{
    BlockId, Callbacks, Dag, MachineFunction, MemFlags, MemOperand, NodeSpec, Opcode, Refusal,
    RegisterModel, Results, Tables, Value, ValueType,
};

/// The function and the block being selected.
#[non_exhaustive]
pub struct Context<'a> {
    /// The module.
    pub module: &'a Module<'a>,
    /// The function's global.
    pub global: &'a Global<'a>,
    /// The function.
    pub function: &'a Function<'a>,
    /// The block's graph.
    pub dag: &'a mut Dag,
    /// The function's machine code and registers so far.
    pub machine: &'a mut MachineFunction,
    /// The function's stack objects.
    pub frame: &'a mut Frame,
    /// While the graph is built: the chain after every effect so far. A hook that adds one moves it.
    pub chain: Value,
}

/// A call of a function that is no intrinsic.
#[non_exhaustive]
pub struct Call<'a> {
    /// The instruction.
    pub instruction: &'a Instruction,
    /// What the call states.
    pub signature: &'a Signature<'a>,
    /// The function's address.
    pub callee: Value,
    /// The type of each argument, and its scalars and vectors.
    pub arguments: &'a [(TypeId, Vec<Value>)],
    /// Whether the function returns next, and with this call's result if with any.
    pub is_last: bool,
}

/// A conditional branch.
#[non_exhaustive]
pub struct Branch<'a> {
    /// The instruction.
    pub instruction: &'a Instruction,
    /// The `i1` that decides.
    pub condition: Value,
    /// Whether the lanes of a wave may go different ways.
    pub divergent: bool,
    /// Where to go if the condition holds.
    pub taken: BlockId,
}

/// The names that a target's numbers have in MIR.
#[derive(Clone, Copy, Default)]
pub struct MirNames {
    /// For [`Symbol::relocation`](isel_runtime::Symbol::relocation), from 1 on.
    pub relocations: &'static [&'static str],
    /// For register masks.
    pub register_masks: &'static [&'static str],
    /// For [`MemFlags::TARGET_1`] and [`MemFlags::TARGET_2`].
    pub memory_flags: &'static [&'static str],
}

/// The parts of a selector that patterns cannot say. The defaults suit a plain scalar machine.
///
/// Implement it for the `Bound` type that the macro generates.
pub trait Target: Callbacks + RegisterModel {
    /// The tables that the macro generated.
    fn tables(&self) -> &'static Tables<'static>;

    /// The triple for a module that states none.
    fn default_triple(&self) -> &'static str;

    /// LLVM's data layout string for the target.
    fn data_layout(&self) -> &'static str;

    /// Prepares for a module of this triple, or refuses it. The default wants the architecture of
    /// [`Self::default_triple`].
    fn begin_module(&mut self, _module: &Module<'_>, triple: &str) -> Result<(), Refusal> {
        let [given, wanted] =
            [triple, self.default_triple()].map(|it| it.split('-').next().unwrap_or(it));
        if given != wanted {
            return Err(Refusal::new(format!("the triple `{triple}` is not for `{wanted}`")));
        }
        Ok(())
    }

    /// Prepares for a function. Returns whether predicates may have other values than before.
    fn begin_function(
        &mut self,
        _module: &Module<'_>,
        _function: &Function<'_>,
    ) -> Result<bool, Refusal> {
        Ok(false)
    }

    /// The CPU of the current function, for messages.
    fn cpu(&self) -> &str;

    /// The legal types and operations of the current function.
    fn actions(&self) -> &Actions;

    /// The type in memory of the first piece in which a load or store accesses `memory`, which is
    /// all of the node's access or what is left of it. The piece is no larger. The default is the
    /// widest aligned integer of up to 32 bits.
    fn access_type(&self, _dag: &Dag, _node: Value, memory: &MemOperand) -> ValueType {
        ValueType::int(8 << memory.ty.bytes().min(memory.align()).clamp(1, 4).ilog2())
    }

    /// Makes each argument's scalars and vectors, in order, at the start of the entry block.
    fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal>;

    /// Returns these scalars and vectors from the function.
    fn lower_return(&mut self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal>;

    /// Makes a call, and gives the scalars and vectors of its result.
    fn lower_call(
        &mut self,
        _context: &mut Context<'_>,
        _call: &Call<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        Err(Refusal::new("calls are not supported"))
    }

    /// Jumps if the condition holds. The jump for the other case follows.
    fn lower_branch(
        &mut self,
        context: &mut Context<'_>,
        branch: &Branch<'_>,
    ) -> Result<(), Refusal> {
        let operands = [branch.condition, context.dag.block(branch.taken)];
        context.chain =
            context.dag.build(NodeSpec::new(Opcode::BRCOND, &[], &operands).chain(context.chain));
        Ok(())
    }

    /// For an intrinsic whose first result decides a branch: the node that does both. It takes the
    /// block for `false` as a last operand, and gives the intrinsic's other results.
    fn branching_node(&self, _intrinsic: Opcode) -> Option<Opcode> {
        None
    }

    /// The memory that a call of a target intrinsic accesses.
    fn intrinsic_memory(
        &self,
        _context: &Context<'_>,
        _intrinsic: Opcode,
        _call: &Instruction,
    ) -> Option<MemOperand> {
        None
    }

    /// Replaces the node of a target intrinsic's call as soon as it is built. Bit `n` of
    /// `used_lanes` is clear if nothing reads lane `n` of its first result.
    fn lower_intrinsic(
        &mut self,
        _context: &mut Context<'_>,
        _node: Value,
        _used_lanes: u32,
    ) -> Result<Option<Results>, Refusal> {
        Ok(None)
    }

    /// More flags for a load or store in this address space.
    fn memory_flags(&self, _module: &Module<'_>, _access: &Instruction, _space: u32) -> MemFlags {
        MemFlags::empty()
    }

    /// Whether the lanes of a wave can get different values of this argument.
    fn is_divergent_argument(&self, _function: &Function<'_>, _index: usize) -> bool {
        false
    }

    /// Whether the machine runs lanes in step, so that values can be divergent at all.
    fn has_lanes(&self) -> bool {
        false
    }

    /// The operand of an intrinsic that is a mask of lanes, and so is one value for the whole wave.
    fn mask_operand(&self, _intrinsic: Opcode) -> Option<usize> {
        None
    }

    /// Replaces a node before types are legal, where no `Rewrite` can.
    fn lower(
        &mut self,
        _context: &mut Context<'_>,
        _node: Value,
    ) -> Result<Option<Results>, Refusal> {
        Ok(None)
    }

    /// Attributes for the finished function's IR, as text. They carry what MIR has no place for, and
    /// override those of the same name.
    fn added_attributes(&self) -> Option<String> {
        None
    }

    /// A line for the module's IR, such as a declaration, that the finished function needs.
    fn added_declaration(&self, _function: &Global<'_>) -> Option<String> {
        None
    }

    /// The names for MIR.
    fn mir_names(&self) -> MirNames {
        MirNames::default()
    }

    /// Writes the finished function's `machineFunctionInfo` entry of MIR.
    fn write_function_info(&self, _context: &Context<'_>, _out: &mut String) {}
}
