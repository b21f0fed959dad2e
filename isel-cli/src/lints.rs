//! The arguments that allow and deny lints.

use clap::builder::PossibleValuesParser;
use isel_dsl::LintLevels;

#[derive(clap::Args)]
pub struct LintArgs {
    /// Turn this lint off; may be repeated
    #[arg(long, value_name = "LINT", value_parser = PossibleValuesParser::new(LintLevels::names()))]
    allow: Vec<String>,
    /// Make what this lint finds an error; takes the same names as --allow
    #[arg(long, value_name = "LINT", value_parser = PossibleValuesParser::new(LintLevels::names()),
          hide_possible_values = true)]
    deny: Vec<String>,
}

impl LintArgs {
    pub fn levels(&self) -> LintLevels {
        let mut levels = LintLevels::default();
        (levels.allow, levels.deny) = (self.allow.clone(), self.deny.clone());
        levels
    }
}
