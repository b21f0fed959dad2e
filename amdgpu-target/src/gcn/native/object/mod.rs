//! Makes a code object of a module's code and data.

mod call_graph;
mod descriptor;
mod document;
mod metadata;
mod modes;

use crate::gcn::abi::Convention;
use crate::gcn::facts::Facts;
use crate::gcn::{ELF_CPUS, Inst, Native, space, subtarget};
use call_graph::CallGraph;
use descriptor::Descriptor;
use isel_codegen::ir::{Global, GlobalId, Module};
use isel_codegen::llvm::FileType;
use isel_codegen::native::Finished;
use isel_codegen::{Error, ErrorKind, Target};
use isel_machine::{
    Base, CodePadding, Contents, Definition, Formula, Identity, InstructionSet, Linking, Object,
    Relocation, Section, SectionKind, Symbol, Visibility,
};
use isel_runtime::Operand;
use rustc_hash::FxHashMap;
use std::fmt::Write;

const OS_ABI_HSA: u8 = 64;
const NOTE_METADATA: u32 = 32;
const GENERIC_VERSION: u32 = 1 << 24;
const KERNEL_ALIGNMENT: u32 = 256;
/// The hardware fetches up to three lines of 128 bytes after the one that it runs (RDNA 3, 2.4).
const PREFETCHED_WORDS: u32 = 4 * 128 / 4;
/// LLVM leaves gfx942 sixteen lines of 64 bytes.
const PREFETCHED_WORDS_OF_CDNA: u32 = 17 * 64 / 4;

/// AMDGPUUsage, "Relocation Records".
const REL64: u32 = 5;
const LINKING: Linking = Linking {
    formula: |kind| {
        let (base, bytes) = match kind {
            3 => (Base::Absolute, (0, 8)),
            REL64 => (Base::Distance, (0, 8)),
            8 => (Base::DistanceToSlot, (0, 4)),
            9 => (Base::DistanceToSlot, (4, 4)),
            10 => (Base::Distance, (0, 4)),
            11 => (Base::Distance, (4, 4)),
            _ => return None,
        };
        Some(Formula { base, bytes })
    },
    relative: 13,
    symbolic: 3,
};

/// What a launch must know of a kernel. The counts include all that it may call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its symbol. That of its descriptor has `.kd` after it.
    pub name: String,
    /// The vector registers of each lane, with any accumulation registers.
    pub vgprs: u32,
    /// The scalar registers, with VCC if it is used. On gfx942 six more always count.
    pub sgprs: u32,
    /// The LDS of each workgroup, without any that the launch adds.
    pub lds_bytes: u32,
    /// The private memory of each lane.
    pub scratch_bytes: u32,
    /// Whether it may need more private memory, for recursion, unknown functions or a variable `alloca`.
    pub has_dynamic_stack: bool,
    /// The size of its arguments, with the hidden ones.
    pub argument_bytes: u32,
    /// The lanes of a wave: 32 or 64.
    pub wave_size: u32,
}

/// Shared and private memory are in no object. No linker of code objects drops what `llvm.used` lists.
pub(in crate::gcn) fn has_symbol(global: &Global) -> bool {
    !matches!(global.address_space, space::LOCAL | space::REGION | space::PRIVATE)
        && global.name.as_text() != Some("llvm.used")
}

