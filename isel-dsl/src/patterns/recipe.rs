//! Works out the steps that build a typed result.

use index_vec::IndexVec;
use smallvec::{SmallVec, smallvec};

use super::bindings::{Binding, Bindings, Kind, Special};
use super::draft::{Drafts, Rule};
use super::finish::Resolver;
use super::operands::{self, Fill};
use super::{InstructionStep, Name, NodeId, Op, Recipe, Step, Trees, Use, effects};
use crate::model::{
    InstructionFlags as Flags, InstructionId, Keyword, Meaning, ModeId, Model, OperandKind,
    Properties, RegisterId, TypeId,
};
use crate::records::Records;

type Uses = SmallVec<[Use; 4]>;

/// The form in which a place takes a constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Immediate,
    Ordinary,
    /// As the result writes it: `imm:$k` is a target constant, and `$k` is the node that was matched.
    AsWritten,
    /// A transform reads either form.
    Either,
}

/// What stays the same from one recipe to the next.
pub struct Cook<'a> {
    model: &'a Model,
    special: &'a Special,
    drafts: &'a Drafts,
    flags: &'a IndexVec<InstructionId, Flags>,
    implicit_def: Option<InstructionId>,
    copy: Option<InstructionId>,
    bindings: Bindings,
}

impl<'a> Cook<'a> {
    pub fn new(
        records: &Records,
        model: &'a Model,
        special: &'a Special,
        drafts: &'a Drafts,
        flags: &'a IndexVec<InstructionId, Flags>,
    ) -> Self {
        let [implicit_def, copy] =
            ["IMPLICIT_DEF", "COPY"].map(|name| match model.meanings.of(records.def(name)?) {
                Meaning::Instruction(id) => Some(id),
                _ => None,
            });
        Self { model, special, drafts, flags, implicit_def, copy, bindings: Bindings::default() }
    }

    pub fn recipe(
        &mut self,
        resolver: &mut Resolver<'_>,
        rule: &Rule,
        mode: ModeId,
        source: NodeId,
        root: NodeId,
    ) -> Recipe {
        let trees = &resolver.store.trees;
        self.bindings.read(self.model, self.special, trees, source);
        let properties = effects::of_tree(self.model, trees, source);
        let matched: SmallVec<[TypeId; 2]> = trees.types(source).into();
        let order = &self.drafts.orders[rule.order as usize];
        let position = |result| order.get(result).copied().unwrap_or(result);
        let wanted =
            matched.iter().enumerate().map(|(result, &ty)| (position(result), ty)).collect();
        let is_rewrite = rule.target.is_some();
        let steps = Vec::with_capacity(8);
        let mut work = Work {
            cook: self,
            resolver,
            mode,
            source,
            root,
            properties,
            wanted,
            steps,
            named: Vec::new(),
            defaults: Vec::new(),
        };
        let made = work.build(root, if is_rewrite { Form::Ordinary } else { Form::AsWritten });
        let results = work.wanted.iter().map_while(|&(at, _)| made.get(at).copied());
        Recipe { results: results.collect(), steps: work.steps, dropped_flags: rule.dropped_flags }
    }
}

struct Work<'a, 'r> {
    cook: &'a Cook<'a>,
    resolver: &'a mut Resolver<'r>,
    mode: ModeId,
    source: NodeId,
    root: NodeId,
    /// Of all the source's nodes.
    properties: Properties,
    /// For each result of the source, the root's result that replaces it, and its type.
    wanted: SmallVec<[(usize, TypeId); 2]>,
    steps: Vec<Step>,
    /// The nodes of the result that have names of their own, once they are built.
    named: Vec<((Name, Option<Form>), Uses)>,
    /// The default operands built so far that are instructions, which may have defaults in turn.
    defaults: Vec<(NodeId, Option<Use>)>,
}

impl Work<'_, '_> {
    fn trees(&self) -> &Trees {
        &self.resolver.store.trees
    }

