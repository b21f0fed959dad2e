//! Gives functions the input that says where local and private memory are among flat addresses, on CPUs with no
//! register for that. An optimizer has waived it where it saw no cast, and earlier passes have added some.

use super::flat_atomics::IS_PRIVATE;
use crate::gcn::abi::aperture_input;
use crate::gcn::{Bound, Features, Gcn, space};
use isel_codegen::Error;
use isel_codegen::ir::{Function, Instruction, Module, Op};

/// Whether a function has a cast or a test that needs the input, and waives that.
pub(super) fn is_wrongly_waived(target: &Gcn, module: &Module) -> bool {
    let (waiver, test) = (aperture_input(module).waiver(), module.find_global(IS_PRIVATE));
    let lacks_input = |function: &Function| {
        let tests = |it: &Instruction| {
            test.is_some()
                && matches!(it.op, Op::Call(_))
                && function.body.operands(it)[0].global() == test
        };
        let widens = |it: &Instruction| {
            it.op == Op::AddrSpaceCast
                && matches!(
                    module.types.address_space(function.body.operands(it)[0].ty),
                    Some(space::LOCAL | space::PRIVATE)
                )
        };
        function.signature.attributes.has(waiver)
            && function.body.all_instructions().any(|it| widens(it) || tests(it))
            && target.subtarget_of(function).is_ok_and(|it| !it.has(Features::APERTURE_REGS))
    };
    module.globals().filter_map(|it| it.1.as_definition()).any(lacks_input)
}

/// A module that has broken its own promise keeps the launch that it asks for, as it does in llc.
pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    if !target.0.breaks_waiver && is_wrongly_waived(&target.0, module) {
        let waiver = aperture_input(module).waiver();
        // Each caller must hand the input on.
        for id in module.definitions() {
            let function = module.global_mut(id).as_function_mut().expect("it is a function");
            function.signature.attributes.remove(waiver);
            function.body.call_sites_mut().for_each(|it| it.signature.attributes.remove(waiver));
        }
    }
    Ok(())
}
