//! The options that say what to compile for, which every command has.

use super::Tool;
use crate::ir::DataLayout;
use crate::{Error, ErrorKind, Options, llvm};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Args};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

/// An option that only one target has. Its value reaches [`Options::settings`].
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Its name, without dashes.
    pub name: &'static str,
    /// Its names in other compilers.
    pub aliases: &'static [&'static str],
    /// The values that it can have.
    pub values: &'static [&'static str],
    /// Its line in `--help`.
    pub help: &'static str,
}

impl Setting {
    pub(super) fn argument(&self) -> Arg {
        let argument = Arg::new(self.name).long(self.name).aliases(self.aliases).help(self.help);
        argument.value_name("VALUE").value_parser(PossibleValuesParser::new(self.values))
    }
}

#[derive(Args)]
pub(super) struct Machine {
    /// Features to add and remove, such as `+this,-that`.
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// The triple to compile for, in the place of the IR's.
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Accepted from 0 to 3, and ignored: there is one level of optimization.
    #[arg(short = 'O', value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(..=3), overrides_with = "level")]
    level: Option<u8>,
    #[arg(skip)]
    settings: BTreeMap<&'static str, String>,
}

impl Machine {
    pub fn read_settings(&mut self, settings: &[Setting], matches: &ArgMatches) {
        let given = |it: &Setting| Some((it.name, matches.get_one::<String>(it.name)?.clone()));
        self.settings = settings.iter().filter_map(given).collect();
    }

    pub fn options(&self, tool: &impl Tool, cpu: &str) -> Result<Options, Error> {
        tool.resolve(Options {
            features: self.mattr.join(","),
            triple: self.mtriple.clone(),
            settings: self.settings.clone(),
            ..Options::new(cpu)
        })
    }
    /// The CPU that is asked for, or else the one that a file's functions and its triple name.
    pub fn cpu(
        &self,
        tool: &impl Tool,
        asked: Option<&str>,
        (name, source): &(String, String),
    ) -> Result<String, Error> {
        if let Some(cpu) = asked {
            return Ok(cpu.to_owned());
        }
        let module =
            llvm::read(source, DataLayout::default()).map_err(|error| error.in_file(name))?;
        let own = module
            .globals()
            .filter_map(|(_, it)| it.as_definition()?.signature.attributes.text("target-cpu"));
        let of_triple =
            self.mtriple.as_ref().or(module.triple.as_ref()).and_then(|it| tool.cpu_of_triple(it));
        let named = Vec::from_iter(
            own.filter(|cpu| !cpu.is_empty()).chain(of_triple.as_deref()).collect::<BTreeSet<_>>(),
        );
        let cause = match named[..] {
            [only] => return Ok(only.to_owned()),
            [] => format!("no function in {name} has a `target-cpu`"),
            _ => format!("the functions in {name} are for {}", named.join(" and ")),
        };
        Err(Error::of(ErrorKind::Usage, format!("`--mcpu` is needed, since {cause}")))
    }
}

/// Gives a second dash to each option that is spelled with one, as llc and clang spell it.
pub(super) fn with_two_dashes(
    arguments: impl Iterator<Item = OsString>,
    settings: &[Setting],
) -> Vec<OsString> {
    let is_long = |name: &str| {
        matches!(name, "mcpu" | "mattr" | "mtriple" | "filetype")
            || settings.iter().any(|it| it.name == name || it.aliases.contains(&name))
    };
    let mut are_options = true;
    let respelled = |argument: OsString| {
        are_options &= argument != "--";
        let option = argument.to_str().and_then(|it| it.strip_prefix('-')).filter(|_| are_options);
        match option.filter(|it| is_long(it.split_once('=').map_or(it, |(name, _)| name))) {
            Some(option) => format!("--{option}").into(),
            None => argument,
        }
    };
    arguments.map(respelled).collect()
}
