//! Works round what llc-19 gets wrong before and after selection.

use super::{for_assembler, newer_intrinsics, sgpr_hazard};
use crate::gcn::abi::Convention;
use crate::gcn::prepare::{self, find_all};
use crate::gcn::{Gcn, Generation, Subtarget, TABLES, space, subtarget};
use isel_codegen::ir::{
    Body, Builder, Function, Global, GlobalId, Instruction, Module, Op, Operand,
};
use isel_codegen::llvm::{FileType, LlcAdapter, Mender};
use isel_codegen::{Error, ErrorKind, Options};

pub(crate) struct Workarounds;

impl LlcAdapter for Workarounds {
    fn data_layout(&self) -> &'static str {
        TABLES.isa.data_layout
    }

    fn settle_triple(&self, module: &mut Module) {
        prepare::upgrade::triple::run(module);
        // Only for HSA does a kernel get the descriptor that a driver launches it by.
        let is_kernel =
            |it: &Function| Convention::of(&it.signature).is_ok_and(|it| it == Convention::Kernel);
        if module.triple.is_none()
            && module.globals().filter_map(|(_, it)| it.as_definition()).any(is_kernel)
        {
            module.triple = Some("amdgcn-amd-amdhsa".to_owned());
        }
    }
    fn before_preparation(
        &self,
        module: &mut Module,
        options: &Options,
    ) -> Result<Vec<&'static str>, Error> {
        check_cpus(module, options)?;
        prepare::upgrade::run(&Gcn::new(options)?, module)?;
        prepare::code_object::run(options, module)?;
        newer_intrinsics::disguise(module);
        prepare::stack::move_flat_objects(module);
        hide_loaded_indices(module);
        let mut flags = vec![
            // It divides narrow integers as floats, which is not exact for all of them.
            "-amdgpu-codegenprepare-disable-idiv-expansion",
            // It converts wide integers wrongly. This is the widest that IR has.
            "-expand-fp-convert-bits=8388608",
            "-pass-remarks=amdgpu-remove-incompatible-functions",
        ];
        // It would add up the lanes' floats first, which rounds differently.
        let updates_float = |_: &Body, it: &Instruction| {
            matches!(it.op, Op::ReadModifyWrite(..))
                && module.types.value_type(it.ty).is_some_and(|ty| ty.is_float())
        };
        if !find_all(module, updates_float).is_empty() {
            flags.push("-amdgpu-atomic-optimizer-strategy=None");
        }
        Ok(flags)
    }

    /// llc deletes each function with a feature that the CPU lacks. Libraries count on that for
    /// functions that they call only on other CPUs, but a kernel must not vanish.
    fn after_preparation(
        &self,
        module: &Module,
        options: &Options,
        messages: &str,
    ) -> Result<(), Error> {
        for remark in messages.lines().filter_map(|line| line.split_once("removing function '")) {
            let Some((name, cause)) = remark.1.rsplit_once("': +") else { continue };
            let feature = cause.split(' ').next().unwrap_or_default();
            let is_optional = |&(id, global): &(GlobalId, &Global)| {
                !is_surely_called(module, id)
                    && global.as_function().is_some_and(|function| {
                        !features_of(function).is_empty()
                            && !options.features.contains(feature)
                            && !Convention::of(&function.signature).is_ok_and(Convention::is_entry)
                    })
            };
            // The remark has no name for a numbered function, so it can mean any with that feature.
            let is_meant = |&(_, global): &(GlobalId, &Global)| match global.name.as_text() {
                Some(own) => own == name,
                None => {
                    name.is_empty()
                        && global
                            .as_definition()
                            .is_some_and(|it| features_of(it).contains(feature))
                }
            };
            let meant: Vec<_> = module.globals().filter(is_meant).collect();
            let global = meant.iter().find(|it| !is_optional(it)).map(|it| it.1);
            if meant.is_empty() || global.is_some() {
                let message =
                    format!("`@{name}` has the feature `{feature}`, which {} lacks", options.cpu);
                let error = Error::of(ErrorKind::Options, message);
                return Err(error.at(module, global.map(|it| it.location).unwrap_or_default()));
            }
        }
        Ok(())
    }

    fn finishing_flags(&self, options: &Options, file_type: FileType) -> Vec<&'static str> {
        // The waits that mending adds at most double the length of a branch.
        let flags = [
            Some("-amdgpu-s-branch-bits=15"),
            (file_type == FileType::Obj).then_some("-show-mc-encoding"),
        ];
        flags.into_iter().flatten().filter(|_| has_sgpr_hazard(options)).collect()
    }

    fn mender(&self, options: &Options) -> Option<Mender> {
        has_sgpr_hazard(options).then_some(|assembly, file_type| {
            let mended = sgpr_hazard::add_waits(assembly);
            if file_type == FileType::Obj { for_assembler::respell(&mended) } else { Ok(mended) }
        })
    }
}

