//! The lints that point at one token of a pattern.

use super::solve::Draft;
use super::{Drafter, Spot, Step};
use crate::diagnostics::Diagnostic;
use crate::findings::Lint;
use crate::model::{InstructionId, Meaning, OperandKind, OperatorId, TypeKind};
use crate::patterns::bindings::{Binding, Kind};
use crate::patterns::operands::{self, Fill};
use crate::patterns::type_sets::SetId;
use crate::patterns::{NodeId, Op};

impl Drafter<'_> {
    /// Something that LLVM lets pass. Over our prelude it is an error like any other.
    pub(super) fn object(&mut self, lint: Lint, word: impl FnOnce(&Self) -> Diagnostic) -> Step {
        if self.strict {
            return Err(self.report(word(self)));
        }
        self.suspect(lint, word);
        Ok(())
    }

    pub(super) fn suspect(&mut self, lint: Lint, word: impl FnOnce(&Self) -> Diagnostic) {
        if self.findings.wants(self.records, lint, self.record) {
            let mut message = word(self);
            let def = self.records.span(self.record);
            if message.span < Some(def) && lint != Lint::ComplexityOverflow {
                message = message.with_note_at(def, "used by this def");
            }
            self.findings.add(self.records, lint, self.record, message);
        }
    }

    /// Whether an operand of a source's node is matched in the form in which it arrives.
    pub(super) fn check_constant_form(
        &mut self,
        node: NodeId,
        id: OperatorId,
        index: usize,
    ) -> Step {
        let (operator, child) = (&self.model.operators[id], self.child(node, index));
        let word = |this: &Self, what: &str| {
            let message = format!("this operand of {} {what}", this.describe_op(node));
            this.diagnostic(this.places[child], message)
        };
        match self.special.kind(self.trees[child].op) {
            Kind::Constant if operator.imm_args.contains(&index) => {
                return self.object(Lint::ImmForTimm, |this| {
                    word(this, "is always a target constant, which imm never matches")
                        .with_help("use timm or a TImmLeaf")
                });
            }
            Kind::Immediate if operator.takes_value_at(index) => {
                self.suspect(Lint::TimmForImm, |this| {
                    if operator.intrinsic.is_none() {
                        return word(this, "is never a target constant, so timm never matches it")
                            .with_help("use imm or an ImmLeaf");
                    }
                    word(this, "is no ImmArg, so timm matches it only if lowering makes it one")
                        .with_help(format!("use imm, or declare ImmArg<ArgIndex<{index}>>"))
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether a result calls a matched constant what it is.
    pub(super) fn check_constant_use(&mut self, node: NodeId, binding: Binding) {
        if binding.kind == Kind::Constant
            && self.special.kind(self.trees[node].op) == Kind::Immediate
        {
            self.suspect(Lint::TimmForImm, |this| {
                let name = this.describe(node);
                let message = format!("{name} is matched as imm, but the result calls it timm");
                let note = "timm in a result says that the value is a target constant already, so llvm-tblgen would not make it one";
                this.diagnostic(this.places[node], message)
                    .with_note(note)
                    .with_note_at(this.span(this.places[binding.node]), "matched here")
                    .with_help(format!("write imm:{name}"))
            });
        }
    }

    /// Whether an instruction of a result gets a register where it holds an immediate.
    pub(super) fn check_immediates(&mut self, node: NodeId, id: InstructionId) {
        let (model, instruction) = (self.model, &self.model.instructions[id]);
        let fills =
            operands::assign(model, instruction, self.output_counts[id].into(), &self.trees, node);
        for fill in fills.unwrap_or_default() {
            let Fill::Child(child, Some(ty)) = fill else { continue };
            let operand = &model.operand_types[ty];
            let OperandKind::Value(held) = &operand.kind else { continue };
            let binding = self.trees[child].name.and_then(|name| self.bindings.get(name));
            let is_register = binding.is_some_and(|it| {
                let is_bare = it.kind == Kind::Anything && it.complex.is_none();
                let is_class = matches!(self.meaning(it.node), Meaning::Class(_));
                is_bare && self.trees.marks(it.node).is_empty() && (is_class || self.strict)
            });
            // LLVM's targets also put registers into operands of no particular kind.
            let is_immediate = || {
                self.strict
                    || matches!(model.meanings.of(operand.record), Meaning::Fragment(_))
                    || self.records.str_field(operand.record, "OperandType")
                        == Some("OPERAND_IMMEDIATE")
            };
            let is_number = held.0.iter().all(|it| model.types[it.1].kind != TypeKind::Other);
            if is_register && is_number && operand.parts.is_empty() && is_immediate() {
                self.suspect(Lint::RegisterForImmediate, |this| {
                    let mut same = instruction.operands.iter().filter(|it| it.ty == ty);
                    let which = match (same.next(), same.next()) {
                        (Some(only), None) => format!("operand ${}", only.name),
                        _ => "this operand".to_owned(),
                    };
                    let (name, given) = (&instruction.name, this.describe(child));
                    let message =
                        format!("{which} of '{name}' is an immediate, but {given} is a register");
                    this.diagnostic(this.places[child], message)
                        .with_help("match it with imm, timm or an ImmLeaf")
                });
            }
        }
    }

    /// Whether each part of a register in a result has room for the value that it is to hold.
    pub(super) fn check_subregisters(&mut self, root: NodeId) {
        let model = self.model;
        for node in self.preorder(root) {
            let Op::Instruction(id) = self.trees[node].op else { continue };
            let name = &*model.instructions[id].name;
            for pair in self.children(node).windows(2) {
                let Op::SubReg(index) = self.trees[pair[1]].op else { continue };
                let (part, what) = match name {
                    "EXTRACT_SUBREG" => (node, "the result"),
                    "INSERT_SUBREG" | "SUBREG_TO_REG" | "REG_SEQUENCE" => (pair[0], "the part"),
                    _ => continue,
                };
                // LLVM gives a value that only instructions see any type of its class.
                if !self.strict && part != root {
                    continue;
                }
                let (index, set) = (&model.subreg_indices[index], self.variable(Spot(part, 0)).set);
                let narrowest =
                    self.sets.in_any_mode(set).iter().map(|ty| model.types[ty].bits).min();
                if let Some((room, _)) =
                    index.bits.zip(narrowest).filter(|it| 0 < it.0 && it.0 < it.1)
                {
                    self.suspect(Lint::SubregisterWidth, |this| {
                        let (name, ty) = (&index.name, this.sets.describe(set));
                        let message = format!("'{name}' has {room} bits, but {what} is {ty}");
                        this.diagnostic(this.places[pair[1]], message)
                    });
                }
            }
        }
    }

    /// Over LLVM's prelude: no alternative of the pattern is kept.
    pub(super) fn suspect_dropped(&mut self, draft: &Draft) {
        let trees = || draft.sources.iter().chain(&draft.result);
        let is_empty = |_, set| set != SetId::UNKNOWN && !self.sets.is_possible(set);
        if trees().any(|&tree| self.find_spot(tree, &is_empty).is_some()) {
            return;
        }
        let open = trees().find_map(|&tree| self.find_spot(tree, &|_, set| set == SetId::UNKNOWN));
        if let Some(spot) = open {
            let legal = self.sets.simple(self.sets.families.legal);
            self.suspect(Lint::OpenType, |this| {
                this.open_type(spot, legal).with_note("the pattern is left out of the table")
            });
        }
    }

    pub(super) fn added_complexity(&mut self) -> Step<i32> {
        let value = self.records.int_field(self.record, "AddedComplexity").unwrap_or(0);
        if i32::try_from(value).is_err() {
            self.object(Lint::ComplexityOverflow, |this| {
                let span = this.records.field_span(this.record, "AddedComplexity");
                let message = format!("AddedComplexity is {value}, but must fit in 32 bits");
                Diagnostic::error(span, message)
                    .with_note(format!("it would wrap around to {}", value as i32))
            })?;
        }
        Ok(value as i32)
    }
}
