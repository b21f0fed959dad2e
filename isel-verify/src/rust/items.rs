//! Finds the function, constant or enum that a path means, as rustc does.
//!
//! A code block's paths start in the module that gives the pattern file to `patterns!`. Where no
//! such module is found, a path must fit exactly one item of the files that `RustSource` names.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use isel_dsl::diagnostics::{Diagnostic, Diagnostics};
use isel_dsl::records::Records;
use isel_dsl::source::{Input, Sources};
use quote::ToTokens;
use rustc_hash::FxHashMap;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Block, Item, ItemEnum, Stmt};

use super::modules::{Binding, Module, ModuleId, Modules, Namespace};
use super::tokens::active_attribute;

/// How many names one path may look up, through its imports.
const MAX_LOOKUPS: u32 = 1000;
/// What `patterns!` declares. These names hide those of a glob import.
const GENERATED: [&str; 9] =
    ["TABLES", "Inst", "RegClass", "Hooks", "Bound", "reg", "subreg", "node", "phase"];

/// The module that holds a path; `None` for a code block.
pub type Home = Option<ModuleId>;

/// Where a path leads, as far as it can be followed.
#[derive(Clone)]
pub struct Found<'a> {
    /// Paths that agree in these two mean the same.
    pub home: Home,
    pub rest: Vec<String>,
    pub target: Target<'a>,
}

#[derive(Clone)]
pub enum Target<'a> {
    Item(&'a Item),
    Module(ModuleId),
    /// An enum, and a variant's position in it.
    Variant(&'a ItemEnum, usize),
    /// Nothing that was read declares the first of `rest`. It may be of the prelude, or a crate.
    Undeclared,
    /// The reason.
    Doubtful(String),
}

#[derive(Default)]
pub struct Items {
    modules: Modules,
    /// The files that `RustSource` names. Only their items are translated.
    named_files: Vec<PathBuf>,
    /// The modules that compile the pattern file.
    callers: Vec<ModuleId>,
    blocks: RefCell<FxHashMap<String, Option<Rc<[Stmt]>>>>,
}

impl Items {
    pub fn read(
        input: &Input,
        records: &Records,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut all = Self::default();
        let root = if let Input::Path(path) = input { path.canonicalize().ok() } else { None };
        root.iter().for_each(|root| all.modules.add_crates_around(root));
        for record in records.defs_of_named("RustSource") {
            let span = records.span(record);
            let folder = sources.location(span).path.parent().unwrap_or(Path::new(""));
            let path = folder.join(records.str_field(record, "Path").unwrap_or_default());
            if let Err(why) = all.add(&path) {
                let text = format!("cannot read '{}': {why}", path.display());
                diagnostics.push(Diagnostic::error(span, text));
            }
        }
        let calls = |module: &Module| root.iter().any(|it| module.pattern_files.contains(it));
        all.callers = all.modules.0.indices().filter(|&id| calls(&all.modules.0[id])).collect();
        all
    }

    fn add(&mut self, path: &Path) -> Result<(), String> {
        let file = path.canonicalize().map_err(|why| why.to_string())?;
        self.modules.add_crates_around(&file);
        if self.modules.of_file(&file).next().is_none() {
            self.modules.add_lone_file(&file)?;
        }
        self.named_files.push(file);
        Ok(())
    }

    /// Whether it is known which names the code there sees.
    pub fn knows_scope(&self, home: Home) -> bool {
        home.is_some() || !self.callers.is_empty()
    }

    /// Where a path leads. An item that the prover may not or cannot read is doubtful.
    pub fn find(&self, path: &[String], space: Namespace, home: Home) -> Found<'_> {
        let search = Search { items: self, open: RefCell::default(), lookups: Cell::new(0) };
        let candidates = match home {
            Some(home) => vec![search.path(home, path, space)],
            None if self.callers.is_empty() => search.in_named_files(path, space),
            None => self.callers.iter().map(|&id| search.path(id, path, space)).collect(),
        };
        let Some(found) = sole(candidates, home, path) else { return undeclared(home, path) };
        let tokens = match found.target {
            Target::Item(item) => item.to_token_stream(),
            Target::Variant(owner, _) => owner.to_token_stream(),
            _ => return found,
        };
        let is_named =
            found.home.is_some_and(|id| self.named_files.contains(&self.modules.0[id].file));
        match active_attribute(tokens) {
            _ if !is_named => found.doubted("is in a file that no `RustSource` names"),
            Some(name) => found.doubted(&format!("depends on `#[{name}]`")),
            None => found,
        }
    }

    /// A code block's statements.
    pub fn parse(&self, text: &str) -> Option<Rc<[Stmt]>> {
        let parse = || Block::parse_within.parse_str(text).ok().map(Rc::from);
        self.blocks.borrow_mut().entry(text.into()).or_insert_with(parse).clone()
    }
}

