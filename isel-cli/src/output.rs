//! The arguments that say where to write. A file is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use isel_dsl::source::Sources;
use tempfile::NamedTempFile;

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
        sources: &Sources,
        print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let Some(path) = self.output.as_deref().filter(|path| path.as_os_str() != "-") else {
            anyhow::ensure!(self.depfile.is_none(), "-d needs -o with the name of a file");
            return match buffered(io::stdout().lock(), print) {
                // The reader has all that it wants.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                outcome => outcome.context("cannot write to standard output"),
            };
        };
        let cannot = |path: &Path| format!("cannot write '{}'", path.display());
        let mut drafts = vec![];
        if let Some(depfile) = &self.depfile {
            let rule = |out: &mut dyn Write| make_rule(path, sources, out);
            drafts.extend(draft(depfile, rule).with_context(|| cannot(depfile))?);
        }
        drafts.extend(draft(path, print).with_context(|| cannot(path))?);
        for (file, path) in drafts {
            file.persist(&path).with_context(|| cannot(&path))?;
        }
        Ok(())
    }
}

fn buffered(
    out: impl Write,
    print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    print(&mut out)?;
    out.flush()
}

/// Writes a file beside `path`, and gives it with the path to move it to. A device or a pipe cannot
/// be replaced, and is written at once.
fn draft(
    path: &Path,
    print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        return buffered(File::create(path)?, print).map(|()| None);
    }
    // Write through a symbolic link, not over it.
    let path = if existing.is_some() { fs::canonicalize(path)? } else { path.to_owned() };
    let folder = path.parent().unwrap_or(Path::new(""));
    let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    buffered(file.as_file(), print)?;
    Ok(Some((file, path)))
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
