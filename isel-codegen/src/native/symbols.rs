//! Gives each global of a module its symbol and its section.

use super::data;
use crate::build::symbol_name;
use crate::ir::{Constant, Global, GlobalId, GlobalKind, Linkage, Module, Operand, Visibility};
use crate::{Error, ErrorKind, base_and_offset};
use isel_machine::{Binding, Code, Contents, Definition, Object, Section, SectionKind, Symbol};
use isel_runtime::isa::Machine;
use isel_runtime::{Dag, Opcode, Value};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The priority of a constructor that states none.
const LAST_PRIORITY: u64 = 65535;

/// The sections whose names say that they hold data.
const DATA_SECTIONS: [&str; 11] = [
    ".data",
    ".sdata",
    ".rodata",
    ".bss",
    ".sbss",
    ".tdata",
    ".tbss",
    ".note",
    ".init_array",
    ".fini_array",
    ".preinit_array",
];

/// For a `ComplexPattern`: the `tglobaladdr` of a global's address, or of that plus a constant.
pub fn symbol_operand(dag: &mut Dag, address: Value) -> Option<Value> {
    let (base, offset) = base_and_offset(dag, address).unwrap_or((address, 0));
    let mut symbol = dag.as_symbol(base).filter(|_| dag.opcode(base) == Opcode::GLOBAL_ADDRESS)?;
    symbol.offset = symbol.offset.checked_add(offset.try_into().ok()?)?;
    Some(dag.symbol(Opcode::TARGET_GLOBAL_ADDRESS, dag.ty(address), symbol))
}

/// A global's name in an object. A first byte 1 only tells LLVM not to change the rest.
pub fn linker_name(module: &Module, id: GlobalId) -> Arc<str> {
    let name = symbol_name(module, id);
    match name.strip_prefix('\u{1}') {
        Some(exact) => exact.into(),
        // Its name must not catch a library call, or clash with a section's.
        None if module.global(id).linkage == Linkage::Private => format!(".L.{name}").into(),
        None => name,
    }
}

/// `codes` has each function's code, by its id.
pub(super) fn object(
    module: &Module,
    machine: &Machine,
    mut codes: Vec<Option<Code>>,
    target: &impl crate::Target,
) -> Result<Object, Error> {
    let mut object = Object::new(machine, module.types.layout().pointer_bits(0) / 8);
    let mut errors = Vec::new();
    for (id, global) in module.globals().filter(|it| it.1.as_intrinsic().is_none()) {
        if (codes[id.index()].is_some() || target.has_symbol(global))
            && let Err(cause) = add(
                &mut object,
                module,
                &|it| target.null_address(it),
                id,
                codes[id.index()].take(),
            )
        {
            let message = format!("cannot compile `@{}`: {cause}", global.name);
            errors.push(Error::of(ErrorKind::Unsupported, message).at(module, global.location));
        }
    }
    Error::all(errors)?;
    // Two globals can have one symbol, of which only one may define it.
    let is_defined = |it: &&Symbol| !matches!(it.definition, Definition::External);
    let mut known: FxHashSet<_> =
        object.symbols.iter().filter(is_defined).map(|it| it.name.clone()).collect();
    object.symbols.retain(|it| is_defined(&it) || known.insert(it.name.clone()));
    Ok(object)
}

fn add(
    object: &mut Object,
    module: &Module,
    nulls: data::Nulls<'_>,
    id: GlobalId,
    code: Option<Code>,
) -> Result<(), String> {
    let global = module.global(id);
    let mut symbol = Symbol {
        name: linker_name(module, id),
        binding: match global.linkage {
            Linkage::Private | Linkage::Internal => Binding::Local,
            Linkage::External
            | Linkage::AvailableExternally
            | Linkage::Common
            | Linkage::Appending => Binding::Global,
            _ => Binding::Weak,
        },
        visibility: match global.visibility {
            Visibility::Default => isel_machine::Visibility::Default,
            Visibility::Hidden => isel_machine::Visibility::Hidden,
            Visibility::Protected => isel_machine::Visibility::Protected,
        },
        is_function: global.as_function().is_some(),
        definition: Definition::External,
    };
    if let Some(code) = code {
        let section = section(global, Section::of(SectionKind::Code));
        if DATA_SECTIONS.iter().any(|family| is_in(&section, family)) {
            return Err(format!("the section `{}` holds no code", section.name));
        }
        return object
            .add_function(symbol, section, global.align.unwrap_or(1), code)
            .map_err(|it| it.cause);
    }
    match global.kind {
        GlobalKind::Variable { initializer: Some(list), .. }
            if global.linkage == Linkage::Appending =>
        {
            return special_list(object, module, &symbol.name, list);
        }
        GlobalKind::Variable { .. } if own_section(global) == Some("llvm.metadata") => {
            return Ok(());
        }
        GlobalKind::Variable { ty, constant, initializer: Some(value) }
            if global.linkage != Linkage::AvailableExternally =>
        {
            let (align, mut contents) =
                (module.variable_align(global), data::contents(object, module, nulls, value)?);
            // In a section of the user's, an empty variable marks a place in a table.
            if module.types.size(ty) == 0 && own_section(global).is_some() {
                contents.zeros = 0;
            }
            symbol.definition = match global.linkage {
                Linkage::Common => Definition::Common { size: contents.size(), align },
                _ => Definition::Contents {
                    section: data_section(global, constant, &contents)?,
                    align,
                    contents,
                },
            };
        }
        GlobalKind::Alias { ty, target, .. } => {
            let (target, offset) = data::aliased(module, nulls, target)?;
            symbol.is_function = module.global(target).as_function().is_some();
            let size = if symbol.is_function { 0 } else { module.types.size(ty) };
            symbol.definition =
                Definition::Alias { target: linker_name(module, target), offset, size };
        }
        _ => {}
    }
    object.symbols.push(symbol);
    Ok(())
}