    fn push(&mut self, step: Step) -> Use {
        self.steps.push(step);
        Use { step: self.steps.len() as u16 - 1, result: 0 }
    }

    fn results(first: Use, count: usize) -> Uses {
        (0..count as u16).map(|result| Use { result, ..first }).collect()
    }

    fn undefined(&mut self, ty: TypeId) -> Use {
        let step = match self.cook.implicit_def {
            Some(instruction) => Step::Instruction(Box::new(InstructionStep::new(
                instruction,
                smallvec![ty],
                Vec::new(),
            ))),
            None => Step::Register { register: None, ty },
        };
        self.push(step)
    }

    /// The first value of a tree. LLVM lets an instruction that has none be an operand, and it then fills none.
    fn first(&mut self, node: NodeId, form: Form) -> Option<Use> {
        self.build(node, form).first().copied()
    }

    fn build(&mut self, node: NodeId, form: Form) -> Uses {
        let Some(name) = self.trees()[node].name else { return self.build_anew(node, form) };
        if let Some(binding) = self.cook.bindings.get(name) {
            return self.matched(node, binding, form);
        }
        let mut definition = node;
        let trees = self.trees();
        trees.walk(self.root, &mut |other| {
            if trees[other].name == Some(name) && !matches!(trees[other].op, Op::Any(_)) {
                definition = other;
            }
        });
        // A transform is made once for each form that its uses take.
        let key = (name, matches!(trees[definition].op, Op::Transform(_)).then_some(form));
        if let Some((_, known)) = self.named.iter().find(|entry| entry.0 == key) {
            return known.clone();
        }
        let made = self.build_anew(definition, form);
        self.named.push((key, made.clone()));
        made
    }

    fn matched(&mut self, node: NodeId, binding: &Binding, form: Form) -> Uses {
        let (model, op, name) = (self.cook.model, self.trees()[node].op, binding.name);
        let mut values: Uses = match binding.complex {
            None => smallvec![self.push(Step::Matched(name))],
            Some((id, first)) => {
                let ty = self.trees().types(node).first().copied().unwrap_or(TypeId::new(0));
                let take = |index| match index < model.complex_patterns[id].result_count {
                    true => self.push(Step::ComplexResult { name, index }),
                    false => self.undefined(ty),
                };
                (first..first + operands::width(model, op)).map(take).collect()
            }
        };
        let written = self.cook.special.kind(op);
        let immediate = match (form, binding.kind) {
            (Form::Immediate, Kind::Constant) => Some(true),
            (Form::AsWritten, Kind::Constant) if written >= Kind::Constant => Some(true),
            (Form::AsWritten, Kind::Anything | Kind::Node)
                if written == Kind::Constant && binding.complex.is_none() =>
            {
                Some(true)
            }
            (Form::Ordinary, Kind::Immediate) => Some(false),
            _ => None,
        };
        if let (Some(immediate), [input]) = (immediate, &mut values[..]) {
            *input = self.push(Step::Convert { input: *input, immediate });
        }
        values
    }

