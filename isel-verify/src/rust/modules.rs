//! The tree of Rust modules around a pattern file, with the names that each declares.

use std::path::{Path, PathBuf};

use index_vec::{IndexVec, define_index_type};
use quote::ToTokens;
use rustc_hash::FxHashMap;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Item, ItemMod, Lit, Meta, UseTree};

use super::tokens::active_attribute;

define_index_type! { pub struct ModuleId = u32; }

/// A value and a type or module may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Value,
    Type,
}

/// What a module says of a name.
pub enum Binding {
    Item(Namespace, Box<Item>),
    Module(ModuleId),
    Import(Vec<String>),
    /// Why rustc may take the name for something else than is written.
    Doubtful(String),
}

#[derive(Default)]
pub struct Module {
    pub parent: Option<ModuleId>,
    /// `None` for a file that was found in no crate.
    pub root: Option<ModuleId>,
    /// The names that lead to it from its crate's root, or else the folders that lead to its file.
    pub path: Vec<String>,
    /// Canonical.
    pub file: PathBuf,
    pub is_inline: bool,
    pub bindings: FxHashMap<String, Vec<Binding>>,
    pub globs: Vec<Vec<String>>,
    /// A macro or a conditional import may add names that `bindings` lacks.
    pub has_hidden_names: bool,
    /// The pattern files that it gives to `patterns!`, canonical.
    pub pattern_files: Vec<PathBuf>,
}

/// Where a module's `mod name;` is looked for, and where its `#[path]`s start.
#[derive(Clone)]
struct Folders {
    children: Vec<PathBuf>,
    paths: PathBuf,
}

#[derive(Default)]
pub struct Modules(pub IndexVec<ModuleId, Module>);

impl Modules {
    pub fn of_file(&self, file: &Path) -> impl Iterator<Item = ModuleId> {
        self.0.indices().filter(move |&id| !self.0[id].is_inline && self.0[id].file == file)
    }

    /// Reads the crates whose roots lie in the folders above a file, up to its package's.
    pub fn add_crates_around(&mut self, file: &Path) {
        for folder in file.ancestors().skip(1) {
            for name in ["lib.rs", "main.rs", "src/lib.rs", "src/main.rs"] {
                let Ok(root) = folder.join(name).canonicalize() else { continue };
                if self.of_file(&root).next().is_none() {
                    let module = Module { root: Some(self.0.next_idx()), ..Module::default() };
                    // The crate may have nothing to do with the patterns, so its faults are no errors.
                    let _ = self.add_file(module, &root, true);
                }
            }
            if folder.join("Cargo.toml").is_file() {
                break;
            }
        }
    }

    /// Reads a file that is in none of the crates.
    pub fn add_lone_file(&mut self, file: &Path) -> Result<ModuleId, String> {
        let is_folder = file.ends_with("mod.rs");
        let named = if is_folder { file.parent().unwrap_or(file) } else { file }.with_extension("");
        let path = named.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        self.add_file(Module { path, ..Module::default() }, file, is_folder)
    }

    fn add_file(
        &mut self,
        module: Module,
        file: &Path,
        owns_folder: bool,
    ) -> Result<ModuleId, String> {
        let canonical = file.canonicalize().map_err(|why| why.to_string())?;
        let mut outer = std::iter::successors(module.parent, |&id| self.0[id].parent);
        if !canonical.is_file() || outer.any(|id| self.0[id].file == canonical) {
            return Err("it is no regular file, or it contains itself".into());
        }
        let text = std::fs::read_to_string(file).map_err(|why| why.to_string())?;
        let syntax = syn::parse_file(&text).map_err(|why| why.to_string())?;
        let paths = file.parent().unwrap_or(file).to_owned();
        let children = match (owns_folder, module.root.or(module.parent)) {
            (true, _) => vec![paths.clone()],
            (false, Some(_)) => vec![file.with_extension("")],
            // A lone file may be a crate's root, or not.
            (false, None) => vec![paths.clone(), file.with_extension("")],
        };
        let id = self.0.push(Module { file: canonical, ..module });
        self.add_items(id, syntax.items, &Folders { children, paths }, doubt(&syntax.attrs));
        Ok(id)
    }

