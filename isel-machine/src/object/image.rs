//! An object as one run of bytes, for a JIT.

use super::sections::{SIZE_LIMIT, Sections};
use super::{Binding, Definition, Object, Patch, Relocation, SectionKind};
use crate::error::Result;
use crate::instructions::{Bits, insert};
use crate::{Error, InstructionSet};
use isel_runtime::{Callbacks, Operand, OperandSite, format};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The code of an object and then its data, with the relocations that are still to be carried out.
#[derive(Clone, Debug)]
pub struct Image {
    /// All of it.
    pub bytes: Vec<u8>,
    /// How many of the bytes must be executable. The data start at the next multiple of the page size.
    pub code_size: usize,
    /// The alignment that its address needs.
    pub align: u32,
    /// Their offsets count from the first byte.
    pub relocations: Vec<Relocation>,
    offsets: FxHashMap<Arc<str>, u64>,
    weak: FxHashSet<Arc<str>>,
}

impl Object {
    /// The object as plain bytes. Code and data share no page of `page_size` bytes.
    ///
    /// # Errors
    /// If a name is defined twice, the whole is too large, or there are constructors, which nothing would call.
    pub fn image(&self, page_size: u32) -> Result<Image> {
        let sections = Sections::new(self)?;
        if sections
            .all
            .iter()
            .any(|it| matches!(it.kind, SectionKind::Constructors | SectionKind::Destructors))
        {
            return Err(Error::new("an image cannot have constructors or destructors"));
        }
        let (mut end, mut align) = (0u64, 1);
        let mut take = |size: u64, alignment: u32| {
            let start = end.next_multiple_of(alignment.max(1).into());
            (end, align) = (start.saturating_add(size).min(SIZE_LIMIT + 1), align.max(alignment));
            start
        };
        let (mut starts, mut code_size, mut offsets) =
            (vec![0; sections.all.len()], 0, FxHashMap::default());
        for is_code in [true, false] {
            for (start, section) in starts
                .iter_mut()
                .zip(&sections.all)
                .filter(|it| (it.1.kind == SectionKind::Code) == is_code)
            {
                *start = take(section.size, section.align);
            }
            if is_code {
                code_size = take(0, 1) as usize;
                take(0, page_size);
            }
        }
        for symbol in &self.symbols {
            if let Definition::Common { size, align } = symbol.definition {
                offsets.insert(symbol.name.clone(), take(size, align));
            }
        }
        if end > SIZE_LIMIT {
            return Err(Error::new("the image is larger than the limit of 2 GiB"));
        }
        offsets.extend(
            sections
                .places
                .iter()
                .map(|(&name, &(section, at))| (name.into(), starts[section].wrapping_add(at))),
        );
        let (mut bytes, mut relocations) = (vec![0; end as usize], Vec::new());
        for (section, &start) in sections.all.iter().zip(&starts) {
            section.copy_to(&mut bytes[start as usize..]);
            for &(offset, contents) in &section.members {
                let moved = |it: &Relocation| Relocation {
                    offset: start + offset + it.offset,
                    ..it.clone()
                };
                relocations.extend(contents.relocations.iter().map(moved));
            }
        }
        let weak = self
            .symbols
            .iter()
            .filter(|it| it.binding == Binding::Weak)
            .map(|it| it.name.clone())
            .collect();
        Ok(Image { bytes, code_size, align, relocations, offsets, weak })
    }
}

impl Image {
    /// Where a symbol is in the bytes, if it is defined there.
    pub fn offset_of(&self, symbol: &str) -> Option<usize> {
        self.offsets.get(symbol).map(|&it| it as usize)
    }

    /// The bytes with all relocations carried out, for a copy at the address `base`. `external` gives the
    /// address of each symbol that the image does not define.
    ///
    /// # Errors
    /// If it gives none for a symbol that is not weak, or an address is out of an instruction's reach.
    pub fn link(
        &self,
        instructions: &InstructionSet<'_>,
        callbacks: &dyn Callbacks,
        base: u64,
        external: impl Fn(&str) -> Option<u64>,
    ) -> Result<Vec<u8>> {
        if !base.is_multiple_of(self.align.into()) {
            return Err(Error::new(format!(
                "the image's address must be a multiple of {}",
                self.align
            )));
        }
        let (mut linked, mut patch) = (self.bytes.clone(), Vec::new());
        for relocation in &self.relocations {
            let name = &*relocation.symbol;
            let own = self.offsets.get(name).map(|&offset| base.wrapping_add(offset));
            let address = own.or_else(|| external(name)).or(self.weak.contains(name).then_some(0));
            let address = address
                .ok_or_else(|| Error::new(format!("nothing defines the symbol `{name}`")))?;
            let (bits, start) = fill(
                instructions,
                callbacks,
                relocation,
                address.wrapping_add_signed(relocation.addend),
                base,
            )
            .ok_or_else(|| {
                Error::new(format!(
                    "the address of `{name}` is out of reach at byte {}",
                    relocation.offset
                ))
            })?;
            patch.clear();
            bits.append_to(&mut patch);
            linked[start as usize..].iter_mut().zip(&patch).for_each(|(byte, new)| *byte |= new);
        }
        Ok(linked)
    }
}

/// The bits that a relocation sets, and their first byte.
fn fill(
    set: &InstructionSet<'_>,
    callbacks: &dyn Callbacks,
    relocation: &Relocation,
    address: u64,
    base: u64,
) -> Option<(Bits, u64)> {
    let plain = |value: i64, size: u32, start: u64| {
        let bits = Bits { has_address: false, words: [value as u64, 0, 0, 0], size };
        format::fits(value.into(), 8 * size).then_some((bits, start))
    };
    match relocation.patch {
        Patch::Data { bytes } => plain(address as i64, bytes, relocation.offset),
        Patch::Operand { opcode, encoding, field, fixup, first_byte, ref operands } => {
            let encoding = &set.facts(opcode).encodings[usize::from(encoding)];
            let field = &encoding.fields[usize::from(field)];
            let fixup = &field.fixups[usize::from(fixup)];
            let origin = if fixup.is_relative { base.wrapping_add(relocation.offset) } else { 0 };
            let value = address.wrapping_sub(origin) as i64;
            let imm =
                fixup.transform.map_or(Some(value), |it| set.transform(callbacks, it, &[value]))?;
            let start = relocation.offset - u64::from(first_byte);
            if field.literal.is_some() {
                return plain(imm, encoding.literal_size, start + u64::from(encoding.size));
            }
            let (operand, position) = (Operand::Immediate(imm), field.operand as usize);
            let site = OperandSite { imm, operand, operands, position, opcode };
            let mut bits = Bits { size: encoding.size, ..Bits::default() };
            insert(&mut bits, field, set.immediate_bits(field, site, callbacks)?);
            Some((bits, start))
        }
    }
}
