//! Makes a source and a result of the `Pattern` in an instruction.

use super::infer::Demand;
use super::solve::Draft;
use super::{Drafter, Nodes, Place, Side, Spot, Step};
use crate::model::{
    Instruction, InstructionId, Keyword, Meaning, Operand, OperandKind, RegisterId, Reported,
};
use crate::patterns::{Mark, Name, NodeId, Op};
use crate::records::Value;

/// What a `set` writes.
#[derive(Clone, Copy)]
enum Destination {
    Operand(Name, NodeId),
    Register(RegisterId, NodeId),
}

impl Drafter<'_> {
    /// The source, the result, and the order of their results as in [`Draft::order`].
    pub(super) fn instruction_pattern(
        &mut self,
        id: InstructionId,
        list: &[Value],
    ) -> Step<(NodeId, NodeId, Vec<usize>)> {
        let instruction = &self.model.instructions[id];
        let trees: Nodes =
            list.iter().map(|&dag| self.parse_tree(dag, Side::Source)).collect::<Step<_>>()?;
        let (mut inputs, mut destinations, mut source) = (Vec::new(), Vec::new(), None);
        let mut of_source = 0;
        for &tree in &trees {
            let value = self.read_top(tree, &mut inputs, &mut destinations)?;
            if source.is_none() {
                (source, of_source) = (Some(value), destinations.len());
            } else if self.strict && self.trees[tree].op != Op::Implicit {
                return Err(self.error_at(
                    tree,
                    "an instruction has one pattern, after which only (implicit ...) may follow",
                ));
            }
        }
        let source = self.copy_tree(source.ok_or(Reported)?)?;

        let outputs =
            destinations.iter().filter(|it| matches!(it, Destination::Operand(..))).count();
        let mut order = Vec::new();
        for &destination in &destinations {
            order.push(self.result_position(instruction, outputs, destination)?);
        }
        if self.strict && outputs < instruction.defs {
            let name = &instruction.operands[outputs].name;
            return Err(self.error_at(trees[0], format!("this pattern does not set ${name}")));
        }
        self.output_counts[id] = outputs as u8;

        let mut children = Nodes::new();
        for operand in &instruction.operands[outputs..] {
            children.extend(self.input_operand(operand, &mut inputs, trees[0])?);
        }
        if let Some(&(_, node)) =
            inputs.iter().find(|&&(_, node)| !(self.strict && self.may_lack_operand(node)))
        {
            let message =
                format!("{} is not an operand of '{}'", self.describe(node), instruction.name);
            return Err(self.error_at(node, message));
        }
        let result = self.add(
            Op::Instruction(id),
            None,
            &children,
            self.instruction_results(id),
            Place::RECORD,
        )?;
        for (&destination, &position) in destinations.iter().zip(&order) {
            if let Destination::Operand(_, node) = destination {
                self.follow(Spot(result, position), Spot(node, 0), Demand::Cast)?;
            }
        }
        order.truncate(of_source);
        Ok((source, result, order))
    }

    fn may_lack_operand(&self, node: NodeId) -> bool {
        matches!(self.trees[node].op, Op::Register(_))
            || self.trees[node].name.is_some_and(|name| self.names[name].starts_with('_'))
    }

    /// Gives the tree that is matched.
    fn read_top(
        &mut self,
        tree: NodeId,
        inputs: &mut Vec<(Name, NodeId)>,
        destinations: &mut Vec<Destination>,
    ) -> Step<NodeId> {
        let mut value = tree;
        match (self.trees[tree].op, &self.children(tree)[..]) {
            (Op::Implicit, _) => return Ok(tree),
            (Op::Set, []) => {
                return Err(self.error_at(tree, "'set' takes what is written, and then a tree"));
            }
            (Op::Set, [written @ .., last]) => {
                value = *last;
                for &node in written {
                    destinations.push(self.destination(node)?);
                }
            }
            _ if self.result_count(tree) > 0 => {
                let message = format!(
                    "{} has a result, but the pattern does not say where it goes",
                    self.describe_op(tree)
                );
                return Err(self.error_with_help(tree, message, "write (set CLASS:$name, ...)"));
            }
            _ => {}
        }
        self.read_inputs(value, inputs)?;
        Ok(value)
    }

    /// The node with its fragments inlined and its own types inferred.
    fn alone(&mut self, node: NodeId) -> Step<NodeId> {
        let mut trees = self.inline_all(&[node])?;
        self.infer_alone(&mut trees)?;
        trees.first().copied().ok_or_else(|| self.error_at(node, "this fragment has no tree"))
    }

    fn destination(&mut self, node: NodeId) -> Step<Destination> {
        let node = self.alone(node)?;
        match (self.trees[node].op, self.trees[node].name) {
            (Op::Register(register), _) => Ok(Destination::Register(register, node)),
            (Op::Any(_), Some(name)) => Ok(Destination::Operand(name, node)),
            _ => Err(self.error_at(node, "'set' writes a named operand or a register")),
        }
    }

    fn read_inputs(&mut self, node: NodeId, inputs: &mut Vec<(Name, NodeId)>) -> Step {
        let name = self.trees[node].name;
        let node = if name.is_some() { self.alone(node)? } else { node };
        self.children(node).into_iter().try_for_each(|child| self.read_inputs(child, inputs))?;
        let is_ignored = |def| self.model.meanings.of(def) == Meaning::Keyword(Keyword::SrcValue);
        let Some(name) =
            name.filter(|_| !matches!(self.trees[node].op, Op::Any(Some(def)) if is_ignored(def)))
        else {
            return Ok(());
        };
        match inputs.iter().find(|input| input.0 == name) {
            Some(&(_, first)) => {
                self.follow(Spot(first, 0), Spot(node, 0), Demand::Name)?;
                self.follow(Spot(node, 0), Spot(first, 0), Demand::Name)
            }
            None => {
                inputs.push((name, node));
                Ok(())
            }
        }
    }

    /// Which of the instruction's results a destination is: explicit defs come first, then implicit ones.
    fn result_position(
        &mut self,
        instruction: &Instruction,
        outputs: usize,
        destination: Destination,
    ) -> Step<usize> {
        match destination {
            Destination::Operand(name, node) => {
                let leading = &instruction.operands[..outputs.min(instruction.operands.len())];
                let Some(position) =
                    leading.iter().position(|operand| *operand.name == self.names[name])
                else {
                    let message = format!(
                        "{} is set, but is not among the first outs of '{}'",
                        self.describe(node),
                        instruction.name
                    );
                    return Err(self.error_at(node, message));
                };
                self.check_class(&instruction.operands[position], node).map(|()| position)
            }
            Destination::Register(register, node) => {
                match instruction.implicit_defs.iter().position(|&def| def == register) {
                    Some(position) => Ok(outputs + position),
                    None if self.strict => Err(self.error_at(
                        node,
                        format!("{} is set, but is not in Defs", self.describe(node)),
                    )),
                    None => Ok(outputs + instruction.implicit_defs.len()),
                }
            }
        }
    }

    /// A class or an operand type in the pattern must be that of the operand.
    fn check_class(&mut self, operand: &Operand, node: NodeId) -> Step {
        let Op::Any(Some(def)) = self.trees[node].op else { return Ok(()) };
        let Some(written) = self.model.meanings.operand_type(def).filter(|&ty| ty != operand.ty)
        else {
            return Ok(());
        };
        let [written, declared] = [written, operand.ty].map(|ty| &self.model.operand_types[ty]);
        if declared.kind == OperandKind::Unknown {
            return Ok(());
        }
        let message = format!(
            "${} is {} here, but {} among the operands",
            operand.name, written.name, declared.name
        );
        Err(self.error_at(node, message))
    }

    /// The result's tree for an operand; `None` where its default applies.
    fn input_operand(
        &mut self,
        operand: &Operand,
        inputs: &mut Vec<(Name, NodeId)>,
        pattern: NodeId,
    ) -> Step<Option<NodeId>> {
        let Some(index) = inputs.iter().position(|input| self.names[input.0] == *operand.name)
        else {
            if self.model.operand_types[operand.ty].has_default {
                return Ok(None);
            }
            return Err(self.error_at(
                pattern,
                format!("operand ${} does not occur in this pattern", operand.name),
            ));
        };
        let (_, node) = inputs.remove(index);
        self.check_class(operand, node)?;
        // Over our prelude a name is enough: the source says what it is.
        let copy = match self.trees.children(node) {
            [_, ..] if self.strict => {
                self.add(Op::Any(None), self.trees[node].name, &[], 1, self.places[node])?
            }
            _ => self.copy_tree(node)?,
        };
        self.retain_marks(copy, |mark| !matches!(mark, Mark::Test { .. }));
        self.promote_transforms(copy).map(Some)
    }

    /// Inlines both sides.
    pub(super) fn draft(
        &mut self,
        source: NodeId,
        result: Option<NodeId>,
        order: Vec<usize>,
        is_rewrite: bool,
    ) -> Step<Draft> {
        let sources = self.inline_all(&[source])?;
        let result = match result {
            None => None,
            Some(tree) => match self.inline_all(&[tree])?[..] {
                [only] if self.strict => Some(self.promote_transforms(only)?),
                [only] => Some(only),
                _ => {
                    return Err(
                        self.error_at(tree, "a fragment in a result must have exactly one tree")
                    );
                }
            },
        };
        Ok(Draft { sources, result, order, is_rewrite })
    }
}