    fn add_items(
        &mut self,
        id: ModuleId,
        items: Vec<Item>,
        folders: &Folders,
        outer_doubt: Option<String>,
    ) {
        use Namespace::{Type, Value};
        for item in items {
            let (name, attributes, spaces): (_, _, &[_]) = match &item {
                Item::Fn(it) => (&it.sig.ident, &it.attrs, &[Value]),
                Item::Const(it) => (&it.ident, &it.attrs, &[Value]),
                Item::Static(it) => (&it.ident, &it.attrs, &[Value]),
                Item::Struct(it) => (&it.ident, &it.attrs, &[Value, Type]),
                Item::Enum(it) => (&it.ident, &it.attrs, &[Type]),
                Item::Union(it) => (&it.ident, &it.attrs, &[Type]),
                Item::Type(it) => (&it.ident, &it.attrs, &[Type]),
                Item::Trait(it) => (&it.ident, &it.attrs, &[Type]),
                Item::ExternCrate(it) => {
                    (it.rename.as_ref().map_or(&it.ident, |(_, name)| name), &it.attrs, &[Type])
                }
                Item::Mod(it) => {
                    let binding = self.add_module(id, it, folders, &outer_doubt);
                    self.bind(id, &it.ident, binding);
                    continue;
                }
                Item::Use(it) => {
                    let start = it.leading_colon.iter().map(|_| "::".to_owned()).collect();
                    let doubt = outer_doubt.clone().or(doubt(&it.attrs));
                    self.add_imports(id, start, &it.tree, &doubt);
                    continue;
                }
                Item::Macro(it) => {
                    self.add_macro(id, it);
                    continue;
                }
                Item::Impl(_) => continue,
                _ => {
                    self.0[id].has_hidden_names = true;
                    continue;
                }
            };
            let doubt = outer_doubt.clone().or(doubt(attributes));
            for &space in spaces {
                let item = || Binding::Item(space, item.clone().into());
                self.bind(id, name, doubt.clone().map_or_else(item, Binding::Doubtful));
            }
        }
    }

    fn bind(&mut self, id: ModuleId, name: &syn::Ident, binding: Binding) {
        self.0[id].bindings.entry(name.unraw().to_string()).or_default().push(binding);
    }

    /// A conditional module is read too, since it may call the macro.
    fn add_module(
        &mut self,
        parent: ModuleId,
        item: &ItemMod,
        folders: &Folders,
        outer_doubt: &Option<String>,
    ) -> Binding {
        let (name, outer) = (item.ident.unraw().to_string(), &self.0[parent]);
        let path = outer.path.iter().chain([&name]).cloned().collect();
        let module = Module { parent: Some(parent), root: outer.root, path, ..Module::default() };
        let given = item.attrs.iter().find_map(path_attribute).map(|path| folders.paths.join(path));
        let places = || folders.children.iter().map(|folder| folder.join(&name));
        let id = if let Some((_, items)) = &item.content {
            let id = self.0.push(Module { file: outer.file.clone(), is_inline: true, ..module });
            let children = given.map_or_else(|| places().collect(), |folder| vec![folder]);
            let folders = Folders { paths: children[0].clone(), children };
            self.add_items(id, items.clone(), &folders, None);
            Ok(id)
        } else {
            let files = places().flat_map(|it| [it.with_extension("rs"), it.join("mod.rs")]);
            match (given, &files.filter(|file| file.is_file()).collect::<Vec<_>>()[..]) {
                (Some(file), _) => self.add_file(module, &file, true),
                (None, [file]) => self.add_file(module, file, file.ends_with("mod.rs")),
                (None, _) => Err("it has no file, or two".into()),
            }
        };
        match (outer_doubt.clone().or(doubt(&item.attrs)), id) {
            (Some(why), _) => Binding::Doubtful(why),
            (None, Ok(id)) => Binding::Module(id),
            (None, Err(why)) => Binding::Doubtful(format!("cannot be read: {why}")),
        }
    }

    fn add_imports(
        &mut self,
        id: ModuleId,
        mut path: Vec<String>,
        tree: &UseTree,
        doubt: &Option<String>,
    ) {
        let (last, rename) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.unraw().to_string());
                return self.add_imports(id, path, &step.tree, doubt);
            }
            UseTree::Group(group) => {
                let add = |tree| self.add_imports(id, path.clone(), tree, doubt);
                return group.items.iter().for_each(add);
            }
            UseTree::Glob(_) if doubt.is_some() => return self.0[id].has_hidden_names = true,
            UseTree::Glob(_) => return self.0[id].globs.push(path),
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(it.rename.unraw().to_string())),
        };
        path.extend((last != "self").then(|| last.unraw().to_string()));
        if let Some(name) = rename.or(path.last().cloned()) {
            let binding = doubt.clone().map_or(Binding::Import(path), Binding::Doubtful);
            self.0[id].bindings.entry(name).or_default().push(binding);
        }
    }

    fn add_macro(&mut self, id: ModuleId, item: &syn::ItemMacro) {
        let module = &mut self.0[id];
        let first_argument = |input: ParseStream<'_>| {
            let file = input.parse::<syn::LitStr>()?.value();
            input.parse::<proc_macro2::TokenStream>().map(|_| file)
        };
        match item.mac.path.segments.last() {
            Some(name) if name.ident == "patterns" => {
                let file = item.mac.parse_body_with(first_argument).ok();
                let file = file.and_then(|it| module.file.with_file_name(it).canonicalize().ok());
                module.pattern_files.extend(file);
            }
            // `macro_rules!` declares only a macro.
            _ => module.has_hidden_names |= item.ident.is_none(),
        }
    }
}

fn doubt(attributes: &[Attribute]) -> Option<String> {
    let name = attributes.iter().find_map(|it| active_attribute(it.to_token_stream()))?;
    Some(format!("depends on `#[{name}]`"))
}

fn path_attribute(attribute: &Attribute) -> Option<String> {
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    let Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) = &pair.value else { return None };
    pair.path.is_ident("path").then(|| path.value())
}
