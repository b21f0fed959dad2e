//! Writes a relocatable ELF file, whose relocations have addends.

use super::sections::{Gathered, Sections};
use super::{Binding, Definition, Identity, Object, SectionKind, Symbol, Visibility};
use crate::Error;
use crate::error::Result;
use object::write::elf::{FileHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};
use rustc_hash::{FxHashMap, FxHashSet};

/// A linker copies sections to their addresses, so the file need align none further.
const FILE_ALIGNMENT: u32 = 64;

/// A name in the symbol table. A label, and an external name that is not listed, has no symbol.
pub(super) type Entry<'a> = (&'a str, Binding, Option<&'a Symbol>);

impl Object {
    /// The local names come first. An external one is left out if nothing refers to it.
    pub(super) fn symbol_table<'a>(&'a self, sections: &Sections<'a>) -> Result<Vec<Entry<'a>>> {
        let contents = || sections.all.iter().flat_map(|it| &it.members).map(|it| it.1);
        let referred = || contents().flat_map(|it| &it.relocations).map(|it| &*it.symbol);
        let mut unlisted: FxHashSet<_> = referred().collect();
        let listed = self.symbols.iter().filter(|it| {
            unlisted.remove(&*it.name) || !matches!(it.definition, Definition::External)
        });
        let mut table: Vec<_> = listed.map(|it| (&*it.name, it.binding, Some(it))).collect();
        table.extend(contents().flat_map(|it| &it.labels).map(|it| (&*it.0, Binding::Local, None)));
        let others =
            referred().filter(|it| unlisted.remove(it) && !sections.places.contains_key(it));
        table.extend(others.map(|name| (name, Binding::Global, None)));
        table.sort_by_key(|it| it.1 != Binding::Local);
        let mut names = table.iter().map(|it| it.0).chain(sections.all.iter().map(|it| it.name));
        if let Some(name) = names.find(|name| name.is_empty() || name.contains('\0')) {
            return Err(Error::new(format!("ELF cannot have the name {name:?}")));
        }
        Ok(table)
    }

    pub(super) fn write_header(&self, writer: &mut Writer<'_>, e_type: u16) -> Result<()> {
        let Identity { os_abi, abi_version, flags: e_flags } = self.identity;
        let e_machine = self.machine.elf.machine;
        let header = FileHeader { os_abi, abi_version, e_type, e_machine, e_entry: 0, e_flags };
        writer.write_file_header(&header).map_err(|error| Error::new(error.to_string()))
    }

    /// The object as an ELF file for a linker.
    ///
    /// # Errors
    /// If a name has a zero byte or is defined twice, or the sections are too large.
    pub fn elf(&self) -> Result<Vec<u8>> {
        let sections = Sections::new(self)?;
        let table = self.symbol_table(&sections)?;
        let count = |section: &Gathered<'_>| {
            section.members.iter().map(|it| it.1.relocations.len()).sum::<usize>()
        };
        let relocation_names: Vec<_> =
            sections.all.iter().map(|it| format!(".rela{}", it.name)).collect();
        let mut bytes = Vec::new();
        let mut writer = Writer::new(Endianness::Little, self.pointer_bytes > 4, &mut bytes);

        writer.reserve_file_header();
        let mut reserved = Vec::new();
        for (section, relocation_name) in sections.all.iter().zip(&relocation_names) {
            let (index, name) =
                (writer.reserve_section_index(), writer.add_section_name(section.name.as_bytes()));
            let relocations = (count(section) > 0).then(|| {
                writer.reserve_section_index();
                writer.add_section_name(relocation_name.as_bytes())
            });
            let size = if section.kind == SectionKind::Zeros { 0 } else { section.size as usize };
            let offset = writer.reserve(size, section.align.min(FILE_ALIGNMENT) as usize);
            reserved.push((index, name, offset, size, relocations));
        }
        // Without this section, GNU's linker makes the stack executable.
        writer.reserve_section_index();
        let stack_note = writer.add_section_name(b".note.GNU-stack");
        writer.reserve_null_symbol_index();
        let (mut indices, mut symbols) = (FxHashMap::default(), Vec::new());
        for &(name, binding, symbol) in &table {
            let place =
                sections.places.get(name).map(|&(section, offset)| (reserved[section].0, offset));
            indices.insert(name, writer.reserve_symbol_index(place.map(|it| it.0)).0);
            let name = Some(writer.add_string(name.as_bytes()));
            symbols.push(Sym { name, ..describe(binding, symbol, place) });
        }
        let symtab = writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        if writer.symtab_shndx_needed() {
            writer.reserve_symtab_shndx_section_index();
        }
        writer.reserve_symtab_shndx();
        writer.require_strtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab();
        let relocation_offsets: Vec<_> =
            sections.all.iter().map(|it| writer.reserve_relocations(count(it), true)).collect();
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab();
        writer.reserve_section_headers();

