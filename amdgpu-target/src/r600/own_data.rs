//! Finds the loads that read the module's own constants.
//!
//! Those are in another vertex buffer than the constant memory that a kernel is handed, and an
//! address does not tell which of the two it is for.

use super::space;
use isel_codegen::ir::{Body, Definition, Instruction, LocalId, Module, Op, Operand, Source};
use isel_runtime::{Opcode, Refusal};

/// Where a pointer may point.
const OWN: u8 = 1;
const HANDED_IN: u8 = 1 << 1;

#[derive(Default)]
pub(super) struct OwnData {
    module_has_any: bool,
    /// For each local: whether it is the result of such a load.
    loads: Vec<bool>,
}

/// Whether an instruction's result points into what its operands point into.
fn passes_pointers_on(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Element(_) | Op::Phi | Op::Select | Op::Node(Opcode::FREEZE))
}

struct Origins<'a> {
    module: &'a Module<'a>,
    of_locals: Vec<u8>,
    /// For each local: the pointers that are made from it.
    derived: Vec<Vec<LocalId>>,
}

impl<'a> Origins<'a> {
    fn new(module: &'a Module<'a>, body: &Body<'_>) -> Self {
        let count = body.locals.len();
        let mut origins =
            Self { module, of_locals: vec![0; count], derived: vec![Vec::new(); count] };
        for instruction in body.instructions.iter().filter(|step| passes_pointers_on(step)) {
            let Some(result) = instruction.result else { continue };
            for &operand in body.operands(instruction).iter().filter(|x| is_constant(module, x)) {
                if let Some(local) = operand.local() {
                    origins.derived[local.index()].push(result);
                }
                origins.mark(result, origins.of(operand));
            }
        }

        // Once such an address is stored or cast, a pointer from anywhere but a parameter may be it.
        let escapes = body.instructions.iter().any(|instruction| {
            let operands = body.operands(instruction);
            !passes_pointers_on(instruction)
                && !matches!(instruction.op, Op::Load(_) | Op::Compare(_))
                && operands.iter().any(|&x| is_constant(module, &x) && origins.of(x) & OWN != 0)
        });
        for (index, local) in body.locals.iter().enumerate() {
            let origin = match local.definition {
                Definition::Instruction(at)
                    if passes_pointers_on(&body.instructions[at as usize]) =>
                {
                    0
                }
                Definition::Instruction(_) if escapes => OWN | HANDED_IN,
                _ => HANDED_IN,
            };
            origins.mark(LocalId(index as u32), origin);
        }
        origins
    }

    fn mark(&mut self, local: LocalId, origin: u8) {
        let mut pending = vec![local];
        while let Some(local) = pending.pop() {
            let known = &mut self.of_locals[local.index()];
            if *known & origin != origin {
                *known |= origin;
                pending.extend(&self.derived[local.index()]);
            }
        }
    }

    fn of(&self, pointer: Operand) -> u8 {
        match pointer.source {
            Source::Local(local) => self.of_locals[local.index()],
            Source::Zero | Source::Undefined => 0,
            _ if self.module.base_global(pointer).is_some() => OWN,
            _ => HANDED_IN,
        }
    }
}

/// Whether an operand is a pointer to constant memory, or a vector of them.
fn is_constant(module: &Module<'_>, operand: &Operand) -> bool {
    module.types.address_space(operand.ty) == Some(space::CONSTANT)
}

impl OwnData {
    pub fn new(module: &Module<'_>) -> Self {
        let module_has_any = module.globals.iter().any(|x| x.address_space == space::CONSTANT);
        Self { module_has_any, loads: Vec::new() }
    }

    pub fn begin_function(&mut self, module: &Module<'_>, body: &Body<'_>) -> Result<(), Refusal> {
        self.loads.clear();
        if !self.module_has_any {
            return Ok(());
        }
        let origins = Origins::new(module, body);
        self.loads.resize(body.locals.len(), false);
        for load in body.instructions.iter().filter(|step| matches!(step.op, Op::Load(_))) {
            let pointer = body.operands(load)[0];
            let Some(result) = load.result.filter(|_| is_constant(module, &pointer)) else {
                continue;
            };
            if origins.of(pointer) == OWN | HANDED_IN {
                return Err(Refusal::new(format!(
                    "`%{}` may be loaded from a constant of the module or from other constant \
                     memory, which are in different buffers",
                    body.locals[result.index()].name
                )));
            }
            self.loads[result.index()] = origins.of(pointer) == OWN;
        }
        Ok(())
    }

    pub fn is_read_by(&self, access: &Instruction) -> bool {
        access.result.is_some_and(|result| self.loads.get(result.index()) == Some(&true))
    }
}