impl Found<'_> {
    /// Whether it is `item`, imported from the crate `owner` or declared nowhere.
    pub fn is_library_item(&self, owner: &str, item: &[&str]) -> bool {
        !self.is_declared()
            && self.rest.strip_prefix(&[owner.to_owned()]).unwrap_or(&self.rest) == item
    }

    fn doubted(self, why: &str) -> Self {
        Self { target: Target::Doubtful(format!("`{}` {why}", self.rest.join("::"))), ..self }
    }

    fn is_declared(&self) -> bool {
        !matches!(self.target, Target::Undeclared)
    }
}

fn undeclared<'a>(home: Home, path: &[String]) -> Found<'a> {
    Found { home, rest: path.to_vec(), target: Target::Undeclared }
}

/// The one thing that all candidates are. Several modules may import the same from another crate.
fn sole<'a>(candidates: Vec<Found<'a>>, home: Home, path: &[String]) -> Option<Found<'a>> {
    let first = candidates.first()?.clone();
    let is_same = |other: &Found<'_>| {
        let are_foreign = !first.is_declared() && !other.is_declared();
        other.rest == first.rest && (other.home == first.home || are_foreign)
    };
    match candidates.iter().all(is_same) {
        true => Some(first),
        false => Some(undeclared(home, path).doubted("may mean several things")),
    }
}

struct Search<'a> {
    items: &'a Items,
    /// The look-ups that are under way. Imports may refer to each other in a circle.
    open: RefCell<Vec<(ModuleId, String, Namespace)>>,
    lookups: Cell<u32>,
}