fn features_of(function: &Function) -> &str {
    function.signature.attributes.text("target-features").unwrap_or_default()
}

fn has_sgpr_hazard(options: &Options) -> bool {
    Subtarget::new(&options.cpu, "").is_ok_and(|it| it.generation == Generation::Gfx12)
}

/// An object's header names the CPU of the command line, and the driver goes by that.
pub(in crate::gcn) fn check_cpus(module: &Module, options: &Options) -> Result<(), Error> {
    for (_, global) in module.globals() {
        let own = global.as_definition().and_then(|it| it.signature.attributes.text("target-cpu"));
        if let Some(own) =
            own.filter(|own| !own.is_empty() && !subtarget::is_same_cpu(own, &options.cpu))
        {
            let message =
                format!("`@{}` is for {own}, but the object is for {}", global.name, options.cpu);
            return Err(Error::of(ErrorKind::Options, message)
                .at(module, global.location)
                .with_note("name the same CPU in `--mcpu` and in the function's `target-cpu`"));
        }
    }
    Ok(())
}

/// When llc turns a private array into a vector, it deletes the array's loads and goes on using those
/// that are indices into it. With a `freeze` between them, the index is no load.
fn hide_loaded_indices(module: &mut Module) {
    let is_private = |module: &Module, address: Operand| {
        matches!(module.types.address_space(address.ty), Some(space::PRIVATE | space::FLAT))
    };
    let is_loaded = |module: &Module, body: &Body, index: Operand| {
        let load = body.definition(index).filter(|it| matches!(it.op, Op::Load(_)));
        load.is_some_and(|load| is_private(module, body.operands(load)[0]))
    };
    let is_gep = |body: &Body, it: &Instruction| {
        matches!(it.op, Op::Gep(_)) && is_private(module, body.operands(it)[0])
    };
    for (id, geps) in find_all(module, is_gep) {
        module.edit_body(id, |module, body| {
            for gep in geps {
                for position in 1..body.operands(&body[gep]).len() {
                    let index = body.operands(&body[gep])[position];
                    if is_loaded(module, body, index) {
                        let frozen = Builder::before(module, body, gep).unary(Op::Freeze, index);
                        body.operands_mut(gep)[position] = frozen;
                    }
                }
            }
        });
    }
}

/// Whether an entry point calls a function before it can have asked which CPU it is on.
fn is_surely_called(module: &Module, callee: GlobalId) -> bool {
    let functions = module.globals().filter_map(|(_, global)| global.as_definition());
    functions.filter(|it| Convention::of(&it.signature).is_ok_and(Convention::is_entry)).any(
        |entry| {
            let body = &entry.body;
            let is_call = |it: &Instruction| {
                matches!(it.op, Op::Call(_)) && body.operands(it)[0].global() == Some(callee)
            };
            body.instructions(body.entry()).any(is_call)
        },
    )
}
