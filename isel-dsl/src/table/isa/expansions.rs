//! Reads what replaces an instruction: `InstExpansion`, `PseudoInstExpansion` and `OppositeBranches`.

use isel_runtime::ValueType;
use isel_runtime::isa::{Expansion, OperandSource, OperandTest, Template};

use super::{Compiler, Made, OperandInfo};
use crate::diagnostics::Diagnostic;
use crate::model::{InstructionId, MAX_NESTING, Meaning, OperandKind, Reported, TransformInput};
use crate::records::{Dag, DagArg, RecordId, Value, View};
use crate::source::Span;

/// The expansion being read, and the name and the type of each operand that it replaces.
struct Scope<'a> {
    record: RecordId,
    names: Vec<(&'a str, ValueType)>,
}

impl<'a> Compiler<'a> {
    pub(super) fn expansions(&mut self) {
        for record in self.records.defs_of_named("InstExpansion") {
            _ = self.expansion(record);
        }
        for record in self.records.defs_of_named("PseudoInstExpansion") {
            _ = self.pseudo_expansion(record);
        }
    }

    fn at(&mut self, record: RecordId, span: Span, message: impl Into<String>) -> Reported {
        self.report(record, Diagnostic::error(span, message))
    }

    /// The instruction that a dag applies, if it has as many arguments as that has operands.
    fn applied(
        &mut self,
        record: RecordId,
        value: Value,
    ) -> Made<(InstructionId, Dag<'a>, Vec<OperandInfo>)> {
        let (records, dag) = (self.records, self.records.as_dag(value));
        let id = dag.and_then(|dag| self.instruction(dag.operator.as_def()?));
        let Some((id, dag)) = id.zip(dag) else {
            let message = format!("{} does not start with an instruction", records.brief(value));
            return Err(self.at(record, records.dag_span(record, value), message));
        };
        let operands = self.operands(id)?;
        if operands.len() != dag.values.len() {
            let (name, wanted, given) =
                (&self.model.instructions[id].name, operands.len(), dag.values.len());
            let message =
                format!("'{name}' has {wanted} operands with its results, but {given} are given");
            return Err(self.at(record, records.dag_span(record, value), message));
        }
        Ok((id, dag, operands))
    }

    /// The type in which a transform gets an operand.
    fn type_of(&self, operand: &OperandInfo) -> ValueType {
        let OperandKind::Value(ty) = &self.model.operand_types[operand.ty].kind else {
            return ValueType::I64;
        };
        let ty = ty.simple().and_then(|id| self.numbering.types[id]);
        ty.filter(|ty| ty.is_int() && ty.bits() <= 64).unwrap_or(ValueType::I64)
    }

    fn expansion(&mut self, record: RecordId) -> Made<()> {
        let (records, source) =
            (self.records, self.records.field(record, "Source").unwrap_or_default());
        let (id, dag, operands) = self.applied(record, source)?;
        let (mut scope, mut tests) = (Scope { record, names: Vec::new() }, Vec::new());
        for (position, (argument, operand)) in dag.args().zip(&operands).enumerate() {
            let name = argument.name.map_or("", |name| records.text(name));
            let earlier = scope.names.iter().position(|it| it.0 == name && !name.is_empty());
            let test =
                earlier.map(|it| OperandTest::SameAs(it as u32)).or_else(|| self.test(argument));
            tests.push(test.ok_or_else(|| {
                let message =
                    "this must be a name, a register class, a register, a number or an ImmLeaf";
                self.at(record, records.dag_arg_span(record, source, position), message)
            })?);
            scope.names.push((name, self.type_of(operand)));
        }
        let results = records.list_field(record, "Instructions").unwrap_or_default();
        let results = results.iter().map(|&it| self.template(&scope, it)).collect::<Made<_>>()?;
        let predicates = self.predicates(record);
        self.facts_of(id).expansions.push(Expansion { predicates, tests, results });
        Ok(())
    }

    fn pseudo_expansion(&mut self, record: RecordId) -> Made<()> {
        let Some(id) = self.instruction(record) else {
            return Err(self.error(
                record,
                "ResultInst",
                "only an Instruction can be a PseudoInstExpansion",
            ));
        };
        let operands = self.operands(id)?;
        let names = operands.iter().map(|it| (&*it.name, self.type_of(it))).collect();
        let result = self.records.field(record, "ResultInst").unwrap_or_default();
        let results = vec![self.template(&Scope { record, names }, result)?];
        let tests = vec![OperandTest::Any; operands.len()];
        self.facts_of(id).expansions.push(Expansion { predicates: Vec::new(), tests, results });
        Ok(())
    }

