//! What a target tells the back end.

use crate::analysis::Uses;
use crate::ir::{CallSite, Function, Global, Instruction, Module, TypeId};
use crate::legalize::Actions;
use crate::native::{self, convention};
use crate::{Error, ErrorKind, IrPass, llvm};
use isel_runtime::isa::Machine;
use isel_runtime::{
    AsmPlace, BlockId, Callbacks, Dag, MachineFunction, MemFlags, MemOperand, NodeSpec, Opcode,
    PhysReg, Refusal, RegisterModel, Results, Tables, Value, ValueType,
};

/// The function and the block being selected.
#[non_exhaustive]
pub struct Context<'a> {
    /// The module.
    pub module: &'a Module,
    /// The function's global.
    pub global: &'a Global,
    /// The function.
    pub function: &'a Function,
    pub(crate) uses: &'a std::cell::OnceCell<Uses>,
    /// The block's graph.
    pub dag: &'a mut Dag,
    /// The function's machine code, registers and frame so far.
    pub machine: &'a mut MachineFunction,
    /// While the graph is built: the chain after every effect so far. A hook that adds one moves it.
    pub chain: Value,
    /// Each warning, with its place.
    pub(crate) warnings: &'a mut Vec<(u32, String)>,
    /// The target's `Machine`, if its records lower calls.
    pub(crate) native: Option<&'a Machine>,
}

impl<'a> Context<'a> {
    /// The users of each of the function's values. They are found when they are first asked for.
    pub fn uses(&self) -> &'a Uses {
        self.uses.get_or_init(|| Uses::new(&self.function.body))
    }

    /// Whether the function reads its argument with this number.
    pub fn uses_argument(&self, index: usize) -> bool {
        self.uses().is_used(self.function.body.argument(index))
    }

    /// Warns the user about the instruction that a node comes from.
    pub fn warn(&mut self, node: Value, message: String) {
        self.warnings.push((self.dag.place(node), message));
    }
}

/// A call of a function, or of a variadic intrinsic of the target.
#[non_exhaustive]
pub struct Call<'a> {
    /// The instruction.
    pub instruction: &'a Instruction,
    /// What the call states, and what a direct callee states of its parameters and its result.
    pub site: &'a CallSite,
    /// The intrinsic, if it calls one.
    pub intrinsic: Option<Opcode>,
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

impl Branch<'_> {
    /// Makes it a `brcond` at the end of the context's chain.
    pub fn lower_plainly(&self, context: &mut Context<'_>) {
        let operands = [self.condition, context.dag.block(self.taken)];
        context.chain =
            context.dag.build(NodeSpec::new(Opcode::BRCOND, &[], &operands).chain(context.chain));
    }
}

/// A pass that completes a selected function, whichever back end then finishes it.
pub struct MachinePass {
    /// Its name for `--print-after`.
    pub name: &'static str,
    /// The pass. It gets a function in SSA form, and leaves one.
    pub run: fn(&mut MachineFunction),
}

/// The parts of a selector that patterns cannot say. The defaults suit a plain scalar machine, and follow
/// its `Machine` and `CallingConv` records. A target with no such records gives its own triple, data layout,
/// arguments and returns.
///
/// Implement it for the `Bound` type that the macro generates. The first group of methods describes the
/// target, and may be called at any time. The others are called in the order in which they are listed:
///
/// 1. for each module, [`begin_module`](Self::begin_module), then the passes of [`preparation`](Self::preparation);
/// 2. for each function, [`begin_function`](Self::begin_function);
/// 3. while a block's graph is built, the `lower_…` method for each construct that it has;
/// 4. for each node of that graph, [`lower`](Self::lower), and later [`access_type`](Self::access_type);
/// 5. after the last block, [`finish_function`](Self::finish_function), then the passes of
///    [`after_selection`](Self::after_selection);
/// 6. for native code, the [`machine_passes`](Self::machine_passes), and at last [`write_object`](Self::write_object).
pub trait Target: Callbacks + RegisterModel {
    /// The tables that the macro generated.
    fn tables(&self) -> &'static Tables<'static>;

