//! Writes an object as assembly, with the directives that GNU's and LLVM's assemblers have for ELF.

use super::sections::Sections;
use super::{Binding, Contents, Definition, Object, Patch, SectionKind, Symbol, Visibility};
use crate::Error;
use crate::error::Result;
use crate::instructions::spell_symbol;
use rustc_hash::FxHashSet;
use std::fmt::Write;

const BYTES_PER_LINE: usize = 16;

impl Object {
    /// The object as assembly. Its functions must have been assembled with their text.
    ///
    /// # Errors
    /// If one was not, or assembly cannot spell a name.
    pub fn assembly(&self) -> Result<String> {
        let sections = Sections::new(self)?;
        let contents = sections.all.iter().flat_map(|it| &it.members);
        let referred: FxHashSet<&str> =
            contents.flat_map(|it| &it.1.relocations).map(|it| &*it.symbol).collect();
        let mut out: String = self
            .machine
            .assembly_header
            .lines()
            .map(|line| format!("\t{}\n", line.trim()))
            .collect();
        let mut current = None;
        for symbol in &self.symbols {
            if matches!(symbol.definition, Definition::External)
                && !referred.contains(&*symbol.name)
            {
                continue;
            }
            let name = spell_symbol(&symbol.name)?;
            match &symbol.definition {
                Definition::External => declare(&mut out, symbol, &name),
                Definition::Common { size, align } => {
                    declare(&mut out, symbol, &name);
                    _ = writeln!(out, "\t.comm\t{name}, {size}, {align}");
                }
                Definition::Alias { target, offset, size } => {
                    declare(&mut out, symbol, &name);
                    _ = writeln!(out, "\t.set\t{name}, {}{offset:+}", spell_symbol(target)?);
                    _ = writeln!(out, "\t.size\t{name}, {size}");
                }
                Definition::Contents { align, contents, .. } => {
                    let number = sections.places[&*symbol.name].0;
                    out.push('\n');
                    if current.replace(number) != Some(number) {
                        let section = &sections.all[number];
                        _ = writeln!(
                            out,
                            "\t.section\t{}, {}",
                            spell_symbol(section.name)?,
                            attributes(section.kind)
                        );
                    }
                    declare(&mut out, symbol, &name);
                    _ = writeln!(out, "\t.p2align\t{}\n{name}:", (*align).max(1).ilog2());
                    match &contents.text {
                        Some(text) => out.push_str(text),
                        None => data(&mut out, contents)?,
                    }
                    _ = writeln!(out, "\t.size\t{name}, .-{name}");
                }
            }
        }
        for (section, padding) in sections.all.iter().filter_map(|it| Some((it, it.padding?))) {
            let (name, kind) = (spell_symbol(section.name)?, attributes(section.kind));
            let (count, word) = (padding.after_count, padding.after);
            _ = writeln!(out, "\n\t.section\t{name}, {kind}\n\t.fill\t{count}, 4, {word:#x}");
        }
        out.push_str("\n\t.section\t\".note.GNU-stack\", \"\", %progbits\n");
        Ok(out)
    }
}

fn attributes(kind: SectionKind) -> &'static str {
    match kind {
        SectionKind::Code => "\"ax\", %progbits",
        SectionKind::ReadOnly => "\"a\", %progbits",
        SectionKind::Data => "\"aw\", %progbits",
        SectionKind::Zeros => "\"aw\", %nobits",
        SectionKind::Constructors => "\"aw\", %init_array",
        SectionKind::Destructors => "\"aw\", %fini_array",
        SectionKind::Notes => "\"a\", %note",
    }
}

fn declare(out: &mut String, symbol: &Symbol, name: &str) {
    let is_external = matches!(symbol.definition, Definition::External);
    let binding = match symbol.binding {
        Binding::Global if !is_external => Some("globl"),
        Binding::Weak => Some("weak"),
        _ => None,
    };
    let visibility = match symbol.visibility {
        Visibility::Default => None,
        Visibility::Hidden => Some("hidden"),
        Visibility::Protected => Some("protected"),
    };
    binding.into_iter().chain(visibility).for_each(|word| _ = writeln!(out, "\t.{word}\t{name}"));
    if !is_external {
        _ = writeln!(
            out,
            "\t.type\t{name}, %{}",
            if symbol.is_function { "function" } else { "object" }
        );
    }
}

fn data(out: &mut String, contents: &Contents) -> Result<()> {
    let plain = |out: &mut String, bytes: &[u8]| {
        for line in bytes.chunks(BYTES_PER_LINE) {
            _ = writeln!(
                out,
                "\t.byte\t{}",
                line.iter().map(u8::to_string).collect::<Vec<_>>().join(", ")
            );
        }
    };
    let mut done = 0;
    for relocation in &contents.relocations {
        let Patch::Data { bytes } = relocation.patch else {
            return Err(Error::new("a function was assembled without its text"));
        };
        plain(out, &contents.bytes[done..relocation.offset as usize]);
        let directive = if bytes == 1 { "byte".to_owned() } else { format!("{bytes}byte") };
        let addend =
            if relocation.addend == 0 { String::new() } else { format!("{:+}", relocation.addend) };
        _ = writeln!(out, "\t.{directive}\t{}{addend}", spell_symbol(&relocation.symbol)?);
        done = relocation.offset as usize + bytes as usize;
    }
    plain(out, &contents.bytes[done..]);
    if contents.zeros > 0 {
        _ = writeln!(out, "\t.zero\t{}", contents.zeros);
    }
    Ok(())
}
