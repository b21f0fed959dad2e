//! Links an object alone into a shared ELF file of 64 bits, which a loader maps as it is.
//!
//! A symbol that the object defines is never taken from elsewhere. The file has three segments: what is only
//! read, the code, and what a loader or the code writes.

use super::elf::{describe, empty_section, type_and_flags};
use super::sections::{Gathered, Sections};
use super::{Binding, Contents, Definition, Object, Section, SectionKind, Symbol, Visibility};
use crate::Error;
use crate::error::Result;
use object::write::elf::{ProgramHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};
use rustc_hash::FxHashMap;

const PAGE: u64 = 0x1000;
/// The bytes of an address, of a symbol and of a relocation.
const WORD: u64 = 8;
const ENTRY: u64 = 24;

/// What a relocation makes of its symbol's address plus its addend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// That address, which only a loader knows.
    Absolute,
    /// The distance to it from the relocation's own place.
    Distance,
    /// The distance to a word that holds the symbol's address, plus the addend.
    DistanceToSlot,
}

/// How a relocation is carried out.
#[derive(Clone, Copy, Debug)]
pub struct Formula {
    /// The value.
    pub base: Base,
    /// The first of its bytes that is written, and how many are.
    pub bytes: (usize, usize),
}

/// What a machine's relocations mean.
#[derive(Clone, Copy, Debug)]
pub struct Linking {
    /// For each type that an object can have.
    pub formula: fn(u32) -> Option<Formula>,
    /// The type by which a loader writes the file's address plus an addend.
    pub relative: u32,
    /// The one by which it writes a symbol's.
    pub symbolic: u32,
}

/// A word that the loader fills with a symbol's address: in a section, or else in the table of slots.
struct Load<'a> {
    section: Option<usize>,
    offset: u64,
    symbol: &'a str,
    addend: i64,
}

/// The number of a section's segment, and its rank there.
fn segment(section: &Gathered<'_>) -> (u64, bool) {
    let is_loaded = section.members.iter().any(|it| !it.1.relocations.is_empty());
    match section.kind {
        SectionKind::Code => (1, false),
        SectionKind::Notes | SectionKind::ReadOnly => (0, is_loaded),
        kind => (2, kind == SectionKind::Zeros),
    }
}

fn undefined(name: &str) -> Error {
    Error::new(format!("nothing defines `{name}`, which must be in this file"))
}

/// Gives a common symbol its place, makes a hidden one local, and lets a loader write a constant's addresses.
fn settle(symbol: &mut Symbol, linking: &Linking) {
    match &mut symbol.definition {
        Definition::External => return,
        &mut Definition::Common { size, align } => {
            let (section, contents) =
                (Section::of(SectionKind::Zeros), Contents { zeros: size, ..Contents::default() });
            symbol.definition = Definition::Contents { section, align, contents };
        }
        Definition::Contents { section, contents, .. } if section.kind == SectionKind::ReadOnly => {
            let mut formulas =
                contents.relocations.iter().filter_map(|it| (linking.formula)(it.kind));
            if formulas.any(|it| it.base == Base::Absolute) {
                section.kind = SectionKind::Data;
            }
        }
        _ => {}
    }
    if symbol.visibility == Visibility::Hidden {
        symbol.binding = Binding::Local;
    }
}

impl Object {
    /// Makes one array of the constructors or the destructors, by priority, and defines the bounds that are asked for.
    fn gather_calls(&mut self, kind: SectionKind, phase: &str) {
        let priority = |it: &Symbol| match &it.definition {
            Definition::Contents { section, .. } if section.kind == kind => {
                Some(section.name.rsplit('.').next()?.parse().unwrap_or(u32::MAX))
            }
            _ => None,
        };
        let mut array: Vec<_> = self.symbols.extract_if(.., |it| priority(it).is_some()).collect();
        array.sort_by_key(priority);
        for (bound, is_first) in [("start", true), ("end", false)] {
            let is_asked = |it: &Symbol| {
                matches!(it.definition, Definition::External)
                    && *it.name == format!("__{phase}_array_{bound}")
            };
            let Some(at) = self.symbols.iter().position(is_asked) else { continue };
            let (section, contents) = (Section::of(kind), Contents::default());
            let definition = Definition::Contents { section, align: WORD as u32, contents };
            let symbol =
                Symbol { visibility: Visibility::Hidden, definition, ..self.symbols.remove(at) };
            array.insert(if is_first { 0 } else { array.len() }, symbol);
        }
        for symbol in &mut array {
            if let Definition::Contents { section, .. } = &mut symbol.definition {
                *section = Section::of(kind);
            }
        }
        self.symbols.append(&mut array);
    }

