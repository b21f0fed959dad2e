//! Reads dags into trees.

use super::infer::Demand;
use super::report::counted;
use super::{Drafter, Nodes, Place, Side, Spot, Step};
use crate::model::{
    InstructionId, Keyword, MAX_NESTING, MAX_OPERANDS, Meaning, Reported, TransformInput,
};
use crate::patterns::{Name, NodeId, Op};
use crate::records::{Dag, RecordId, Value, View};

impl Drafter<'_> {
    /// Whether `null_frag` occurs in the dag, which switches the pattern off.
    pub(super) fn is_switched_off(&self, value: Value) -> bool {
        // A dag that shares its parts may be huge as a tree. Past this size, `parse` refuses it.
        let mut budget = 100 * crate::patterns::MAX_NODES;
        self.mentions_null_frag(value, &mut budget)
    }

    fn mentions_null_frag(&self, value: Value, budget: &mut usize) -> bool {
        *budget = budget.saturating_sub(1);
        if let Some(def) = value.as_def() {
            return self.model.meanings.of(def) == Meaning::Keyword(Keyword::NullFrag);
        }
        let Some(dag) = self.records.as_dag(value).filter(|_| *budget > 0) else { return false };
        std::iter::once(&dag.operator)
            .chain(dag.values)
            .any(|&part| self.mentions_null_frag(part, budget))
    }

    pub(super) fn parse_tree(&mut self, dag: Value, side: Side) -> Step<NodeId> {
        if self.records.as_dag(dag).is_none() {
            return Err(self.error(Place::RECORD, "this pattern has a part with no value"));
        }
        self.parse(dag, None, Place::of(dag), side)
    }

    pub(super) fn parse_argument(
        &mut self,
        value: Value,
        dag: Dag<'_>,
        index: usize,
        side: Side,
    ) -> Step<NodeId> {
        let argument = dag.arg(index);
        let name = argument.name.map(|name| self.intern_name(name));
        self.parse(argument.value, name, Place { dag: value, argument: Some(index as u16) }, side)
    }

    fn parse(
        &mut self,
        value: Value,
        name: Option<Name>,
        place: Place,
        side: Side,
    ) -> Step<NodeId> {
        match self.records.view(value) {
            View::Def(def) => self.leaf(def, name, place, side),
            View::Unset if name.is_some() => self.add(Op::Any(None), name, &[], 1, place),
            View::Dag(dag) => {
                if self.depth == MAX_NESTING {
                    return Err(self.too_deep());
                }
                self.depth += 1;
                // LLVM ignores the name in `(i32:$name tree)`.
                let is_cast = |def| matches!(self.model.meanings.of(def), Meaning::Type(_));
                let is_ignored = !self.strict
                    && dag.values.len() == 1
                    && dag.operator.as_def().is_some_and(is_cast);
                let name =
                    dag.name.filter(|_| !is_ignored).map(|name| self.intern_name(name)).or(name);
                let node = self.dag(value, dag, name, side);
                self.depth -= 1;
                node
            }
            _ => match self.records.as_int(value) {
                Some(number) if name.is_none() => {
                    self.add(Op::Integer(number), None, &[], 1, place)
                }
                Some(_) => Err(self.error(place, "a literal cannot have a name")),
                None => Err(self.error(
                    place,
                    format!("{} cannot be part of a pattern", self.records.brief(value)),
                )),
            },
        }
    }

    fn leaf(
        &mut self,
        def: RecordId,
        name: Option<Name>,
        place: Place,
        side: Side,
    ) -> Step<NodeId> {
        let op = match self.model.meanings.of(def) {
            Meaning::Broken => return Err(Reported),
            Meaning::Operator(_) | Meaning::Fragment(_) => {
                return self.operation(def, name, &[], place, side);
            }
            Meaning::Register(id) => Op::Register(id),
            Meaning::SubReg(id) => Op::SubReg(id),
            Meaning::CondCode(id) => Op::CondCode(id),
            Meaning::Complex(id) => Op::ComplexLeaf(id),
            Meaning::Keyword(Keyword::AllOnes) => Op::AllOnes,
            Meaning::Keyword(Keyword::AllZeros) => Op::AllZeros,
            // Whether a type or a class stands for a value depends on a name, which inlining may yet give it.
            Meaning::Type(_)
            | Meaning::Class(_)
            | Meaning::Keyword(
                Keyword::Node | Keyword::SrcValue | Keyword::ZeroReg | Keyword::UndefTiedInput,
            ) => Op::Any(Some(def)),
            _ if self.model.meanings.operand_type(def).is_some() => Op::Any(Some(def)),
            meaning => {
                let name = self.records.name(def);
                let mut error =
                    self.diagnostic(place, format!("'{name}' cannot be an operand in a pattern"));
                if matches!(meaning, Meaning::Instruction(_) | Meaning::Transform(_)) {
                    error = error.with_help(format!("write it in parentheses: ({name} ...)"));
                }
                return Err(self.report(error));
            }
        };
        self.add(op, name, &[], 1, place)
    }

    fn dag(&mut self, value: Value, dag: Dag<'_>, name: Option<Name>, side: Side) -> Step<NodeId> {
        let place = Place::of(value);
        let Some(def) = dag.operator.as_def() else {
            let message =
                format!("{} cannot be the operator of a pattern", self.records.brief(dag.operator));
            return Err(self.error(place, message));
        };
        if dag.values.len() > MAX_OPERANDS {
            return Err(
                self.error(place, format!("a node may have at most {MAX_OPERANDS} operands"))
            );
        }
        let children =
            (0..dag.values.len()).map(|index| self.parse_argument(value, dag, index, side));
        let children: Nodes = children.collect::<Step<_>>()?;
        match self.model.meanings.of(def) {
            Meaning::Type(_) => self.cast(def, name, &children, place),
            _ => self.operation(def, name, &children, place, side),
        }
    }

    fn cast(
        &mut self,
        def: RecordId,
        name: Option<Name>,
        children: &[NodeId],
        place: Place,
    ) -> Step<NodeId> {
        let type_name = self.records.name(def);
        let &[node] = children else {
            let message =
                format!("the cast to {type_name} takes 1 operand, but has {}", children.len());
            let mut error = self.diagnostic(place, message);
            if let (Some(name), []) = (name, children) {
                error = error.with_help(format!(
                    "did you mean {type_name}:${}, without parentheses?",
                    self.names[name]
                ));
            }
            return Err(self.report(error));
        };
        if name.is_some() {
            if self.trees[node].name.is_some() || matches!(self.trees[node].op, Op::Integer(_)) {
                return Err(self.error(place, "a cast cannot have a name of its own"));
            }
            self.trees.nodes[node].name = name;
        }
        if let Op::Instruction(id) = self.trees[node].op
            && !self.model.instructions[id].implicit_defs.is_empty()
        {
            self.grow_results(node, 1);
        }
        if self.result_count(node) == 0 {
            let message =
                format!("{} has no result to cast to {type_name}", self.describe_op(node));
            return Err(self.error(place, message));
        }
        let set = self.sets.of(self.model.meanings.value_type(def).ok_or(Reported)?);
        self.narrow(Spot(node, 0), set, place, Demand::Cast)?;
        Ok(node)
    }

    fn operation(
        &mut self,
        def: RecordId,
        name: Option<Name>,
        children: &[NodeId],
        place: Place,
        side: Side,
    ) -> Step<NodeId> {
        let model = self.model;
        // The operator, its number of results, and of operands if that is fixed.
        let (op, results, operands) = match model.meanings.of(def) {
            Meaning::Broken => return Err(Reported),
            Meaning::Operator(id) if Some(id) == self.special.in_reg && children.len() == 2 => {
                (Op::InRegister, 0, None)
            }
            Meaning::Operator(id) => {
                (Op::Operator(id), model.operators[id].results, model.operators[id].operands)
            }
            Meaning::Fragment(id) => (
                Op::Fragment(id),
                self.fragment_results(id, place)?,
                Some(model.fragments[id].operands.len()),
            ),
            Meaning::Instruction(id) => (Op::Instruction(id), self.instruction_results(id), None),
            Meaning::Transform(id) => match &model.transforms[id].input {
                TransformInput::Node(_) => (Op::Transform(id), 1, Some(1)),
                TransformInput::Integers(names) => (Op::Transform(id), 1, Some(names.len())),
            },
            Meaning::Complex(id) => (Op::Complex(id), 1, None),
            Meaning::Keyword(Keyword::Set) => (Op::Set, 0, None),
            Meaning::Keyword(Keyword::Implicit) => (Op::Implicit, 0, None),
            Meaning::Keyword(Keyword::Results) => (Op::Results, 0, None),
            Meaning::Keyword(Keyword::InOrder) if !children.is_empty() => (Op::InOrder, 0, None),
            Meaning::Keyword(Keyword::Result) => return self.pick(name, children, place),
            _ => {
                let message =
                    format!("'{}' cannot be the operator of a pattern", self.records.name(def));
                let note = "an operator is a node, an intrinsic, a fragment, a complex pattern, a type, an instruction or a transform";
                return Err(self.report(self.diagnostic(place, message).with_note(note)));
            }
        };
        let op_name = self.records.name(def);
        if side == Side::Source && matches!(op, Op::Instruction(_) | Op::Transform(_)) {
            return Err(self
                .error(place, format!("'{op_name}' belongs in a result, and cannot be matched")));
        }
        if let Some(expected) = operands.filter(|&expected| expected != children.len()) {
            let message = format!(
                "'{op_name}' takes {}, but has {}",
                counted(expected, "operand"),
                children.len()
            );
            return Err(self.error(place, message));
        }
        self.add(op, name, children, results, place)
    }

    fn pick(&mut self, name: Option<Name>, children: &[NodeId], place: Place) -> Step<NodeId> {
        if let &[number, node] = children
            && let Op::Integer(number) = self.trees[number].op
            && let Ok(number) = u8::try_from(number)
        {
            return self.add(Op::Pick(number.into()), name, &[node], 1, place);
        }
        Err(self.error(place, "'result' takes a number, counted from 0, and a node"))
    }

    /// Over our prelude, implicit defs become results only where a pattern asks for them.
    pub(super) fn instruction_results(&self, id: InstructionId) -> usize {
        let instruction = &self.model.instructions[id];
        let defs = instruction.operands[..instruction.defs].iter();
        let explicit =
            defs.filter(|operand| !self.model.operand_types[operand.ty].has_default).count();
        explicit + usize::from(!self.strict && instruction.implicit_result.is_some())
    }
}
