//! The arguments that say where to write.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use isel_dsl::source::Sources;
use isel_output::{Output, STANDARD_STREAM};

use crate::input::InputArgs;

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to this file, in place of standard output
    #[arg(short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a make rule that lists the included files; needs -o
    #[arg(short = 'd', value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
}

impl OutputArgs {
    /// Writes what `print` prints, and the make rule for `sources`.
    pub fn write(
        &self,
        input: &InputArgs,
        sources: &Sources,
        print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let standard = Path::new(STANDARD_STREAM);
        let path = self.output.as_deref().unwrap_or(standard);
        anyhow::ensure!(
            self.depfile.is_none() || path != standard,
            "-d needs -o with the name of a file"
        );
        let rule = |file| Output::new(file, |out| make_rule(path, sources, out));
        let outputs = self.depfile.as_deref().map(rule).into_iter();
        let inputs = sources.included_paths().chain([input.file()]);
        Ok(isel_output::write(outputs.chain([Output::new(path, print)]), inputs)?)
    }
}

fn make_rule(target: &Path, sources: &Sources, out: &mut dyn Write) -> io::Result<()> {
    let escaped = |path: &Path| {
        path.to_string_lossy().replace(' ', r"\ ").replace('#', r"\#").replace('$', "$$")
    };
    let mut included: Vec<_> = sources.included_paths().map(escaped).collect();
    included.sort();
    write!(out, "{}:", escaped(target))?;
    included.iter().try_for_each(|path| write!(out, " {path}"))?;
    writeln!(out)
}