pub(in crate::gcn) fn write(
    target: &mut Native,
    Finished { module, object, functions, instructions, .. }: Finished<'_>,
    emit: FileType,
) -> Result<Vec<u8>, Error> {
    let cpu = target.cpu().to_owned();
    let version = module.flag("amdhsa_code_object_version").map_or(5, |it| it / 100);
    let kernels = describe_kernels(module, functions, &cpu, version)?;
    for kernel in kernels.iter().filter(|it| it.kernel.vgprs > it.launchable_vgprs()) {
        let (global, Kernel { vgprs, .. }) = (module.global(kernel.id), &kernel.kernel);
        let message = format!(
            "`@{}` needs {vgprs} VGPRs for what it may call, but its largest workgroup can have only {}",
            global.name,
            kernel.launchable_vgprs()
        );
        target
            .0
            .options
            .warn(Error::of(ErrorKind::Unsupported, message).at(module, global.location));
    }
    let number = ELF_CPUS.iter().find(|it| it.name == cpu).expect("other CPUs are refused").number;
    let is_family = subtarget::gpu(&cpu).is_some_and(|it| it.is_family);
    let (mode_flags, mode_names) = modes::of(&target.0, module, functions)?;
    object.identity = Identity {
        os_abi: OS_ABI_HSA,
        abi_version: version as u8 - 2,
        flags: number | mode_flags | if is_family { GENERIC_VERSION } else { 0 },
    };
    object.padding = Some(padding(target, instructions)?);
    let descriptors = descriptor_symbols(object, &kernels, emit);
    // Some loaders, such as tinygrad's, look for a descriptor at the start of `.rodata`.
    let section = Section::of(SectionKind::ReadOnly);
    let is_constant = |it: &Symbol| matches!(&it.definition, Definition::Contents { section: own, .. } if own.name == section.name);
    object.symbols.sort_by_key(is_constant);
    let target_id = format!("amdgcn-amd-amdhsa--{cpu}{mode_names}");
    let metadata = metadata::document(module, &kernels, &target_id, version);
    let bytes = if emit == FileType::Asm {
        let mut text =
            format!("\t.amdgcn_target \"{target_id}\"\n\t.amdhsa_code_object_version {version}\n");
        text += &object.assembly()?;
        let constants = text.split_off(text.find("\n\t.section\t.rodata,").unwrap_or(text.len()));
        kernels.iter().try_for_each(|it| it.write_directives(&mut text))?;
        text += &constants;
        _ = writeln!(
            text,
            "\n\t.amdgpu_metadata\n---{}\n...\n\t.end_amdgpu_metadata",
            metadata.yaml()
        );
        text.into_bytes()
    } else {
        let first = object.symbols.partition_point(|it| !is_constant(it));
        object.symbols.splice(first..first, descriptors);
        object.add_note("AMDGPU", NOTE_METADATA, &metadata.message_pack());
        if emit == FileType::Loadable { object.shared(&LINKING)? } else { object.elf()? }
    };
    target.0.kernels = kernels.into_iter().map(|it| it.kernel).collect();
    Ok(bytes)
}

fn describe_kernels<'a>(
    module: &'a Module,
    functions: &'a [(GlobalId, isel_runtime::Facts)],
    cpu: &str,
    version: u64,
) -> Result<Vec<Descriptor<'a>>, Error> {
    let functions: Vec<(_, &Facts)> = functions
        .iter()
        .map(|(id, facts)| (*id, facts.get().expect("selection left them")))
        .collect();
    let graph = CallGraph::new(module, &functions);
    let (mut kernels, mut errors) = (Vec::new(), Vec::new());
    for &(id, facts) in functions.iter().filter(|it| it.1.abi.convention == Convention::Kernel) {
        match Descriptor::new(module, id, facts, &graph, version) {
            Ok(kernel) => kernels.push(kernel),
            Err(cause) => {
                let global = module.global(id);
                let message = format!("cannot compile `@{}` for {cpu}: {cause}", global.name);
                errors.push(Error::of(ErrorKind::Unsupported, message).at(module, global.location));
            }
        }
    }
    Error::all(errors).map(|()| kernels)
}

fn padding(target: &Native, instructions: &InstructionSet<'_>) -> Result<CodePadding, Error> {
    let mut bytes = Vec::new();
    instructions.encode(Inst::S_NOP.into(), &[Operand::Immediate(0)], target, &mut bytes)?;
    let is_cdna = target.0.subtarget.is_cdna();
    if !is_cdna {
        instructions.encode(Inst::S_CODE_END.into(), &[], target, &mut bytes)?;
    }
    let word = |at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]);
    Ok(match is_cdna {
        true => {
            CodePadding { between: word(0), after: word(0), after_count: PREFETCHED_WORDS_OF_CDNA }
        }
        false => CodePadding { between: word(0), after: word(1), after_count: PREFETCHED_WORDS },
    })
}

/// Aligns each kernel's code, and gives the symbols of the descriptors.
fn descriptor_symbols(
    object: &mut Object,
    kernels: &[Descriptor<'_>],
    emit: FileType,
) -> Vec<Symbol> {
    let by_name: FxHashMap<_, _> = kernels.iter().map(|it| (it.kernel.name.as_str(), it)).collect();
    let describe = |code: &mut Symbol| {
        let kernel = by_name.get(&*code.name)?;
        let Definition::Contents { align, .. } = &mut code.definition else { return None };
        *align = KERNEL_ALIGNMENT.max(*align);
        let mut contents = Contents::default();
        let (at, name) = (descriptor::CODE_OFFSET, code.name.clone());
        contents.bytes = kernel.bytes().into();
        contents.relocations.push(Relocation::in_data(at, 8, REL64, name, at as i64));
        let section = Section::of(SectionKind::ReadOnly);
        let symbol = Symbol {
            name: format!("{}.kd", code.name).into(),
            is_function: false,
            definition: Definition::Contents { section, align: descriptor::SIZE as u32, contents },
            ..*code
        };
        // The distance to the code must be known when linking. An assembler sees to that itself.
        if code.visibility == Visibility::Default && emit != FileType::Asm {
            code.visibility = Visibility::Protected;
        }
        Some(symbol)
    };
    object.symbols.iter_mut().filter_map(describe).collect()
}
