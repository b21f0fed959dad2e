//! The arguments that say where to write.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use isel_dsl::source::Sources;
use isel_output::{Output, STANDARD_STREAM};

use crate::input::Job;
use crate::make::make_rule;

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to this file, in place of standard output
    #[arg(short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a make rule that lists the files that were read; needs -o
    #[arg(short = 'd', value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
}

impl OutputArgs {
    /// Writes what `print` prints, and the make rule for `sources`.
    pub fn write(
        &self,
        job: &Job,
        sources: &Sources,
        print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let standard = Path::new(STANDARD_STREAM);
        let path = self.output.as_deref().unwrap_or(standard);
        anyhow::ensure!(
            self.depfile.is_none() || path != standard,
            "-d needs -o with the name of a file"
        );
        let root = Some(&*job.file).filter(|&root| root != standard);
        let mut included: Vec<_> = sources.included_paths().collect();
        included.sort();
        let rule = |out: &mut dyn Write| {
            out.write_all(&make_rule(path, root.into_iter().chain(included))?)
        };
        let rule = self.depfile.as_deref().map(|depfile| Output::new(depfile, rule));
        let inputs = sources.included_paths().chain([&*job.file]);
        Ok(isel_output::write(rule.into_iter().chain([Output::new(path, print)]), inputs)?)
    }
}