    /// The triple for a module that states none.
    fn default_triple(&self) -> &'static str {
        self.tables().isa.triple
    }

    /// LLVM's data layout string for the target.
    fn data_layout(&self) -> &'static str {
        self.tables().isa.data_layout
    }

    /// The CPU of the current function, for messages.
    fn cpu(&self) -> &str;

    /// The legal types and operations of the current function.
    fn actions(&self) -> &Actions;

    /// How lanes differ, if the machine runs them in step.
    fn lanes(&self) -> Option<&dyn Lanes> {
        None
    }

    /// What the constraints of inline assembly mean, if the target takes that.
    fn constraints(&self) -> Option<&dyn AsmConstraints> {
        None
    }

    /// What LLVM needs in MIR beyond the instructions.
    fn mir(&self) -> &'static dyn llvm::MirAdapter {
        &llvm::Plain
    }

    /// Gets ready for a module of this triple, or refuses it. It is called again before the prepared
    /// module is selected. The default wants the architecture of [`Self::default_triple`].
    fn begin_module(&mut self, _module: &Module, triple: &str) -> Result<(), Refusal> {
        llvm::check_architecture(triple, self.default_triple())
    }

    /// The passes that bring a module into the form that selection needs.
    fn preparation(&self) -> Vec<IrPass<Self>>
    where
        Self: Sized,
    {
        if self.tables().isa.lowers_calls { native::preparation() } else { Vec::new() }
    }

    /// Gets ready for a function. Returns whether predicates may have other values than before.
    fn begin_function(&mut self, _module: &Module, _function: &Function) -> Result<bool, Refusal> {
        Ok(false)
    }

    /// Makes each argument's scalars and vectors, in order, at the start of the entry block.
    fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        convention::lower_arguments(self, context)
    }

    /// More flags for a load or store in this address space.
    fn memory_flags(&self, _module: &Module, _access: &Instruction, _space: u32) -> MemFlags {
        MemFlags::empty()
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

    /// Makes a call, and gives the scalars and vectors of its result.
    fn lower_call(
        &mut self,
        context: &mut Context<'_>,
        call: &Call<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        convention::lower_call(self, context, call)
    }

    /// Jumps if the condition holds. The jump for the other case follows.
    fn lower_branch(
        &mut self,
        context: &mut Context<'_>,
        branch: &Branch<'_>,
    ) -> Result<(), Refusal> {
        branch.lower_plainly(context);
        Ok(())
    }

    /// Returns these scalars and vectors from the function.
    fn lower_return(&mut self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal> {
        convention::lower_return(self, context, values)
    }

    /// Replaces a node before types are legal, where no `Rewrite` can.
    fn lower(
        &mut self,
        _context: &mut Context<'_>,
        _node: Value,
    ) -> Result<Option<Results>, Refusal> {
        Ok(None)
    }

    /// The type in memory of the first piece in which a load or store accesses `memory`, which is
    /// all of the node's access or what is left of it. The piece is no larger. The default is the
    /// widest aligned integer that is no wider than a word, or whose access was made legal.
    fn access_type(&self, dag: &Dag, node: Value, memory: &MemOperand) -> ValueType {
        let (actions, most) = (self.actions(), memory.ty.bytes().min(memory.align()).clamp(1, 16));
        let is_possible = |&ty: &ValueType| {
            ty.bits() <= actions.word().bits() || actions.accesses_as_it_is(dag.opcode(node), ty)
        };
        (0..=most.ilog2())
            .rev()
            .map(|log| ValueType::int(8 << log))
            .find(is_possible)
            .unwrap_or(ValueType::I8)
    }

    /// Notes in [`MachineFunction::facts`] what the passes after selection must know.
    fn finish_function(&mut self, _context: &mut Context<'_>) {}

    /// The passes that complete a selected function.
    fn after_selection(&self) -> &'static [MachinePass] {
        &[]
    }

    /// The passes from selected code to code that can be encoded.
    fn machine_passes(&self) -> Vec<native::Pass<Self>>
    where
        Self: Sized,
    {
        native::passes()
    }

    /// Whether an object has a symbol for a global that is no function with code.
    fn has_symbol(&self, _global: &Global) -> bool {
        true
    }

    /// The null pointer of an address space, if an initializer may cast to and from it. Spaces of one size whose
    /// null is 0 have the same addresses.
    fn null_address(&self, _space: u32) -> Option<u64> {
        None
    }

    /// Makes a file of a module's native code. It is not asked for MIR.
    fn write_object(
        &mut self,
        finished: native::Finished<'_>,
        emit: llvm::FileType,
    ) -> Result<Vec<u8>, Error> {
        Ok(match emit {
            llvm::FileType::Asm => finished.object.assembly()?.into_bytes(),
            llvm::FileType::Obj => finished.object.elf()?,
            _ => return Err(Error::of(ErrorKind::Options, "the target has no loadable file")),
        })
    }
}

/// A machine that runs the lanes of a wave in step, so that a value is either uniform or divergent.
pub trait Lanes {
    /// Whether the lanes of a wave can get different values of this argument.
    fn is_divergent_argument(&self, function: &Function, index: usize) -> bool;

    /// The node that gives all lanes the `i32` that the first active lane has.
    fn first_lane(&self) -> Opcode;

    /// The operand of an intrinsic that is a mask of lanes, and so is one value for the whole wave.
    fn mask_operand(&self, intrinsic: Opcode) -> Option<usize>;

    /// For an intrinsic whose first result decides a branch: the node that does both. It takes the
    /// block for `false` as a last operand, and gives the intrinsic's other results.
    fn branching_node(&self, intrinsic: Opcode) -> Option<Opcode>;
}

/// Where a constraint of inline assembly puts a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AsmRegisters {
    /// The register, or its class.
    pub place: AsmPlace,
    /// A legal type that fills it.
    pub ty: ValueType,
    /// Whether it holds a value for each lane of a wave.
    pub has_lanes: bool,
}

/// What a target's codes mean in the constraints of inline assembly. A code is such as `r`, or a name in braces.
pub trait AsmConstraints {
    /// The registers that a code names for a value of type `ty`; none if it names no register.
    /// `is_divergent` tells whether an input differs between lanes.
    ///
    /// # Errors
    /// If those registers do not exist, or cannot hold the type.
    fn registers(
        &self,
        code: &str,
        ty: ValueType,
        is_divergent: bool,
    ) -> Result<Option<AsmRegisters>, Refusal>;

    /// The number to write for a constant of type `ty`, if a code other than `i` and `n` takes it. `value`
    /// is sign-extended, and is each lane's if `ty` is a vector.
    fn immediate(&self, _code: &str, _ty: ValueType, _value: i64) -> Option<i64> {
        None
    }

    /// The registers that a clobber of this name, without its braces, destroys.
    ///
    /// # Errors
    /// If the name is no register's.
    fn clobbered(&self, name: &str) -> Result<Vec<PhysReg>, Refusal>;
}
