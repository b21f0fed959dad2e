//! The functions, constants and enums of the Rust files that a description names.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use isel_dsl::diagnostics::{Diagnostic, Diagnostics};
use isel_dsl::records::Records;
use isel_dsl::source::Sources;
use rustc_hash::FxHashMap;
use syn::parse::Parser;
use syn::{Block, Fields, Item, Stmt};

#[derive(Default)]
pub struct Items {
    /// By name, each with the name of its file's module.
    items: FxHashMap<String, Vec<(String, Item)>>,
    blocks: RefCell<FxHashMap<String, Option<Rc<[Stmt]>>>>,
}

impl Items {
    pub fn read(records: &Records, sources: &Sources, diagnostics: &mut Diagnostics) -> Self {
        let mut all = Self::default();
        for record in records.defs_of_named("RustSource") {
            let span = records.span(record);
            let folder = sources.location(span).path.parent().unwrap_or(Path::new(""));
            let path = folder.join(records.str_field(record, "Path").unwrap_or_default());
            if let Err(why) = all.add(&path) {
                diagnostics.push(Diagnostic::error(
                    span,
                    format!("cannot read '{}': {why}", path.display()),
                ));
            }
        }
        all
    }

    fn add(&mut self, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let named = if path.ends_with("mod.rs") { path.parent().unwrap_or(path) } else { path };
        let module = named.file_stem().unwrap_or_default().to_string_lossy();
        for item in syn::parse_file(&std::fs::read_to_string(path)?)?.items {
            let name = match &item {
                Item::Fn(function) => &function.sig.ident,
                Item::Const(constant) => &constant.ident,
                Item::Enum(choices) => &choices.ident,
                _ => continue,
            };
            self.items.entry(name.to_string()).or_default().push((module.to_string(), item));
        }
        Ok(())
    }

    /// The one item that a path can mean, and its module. `here` is the module that holds the path.
    pub fn find(&self, path: &[String], here: Option<&str>) -> Option<(&str, &Item)> {
        let (name, modules) = path.split_last()?;
        let all = self.items.get(name)?;
        let within = |wanted: &str| all.iter().find(|(module, _)| module == wanted);
        let found = match modules.last() {
            Some(module) => within(module),
            None => here.and_then(within).or(all.first().filter(|_| all.len() == 1)),
        };
        found.map(|(module, item)| (module.as_str(), item))
    }

    /// A variant's position in a plain enum, which is also its order, and how many there are.
    pub fn variant(&self, path: &[String], here: Option<&str>) -> Option<(usize, usize)> {
        let (name, owner) = path.split_last()?;
        let (_, Item::Enum(owner)) = self.find(owner, here)? else { return None };
        let is_plain =
            |x: &syn::Variant| matches!(x.fields, Fields::Unit) && x.discriminant.is_none();
        let position = owner.variants.iter().position(|variant| variant.ident == name)?;
        owner.variants.iter().all(is_plain).then_some((position, owner.variants.len()))
    }

    /// A code block's statements.
    pub fn parse(&self, text: &str) -> Option<Rc<[Stmt]>> {
        let parse = || Block::parse_within.parse_str(text).ok().map(Rc::from);
        self.blocks.borrow_mut().entry(text.into()).or_insert_with(parse).clone()
    }
}