    fn test(&mut self, argument: DagArg) -> Option<OperandTest> {
        let def = match self.records.view(argument.value) {
            View::Unset => return Some(OperandTest::Any),
            View::Def(def) => def,
            _ => return self.records.as_int(argument.value).map(OperandTest::Literal),
        };
        match self.model.meanings.of(def) {
            Meaning::Class(class) => Some(OperandTest::Class(self.numbering.classes[class])),
            Meaning::Register(_) => self.register(def).map(OperandTest::Register),
            _ => self.immediate_test(def).map(OperandTest::Passes),
        }
    }

    fn template(&mut self, scope: &Scope<'_>, value: Value) -> Made<Template> {
        let (id, dag, _) = self.applied(scope.record, value)?;
        let operands = (0..dag.values.len()).map(|position| self.source(scope, value, position, 0));
        Ok(Template {
            operands: operands.collect::<Made<_>>()?,
            opcode: self.numbering.instructions[id],
        })
    }

    /// The operand that one argument of a dag stands for.
    fn source(
        &mut self,
        scope: &Scope<'_>,
        parent: Value,
        position: usize,
        depth: usize,
    ) -> Made<OperandSource> {
        let (records, record) = (self.records, scope.record);
        let argument = records.as_dag(parent).ok_or(Reported)?.arg(position);
        let place = || records.dag_arg_span(record, parent, position);
        if let Some(name) = argument.name.map(|name| records.text(name)) {
            let found = scope.names.iter().position(|it| it.0 == name);
            return found.map(|it| OperandSource::Operand(it as u32)).ok_or_else(|| {
                let error = Diagnostic::error(place(), format!("the source has no '${name}'"));
                self.report(record, error.with_suggestion(name, scope.names.iter().map(|it| it.0)))
            });
        }
        let made = match records.view(argument.value) {
            View::Def(def) => self.register(def).map(OperandSource::Register),
            View::Dag(dag) if depth < MAX_NESTING => {
                self.computed(scope, argument.value, dag, depth)?
            }
            _ => records.as_int(argument.value).map(OperandSource::Literal),
        };
        made.ok_or_else(|| {
            let message = "this must be a name, a register, a number, a transform of as many \
                           operands as it takes, or (EXTRACT_SUBREG $name, index)";
            self.at(record, place(), message)
        })
    }

    fn computed(
        &mut self,
        scope: &Scope<'_>,
        value: Value,
        dag: Dag<'_>,
        depth: usize,
    ) -> Made<Option<OperandSource>> {
        let Some(operator) = dag.operator.as_def() else { return Ok(None) };
        let meaning = |value: Value| value.as_def().map(|def| self.model.meanings.of(def));
        if let ("EXTRACT_SUBREG", &[_, index]) = (self.records.name(operator), dag.values) {
            let Some(Meaning::SubReg(index)) = meaning(index) else { return Ok(None) };
            return Ok(match self.source(scope, value, 0, depth + 1)? {
                OperandSource::Operand(at) => {
                    Some(OperandSource::Part(at, self.numbering.subregs[index]))
                }
                _ => None,
            });
        }
        let Some(Meaning::Transform(id)) = meaning(dag.operator) else { return Ok(None) };
        let wanted = match &self.model.transforms[id].input {
            TransformInput::Node(_) => 1,
            TransformInput::Integers(names) => names.len(),
        };
        let inputs =
            (0..dag.values.len()).map(|position| self.source(scope, value, position, depth + 1));
        let inputs: Vec<_> = inputs.collect::<Made<_>>()?;
        let ty = match inputs[..] {
            [OperandSource::Operand(position)] => scope.names[position as usize].1,
            _ => ValueType::I64,
        };
        let transform = self.transform(operator, ty).filter(|_| inputs.len() == wanted);
        Ok(transform.map(|transform| OperandSource::Transform(transform, inputs)))
    }

    pub(super) fn opposite_branches(&mut self) {
        for record in self.records.defs_of_named("OppositeBranches") {
            let pair = self.records.def_list_field(record, "Branches");
            let pair: Vec<_> = pair.filter_map(|def| self.instruction(def)).collect();
            let &[first, second] = &pair[..] else { continue };
            let types =
                |id| self.operands(id).ok().map(|all| Vec::from_iter(all.iter().map(|it| it.ty)));
            if types(first) != types(second) {
                self.error(record, "Branches", "opposite branches must have the same operands");
            }
            self.facts_of(first).opposite = Some(self.numbering.instructions[second]);
            self.facts_of(second).opposite = Some(self.numbering.instructions[first]);
        }
    }
}
