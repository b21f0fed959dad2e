//! The functions and data of one translation unit, and the forms that they can take.

mod assembly;
mod elf;
mod image;
mod sections;
mod shared;

pub use image::Image;
pub use shared::{Base, Formula, Linking};

use crate::error::Result;
use crate::{Code, Error};
use isel_runtime::isa::Machine;
use isel_runtime::{InstId, Operand};
use std::sync::Arc;

/// Symbols and what they name. One that is referred to and not listed is external.
#[derive(Clone, Debug)]
pub struct Object {
    /// In the order of their addresses within each section.
    pub symbols: Vec<Symbol>,
    /// What its ELF header says beyond the machine.
    pub identity: Identity,
    /// What fills its sections of code, where zeros would not do.
    pub padding: Option<CodePadding>,
    notes: Contents,
    machine: Machine,
    pointer_bytes: u32,
}

/// The fields of an ELF header that can differ between the objects of one machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity {
    /// `EI_OSABI`.
    pub os_abi: u8,
    /// `EI_ABIVERSION`.
    pub abi_version: u8,
    /// `e_flags`.
    pub flags: u32,
}

/// Instructions of four bytes that are never run.
#[derive(Clone, Copy, Debug)]
pub struct CodePadding {
    /// The one between two functions. An assembler must choose the same for `.p2align`.
    pub between: u32,
    /// The one after the last function of a section.
    pub after: u32,
    /// How often that is repeated.
    pub after_count: u32,
}

/// A name for a linker.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// The name.
    pub name: Arc<str>,
    /// Who sees it.
    pub binding: Binding,
    /// Whether other shared objects see it.
    pub visibility: Visibility,
    /// Whether it names code.
    pub is_function: bool,
    /// What it names.
    pub definition: Definition,
}

/// Which objects see a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// Only its own.
    Local,
    /// All.
    Global,
    /// All, and another definition takes its place. With none, its address is 0.
    Weak,
}

/// ELF's visibilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Other shared objects see the symbol, and may replace it.
    Default,
    /// They do not see it.
    Hidden,
    /// They see it, but cannot replace it.
    Protected,
}

/// What a symbol names.
#[derive(Clone, Debug)]
pub enum Definition {
    /// Something in another object.
    External,
    /// Zeros that the linker merges with others of this name.
    Common {
        /// Their number.
        size: u64,
        /// Their alignment.
        align: u32,
    },
    /// An address in what another symbol of this object names.
    Alias {
        /// That symbol, which is no alias.
        target: Arc<str>,
        /// The bytes from its start.
        offset: i64,
        /// The bytes that it names.
        size: u64,
    },
    /// Code or data.
    Contents {
        /// Where it goes.
        section: Section,
        /// Its alignment in bytes, a power of two.
        align: u32,
        /// What it is.
        contents: Contents,
    },
}

/// A part of an object that a linker keeps together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// Its name.
    pub name: Arc<str>,
    /// What it holds.
    pub kind: SectionKind,
}

/// What a section holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    /// Instructions.
    Code,
    /// Data that is never written.
    ReadOnly,
    /// Other data.
    Data,
    /// Zeros, which take no room in a file.
    Zeros,
    /// The addresses of functions to call before `main`.
    Constructors,
    /// The same for after it.
    Destructors,
    /// Notes for a loader.
    Notes,
}

impl Section {
    /// The usual section of a kind.
    pub fn of(kind: SectionKind) -> Self {
        let name = match kind {
            SectionKind::Code => ".text",
            SectionKind::ReadOnly => ".rodata",
            SectionKind::Data => ".data",
            SectionKind::Zeros => ".bss",
            SectionKind::Constructors => ".init_array",
            SectionKind::Destructors => ".fini_array",
            SectionKind::Notes => ".note",
        };
        Self { name: name.into(), kind }
    }

    /// The section for constants that hold addresses, which a loader may have to write once.
    pub fn relocated_constants() -> Self {
        Self { name: ".data.rel.ro".into(), kind: SectionKind::Data }
    }
}