    fn build_anew(&mut self, node: NodeId, form: Form) -> Uses {
        let model = self.cook.model;
        let children: SmallVec<[NodeId; 8]> = self.trees().children(node).into();
        let types: SmallVec<[TypeId; 2]> = self.trees().types(node).into();
        let (ty, immediate) =
            (types.first().copied().unwrap_or(TypeId::new(0)), form != Form::Ordinary);
        let step = match self.trees()[node].op {
            Op::Instruction(id) => return self.instruction(node, id, types),
            Op::Pick(result) => {
                return self
                    .build(children[0], form)
                    .get(result as usize)
                    .copied()
                    .into_iter()
                    .collect();
            }
            Op::InOrder => return self.in_order(&children, &types, form),
            Op::Results => {
                return children.iter().filter_map(|&child| self.first(child, form)).collect();
            }
            Op::Transform(id) if model.transforms[id].body.text.is_empty() => {
                return self.build(children[0], form);
            }
            Op::Transform(transform) => {
                let inputs =
                    children.iter().filter_map(|&child| self.first(child, Form::Either)).collect();
                Step::Transform { transform, inputs, ty, immediate }
            }
            Op::Operator(operator) => {
                let is_immediate = |index| model.operators[operator].imm_args.contains(&index);
                let form =
                    |index| if is_immediate(index) { Form::Immediate } else { Form::Ordinary };
                let operands = children
                    .iter()
                    .enumerate()
                    .filter_map(|(index, &child)| self.first(child, form(index)))
                    .collect();
                let count = types.len();
                return Self::results(self.push(Step::Node { operator, types, operands }), count);
            }
            Op::Integer(value) => Step::Constant { value, ty, immediate },
            Op::AllOnes => Step::Constant { value: -1, ty, immediate },
            Op::AllZeros => Step::Constant { value: 0, ty, immediate },
            Op::Register(register) => Step::Register { register: Some(register), ty },
            Op::Class(class, _) => Step::Class(class),
            Op::SubReg(index) => Step::SubReg(index),
            Op::CondCode(code) => Step::CondCode(code),
            Op::Type(ty) => Step::Type(ty),
            Op::Any(Some(def)) if model.meanings.of(def) == Meaning::Keyword(Keyword::ZeroReg) => {
                Step::Register { register: None, ty }
            }
            // The checks leave only `undef_tied_input`.
            _ => return smallvec![self.undefined(ty)],
        };
        smallvec![self.push(step)]
    }

    fn in_order(&mut self, trees: &[NodeId], types: &[TypeId], form: Form) -> Uses {
        let mut made = Uses::new();
        trees.iter().for_each(|&tree| made = self.build(tree, form));
        made.truncate(types.len());
        let last = self.steps.iter().rposition(|step| matches!(step, Step::Instruction(_)));
        // Nothing else would use the last instruction, so each result passes through one that follows it.
        for (value, &ty) in made.iter_mut().zip(types) {
            if let Some(copy) =
                self.cook.copy.filter(|_| last.is_some_and(|it| it != usize::from(value.step)))
            {
                let step = InstructionStep::new(copy, smallvec![ty], vec![*value]);
                *value = self.push(Step::Instruction(Box::new(step)));
            }
        }
        for step in &mut self.steps {
            if let Step::Instruction(step) = step {
                step.is_ordered = true;
            }
        }
        made
    }

    fn operands(&mut self, node: NodeId, id: InstructionId) -> Vec<Use> {
        let Cook { model, drafts, .. } = *self.cook;
        let fills = operands::assign(
            model,
            &model.instructions[id],
            drafts.output_counts[id].into(),
            self.trees(),
            node,
        );
        let mut values = Vec::new();
        for fill in fills.unwrap_or_default() {
            match fill {
                Fill::Default(ty) => {
                    for &default in drafts.defaults.get(&ty).into_iter().flatten() {
                        values.extend(self.default(default));
                    }
                }
                Fill::Child(child, ty) => {
                    let is_value = ty.is_some_and(|ty| {
                        matches!(model.operand_types[ty].kind, OperandKind::Value(_))
                    });
                    let made = self.build(
                        child,
                        if is_value && model.rust_code_blocks {
                            Form::Immediate
                        } else {
                            Form::AsWritten
                        },
                    );
                    values.extend(
                        made.into_iter().take(operands::width(model, self.trees()[child].op)),
                    );
                }
            }
        }
        values
    }

    fn default(&mut self, tree: NodeId) -> Option<Use> {
        if let Some(&(_, known)) = self.defaults.iter().find(|entry| entry.0 == tree) {
            return known;
        }
        let value = self
            .resolver
            .resolve(tree, self.mode)
            .and_then(|tree| self.first(tree, Form::AsWritten));
        if matches!(self.cook.drafts.store.trees[tree].op, Op::Instruction(_)) {
            self.defaults.push((tree, value));
        }
        value
    }