        self.write_header(&mut writer, elf::ET_REL)?;
        // The contents of the sections are filled in at the end.
        for &(_, _, offset, size, _) in &reserved {
            writer.pad_until(offset + size);
        }
        writer.write_null_symbol();
        symbols.iter().for_each(|symbol| writer.write_symbol(symbol));
        writer.write_symtab_shndx();
        writer.write_strtab();
        for section in &sections.all {
            writer.write_align_relocation();
            for &(start, contents) in &section.members {
                for it in &contents.relocations {
                    let (r_offset, r_sym) = (start + it.offset, indices[&*it.symbol]);
                    writer.write_relocation(
                        true,
                        &Rel { r_offset, r_sym, r_type: it.kind, r_addend: it.addend },
                    );
                }
            }
        }
        writer.write_shstrtab();

        writer.write_null_section_header();
        for ((section, &(index, name, offset, _, relocations)), at) in
            sections.all.iter().zip(&reserved).zip(relocation_offsets)
        {
            let (sh_type, flags) = type_and_flags(section.kind);
            let (sh_offset, sh_size, sh_addralign) =
                (offset as u64, section.size, section.align.into());
            writer.write_section_header(&SectionHeader {
                sh_type,
                sh_flags: flags.into(),
                sh_offset,
                sh_size,
                sh_addralign,
                ..empty_section(name)
            });
            relocations.inspect(|&name| {
                writer.write_relocation_section_header(
                    name,
                    index,
                    symtab,
                    at,
                    count(section),
                    true,
                )
            });
        }
        writer.write_section_header(&empty_section(stack_note));
        writer.write_symtab_section_header(
            1 + table.iter().filter(|it| it.1 == Binding::Local).count() as u32,
        );
        writer.write_symtab_shndx_section_header();
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        for (section, it) in sections.all.iter().zip(&reserved).filter(|(_, it)| it.3 > 0) {
            section.copy_to(&mut bytes[it.2..]);
        }
        Ok(bytes)
    }
}

pub(super) fn empty_section(name: object::write::StringId) -> SectionHeader {
    SectionHeader {
        name: Some(name),
        sh_type: elf::SHT_PROGBITS,
        sh_flags: 0,
        sh_addr: 0,
        sh_offset: 0,
        sh_size: 0,
        sh_link: 0,
        sh_info: 0,
        sh_addralign: 1,
        sh_entsize: 0,
    }
}

pub(super) fn type_and_flags(kind: SectionKind) -> (u32, u32) {
    let (ty, flags) = match kind {
        SectionKind::Code => (elf::SHT_PROGBITS, elf::SHF_EXECINSTR),
        SectionKind::ReadOnly => (elf::SHT_PROGBITS, 0),
        SectionKind::Data => (elf::SHT_PROGBITS, elf::SHF_WRITE),
        SectionKind::Zeros => (elf::SHT_NOBITS, elf::SHF_WRITE),
        SectionKind::Constructors => (elf::SHT_INIT_ARRAY, elf::SHF_WRITE),
        SectionKind::Destructors => (elf::SHT_FINI_ARRAY, elf::SHF_WRITE),
        SectionKind::Notes => (elf::SHT_NOTE, 0),
    };
    (ty, flags | elf::SHF_ALLOC)
}

pub(super) fn describe(
    binding: Binding,
    symbol: Option<&Symbol>,
    place: Option<(object::write::elf::SectionIndex, u64)>,
) -> Sym {
    let (st_shndx, st_value, st_size) = match symbol.map(|it| &it.definition) {
        // The value of a common symbol is its alignment.
        Some(&Definition::Common { size, align }) => (elf::SHN_COMMON, align.into(), size),
        Some(Definition::Contents { contents, .. }) => {
            (0, place.map_or(0, |it| it.1), contents.size())
        }
        Some(&Definition::Alias { size, .. }) => (0, place.map_or(0, |it| it.1), size),
        _ => (elf::SHN_UNDEF, place.map_or(0, |it| it.1), 0),
    };
    let ty = match symbol {
        None | Some(Symbol { definition: Definition::External, .. }) => elf::STT_NOTYPE,
        Some(symbol) if symbol.is_function => elf::STT_FUNC,
        Some(_) => elf::STT_OBJECT,
    };
    let binding = match binding {
        Binding::Local => elf::STB_LOCAL,
        Binding::Global => elf::STB_GLOBAL,
        Binding::Weak => elf::STB_WEAK,
    };
    let st_other = match symbol.map_or(Visibility::Default, |it| it.visibility) {
        Visibility::Default => elf::STV_DEFAULT,
        Visibility::Hidden => elf::STV_HIDDEN,
        Visibility::Protected => elf::STV_PROTECTED,
    };
    Sym {
        name: None,
        section: place.map(|it| it.0),
        st_info: binding << 4 | ty,
        st_other,
        st_shndx,
        st_value,
        st_size,
    }
}