impl<'a> Search<'a> {
    fn module(&self, id: ModuleId) -> &'a Module {
        &self.items.modules.0[id]
    }

    /// All that a path can mean, if it starts with a name in one of the files or leads to one.
    fn in_named_files(&self, path: &[String], space: Namespace) -> Vec<Found<'a>> {
        let Items { modules, named_files, .. } = self.items;
        let mut candidates = Vec::new();
        for id in named_files.iter().flat_map(|file| modules.of_file(file)) {
            let module = self.module(id);
            let first_space = if path.len() == 1 { space } else { Namespace::Type };
            if module.root.is_some() && path[0] == "crate"
                || self.name(id, &path[0], first_space).is_some()
            {
                candidates.push(self.path(id, path, space));
            }
            let starts = (1..path.len()).filter(|&length| module.path.ends_with(&path[..length]));
            candidates.extend(starts.map(|length| self.within(id, &path[length..], space)));
        }
        candidates
    }

    fn path(&self, id: ModuleId, path: &[String], space: Namespace) -> Found<'a> {
        match path.first().map(String::as_str) {
            Some("::") => undeclared(Some(id), &path[1..]),
            Some("crate" | "super" | "self") | None => self.within(id, path, space),
            Some(_) => self.step(id, path, space).unwrap_or_else(|| undeclared(Some(id), path)),
        }
    }

    /// A path whose first name must be in the module.
    fn within(&self, id: ModuleId, path: &[String], space: Namespace) -> Found<'a> {
        let unknown = |why| undeclared(Some(id), path).doubted(why);
        let Some((first, rest)) = path.split_first() else {
            return Found { target: Target::Module(id), ..undeclared(Some(id), &[]) };
        };
        let next = match &**first {
            "self" => Some(id),
            "super" => self.module(id).parent,
            "crate" => self.module(id).root,
            _ => return self.step(id, path, space).unwrap_or_else(|| unknown("was not found")),
        };
        match next {
            Some(next) => self.within(next, rest, space),
            None => unknown("leaves a file that was found in no crate"),
        }
    }

    /// `None` if the module lacks the path's first name.
    fn step(&self, id: ModuleId, path: &[String], space: Namespace) -> Option<Found<'a>> {
        let (first, rest) = path.split_first()?;
        let mut found =
            self.name(id, first, if rest.is_empty() { space } else { Namespace::Type })?;
        if let (Target::Module(inner), [_, ..]) = (&found.target, rest) {
            return Some(self.within(*inner, rest, space));
        }
        found.rest.extend_from_slice(rest);
        Some(match (&found.target, rest) {
            (Target::Undeclared | Target::Doubtful(_), _) | (_, []) => found,
            (Target::Item(Item::Enum(owner)), [name]) if position_of(owner, name).is_some() => {
                Found { target: Target::Variant(owner, position_of(owner, name)?), ..found }
            }
            _ => found.doubted("is in an `impl`"),
        })
    }

    fn name(&self, id: ModuleId, name: &str, space: Namespace) -> Option<Found<'a>> {
        let key = (id, name.to_owned(), space);
        if self.lookups.replace(self.lookups.get() + 1) > MAX_LOOKUPS {
            return Some(undeclared(Some(id), &[key.1]).doubted("takes too many imports to find"));
        }
        if self.open.borrow().contains(&key) {
            return None;
        }
        self.open.borrow_mut().push(key);
        let found = self.bound(id, name, space).or_else(|| self.through_globs(id, name, space));
        self.open.borrow_mut().pop();
        found
    }

    /// An item comes before an import, which then brings in something of another namespace.
    fn bound(&self, id: ModuleId, name: &str, space: Namespace) -> Option<Found<'a>> {
        let (bindings, own) =
            (self.module(id).bindings.get(name)?, undeclared(Some(id), &[name.into()]));
        let (mut declared, mut imported) = (Vec::new(), Vec::new());
        for binding in bindings {
            match binding {
                Binding::Doubtful(why) => return Some(own.doubted(why)),
                Binding::Item(its, item) if *its == space => declared.push(Target::Item(item)),
                Binding::Module(inner) if space == Namespace::Type => {
                    declared.push(Target::Module(*inner));
                }
                Binding::Import(path) => imported.push(self.path(id, path, space)),
                Binding::Item(..) | Binding::Module(_) => {}
            }
        }
        match &declared[..] {
            [] => sole(imported, own.home, &own.rest),
            [Target::Module(inner)] => Some(self.within(*inner, &[], space)),
            [target] => Some(Found { target: target.clone(), ..own }),
            _ => Some(own.doubted("is declared twice")),
        }
    }

    fn through_globs(&self, id: ModuleId, name: &str, space: Namespace) -> Option<Found<'a>> {
        let (module, path) = (self.module(id), [name.to_owned()]);
        let (mut candidates, mut is_sure) = (Vec::new(), !module.has_hidden_names);
        is_sure &= module.pattern_files.is_empty() || !GENERATED.contains(&name);
        for glob in &module.globs {
            let mut source = self.path(id, glob, Namespace::Type);
            match source.target {
                Target::Module(inner) => candidates.extend(self.name(inner, name, space)),
                Target::Item(Item::Enum(owner)) => {
                    source.rest.push(name.into());
                    let variant = position_of(owner, name).map(|at| Target::Variant(owner, at));
                    candidates.extend(variant.map(|target| Found { target, ..source }));
                }
                _ => is_sure = false,
            }
        }
        match sole(candidates, Some(id), &path)? {
            found if is_sure => Some(found),
            _ => {
                Some(undeclared(Some(id), &path).doubted("may come from a macro or another crate"))
            }
        }
    }
}

fn position_of(owner: &ItemEnum, name: &str) -> Option<usize> {
    owner.variants.iter().position(|variant| variant.ident.unraw() == name)
}