    /// The object as an ELF file for a loader.
    ///
    /// # Errors
    /// Those of [`Self::elf`], and a relocation that neither this nor a loader can carry out.
    pub fn shared(&mut self, linking: &Linking) -> Result<Vec<u8>> {
        self.gather_calls(SectionKind::Constructors, "init");
        self.gather_calls(SectionKind::Destructors, "fini");
        self.symbols.iter_mut().for_each(|symbol| settle(symbol, linking));
        let sections = Sections::new(self)?;
        let table = self.symbol_table(&sections)?;
        let is_private =
            |it: &&Symbol| it.visibility == Visibility::Hidden && it.binding != Binding::Local;
        if let Some(symbol) = table.iter().filter_map(|it| it.2).find(is_private) {
            return Err(undefined(&symbol.name));
        }
        let (loads, slots) = find_loads(&sections, linking)?;
        let exported: Vec<_> =
            (0..table.len()).filter(|&at| table[at].1 != Binding::Local).collect();
        let mut order: Vec<_> = (0..sections.all.len()).collect();
        order.sort_by_key(|&it| segment(&sections.all[it]));
        let in_segment = |number| {
            order
                .iter()
                .copied()
                .filter(|&it| segment(&sections.all[it]).0 == number)
                .collect::<Vec<_>>()
        };
        let segments = [0, 1, 2].map(in_segment);
        // Each segment's addresses are so much further from its offsets, and so on other pages.
        let page = sections.all.iter().map(|it| u64::from(it.align)).fold(PAGE, u64::max);
        let notes = sections.all.iter().position(|it| it.kind == SectionKind::Notes);

        let mut bytes = Vec::new();
        let mut writer = Writer::new(Endianness::Little, true, &mut bytes);
        writer.reserve_file_header();
        writer.reserve_program_headers(
            3 + u32::from(!segments[1].is_empty()) + u32::from(notes.is_some()),
        );
        writer.reserve_null_section_index();
        let dynsym = writer.reserve_dynsym_section_index();
        writer.reserve_hash_section_index();
        writer.reserve_dynstr_section_index();
        let rela_name = (!loads.is_empty()).then(|| {
            writer.reserve_section_index();
            writer.add_section_name(b".rela.dyn")
        });
        let mut headers = vec![None; sections.all.len()];
        let mut got_name = None;
        for (number, members) in segments.iter().enumerate() {
            if number == 2 {
                writer.reserve_dynamic_section_index();
                if !slots.is_empty() {
                    writer.reserve_section_index();
                    got_name = Some(writer.add_section_name(b".got"));
                }
            }
            for &it in members {
                let name = writer.add_section_name(sections.all[it].name.as_bytes());
                headers[it] = Some((writer.reserve_section_index(), name));
            }
        }
        let headers: Vec<_> = headers.into_iter().flatten().collect();
        writer.reserve_null_dynamic_symbol_index();
        let export = |&at: &usize| {
            let name = table[at].0;
            (
                name,
                (
                    writer.reserve_dynamic_symbol_index().0,
                    writer.add_dynamic_string(name.as_bytes()),
                ),
            )
        };
        let dynamic_symbols: FxHashMap<_, _> = exported.iter().map(export).collect();
        let (chains, buckets) = (exported.len() as u32 + 1, exported.len() as u32 / 2 + 1);
        let (dynsym_at, hash_at) =
            (writer.reserve_dynsym() as u64, writer.reserve_hash(buckets, chains) as u64);
        writer.require_dynstr();
        let dynstr_at = writer.reserve_dynstr() as u64;
        let rela_at = writer.reserve_relocations(loads.len(), true) as u64;

        let mut tags = vec![
            (elf::DT_SYMTAB, dynsym_at),
            (elf::DT_SYMENT, ENTRY),
            (elf::DT_STRTAB, dynstr_at),
            (elf::DT_STRSZ, writer.dynstr_len() as u64),
            (elf::DT_HASH, hash_at),
        ];
        if !loads.is_empty() {
            let size = ENTRY * loads.len() as u64;
            tags.extend([
                (elf::DT_RELA, rela_at),
                (elf::DT_RELASZ, size),
                (elf::DT_RELAENT, ENTRY),
            ]);
        }
        tags.push((elf::DT_NULL, 0));
        // For each section its offset and its address, and for each segment its start and its ends in both.
        let (mut places, mut extents) = (vec![(0, 0); sections.all.len()], [(0, 0, 0); 3]);
        let (mut dynamic_at, mut got_at) = (0, 0);
        for (number, members) in segments.iter().enumerate() {
            let (bias, start) =
                (number as u64 * page, if number == 0 { 0 } else { writer.reserved_len() as u64 });
            if number == 2 {
                dynamic_at = writer.reserve_dynamic(tags.len()) as u64;
                got_at = writer.reserve(WORD as usize * slots.len(), WORD as usize) as u64;
            }
            let mut end = writer.reserved_len() as u64;
            for (&it, section) in members.iter().map(|it| (it, &sections.all[*it])) {
                let offset = end.next_multiple_of(section.align.into());
                (places[it], end) = ((offset, offset + bias), offset + section.size);
                if section.kind != SectionKind::Zeros {
                    writer.reserve_until(end as usize);
                }
            }
            extents[number] = (start, writer.reserved_len() as u64, end);
        }
        let address_of =
            |name: &str| sections.places.get(name).map(|&(it, at)| places[it].1.wrapping_add(at));
        writer.reserve_null_symbol_index();
        let mut symbols = Vec::new();
        for &(name, binding, symbol) in &table {
            let place = sections.places.get(name).map(|it| headers[it.0].0).zip(address_of(name));
            writer.reserve_symbol_index(place.map(|it| it.0));
            symbols.push(Sym {
                name: Some(writer.add_string(name.as_bytes())),
                ..describe(binding, symbol, place)
            });
        }
        writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        if writer.symtab_shndx_needed() {
            return Err(Error::new("a shared file cannot have so many sections"));
        }
        writer.require_strtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab();
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab();
        writer.reserve_section_headers();

        self.write_header(&mut writer, elf::ET_DYN)?;
        writer.write_align_program_headers();
        let mut program_header =
            |p_type, p_flags, (p_offset, stored, end): (u64, u64, u64), bias: u64, p_align| {
                let (p_vaddr, p_filesz, p_memsz) =
                    (p_offset + bias, stored - p_offset, end - p_offset);
                let p_paddr = p_vaddr;
                writer.write_program_header(&ProgramHeader {
                    p_type,
                    p_flags,
                    p_offset,
                    p_vaddr,
                    p_paddr,
                    p_filesz,
                    p_memsz,
                    p_align,
                });
            };
        for (number, flags) in [0, elf::PF_X, elf::PF_W].into_iter().enumerate() {
            if number != 1 || !segments[1].is_empty() {
                program_header(
                    elf::PT_LOAD,
                    elf::PF_R | flags,
                    extents[number],
                    number as u64 * page,
                    page,
                );
            }
        }
        let whole = |start: u64, size: u64| (start, start + size, start + size);
        let dynamic = whole(dynamic_at, 2 * WORD * tags.len() as u64);
        program_header(elf::PT_DYNAMIC, elf::PF_R | elf::PF_W, dynamic, 2 * page, WORD);
        if let Some(it) = notes {
            program_header(
                elf::PT_NOTE,
                elf::PF_R,
                whole(places[it].0, sections.all[it].size),
                0,
                4,
            );
        }
        writer.write_null_dynamic_symbol();
        for &at in &exported {
            writer.write_dynamic_symbol(&Sym {
                name: Some(dynamic_symbols[table[at].0].1),
                ..symbols[at]
            });
        }
        let hash = |index: u32| {
            Some(elf::hash(table[exported[index.checked_sub(1)? as usize]].0.as_bytes()))
        };
        writer.write_hash(buckets, chains, hash);
        writer.write_dynstr();
        for load in &loads {
            writer.write_align_relocation();
            let r_offset = load.section.map_or(got_at + 2 * page, |it| places[it].1) + load.offset;
            let (r_sym, r_type, r_addend) = match address_of(load.symbol) {
                Some(address) => (0, linking.relative, load.addend.wrapping_add_unsigned(address)),
                None => (dynamic_symbols[load.symbol].0, linking.symbolic, load.addend),
            };
            writer.write_relocation(true, &Rel { r_offset, r_sym, r_type, r_addend });
        }
        writer.pad_until(dynamic_at as usize);
        for &(tag, value) in &tags {
            writer.write_dynamic(tag, value).map_err(|error| Error::new(error.to_string()))?;
        }
        writer.pad_until(extents[2].1 as usize);
        writer.write_null_symbol();
        symbols.iter().for_each(|symbol| writer.write_symbol(symbol));
        writer.write_strtab();
        writer.write_shstrtab();

        writer.write_null_section_header();
        writer.write_dynsym_section_header(dynsym_at, 1);
        writer.write_hash_section_header(hash_at);
        writer.write_dynstr_section_header(dynstr_at);
        let header =
            |name, (sh_type, flags): (u32, u32), (sh_offset, sh_addr), sh_size, sh_addralign| {
                SectionHeader {
                    sh_type,
                    sh_flags: flags.into(),
                    sh_addr,
                    sh_offset,
                    sh_size,
                    sh_addralign,
                    ..empty_section(name)
                }
            };
        if let Some(name) = rela_name {
            let (kind, size) = ((elf::SHT_RELA, elf::SHF_ALLOC), ENTRY * loads.len() as u64);
            let plain = header(name, kind, (rela_at, rela_at), size, WORD);
            writer.write_section_header(&SectionHeader {
                sh_link: dynsym.0,
                sh_entsize: ENTRY,
                ..plain
            });
        }
        for (number, members) in segments.iter().enumerate() {
            if number == 2 {
                writer.write_dynamic_section_header(dynamic_at + 2 * page);
                if let Some(name) = got_name {
                    let (kind, size) =
                        (type_and_flags(SectionKind::Data), WORD * slots.len() as u64);
                    writer.write_section_header(&header(
                        name,
                        kind,
                        (got_at, got_at + 2 * page),
                        size,
                        WORD,
                    ));
                }
            }
            for (&it, section) in members.iter().map(|it| (it, &sections.all[*it])) {
                let (kind, align) = (type_and_flags(section.kind), section.align.into());
                writer.write_section_header(&header(
                    headers[it].1,
                    kind,
                    places[it],
                    section.size,
                    align,
                ));
            }
        }
        writer.write_symtab_section_header(
            1 + table.iter().filter(|it| it.1 == Binding::Local).count() as u32,
        );
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();

        for (section, &(offset, address)) in sections.all.iter().zip(&places) {
            if section.kind != SectionKind::Zeros {
                let target = |name: &str, base| match base {
                    Base::DistanceToSlot => Some(got_at + 2 * page + WORD * slots[name]),
                    _ => address_of(name),
                };
                fill(&mut bytes[offset as usize..], section, address, linking, target)?;
            }
        }
        Ok(bytes)
    }
}

