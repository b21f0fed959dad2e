//! A module: its globals, and the tables that they share.

use super::{
    Body, Constant, ConstantId, DataLayout, Function, Global, GlobalId, GlobalKind, Metadata, Name,
    Op, Operand, Source, Type, TypeId, Types, metadata,
};
use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A source file of a module. The default is the one that errors call `<input>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A place in the front end's source, which errors and reports name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// The file.
    pub file: FileId,
    /// The line, counted from 1; 0 if the place is unknown.
    pub line: u32,
    /// The byte of the line, counted from 1.
    pub column: u32,
}

/// A set of threads that atomic accesses synchronize with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub u8);

impl ScopeId {
    /// All threads. Its name is empty.
    pub const SYSTEM: Self = Self(0);
}

/// A module.
#[derive(Clone)]
#[non_exhaustive]
pub struct Module {
    /// Its target triple, if it states one.
    pub triple: Option<String>,
    /// Where it states that.
    pub triple_location: Location,
    /// The data layout that it states. Sizes follow the target's, which [`Self::types`] has.
    pub stated_layout: Option<String>,
    /// The name of the file that it was compiled from.
    pub source_filename: Option<Vec<u8>>,
    /// Lines of assembly that stand outside any function.
    pub assembly: Vec<Vec<u8>>,
    /// The selection kind of each comdat, by its name.
    pub comdats: IndexMap<String, String>,
    /// The nodes of each piece of metadata that has a name.
    pub named_metadata: IndexMap<String, Vec<Metadata>>,
    /// Its types.
    pub types: Types,
    pub(super) metadata: metadata::Tables,
    globals: IndexVec<GlobalId, Global>,
    /// The globals that are part of the module, in the order of their output.
    order: Vec<GlobalId>,
    by_name: FxHashMap<Arc<str>, GlobalId>,
    constants: IndexVec<ConstantId, Constant>,
    scopes: Vec<String>,
    files: Vec<String>,
}

impl Module {
    /// An empty module for a target with this layout.
    pub fn new(layout: DataLayout) -> Self {
        Self {
            triple: None,
            triple_location: Location::default(),
            stated_layout: None,
            source_filename: None,
            assembly: Vec::new(),
            comdats: IndexMap::new(),
            named_metadata: IndexMap::new(),
            types: Types::new(layout),
            metadata: metadata::Tables::default(),
            globals: IndexVec::new(),
            order: Vec::new(),
            by_name: FxHashMap::default(),
            constants: IndexVec::new(),
            scopes: vec![String::new()],
            files: Vec::new(),
        }
    }

    /// Adds a file that locations can name.
    pub fn add_file(&mut self, path: impl Into<String>) -> FileId {
        self.files.push(path.into());
        FileId(self.files.len() as u32)
    }

    /// The path of a file, unless it is the default one.
    pub fn file(&self, file: FileId) -> Option<&str> {
        self.files.get(file.0.checked_sub(1)? as usize).map(String::as_str)
    }

    /// A global.
    #[inline]
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id]
    }

    /// A global, to be changed.
    pub fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id]
    }

    /// One more than the highest index of a [`GlobalId`], for side tables.
    pub fn global_count(&self) -> usize {
        self.globals.len()
    }

    /// The globals, in order.
    pub fn globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> + Clone {
        self.order.iter().map(|&id| (id, &self.globals[id]))
    }

    /// The functions that have code, in order.
    pub fn definitions(&self) -> Vec<GlobalId> {
        self.globals()
            .filter(|(_, global)| global.as_definition().is_some())
            .map(|(id, _)| id)
            .collect()
    }

    /// The global of this name.
    pub fn find_global(&self, name: &str) -> Option<GlobalId> {
        self.by_name.get(name).copied()
    }

    /// Adds a global after the others. If its name is taken, it gets a suffix such as `.1`.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        let id = self.reserve_global(global);
        self.place_global(id);
        id
    }

    /// Gives a global its id and its name. It is part of the module once it is placed.
    pub(crate) fn reserve_global(&mut self, global: Global) -> GlobalId {
        let name = global.name.clone();
        let id = self.globals.push(global);
        if let Name::Text(name) = name {
            self.bind_name(id, name);
        }
        id
    }

    pub(crate) fn place_global(&mut self, id: GlobalId) {
        self.order.push(id);
    }

    fn bind_name(&mut self, id: GlobalId, wanted: Arc<str>) {
        let is_free = |name: &Arc<str>| !self.by_name.contains_key(name);
        let numbered = (1..).map(|number| format!("{wanted}.{number}").into());
        let name = std::iter::once(wanted.clone()).chain(numbered).find(is_free);
        let name = name.expect("some number is free");
        self.by_name.insert(name.clone(), id);
        self.globals[id].name = Name::Text(name);
    }

    /// Gives a global another name. If that is taken, it gets a suffix such as `.1`.
    pub fn rename(&mut self, id: GlobalId, name: &str) {
        if let Name::Text(old) = &self.globals[id].name {
            self.by_name.remove(old);
        }
        self.bind_name(id, name.into());
    }

    /// Takes out the globals that `keep` rejects. Nothing that stays may refer to them.
    pub fn retain_globals(&mut self, mut keep: impl FnMut(GlobalId, &Global) -> bool) {
        self.order.retain(|&id| {
            let global = &self.globals[id];
            let stays = keep(id, global);
            if let (false, Name::Text(name)) = (stays, &global.name) {
                self.by_name.remove(name);
            }
            stays
        });
    }

    /// Adds an external function in C's calling convention. It has no code until [`Self::build`] gives it some.
    pub fn add_function(&mut self, name: &str, result: TypeId, parameters: &[TypeId]) -> GlobalId {
        let function = Function::new(result, parameters.to_vec());
        self.add_global(Global::new(Name::Text(name.into()), GlobalKind::Function(function.into())))
    }

    /// Adds an external variable in address space 0.
    pub fn add_variable(
        &mut self,
        name: &str,
        ty: TypeId,
        initializer: Option<Operand>,
    ) -> GlobalId {
        let kind = GlobalKind::Variable { ty, constant: false, initializer };
        self.add_global(Global::new(Name::Text(name.into()), kind))
    }

    /// The intrinsic with a name such as `llvm.ctpop`, which needs no suffix for its types.
    pub fn intrinsic(&mut self, name: &str) -> GlobalId {
        let new = || Global::new(Name::Text(name.into()), GlobalKind::Intrinsic);
        self.find_global(name).unwrap_or_else(|| self.add_global(new()))
    }

    /// Adds a copy of a global under another name.
    pub fn clone_global(&mut self, id: GlobalId, name: &str) -> GlobalId {
        self.add_global(Global { name: Name::Text(name.into()), ..self.globals[id].clone() })
    }

    /// The alignment in bytes to give a variable. Where a definition states none, LLVM's optimizer has counted on
    /// the preferred one, and on 16 for more than 16 bytes.
    pub fn variable_align(&self, variable: &Global) -> u32 {
        variable.align.unwrap_or_else(|| match variable.kind {
            GlobalKind::Variable { ty, initializer: None, .. } => self.types.align(ty),
            GlobalKind::Variable { ty, .. } => {
                self.types.preferred_align(ty).max(if self.types.size(ty) > 16 { 16 } else { 1 })
            }
            _ => 1,
        })
    }

    /// The address of a global, as an operand.
    pub fn address_of(&mut self, id: GlobalId) -> Operand {
        let ty = self.types.intern(Type::Pointer(self.globals[id].address_space));
        Operand { ty, source: Source::Global(id) }
    }

    /// Runs `edit` on the body of a function. Meanwhile the module has the function as a declaration.
    ///
    /// # Panics
    /// If the global is no function.
    pub fn edit_body<R>(
        &mut self,
        id: GlobalId,
        edit: impl FnOnce(&mut Self, &mut Body) -> R,
    ) -> R {
        fn body_of(module: &mut Module, id: GlobalId) -> &mut Body {
            &mut module.globals[id].as_function_mut().expect("the global is a function").body
        }
        let mut body = std::mem::take(body_of(self, id));
        let result = edit(self, &mut body);
        *body_of(self, id) = body;
        result
    }

    /// Adds a constant of this type, and gives it as an operand.
    pub fn add_constant(&mut self, ty: TypeId, constant: Constant) -> Operand {
        Operand { ty, source: Source::Constant(self.constants.push(constant)) }
    }

    /// A constant.
    #[inline]
    pub fn constant(&self, id: ConstantId) -> &Constant {
        &self.constants[id]
    }

    pub(super) fn constants(&self) -> &IndexVec<ConstantId, Constant> {
        &self.constants
    }

    /// The constant that an operand names, if it is one of the table's.
    #[inline]
    pub fn constant_of(&self, operand: Operand) -> Option<&Constant> {
        if let Source::Constant(id) = operand.source { Some(self.constant(id)) } else { None }
    }

    /// The global that a constant address is in: itself, or what a GEP starts from.
    pub fn base_global(&self, mut address: Operand) -> Option<GlobalId> {
        while let Some(Constant::Expression(Op::Gep(_), _, operands)) = self.constant_of(address) {
            address = operands[0];
        }
        address.global()
    }

    /// The bits of a scalar constant, or of a vector that has them in every lane.
    pub fn splat_bits(&self, operand: Operand) -> Option<u64> {
        match self.constant_of(operand) {
            None => operand.bits(),
            Some(Constant::Splat(lane)) => lane.bits(),
            Some(Constant::Members(lanes)) if lanes.iter().all(|lane| *lane == lanes[0]) => {
                lanes.first()?.bits()
            }
            Some(_) => None,
        }
    }

    /// The synchronization scope of this name, unless the module has 256 others.
    pub fn scope(&mut self, name: &str) -> Option<ScopeId> {
        let known = self.scopes.iter().position(|known| known == name);
        let id = u8::try_from(known.unwrap_or(self.scopes.len())).ok()?;
        self.scopes.extend(known.is_none().then(|| name.to_owned()));
        Some(ScopeId(id))
    }

    /// The name of each synchronization scope, by [`ScopeId`].
    pub fn scopes(&self) -> &[String] {
        &self.scopes
    }

    /// Numbers the synchronization scopes in the order of their first use, and drops the unused.
    pub fn renumber_scopes(&mut self) {
        if self.scopes.len() <= 2 {
            return;
        }
        let old = self.scopes.clone();
        self.scopes.truncate(1);
        for id in self.definitions() {
            self.edit_body(id, |module, body| {
                let is_scoped = |op: Op| op.access().is_some_and(|it| it.scope != ScopeId::SYSTEM);
                let scoped = body.all_instructions().filter(|it| is_scoped(it.op)).map(|it| it.id);
                for value in scoped.collect::<Vec<_>>() {
                    let Some(access) = body[value].op.access_mut() else { continue };
                    let scope = module.scope(&old[usize::from(access.scope.0)]);
                    access.scope = scope.expect("there are no more scopes than before");
                }
            });
        }
    }

    /// Puts other addresses in the place of globals, in instructions and initializers, however deep in a
    /// constant. No replacement may name a global that is replaced.
    pub fn replace_globals(&mut self, replacement: impl Fn(GlobalId) -> Option<Operand>) {
        let replaced = |operand: Operand| replacement(operand.global()?);
        let replace = |operand: &mut Operand| *operand = replaced(*operand).unwrap_or(*operand);
        for constant in &mut self.constants {
            match constant {
                Constant::Members(parts) | Constant::Expression(_, _, parts) => {
                    parts.iter_mut().for_each(replace)
                }
                Constant::Splat(lane) => replace(lane),
                _ => {}
            }
        }
        for global in &mut self.globals {
            match &mut global.kind {
                GlobalKind::Function(function) => function.body.replace_operands(replaced),
                GlobalKind::Variable { initializer, .. } => {
                    initializer.iter_mut().for_each(replace)
                }
                _ => {}
            }
        }
    }

    /// Calls `visit` with each global that an operand names, however deep in a constant.
    pub fn for_each_global_in(&self, operand: Operand, visit: &mut impl FnMut(GlobalId)) {
        let parts = match self.constant_of(operand) {
            Some(Constant::Members(parts) | Constant::Expression(_, _, parts)) => parts,
            Some(Constant::Splat(lane)) => std::slice::from_ref(lane),
            _ => return operand.global().into_iter().for_each(visit),
        };
        parts.iter().for_each(|&part| self.for_each_global_in(part, visit));
    }
}