/// The bytes of a function or a variable.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The bytes. Those that a relocation fills are 0.
    pub bytes: Vec<u8>,
    /// How many zeros follow them.
    pub zeros: u64,
    /// In the order of their offsets.
    pub relocations: Vec<Relocation>,
    /// The local symbols inside, with their offsets.
    pub(crate) labels: Vec<(Arc<str>, u64)>,
    /// A function's assembly, if it was asked for.
    pub(crate) text: Option<String>,
}

impl Contents {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.zeros.saturating_add(self.bytes.len() as u64)
    }
}

/// A place that needs a symbol's address. The fields mean what they do in ELF.
#[derive(Clone, Debug)]
pub struct Relocation {
    /// The byte that it names.
    pub offset: u64,
    /// The symbol.
    pub symbol: Arc<str>,
    /// What is added to the symbol's address.
    pub addend: i64,
    /// Its type.
    pub kind: u32,
    pub(crate) patch: Patch,
}

/// How to carry a relocation out.
#[derive(Clone, Debug)]
pub(crate) enum Patch {
    Data {
        bytes: u32,
    },
    Operand {
        opcode: InstId,
        encoding: u16,
        field: u16,
        fixup: u8,
        first_byte: u16,
        operands: Box<[Operand]>,
    },
}

impl Relocation {
    /// A relocation of this type in `bytes` bytes of data.
    pub fn in_data(offset: u64, bytes: u32, kind: u32, symbol: Arc<str>, addend: i64) -> Self {
        Self { offset, symbol, addend, kind, patch: Patch::Data { bytes } }
    }
}

impl Object {
    /// An object with no symbols, for a machine whose addresses have so many bytes.
    pub fn new(machine: &Machine, pointer_bytes: u32) -> Self {
        Self {
            symbols: Vec::new(),
            identity: Identity { flags: machine.elf.flags, ..Identity::default() },
            padding: None,
            notes: Contents::default(),
            machine: machine.clone(),
            pointer_bytes,
        }
    }

    /// Adds a note to the object's ELF files. Its assembly does not have it.
    pub fn add_note(&mut self, owner: &str, kind: u32, description: &[u8]) {
        let bytes = &mut self.notes.bytes;
        let header = [owner.len() as u32 + 1, description.len() as u32, kind];
        bytes.extend(header.map(u32::to_le_bytes).as_flattened());
        for part in [&[owner.as_bytes(), &[0]].concat(), description] {
            bytes.extend(part);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
    }

    /// The relocation that writes an address into `bytes` bytes of data.
    ///
    /// # Errors
    /// If the machine has none of that size.
    pub fn address(
        &self,
        offset: u64,
        bytes: u32,
        symbol: Arc<str>,
        addend: i64,
    ) -> Result<Relocation> {
        let known = self.machine.elf.data_relocations.iter().find(|it| it.bytes == bytes);
        let missing =
            || Error::new(format!("the machine has no `DataRelocation` of {bytes} bytes"));
        Ok(Relocation::in_data(
            offset,
            bytes,
            known.ok_or_else(missing)?.relocation,
            symbol,
            addend,
        ))
    }

    /// Adds a function with its jump tables. The symbol's own definition does not matter.
    ///
    /// # Errors
    /// If it has a jump table, and the machine has no relocation for addresses.
    pub fn add_function(
        &mut self,
        symbol: Symbol,
        section: Section,
        align: u32,
        code: Code,
    ) -> Result<()> {
        let (align, size) = (align.max(self.machine.function_alignment), self.pointer_bytes);
        self.symbols.push(Symbol {
            definition: Definition::Contents { section, align, contents: code.contents },
            ..symbol
        });
        for (name, labels) in code.tables {
            let bytes = vec![0; labels.len() * size as usize];
            let entries = (0..)
                .zip(labels)
                .map(|(at, label)| self.address(at * u64::from(size), size, label, 0));
            let contents = Contents {
                bytes,
                relocations: entries.collect::<Result<_>>()?,
                ..Contents::default()
            };
            let definition = Definition::Contents {
                section: Section::relocated_constants(),
                align: size,
                contents,
            };
            let (binding, visibility) = (Binding::Local, Visibility::Default);
            self.symbols.push(Symbol { name, binding, visibility, is_function: false, definition });
        }
        Ok(())
    }
}
