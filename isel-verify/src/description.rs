//! A pattern file, read with its meanings.

use index_vec::IndexVec;
use isel_dsl::diagnostics::{Diagnostic, Diagnostics, Severity};
use isel_dsl::editor::PROOF_MACRO;
use isel_dsl::model::OperatorId;
use isel_dsl::source::{Input, Options, Sources};
use isel_dsl::{Analysis, LintLevels, Output};
use isel_runtime::Opcode;

use crate::claim::{Claim, Definitions, Form};
use crate::meaning::{Meanings, Subject};
use crate::rules::{self, Rule};
use crate::state::Stop;
use crate::{Settings, built, rust};

pub struct Description<'a> {
    pub analysis: &'a Analysis,
    pub meanings: Meanings,
    pub definitions: Definitions<'a>,
    pub items: rust::Items,
    opcodes: IndexVec<OperatorId, Option<Opcode>>,
}

/// Reads a file, unless a build would refuse it.
pub fn with_description<T>(
    input: &Input,
    options: &Options,
    lints: &LintLevels,
    work: impl FnOnce(&Description<'_>, &Sources, &mut Diagnostics) -> T,
) -> Output<T> {
    let mut with_meanings = options.clone();
    with_meanings.defines.push(PROOF_MACRO.into());
    let (built, read) = rayon::join(
        || built::patterns(input, options, lints),
        || isel_dsl::analyze(input, &with_meanings),
    );
    let built = match built {
        Ok(built) => built,
        Err(refusal) => return refusal.then(|(), _, _| unreachable!("it has errors")),
    };
    read.then(|mut analysis, sources, diagnostics| {
        built.compare(&analysis, diagnostics);
        analysis.instantiate_samples();
        let description = Description::new(input, &analysis, sources, diagnostics);
        work(&description, sources, diagnostics)
    })
}

impl<'a> Description<'a> {
    pub fn new(
        input: &Input,
        analysis: &'a Analysis,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let meanings = Meanings::read(analysis, diagnostics);
        let items = rust::Items::read(input, &analysis.records, sources, diagnostics);
        let definitions = Definitions::find(analysis, &meanings);
        let generic = |name: &str| Opcode::generic().find(|it| it.llvm_name() == Some(name));
        let opcodes = analysis.model.operators.iter().map(|it| generic(&it.opcode)).collect();
        Self { analysis, meanings, definitions, items, opcodes }
    }

    /// `None` for an intrinsic, or a node of the target's own.
    pub fn opcode(&self, id: OperatorId) -> Option<Opcode> {
        self.opcodes[id]
    }

    pub fn rules(
        &self,
        settings: &Settings,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Rule<'a>> {
        let mut rules = rules::all(self.analysis);
        let picks =
            |rule: &Rule<'_>, filter: &str| rule.is_picked_by(filter, self.analysis, sources);
        rules.retain(|rule| {
            settings.only.is_empty() || settings.only.iter().any(|filter| picks(rule, filter))
        });
        for filter in
            settings.only.iter().filter(|filter| !rules.iter().any(|rule| picks(rule, filter)))
        {
            let text = format!("no pattern is in a file, or has a part, called '{filter}'");
            diagnostics.push(Diagnostic::new(Severity::Error, None, text));
        }
        rules
    }

    pub fn require_meaning(&self, id: OperatorId) -> Result<(), Stop> {
        let operator = &self.analysis.model.operators[id];
        match self.meanings.has(&Subject::operator(self.analysis, id))
            || self.definitions.defines(&operator.opcode)
        {
            true => Ok(()),
            false => Err(Stop::Skip(format!("`{}` has no meaning", operator.name))),
        }
    }

    /// The error is why the form is skipped.
    pub fn claim(&self, form: Form<'_>, diagnostics: &mut Diagnostics) -> Result<Claim, String> {
        Claim::new(self, form).map_err(|stop| match stop {
            Stop::Skip(reason) => reason,
            Stop::Mistake(error) => {
                let pattern = self.analysis.records.span(form.pattern.record);
                diagnostics.push(error.with_note_at(pattern, "needed for this pattern"));
                String::new()
            }
        })
    }
}
