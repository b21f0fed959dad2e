//! Which file a description starts from, and with which options.

mod compile_commands;
mod isel_toml;

use std::fmt;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use isel_dsl::editor::{self, PROOF_MACRO};
use isel_dsl::source::{Editor, Input, Options, identity};
use rustc_hash::FxHashSet;

/// The name of a project's file.
pub const FILE_NAME: &str = "isel.toml";
pub(crate) use compile_commands::FILE_NAME as COMPILE_COMMANDS;

/// The most bytes in a project's file.
const SIZE_LIMIT: u64 = 16 << 20;
/// How many roots are searched for one included file, the nearest first.
const SEARCH_LIMIT: usize = 64;

/// The file that a description starts from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Root {
    /// Its path.
    pub file: PathBuf,
    /// The folders in which `include` looks.
    pub include: Vec<PathBuf>,
    /// The macros that are defined from the start.
    pub define: Vec<String>,
}

/// The files that a root includes, each by its identity.
pub(crate) struct Contents {
    pub files: FxHashSet<PathBuf>,
    /// No error has kept one from being found.
    pub is_complete: bool,
}

impl Root {
    /// The same in the compiler's terms.
    pub fn options(&self) -> Options {
        Options { include_dirs: self.include.clone(), defines: self.define.clone() }
    }

    /// With the files that only proofs read.
    pub(crate) fn contents(&self, editor: &Editor) -> Contents {
        let (input, mut options) = (Input::Path(self.file.clone()), self.options());
        let mut runs = vec![editor::gather(&input, &options, editor.clone())];
        if runs[0].sources.mentions_proofs() {
            options.defines.push(PROOF_MACRO.into());
            runs.push(editor::gather(&input, &options, editor.clone()));
        }
        let paths = runs.iter().flat_map(|run| run.sources.paths()).chain([&*self.file]);
        let is_complete = runs.iter().all(|run| run.value.is_some());
        Contents { files: paths.map(identity).collect(), is_complete }
    }
}

/// The roots that one file lists.
#[derive(Clone, Debug)]
pub struct Project {
    /// That file.
    pub path: PathBuf,
    /// In its order.
    pub roots: Vec<Root>,
}

/// What is wrong with a project's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) path: PathBuf,
    /// The line and the column, counted from 1.
    pub(crate) place: (usize, usize),
    pub(crate) cause: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, place: (line, column), cause } = self;
        write!(f, "{}:{line}:{column}: {cause}", path.display())
    }
}

impl std::error::Error for Error {}

impl Project {
    /// Reads the `isel.toml` in `folder`, or in the nearest folder above it. The paths in the result
    /// are relative if `folder` is.
    ///
    /// # Errors
    /// If that file cannot be read, or is not valid.
    pub fn find(folder: &Path) -> Result<Option<Self>, Error> {
        let found = upwards(folder).map(|it| it.join(FILE_NAME)).find(|path| path.is_file());
        found.map(|path| Self::read(path, isel_toml::parse)).transpose()
    }

    /// Reads the `tablegen_compile_commands.yml` that LLVM's build has left in `folder` or above it,
    /// or in a folder `build` there.
    pub(crate) fn find_compile_commands(folder: &Path) -> Result<Option<Self>, Error> {
        let folders = upwards(folder).flat_map(|it| [it.clone(), it.join("build")]);
        let found = folders.map(|it| it.join(COMPILE_COMMANDS)).find(|path| path.is_file());
        found.map(|path| Self::read(path, compile_commands::parse)).transpose()
    }

    fn read(
        path: PathBuf,
        parse: fn(&str, &Path) -> Result<Vec<Root>, Error>,
    ) -> Result<Self, Error> {
        let error = |cause| Error { path: path.clone(), place: (1, 1), cause };
        let mut text = String::new();
        let size = std::fs::File::open(&path)
            .and_then(|file| file.take(SIZE_LIMIT + 1).read_to_string(&mut text))
            .map_err(|why| error(format!("cannot read it: {why}")))?;
        if size as u64 > SIZE_LIMIT {
            return Err(error(format!("it is over the limit of {} MB", SIZE_LIMIT >> 20)));
        }
        let roots = parse(text.strip_prefix('\u{feff}').unwrap_or(&text), &path)?;
        Ok(Self { path, roots })
    }

    /// The root that is `file`.
    pub fn root_at(&self, file: &Path) -> Option<&Root> {
        let file = identity(file);
        self.roots.iter().find(|root| identity(&root.file) == file)
    }

    /// The root that is `file`, or else the nearest that includes it.
    pub fn root_of(&self, file: &Path) -> Option<&Root> {
        let file = identity(file);
        self.nearest(&file).find(|root| root.contents(&Editor::default()).files.contains(&file))
    }

    /// The roots that may include the file with this identity.
    pub(crate) fn nearest(&self, file: &Path) -> impl Iterator<Item = &Root> + use<'_> {
        let mut roots: Vec<_> = self.roots.iter().collect();
        roots.sort_by_cached_key(|root| {
            let shared = identity(&root.file).iter().zip(file).take_while(|(a, b)| a == b).count();
            std::cmp::Reverse(shared)
        });
        let mut seen = FxHashSet::default();
        roots.into_iter().filter(move |root| seen.insert(&root.file)).take(SEARCH_LIMIT)
    }
}

/// `folder` and each folder above it.
fn upwards(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let depth = identity(&Path::new(".").join(folder)).components().count();
    let parent = |folder: &PathBuf| match folder.components().next_back() {
        Some(Component::Normal(_)) => folder.parent().map(Path::to_owned),
        Some(Component::RootDir | Component::Prefix(_)) => None,
        _ => Some(folder.join("..")),
    };
    std::iter::successors(Some(folder.to_owned()), parent).take(depth)
}
