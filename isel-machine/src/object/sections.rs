//! Gathers an object's contents into sections, and finds where each symbol is.

use super::{CodePadding, Contents, Definition, Object, SectionKind};
use crate::Error;
use crate::error::Result;
use rustc_hash::FxHashMap;

/// The most bytes that all sections together may take in a file or an image.
pub(super) const SIZE_LIMIT: u64 = 1 << 31;

pub(super) struct Gathered<'a> {
    pub name: &'a str,
    pub kind: SectionKind,
    pub align: u32,
    pub size: u64,
    /// Each with its offset.
    pub members: Vec<(u64, &'a Contents)>,
    pub padding: Option<CodePadding>,
}

pub(super) struct Sections<'a> {
    pub all: Vec<Gathered<'a>>,
    /// The section and the offset of each symbol and label that is defined in one.
    pub places: FxHashMap<&'a str, (usize, u64)>,
}

impl Gathered<'_> {
    /// Writes it over zeros.
    pub fn copy_to(&self, bytes: &mut [u8]) {
        if let Some(CodePadding { between, after, after_count }) = self.padding {
            let words = bytes[..self.size as usize].as_chunks_mut().0;
            let (inner, last) = words.split_at_mut(words.len() - after_count as usize);
            inner.fill(between.to_le_bytes());
            last.fill(after.to_le_bytes());
        }
        for &(offset, contents) in &self.members {
            bytes[offset as usize..][..contents.bytes.len()].copy_from_slice(&contents.bytes);
        }
    }
}

impl<'a> Sections<'a> {
    pub fn new(object: &'a Object) -> Result<Self> {
        let (mut this, mut numbers) =
            (Self { all: Vec::new(), places: FxHashMap::default() }, FxHashMap::default());
        for symbol in &object.symbols {
            let Definition::Contents { section, align, contents } = &symbol.definition else {
                continue;
            };
            let number = *numbers.entry(&*section.name).or_insert_with(|| {
                this.all.push(Gathered {
                    name: &section.name,
                    kind: section.kind,
                    align: 1,
                    size: 0,
                    members: Vec::new(),
                    padding: object.padding.filter(|_| section.kind == SectionKind::Code),
                });
                this.all.len() - 1
            });
            let gathered = &mut this.all[number];
            let is_data = |kind| {
                matches!(kind, SectionKind::ReadOnly | SectionKind::Data | SectionKind::Zeros)
            };
            if gathered.kind != section.kind {
                if !is_data(gathered.kind) || !is_data(section.kind) {
                    return Err(Error::new(format!(
                        "the section `{}` would hold two kinds of thing",
                        section.name
                    )));
                }
                gathered.kind = SectionKind::Data;
            }
            let offset =
                gathered.size.checked_next_multiple_of((*align).max(1).into()).unwrap_or(u64::MAX);
            (gathered.size, gathered.align) =
                (offset.saturating_add(contents.size()), gathered.align.max(*align));
            gathered.members.push((offset, contents));
            this.add(&symbol.name, number, offset)?;
            contents
                .labels
                .iter()
                .try_for_each(|(label, at)| this.add(label, number, offset.saturating_add(*at)))?;
        }
        for symbol in &object.symbols {
            let Definition::Alias { target, offset, .. } = &symbol.definition else { continue };
            let undefined = || {
                Error::new(format!(
                    "the alias `{}` is for `{target}`, which is not defined here",
                    symbol.name
                ))
            };
            let (section, start) = *this.places.get(&**target).ok_or_else(undefined)?;
            this.add(&symbol.name, section, start.wrapping_add_signed(*offset))?;
        }
        for section in &mut this.all {
            let count = section.padding.map_or(0, |it| it.after_count);
            section.size = section.size.saturating_add(4 * u64::from(count));
        }
        if let size @ 1.. = object.notes.size() {
            let (kind, members) = (SectionKind::Notes, vec![(0, &object.notes)]);
            this.all.push(Gathered { name: ".note", kind, align: 4, size, members, padding: None });
        }
        let addressable = 1u64 << (8 * object.pointer_bytes).min(63);
        let stored = this.all.iter().filter(|it| it.kind != SectionKind::Zeros);
        let stored = stored.map(|it| it.size.saturating_add(it.align.into()));
        if stored.fold(0, u64::saturating_add) > SIZE_LIMIT
            || this.all.iter().any(|it| it.size >= addressable)
        {
            return Err(Error::new(
                "the sections are larger than the limit of 2 GiB, or than the address space",
            ));
        }
        Ok(this)
    }

    fn add(&mut self, name: &'a str, section: usize, offset: u64) -> Result<()> {
        match self.places.insert(name, (section, offset)) {
            Some(_) => Err(Error::new(format!("the symbol `{name}` is defined twice"))),
            None => Ok(()),
        }
    }
}