    fn copies(&mut self, node: NodeId) -> Vec<(RegisterId, Use)> {
        let mut copies = Vec::new();
        if node == self.root {
            let mut registers = SmallVec::<[RegisterId; 2]>::new();
            let trees = self.trees();
            trees.walk(self.source, &mut |leaf| {
                registers.extend(if let Op::Register(id) = trees[leaf].op {
                    Some(id)
                } else {
                    None
                })
            });
            copies.extend(
                registers
                    .into_iter()
                    .map(|register| (register, self.push(Step::RegisterInput(register)))),
            );
        }
        for index in 0..self.trees().children(node).len() {
            let child = self.trees().children(node)[index];
            if let (Op::InRegister, &[register, value]) =
                (self.trees()[child].op, self.trees().children(child))
                && let Op::Register(register) = self.trees()[register].op
            {
                // A copy reads a register, so a constant there is selected like any other.
                copies.extend(self.first(value, Form::Ordinary).map(|value| (register, value)));
            }
        }
        copies
    }

    fn instruction(
        &mut self,
        node: NodeId,
        id: InstructionId,
        mut types: SmallVec<[TypeId; 2]>,
    ) -> Uses {
        let Cook { model, drafts, flags, .. } = *self.cook;
        let (instruction, flags, is_root) = (&model.instructions[id], flags[id], node == self.root);
        let explicit = usize::from(drafts.output_counts[id]).min(instruction.defs).min(types.len());
        if is_root {
            // The source may read more implicit defs than the one that LLVM counts as a result.
            let last = self
                .wanted
                .iter()
                .map(|entry| entry.0)
                .filter(|&at| at < explicit + instruction.implicit_defs.len())
                .max();
            for at in types.len()..last.map_or(0, |last| last + 1) {
                types.push(
                    self.wanted.iter().find(|entry| entry.0 == at).unwrap_or(&self.wanted[0]).1,
                );
            }
        }
        types.truncate(explicit + instruction.implicit_defs.len());

        let mut step = InstructionStep::new(id, types, self.operands(node, id));
        step.implicit_results = instruction.implicit_defs[..step.types.len() - explicit].to_vec();
        step.copies = self.copies(node);
        let is_ordered = flags.intersects(
            Flags::EFFECTS
                | Flags::HAS_CTRL_DEP
                | Flags::CAN_FOLD_AS_LOAD
                | Flags::TERMINATOR
                | Flags::BRANCH
                | Flags::CALL
                | Flags::RETURN,
        );
        let is_taken = || {
            self.steps.iter().any(|step| matches!(step, Step::Instruction(other) if other.chain))
        };
        step.chain = self.properties.contains(Properties::HAS_CHAIN)
            && (is_ordered || step.types.is_empty() || is_root && !is_taken());
        let accesses = Properties::MEM_OPERAND | Properties::MAY_LOAD | Properties::MAY_STORE;
        step.memory_operands = self.properties.intersects(accesses)
            && flags.intersects(Flags::MAY_LOAD | Flags::MAY_STORE);
        if is_root {
            step.in_glue =
                self.properties.intersects(Properties::IN_GLUE | Properties::OPT_IN_GLUE);
            step.out_glue = self.properties.contains(Properties::OUT_GLUE);
            let is_variadic = |id: crate::model::OperatorId| {
                model.operators[id].properties.contains(Properties::VARIADIC)
            };
            if matches!(self.trees()[self.source].op, Op::Operator(id) if is_variadic(id)) {
                step.variadic_from = Some(self.trees().children(self.source).len());
            }
        }
        let count = step.types.len();
        Self::results(self.push(Step::Instruction(Box::new(step))), count)
    }
}
