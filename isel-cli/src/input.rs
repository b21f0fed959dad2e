//! The arguments that say what to read, and the messages about it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;
use isel_dsl::diagnostics::{Diagnostic, Diagnostics, Severity};
use isel_dsl::source::{Input, Options, Sources, identity};
use isel_lsp::project::{FILE_NAME, Project, Root};
use isel_output::{STANDARD_STREAM, print_to_stderr};

use crate::Reported;

#[derive(clap::Args)]
pub struct InputArgs {
    /// The .td file, or - for standard input. Without one, isel.toml names it
    file: Option<PathBuf>,
    /// Look for included files in this folder, if they are not beside the including file
    #[arg(short = 'I', value_name = "FOLDER")]
    include_dirs: Vec<PathBuf>,
    /// Define this macro for #ifdef
    #[arg(short = 'D', value_name = "MACRO")]
    defines: Vec<String>,
}

/// One description to read.
pub struct Job {
    /// The root file as the command line or the project names it.
    pub file: PathBuf,
    pub input: Input,
    pub options: Options,
}

impl InputArgs {
    /// The named file, or else the project's only root.
    pub fn job(&self) -> anyhow::Result<Job> {
        match &self.roots(Project::root_at)?[..] {
            [root] => self.read(root),
            roots => {
                let names: Vec<_> = roots.iter().map(|it| it.file.display().to_string()).collect();
                anyhow::bail!("{FILE_NAME} has several roots, so name one: {}", names.join(", "))
            }
        }
    }

    /// The root that is or includes the named file, or else all of the project's roots.
    pub fn jobs(&self) -> anyhow::Result<Vec<Job>> {
        self.roots(Project::root_of)?.iter().map(|root| self.read(root)).collect()
    }

    fn roots(
        &self,
        pick: for<'a> fn(&'a Project, &Path) -> Option<&'a Root>,
    ) -> anyhow::Result<Vec<Root>> {
        let Some(file) = &self.file else {
            let Some(project) = Project::find(Path::new(""))? else {
                let message = format!(
                    "name a file: there is no {FILE_NAME} here or above\n\nUsage: isel <COMMAND> [OPTIONS] <FILE>\n"
                );
                clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message).exit()
            };
            anyhow::ensure!(!project.roots.is_empty(), "{} has no root", project.path.display());
            return Ok(project.roots);
        };
        let project = file.parent().filter(|_| file.is_file()).map(Project::find).transpose()?;
        let mut root =
            project.flatten().and_then(|it| pick(&it, file).cloned()).unwrap_or_default();
        if root.file.as_os_str().is_empty() || identity(&root.file) == identity(file) {
            root.file = file.clone();
        }
        Ok(vec![root])
    }

    fn read(&self, root: &Root) -> anyhow::Result<Job> {
        let input = match root.file.as_os_str() == STANDARD_STREAM {
            true => {
                Input::read("<stdin>", io::stdin().lock()).context("cannot read standard input")?
            }
            false => Input::Path(root.file.clone()),
        };
        let current_folder = PathBuf::new();
        let include_dirs = [&self.include_dirs[..], &root.include, &[current_folder]].concat();
        let defines = [&self.defines[..], &root.define].concat();
        Ok(Job { file: root.file.clone(), input, options: Options { include_dirs, defines } })
    }
}

/// Prints the messages, and fails if any is an error.
pub fn report(diagnostics: &Diagnostics, sources: &Sources) -> anyhow::Result<()> {
    let color = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    print_to_stderr(diagnostics.render(sources, color));
    if diagnostics.has_errors() { Err(anyhow::Error::msg(Reported)) } else { Ok(()) }
}

/// The error for a name on the command line that the description lacks.
pub fn unknown_name<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> anyhow::Error {
    let error = Diagnostic::new(Severity::Error, None, "").with_suggestion(name, known);
    let advice: String = error.advice().map(|text| format!("; {text}")).collect();
    anyhow::anyhow!("there is no {what} '{name}'{advice}")
}
