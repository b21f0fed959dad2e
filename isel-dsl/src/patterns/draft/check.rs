//! Checks all but the types: what may stand where, and that names are bound and used.

use super::report::counted;
use super::solve::{Draft, Named};
use super::{Drafter, Spot, Step};
use crate::findings::Lint;
use crate::model::{
    InstructionId, Keyword, Meaning, OperandKind, OperatorId, TransformId, TransformInput, TypeKind,
};
use crate::patterns::bindings::Kind;
use crate::patterns::operands::{self, Fill};
use crate::patterns::{Mark, Name, NodeId, Op};

impl Drafter<'_> {
    fn bind(&mut self, source: NodeId) {
        self.bindings.read(self.model, self.special, &self.trees, source);
    }

    pub(super) fn meaning(&self, node: NodeId) -> Meaning {
        match self.trees[node].op {
            Op::Any(Some(def)) => self.model.meanings.of(def),
            _ => Meaning::Nothing,
        }
    }

    /// The checks that come before inference, which relies on them. Also gives instructions the results
    /// that the pattern reads.
    pub(super) fn check_shape(&mut self, draft: &Draft) -> Step {
        let named = self.named(draft.result.as_slice());
        for &source in &draft.sources {
            self.bind(source);
            self.check_source(source, true)?;
            if let Some(root) = draft.result {
                let needed = draft.order.iter().map(|position| position + 1).max();
                let needed = needed.unwrap_or(self.result_count(source));
                let is_dropped = needed == 1 && !draft.is_rewrite && self.has_no_use(source);
                let needed = if is_dropped { self.result_count(root).min(1) } else { needed };
                self.check_result(root, needed, draft.is_rewrite, &named)?;
                self.check_definitions(root, &named)?;
            }
        }
        Ok(())
    }

    /// Whether the node only matches where nothing reads it, so that nothing need replace it.
    fn has_no_use(&self, node: NodeId) -> bool {
        self.trees.marks(node).iter().any(|mark| match *mark {
            Mark::Test { fragment, .. } => {
                self.model.fragments[fragment].test.as_ref().is_some_and(|test| test.no_use)
            }
            _ => false,
        })
    }

    /// A default operand is a result that has no source.
    pub(super) fn check_default(&mut self, tree: NodeId) -> Step {
        self.bindings.0.clear();
        let named = self.named(&[tree]);
        match named.first() {
            Some(&(_, node)) => Err(self.error_at(node, "a default operand cannot have a name")),
            None => self.check_result(tree, 1, false, &named),
        }
    }

    fn check_source(&mut self, node: NodeId, is_root: bool) -> Step {
        let it = self.trees[node];
        let binding = it.name.and_then(|name| self.bindings.get(name)).copied();
        if self.strict && binding.is_some_and(|binding| binding.is_ambiguous) {
            return Err(self.error_at(
                node,
                format!(
                    "{} names both a complex pattern's result and another value",
                    self.describe(node)
                ),
            ));
        }
        let op = || self.describe_op(node);
        let problem = match it.op {
            Op::Set | Op::Implicit => {
                format!("{} belongs at the top of an instruction's Pattern, and nowhere else", op())
            }
            Op::Instruction(_) | Op::Transform(_) | Op::Results | Op::InOrder | Op::InRegister => {
                format!("{} belongs in a result, and cannot be matched", op())
            }
            Op::ComplexLeaf(_) if it.name.is_none() => {
                format!("{} needs a name for its results", op())
            }
            Op::Complex(id) => return self.check_complex(node, id),
            Op::Any(Some(def)) => {
                match (self.model.meanings.of(def), self.model.meanings.operand_type(def)) {
                    (Meaning::Class(_) | Meaning::Keyword(Keyword::Node), _)
                        if it.name.is_none() =>
                    {
                        format!("{} needs a name here", op())
                    }
                    (Meaning::Keyword(Keyword::ZeroReg | Keyword::UndefTiedInput), _) => {
                        format!("{} belongs in a result, and cannot be matched", op())
                    }
                    (Meaning::Nothing, Some(ty))
                        if matches!(self.model.operand_types[ty].kind, OperandKind::Value(_))
                            && binding.is_none_or(|binding| binding.occurrences == 1) =>
                    {
                        let message =
                            format!("{} is a plain Operand, which cannot be matched", op());
                        return Err(self.error_with_help(
                            node,
                            message,
                            "use imm, timm or an ImmLeaf",
                        ));
                    }
                    _ => return Ok(()),
                }
            }
            Op::Pick(_) if is_root => {
                "a source's root stands for all its results, so 'result' cannot be the root".into()
            }
            Op::Pick(result) => match self.trees[self.child(node, 0)].op {
                Op::Operator(_) if self.result_count(self.child(node, 0)) > result as usize => {
                    return self.check_source(self.child(node, 0), false);
                }
                _ => format!(
                    "{} is not a node with a result {result}",
                    self.describe(self.child(node, 0))
                ),
            },
            _ if !is_root && self.result_count(node) == 0 => {
                format!("{} has no result, so it cannot be an operand", op())
            }
            Op::Operator(id) => return self.check_source_operands(node, id),
            _ => return Ok(()),
        };
        Err(self.error_at(node, problem))
    }

    fn check_source_operands(&mut self, node: NodeId, id: OperatorId) -> Step {
        for (index, child) in self.children(node).into_iter().enumerate() {
            self.check_constant_form(node, id, index)?;
            self.check_source(child, false)?;
        }
        Ok(())
    }

    fn check_complex(&mut self, node: NodeId, id: crate::model::ComplexId) -> Step {
        let children = self.children(node);
        if let Some(&child) = children.iter().find(|&&child| self.trees[child].name.is_none()) {
            return Err(self.error_at(child, "each result of a complex pattern needs a name"));
        }
        let named: usize =
            children.iter().map(|&child| operands::width(self.model, self.trees[child].op)).sum();
        let count = self.model.complex_patterns[id].result_count;
        if named != count {
            self.object(Lint::ComplexArity, |this| {
                let (name, count) = (this.describe_op(node), counted(count, "operand"));
                let message = format!("{name} yields {count}, but the pattern names {named}");
                let def = this.records.span(this.model.complex_patterns[id].record);
                this.diagnostic(this.places[node], message).with_note_at(def, "it is declared here")
            })?;
        }
        match children
            .iter()
            .find(|&&child| self.trees[child].marks.len + self.trees[child].children.len > 0)
        {
            Some(&child) if self.strict => Err(self.error_at(
                child,
                "a complex pattern's result is not matched, so it takes only a name and a type",
            )),
            _ => Ok(()),
        }
    }

    /// `needed` is how many of the node's results are read.
    fn check_result(
        &mut self,
        node: NodeId,
        needed: usize,
        is_rewrite: bool,
        named: &Named,
    ) -> Step {
        let it = self.trees[node];
        if let Some(binding) = it.name.and_then(|name| self.bindings.get(name)).copied() {
            if self.strict && it.children.len > 0 {
                return Err(self.error_at(
                    node,
                    format!("{} is bound by the source already", self.describe(node)),
                ));
            }
            if let (true, Op::Any(_), Op::ComplexLeaf(id)) =
                (self.strict, it.op, self.trees[binding.node].op)
            {
                self.trees.nodes[node].op = Op::ComplexLeaf(id);
            }
            self.check_constant_use(node, binding);
            let is_constant = matches!(self.special.kind(it.op), Kind::Constant | Kind::Immediate);
            if self.strict
                && is_constant
                && binding.kind < Kind::Constant
                && binding.complex.is_none()
            {
                let message = format!(
                    "{} is used as a constant, but the source matches any value there",
                    self.describe(node)
                );
                return Err(self.report(
                    self.diagnostic(self.places[node], message)
                        .with_note_at(self.span(self.places[binding.node]), "bound here"),
                ));
            }
            return self.check_result_count(node, node, needed);
        }
        let op = || self.describe_op(node);
        let problem = match (it.op, it.name) {
            (Op::Any(_), Some(_)) if self.definition(node, named) != node => {
                return self.check_result_count(node, self.definition(node, named), needed);
            }
            (Op::Any(_) | Op::ComplexLeaf(_) | Op::Register(_), Some(name)) => {
                return Err(self.unbound(node, name));
            }
            (Op::Operator(_), Some(name))
                if it.children.len == 0
                    && (!is_rewrite || self.special.kind(it.op) != Kind::Node) =>
            {
                return Err(self.unbound(node, name));
            }
            (Op::Operator(_), None) if self.special.kind(it.op) != Kind::Node => {
                format!("{} needs the name of a matched constant", op())
            }
            (Op::Operator(_), _) if !is_rewrite => {
                format!("{} is a node, but the result of a Pat is made of instructions", op())
            }
            (Op::Instruction(_) | Op::InRegister | Op::SubReg(_), _) if is_rewrite => {
                format!("{} cannot be in a rewrite, whose result is made of nodes", op())
            }
            (Op::CondCode(_) | Op::AllOnes | Op::AllZeros, _) if !is_rewrite => {
                format!("{} cannot be an instruction's operand", op())
            }
            (Op::Set | Op::Implicit | Op::Complex(_) | Op::ComplexLeaf(_), _) => {
                format!("{} cannot be in a result", op())
            }
            (Op::InRegister, _)
                if needed > 0 || !matches!(self.trees[self.child(node, 0)].op, Op::Register(_)) =>
            {
                "'in_reg' takes a register and a value, and follows an instruction's operands"
                    .into()
            }
            (Op::Any(_), None) => match self.meaning(node) {
                Meaning::Type(_) if is_rewrite => return Ok(()),
                Meaning::Class(_)
                | Meaning::Keyword(Keyword::ZeroReg | Keyword::UndefTiedInput)
                    if !is_rewrite =>
                {
                    return Ok(());
                }
                _ => format!("{} needs a name here", op()),
            },
            _ => return self.check_result_operands(node, needed, is_rewrite, named),
        };
        Err(self.error_at(node, problem))
    }

    fn check_result_operands(
        &mut self,
        node: NodeId,
        needed: usize,
        is_rewrite: bool,
        named: &Named,
    ) -> Step {
        let (op, children) = (self.trees[node].op, self.children(node));
        let mut outcome = Ok(());
        for (index, &child) in children.iter().enumerate() {
            let needed = match (op, self.trees[child].op) {
                (Op::Pick(result), _) => result as usize + 1,
                (Op::Instruction(_), Op::InRegister) => 0,
                (_, Op::InOrder) => {
                    return Err(self.error_at(child, "'in_order' must be the whole result"));
                }
                (Op::InOrder, _) if index + 1 == children.len() => needed,
                (Op::InOrder, _) => 0,
                (Op::Results, _) => self.result_count(child).min(1),
                _ => 1,
            };
            outcome = outcome.and(self.check_result(child, needed, is_rewrite, named));
        }
        outcome?;
        match op {
            Op::Results => self.grow_results(
                node,
                children.iter().filter(|&&child| self.result_count(child) > 0).count(),
            ),
            Op::InOrder => self.grow_results(node, needed),
            Op::Transform(id) => self.check_transform(node, id)?,
            Op::Instruction(id) => self.check_instruction(node, id)?,
            Op::Operator(id) => {
                for (index, &child) in children.iter().enumerate() {
                    if self.model.operators[id].imm_args.contains(&index)
                        && !self.is_constant(child, named)
                    {
                        let message = format!(
                            "this operand of {} must be a constant",
                            self.describe_op(node)
                        );
                        return Err(self.error_at(child, message));
                    }
                }
            }
            _ => {}
        }
        if op == Op::Results && self.result_count(node) != needed {
            let message = format!(
                "'results' gives {}, but the source has {needed}",
                counted(self.result_count(node), "value")
            );
            return Err(self.error_at(node, message));
        }
        self.check_result_count(node, node, needed)
    }

    /// `user` reads `needed` results of `node`.
    fn check_result_count(&mut self, user: NodeId, node: NodeId, needed: usize) -> Step {
        if let (true, Op::Instruction(id)) = (self.strict, self.trees[node].op) {
            let most =
                self.instruction_results(id) + self.model.instructions[id].implicit_defs.len();
            self.grow_results(node, needed.min(most));
        }
        if self.strict && self.result_count(node) < needed {
            let has = counted(self.result_count(node), "result");
            return Err(self.error_at(
                user,
                format!("{} has {has}, but the pattern needs {needed}", self.describe(node)),
            ));
        }
        Ok(())
    }

    fn is_constant(&self, node: NodeId, named: &Named) -> bool {
        match self.trees[node].name.and_then(|name| self.bindings.get(name)) {
            Some(binding) => binding.kind >= Kind::Constant,
            None => matches!(
                self.trees[self.definition(node, named)].op,
                Op::Integer(_) | Op::Transform(_)
            ),
        }
    }

    fn check_transform(&mut self, node: NodeId, id: TransformId) -> Step {
        let takes_constants = match self.model.transforms[id].input {
            TransformInput::Node(declared) => {
                self.special.kind(Op::Operator(declared)) != Kind::Node
            }
            TransformInput::Integers(_) => true,
        };
        for child in self.children(node) {
            let is_register = match self.trees[child].name.and_then(|name| self.bindings.get(name))
            {
                Some(binding) if binding.complex.is_some() => {
                    binding.kind != Kind::Immediate
                        && binding.complex.is_some_and(|(id, _)| {
                            self.model.complex_patterns[id].results.is_some()
                        })
                }
                // The transform may read a condition code, or a node's flags or memory operand.
                Some(binding) => binding.kind == Kind::Anything && self.may_be_data(binding.node),
                None => matches!(
                    self.trees[child].op,
                    Op::Instruction(_) | Op::Operator(_) | Op::Pick(_) | Op::Register(_)
                ),
            };
            if takes_constants && is_register {
                self.object(Lint::TransformOnRegister, |this| {
                    let (transform, input) = (this.describe_op(node), this.describe(child));
                    let message =
                        format!("{transform} transforms a constant, but {input} may be a register");
                    this.diagnostic(this.places[child], message)
                        .with_help("match it with imm, timm or an ImmLeaf")
                })?;
            }
        }
        Ok(())
    }

    fn may_be_data(&self, node: NodeId) -> bool {
        let Meaning::Type(index) = self.meaning(node) else { return true };
        self.model
            .meanings
            .type_at(index)
            .simple()
            .is_none_or(|ty| self.model.types[ty].kind != TypeKind::Other)
    }

    fn check_instruction(&mut self, node: NodeId, id: InstructionId) -> Step {
        let (model, children) = (self.model, self.children(node));
        let instruction = &model.instructions[id];
        if instruction.name == "REG_SEQUENCE" {
            let is_class = children
                .first()
                .is_some_and(|&first| matches!(self.meaning(first), Meaning::Class(_)));
            let has_index = |pair: &[NodeId]| matches!(pair, &[_, index] if matches!(self.trees[index].op, Op::SubReg(_)));
            if !is_class || children.len() < 3 || !children[1..].chunks(2).all(has_index) {
                return Err(self.error_at(node, "REG_SEQUENCE takes a register class, and then each part with its subregister index"));
            }
        }
        self.check_immediates(node, id);
        if !self.strict {
            return Ok(());
        }
        for fill in
            operands::assign(model, instruction, self.output_counts[id].into(), &self.trees, node)
                .unwrap_or_default()
        {
            let Fill::Child(child, Some(ty)) = fill else { continue };
            let (ty, given) =
                (&model.operand_types[ty], operands::width(model, self.trees[child].op));
            if given != ty.parts.len().max(1) {
                let message = format!(
                    "{} stands for {}, but fills one '{}'",
                    self.describe(child),
                    counted(given, "operand"),
                    ty.name
                );
                return Err(self.error_at(child, message));
            }
        }
        Ok(())
    }

    fn unbound(&mut self, node: NodeId, name: Name) -> crate::model::Reported {
        let name = format!("${}", self.names[name]);
        let known: Vec<_> = self
            .bindings
            .0
            .iter()
            .map(|binding| format!("${}", self.names[binding.name]))
            .collect();
        let error = self
            .diagnostic(self.places[node], format!("{name} is not bound by the source pattern"));
        // One letter is no ground for a suggestion.
        let near = known.iter().map(String::as_str).filter(|_| name.len() > 2);
        let error = if known.is_empty() {
            error
        } else {
            error.with_note(format!("the source binds {}", known.join(", ")))
        };
        self.report(error.with_suggestion(&name, near))
    }

    /// A name given in the result is given once, and before its uses, so that no value depends on itself.
    fn check_definitions(&mut self, root: NodeId, named: &Named) -> Step {
        if named.iter().all(|&(name, _)| self.bindings.get(name).is_some()) {
            return Ok(());
        }
        self.check_finished(root, named, &mut Vec::new(), &mut Vec::new())
    }

    fn check_finished(
        &mut self,
        node: NodeId,
        named: &Named,
        active: &mut Vec<Name>,
        done: &mut Vec<Name>,
    ) -> Step {
        let Some(name) = self.trees[node].name.filter(|&name| self.bindings.get(name).is_none())
        else {
            return self
                .children(node)
                .into_iter()
                .try_for_each(|child| self.check_finished(child, named, active, done));
        };
        let definition = self.definition(node, named);
        if definition != node
            && !matches!(self.trees[node].op, Op::Any(_))
            && !self.is_same_tree(node, definition)
        {
            return Err(self.error_at(node, format!("{} names two nodes", self.describe(node))));
        }
        if active.contains(&name) {
            return Err(self.error_at(node, format!("{} depends on itself", self.describe(node))));
        }
        if !done.contains(&name) {
            active.push(name);
            self.children(definition)
                .into_iter()
                .try_for_each(|child| self.check_finished(child, named, active, done))?;
            done.extend(active.pop());
        }
        Ok(())
    }

    fn is_same_tree(&self, a: NodeId, b: NodeId) -> bool {
        let key = |node: NodeId| {
            (self.trees[node].op, self.trees[node].name, self.trees[node].children.len)
        };
        self.preorder(a).into_iter().map(key).eq(self.preorder(b).into_iter().map(key))
    }

    /// The checks that need types, on an alternative that can match.
    pub(super) fn check_typed(&mut self, source: NodeId, draft: &Draft) -> Step {
        if let Op::Complex(id) | Op::ComplexLeaf(id) = self.trees[source].op
            && self.model.complex_patterns[id].roots.is_empty()
        {
            let message = format!(
                "{} is the root of a pattern, so it must list the nodes that it can match",
                self.describe_op(source)
            );
            return Err(self.error_at(source, message));
        }
        for tree in std::iter::once(source).chain(draft.result) {
            self.check_literals(tree)?;
        }
        self.check_variables(source, draft)?;
        draft.result.into_iter().for_each(|root| self.check_subregisters(root));
        let Some(root) = draft.result.filter(|_| !draft.is_rewrite) else { return Ok(()) };
        self.bind(source);
        let used = self.named(&[root]);
        let may_go_unused = |binding: &crate::patterns::bindings::Binding| {
            let is_register = matches!(self.trees[binding.node].op, Op::Register(_));
            binding.occurrences > 1
                || self.strict
                    && (is_register
                        || binding.complex.is_some()
                        || self.names[binding.name].starts_with('_'))
        };
        match self.bindings.0.iter().find(|binding| {
            !may_go_unused(binding) && !used.iter().any(|entry| entry.0 == binding.name)
        }) {
            Some(&binding) => {
                let mut error = self.diagnostic(
                    self.places[binding.node],
                    format!(
                        "{} is matched, but the result never uses it",
                        self.describe(binding.node)
                    ),
                );
                if self.strict {
                    error = error.with_help(format!(
                        "if that is meant, call it $_{}",
                        self.names[binding.name]
                    ));
                }
                Err(self.report(error))
            }
            None => Ok(()),
        }
    }

    /// Only a rewrite has integer variables, and its source gives each its width.
    fn check_variables(&mut self, source: NodeId, draft: &Draft) -> Step {
        let model = self.model;
        if !self.sets.families.has_variables() {
            return Ok(());
        }
        let variables = |tree| {
            let mut found = Vec::new();
            self.trees.walk(tree, &mut |node| {
                let named = match self.meaning(node) {
                    Meaning::Type(index) => model.meanings.type_at(index).simple(),
                    _ => None,
                };
                let sets = self.trees.types(node).iter();
                let types = sets.filter_map(|it| self.sets.in_any_mode(it.set).iter().next());
                found.extend(
                    types
                        .chain(named)
                        .filter_map(|ty| Some((node, ty, model.types[ty].width.as_ref()?.base()))),
                );
            });
            found
        };
        let (matched, made) = (variables(source), draft.result.map(variables).unwrap_or_default());
        for (index, &(node, ty, base)) in matched.iter().chain(&made).enumerate() {
            let (name, needed) = (&model.types[ty].name, base.unwrap_or(ty));
            let message = if !draft.is_rewrite {
                format!("{name} has no fixed width, so only a Rewrite can have it")
            } else if base.is_some() && index < matched.len() {
                format!("{name} is derived from another type, so it cannot be matched")
            } else if matched.iter().all(|it| it.1 != needed) {
                format!(
                    "the source has no {}, so nothing gives {name} a width",
                    model.types[needed].name
                )
            } else {
                continue;
            };
            return Err(self.error_at(node, message));
        }
        Ok(())
    }

    pub(super) fn check_literals(&mut self, tree: NodeId) -> Step {
        self.preorder(tree).into_iter().try_for_each(|node| match self.trees[node].op {
            Op::Integer(value) => self.check_literal(node, value),
            _ => Ok(()),
        })
    }

    /// A literal may be written signed or unsigned.
    fn check_literal(&mut self, node: NodeId, value: i64) -> Step {
        let (types, set) = (&self.model.types, self.variable(Spot(node, 0)).set);
        let checked = 1..if self.strict { 64 } else { 32 };
        for ty in self.sets.in_any_mode(set).iter() {
            let bits = types
                [types[ty].vector.filter(|_| self.strict).map_or(ty, |shape| shape.element)]
            .bits;
            if checked.contains(&bits) && !isel_runtime::format::fits(value.into(), bits) {
                return Err(
                    self.error_at(node, format!("{value} does not fit in {}", types[ty].name))
                );
            }
        }
        Ok(())
    }
}