/// The words that a loader must fill, and the number of each symbol's slot.
fn find_loads<'a>(
    sections: &Sections<'a>,
    linking: &Linking,
) -> Result<(Vec<Load<'a>>, FxHashMap<&'a str, u64>)> {
    let (mut loads, mut slots) = (Vec::new(), FxHashMap::default());
    for (number, section) in sections.all.iter().enumerate() {
        for (start, it) in section
            .members
            .iter()
            .flat_map(|&(start, it)| it.relocations.iter().map(move |it| (start, it)))
        {
            let symbol = &*it.symbol;
            match (linking.formula)(it.kind) {
                Some(Formula { base: Base::Distance, .. }) => {}
                Some(Formula { base: Base::DistanceToSlot, .. }) => {
                    let next = slots.len() as u64;
                    if *slots.entry(symbol).or_insert(next) == next {
                        loads.push(Load { section: None, offset: WORD * next, symbol, addend: 0 });
                    }
                }
                Some(Formula { base: Base::Absolute, bytes: (0, 8) })
                    if section.kind != SectionKind::Code =>
                {
                    loads.push(Load {
                        section: Some(number),
                        offset: start + it.offset,
                        symbol,
                        addend: it.addend,
                    });
                }
                _ => {
                    return Err(Error::new(format!(
                        "no loader puts a part of the address of `{symbol}` into `{}`; a linker may",
                        section.name
                    )));
                }
            }
        }
    }
    Ok((loads, slots))
}

/// Writes a section that is at this address, with its distances.
fn fill(
    bytes: &mut [u8],
    section: &Gathered<'_>,
    address: u64,
    linking: &Linking,
    target: impl Fn(&str, Base) -> Option<u64>,
) -> Result<()> {
    section.copy_to(bytes);
    for &(start, contents) in &section.members {
        for it in &contents.relocations {
            let formula = (linking.formula)(it.kind).filter(|it| it.base != Base::Absolute);
            let Some(Formula { base, bytes: (first, count) }) = formula else { continue };
            let target = target(&it.symbol, base).ok_or_else(|| undefined(&it.symbol))?;
            let place = start + it.offset;
            let distance = target.wrapping_add_signed(it.addend).wrapping_sub(address + place);
            bytes[place as usize..][..count]
                .copy_from_slice(&distance.to_le_bytes()[first..][..count]);
        }
    }
    Ok(())
}
