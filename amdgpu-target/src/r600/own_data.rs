//! Finds the loads that read the module's own constants.
//!
//! Those are in another vertex buffer than the constant memory that a kernel is handed, and an
//! address does not tell which of the two it is for.

use super::space;
use isel_codegen::ir::{Body, Instruction, LocalNames, Module, Op, Operand, Source, ValueId};
use isel_runtime::Refusal;

/// Where a pointer may point.
const OWN: u8 = 1;
const HANDED_IN: u8 = 1 << 1;

#[derive(Default)]
pub(super) struct OwnData {
    module_has_any: bool,
    /// For each value: whether it is the result of such a load.
    loads: Vec<bool>,
}

/// Whether an instruction's result points into what its operands point into.
fn passes_pointers_on(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Gep(_) | Op::Phi | Op::Select | Op::Freeze)
}

struct Origins<'a> {
    module: &'a Module,
    of_values: Vec<u8>,
    /// For each value: the pointers that are made from it.
    derived: Vec<Vec<ValueId>>,
}

impl<'a> Origins<'a> {
    fn new(module: &'a Module, body: &Body) -> Self {
        let count = body.value_count();
        let mut origins =
            Self { module, of_values: vec![0; count], derived: vec![Vec::new(); count] };
        for instruction in body.all_instructions().filter(|step| passes_pointers_on(step)) {
            let result = instruction.id;
            for &operand in body.operands(instruction).iter().filter(|x| is_constant(module, x)) {
                if let Some(value) = operand.value() {
                    origins.derived[value.index()].push(result);
                }
                origins.mark(result, origins.of(operand));
            }
        }

        // Once such an address is stored or cast, a pointer from anywhere but a parameter may be it.
        let escapes = body.all_instructions().any(|instruction| {
            let operands = body.operands(instruction);
            !passes_pointers_on(instruction)
                && !matches!(instruction.op, Op::Load(_) | Op::ICmp(_))
                && operands.iter().any(|&x| is_constant(module, &x) && origins.of(x) & OWN != 0)
        });
        body.parameters().for_each(|parameter| origins.mark(parameter.id, HANDED_IN));
        for source in body.all_instructions().filter(|step| !passes_pointers_on(step)) {
            origins.mark(source.id, if escapes { OWN | HANDED_IN } else { HANDED_IN });
        }
        origins
    }

    fn mark(&mut self, value: ValueId, origin: u8) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            let known = &mut self.of_values[value.index()];
            if *known & origin != origin {
                *known |= origin;
                pending.extend(&self.derived[value.index()]);
            }
        }
    }

    fn of(&self, pointer: Operand) -> u8 {
        match pointer.source {
            Source::Value(value) => self.of_values[value.index()],
            Source::Zero | Source::Undef | Source::Poison => 0,
            _ if self.module.base_global(pointer).is_some() => OWN,
            _ => HANDED_IN,
        }
    }
}

/// Whether an operand is a pointer to constant memory, or a vector of them.
fn is_constant(module: &Module, operand: &Operand) -> bool {
    module.types.address_space(operand.ty) == Some(space::CONSTANT)
}

impl OwnData {
    pub fn new(module: &Module) -> Self {
        let module_has_any = module.globals().any(|(_, x)| x.address_space == space::CONSTANT);
        Self { module_has_any, loads: Vec::new() }
    }

    pub fn begin_function(&mut self, module: &Module, body: &Body) -> Result<(), Refusal> {
        self.loads.clear();
        if !self.module_has_any {
            return Ok(());
        }
        let origins = Origins::new(module, body);
        self.loads.resize(body.value_count(), false);
        for load in body.all_instructions().filter(|step| matches!(step.op, Op::Load(_))) {
            let pointer = body.operands(load)[0];
            let Some(result) = Some(load.id).filter(|_| is_constant(module, &pointer)) else {
                continue;
            };
            if origins.of(pointer) == OWN | HANDED_IN {
                return Err(Refusal::new(format!(
                    "`%{}` may be loaded from a constant of the module or from other constant \
                     memory, which are in different buffers",
                    LocalNames::new(body).value(result)
                )));
            }
            self.loads[result.index()] = origins.of(pointer) == OWN;
        }
        Ok(())
    }

    pub fn is_read_by(&self, access: &Instruction) -> bool {
        self.loads.get(access.id.index()) == Some(&true)
    }
}