fn own_section(global: &Global) -> Option<&str> {
    global.properties.as_ref()?.section.as_deref().filter(|it| !it.is_empty())
}

fn section(global: &Global, usual: Section) -> Section {
    own_section(global).map_or(usual.clone(), |name| Section { name: name.into(), ..usual })
}

fn is_in(section: &Section, family: &str) -> bool {
    section.name.strip_prefix(family).is_some_and(|it| it.is_empty() || it.starts_with('.'))
}

fn data_section(
    global: &Global,
    is_constant: bool,
    contents: &Contents,
) -> Result<Section, String> {
    let (mut usual, pragma) = match (is_constant, contents.relocations.is_empty()) {
        (true, true) => (Section::of(SectionKind::ReadOnly), "rodata-section"),
        (true, false) => (Section::relocated_constants(), "relro-section"),
        (false, _) if contents.bytes.is_empty() => (Section::of(SectionKind::Zeros), "bss-section"),
        (false, _) => (Section::of(SectionKind::Data), "data-section"),
    };
    if let Some(name) = global.properties.as_ref().and_then(|it| it.attributes.text(pragma)) {
        usual.name = name.into();
    }
    // ELF gives some names their types.
    let mut own = section(global, usual);
    let is_in = |family| is_in(&own, family);
    own.kind = match own.kind {
        _ if is_in(".init_array") => SectionKind::Constructors,
        _ if is_in(".fini_array") => SectionKind::Destructors,
        _ if is_in(".bss") && !contents.bytes.is_empty() => {
            return Err(format!("`{}` holds only zeros", own.name));
        }
        _ if is_in(".bss") => SectionKind::Zeros,
        _ if is_in(".rodata") && is_constant => SectionKind::ReadOnly,
        _ if is_in(".rodata") => return Err(format!("`{}` holds only constants", own.name)),
        _ if is_in(".data") => SectionKind::Data,
        _ if is_in(".text") => return Err(format!("`{}` holds only code", own.name)),
        _ if [".note", ".preinit_array", ".tdata", ".tbss"].into_iter().any(is_in) => {
            return Err(format!("the type of the section `{}` is not supported", own.name));
        }
        SectionKind::Zeros if own_section(global).is_some() => SectionKind::Data,
        kind => kind,
    };
    Ok(own)
}

fn is_defined(global: &Global) -> bool {
    let has_contents = match &global.kind {
        GlobalKind::Variable { initializer, .. } => initializer.is_some(),
        GlobalKind::Function(function) => !function.body.is_empty(),
        _ => true,
    };
    has_contents && global.linkage != Linkage::AvailableExternally
}

/// One of the arrays by which a module speaks to LLVM.
fn special_list(
    object: &mut Object,
    module: &Module,
    name: &str,
    list: Operand,
) -> Result<(), String> {
    let kind = match name {
        "llvm.used" if module.constant_of(list).is_some() => {
            return Err("symbols that a linker must retain are not supported".into());
        }
        "llvm.used" | "llvm.compiler.used" | "llvm.global.annotations" => return Ok(()),
        "llvm.global_ctors" => SectionKind::Constructors,
        "llvm.global_dtors" => SectionKind::Destructors,
        _ => return Err("an `appending` variable is not supported".into()),
    };
    let members = |operand| match module.constant_of(operand) {
        Some(Constant::Members(members)) => &members[..],
        _ => &[],
    };
    for (number, &entry) in members(list).iter().enumerate() {
        let &[priority, function, ref key @ ..] = members(entry) else { continue };
        // It runs only if this object's definition of the key is the one that is linked.
        let key = key.first().and_then(|&it| module.base_global(it)).map(|it| module.global(it));
        if function.bits().is_some() || key.is_some_and(|it| !is_defined(it)) {
            continue;
        }
        if key.is_some_and(|it| !it.linkage.is_local() && it.linkage != Linkage::External) {
            return Err("an entry for data that a linker may discard is not supported".into());
        }
        let mut section = Section::of(kind);
        // A linker sorts these sections by their numbers.
        if let Some(priority) = priority.bits().filter(|&it| it != LAST_PRIORITY) {
            section.name = format!("{}.{priority:05}", section.name).into();
        }
        let (align, contents) =
            (module.types.align(function.ty), data::contents(object, module, &|_| None, function)?);
        object.symbols.push(Symbol {
            name: format!(".L{name}.{number}").into(),
            binding: Binding::Local,
            visibility: isel_machine::Visibility::Default,
            is_function: false,
            definition: Definition::Contents { section, align, contents },
        });
    }
    Ok(())
}
