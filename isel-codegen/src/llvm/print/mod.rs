//! Prints a module as the text of LLVM 19. The text is ASCII, and reads back as the same module.

mod globals;
mod instruction;
mod metadata;
mod types;
mod values;

use super::spelling::{quote, spell, spell_text};
use crate::ir::{Attributes, GlobalId, LocalNames, Module, Name, TextId, Type, TypeId};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::fmt::{self, Display, Formatter};

struct Printer<'a> {
    out: &'a mut String,
    module: &'a Module,
    /// What ends a line and starts the next.
    newline: &'static str,
    /// The text of each type, once it has been printed.
    type_names: Vec<String>,
    /// The name of each kind of attachment with its `!`, once it has been printed.
    attachment_names: FxHashMap<TextId, String>,
    /// The attributes of functions and calls, which are printed once and referred to by number.
    groups: IndexSet<&'a Attributes, FxBuildHasher>,
    /// The number of each set that has been met, by its address. This saves hashing it again.
    group_numbers: FxHashMap<usize, usize>,
    /// The names of the function that is being printed.
    locals: Option<LocalNames<'a>>,
}

/// Appends a module's text, each line of which comes after a `newline`.
pub(super) fn print(out: &mut String, module: &Module, newline: &'static str) {
    let mut printer = Printer {
        out,
        module,
        newline,
        type_names: vec![String::new(); module.types.ids().count()],
        attachment_names: FxHashMap::default(),
        groups: IndexSet::default(),
        group_numbers: FxHashMap::default(),
        locals: None,
    };
    printer.heading();
    printer.named_types();
    module.globals().for_each(|(id, global)| printer.global(id, global));
    printer.attribute_groups();
    printer.all_metadata();
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        print(&mut text, self, "\n");
        writeln!(f, "{}", text.trim_start())
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => super::Spelled(text).fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl Printer<'_> {
    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Starts a line with this text.
    #[inline(always)]
    fn line(&mut self, text: &str) {
        self.out.push_str(self.newline);
        self.out.push_str(text);
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) {
        self.out.push_str(itoa::Buffer::new().format(number));
    }

    /// Prints items with commas between them.
    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            print(self, item);
        }
    }

    fn heading(&mut self) {
        let module = self.module;
        let facts = [
            ("source_filename = ", module.source_filename.as_deref()),
            ("target datalayout = ", module.stated_layout.as_deref().map(str::as_bytes)),
            ("target triple = ", module.triple.as_deref().map(str::as_bytes)),
        ];
        let assembly = module.assembly.iter().map(|line| ("module asm ", Some(&line[..])));
        for (start, text) in facts.into_iter().chain(assembly) {
            if let Some(text) = text {
                self.line(start);
                quote(self.out, text);
            }
        }
        for (name, kind) in &module.comdats {
            self.line("$");
            quote(self.out, name.as_bytes());
            self.put(" = comdat ");
            self.put(kind);
        }
    }

    fn named_types(&mut self) {
        let types = &self.module.types;
        for ty in types.ids() {
            let (Type::Struct { name: Some(name), .. } | Type::Opaque(name)) = types.get(ty) else {
                continue;
            };
            self.line("%");
            spell(self.out, name.as_bytes());
            self.put(" = type ");
            match types.get(ty) {
                Type::Struct { fields, packed, .. } => {
                    types.write_fields(self.out, fields, *packed)
                }
                _ => self.put("opaque"),
            }
        }
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        let name = &mut self.type_names[ty.index()];
        if name.is_empty() {
            self.module.types.write(name, ty);
        }
        self.out.push_str(name);
    }

    #[inline]
    fn global_name(&mut self, id: GlobalId) {
        self.out.push('@');
        match &self.module.global(id).name {
            Name::Text(name) => spell_text(self.out, name),
            &Name::Number(number) => self.number(number),
        }
    }
}
