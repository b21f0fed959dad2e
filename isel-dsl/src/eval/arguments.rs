//! Template arguments: declaring them, passing them, and `Class<…>` as a value.

use std::sync::Arc;

use smallvec::SmallVec;

use super::convert::Values;
use super::pass::Bindings;
use super::report::{Subject, all};
use super::{Eval, Evaluator, Failed};
use crate::diagnostics::Diagnostic;
use crate::limits;
use crate::records::op::Op;
use crate::records::shape::ShapeId;
use crate::records::term::{Needs, Site};
use crate::records::types::Type;
use crate::records::{Param, Record, RecordId, Role, Target, Template, Value};
use crate::source::Span;
use crate::syntax::ast::{Argument, ClassRef, Declaration, Name};

/// An argument that was given.
#[derive(Clone, Copy)]
pub(super) struct Given {
    /// The index of its parameter.
    pub index: usize,
    pub value: Value,
    pub span: Span,
}

pub(super) type Arguments = SmallVec<[Given; 8]>;

impl Template {
    /// Every parameter with its argument or else its default.
    pub(super) fn bindings(&self, given: impl IntoIterator<Item = (usize, Value)>) -> Bindings {
        let mut bindings: Bindings =
            self.params.iter().map(|it| (it.variable, it.default)).collect();
        for (index, value) in given {
            bindings[index].1 = value;
        }
        bindings
    }
}

impl Evaluator<'_> {
    /// Declares `NAME` and `declarations` in the innermost frame. `prefix` is `Class:` or `Multiclass::`.
    pub(super) fn template(
        &mut self,
        prefix: &str,
        declarations: &[Declaration],
        kind: Needs,
    ) -> (Arc<Template>, Eval<()>) {
        let name_variable = self.intern(&format!("{prefix}NAME"));
        let (name, variable) =
            (self.intern("NAME"), self.variable(name_variable, Type::STRING, kind));
        self.bind(name, Some(variable));
        let mut params = vec![];
        let mut outcome = all(declarations
            .iter()
            .map(|it| self.param(prefix, it, kind).map(|it| params.push(it))));
        if let Some(extra) = declarations.get(limits::TEMPLATE_ARGUMENTS) {
            let message = format!(
                "this is over the limit of {} template arguments",
                limits::TEMPLATE_ARGUMENTS
            );
            outcome = Err(self.error(extra.name.span, message));
        }
        (Arc::new(Template { params, name_variable, is_broken: outcome.is_err() }), outcome)
    }

    fn param(&mut self, prefix: &str, declaration: &Declaration, kind: Needs) -> Eval<Param> {
        let Name { text, span } = declaration.name;
        let name = self.intern(text);
        if self.is_bound_here(name) {
            return Err(self.error(span, format!("there is already a template argument '{text}'")));
        }
        // The default does not see its own parameter.
        let default = self.type_named(&declaration.ty).and_then(|ty| match &declaration.value {
            Some(value) => Ok((ty, self.value(value, Some(ty))?, value.span)),
            None => Ok((ty, Value::UNSET, span)),
        });
        let (ty, default, at) = default.inspect_err(|_| self.bind(name, None))?;
        let variable = self.intern(&format!("{prefix}{text}"));
        let reference = self.variable(variable, ty, kind);
        self.bind(name, Some(reference));
        self.mention_new_local(declaration.name);
        let site = self.db.places.site(at);
        let stored = self.stored(default, ty, site)?;
        let default = stored.ok_or_else(|| self.mismatch(at, &self.type_text(ty), default))?;
        Ok(Param { name, variable, ty, default, span })
    }

    /// The arguments of `usage`, as they are written.
    pub(super) fn unchecked_arguments(
        &mut self,
        template: &Template,
        usage: &ClassRef,
    ) -> Eval<Arguments> {
        let (params, owner) = (&template.params, usage.name.text);
        if template.is_broken {
            return Err(Failed);
        }
        if let Some(extra) = usage.args.get(params.len()) {
            let message =
                format!("'{owner}' takes {}, but got {}", count(params.len()), usage.args.len());
            return Err(self.error(extra.value.span, message));
        }
        let mut after_named = false;
        let given: Arguments = all(usage.args.iter().enumerate().map(|(position, arg)| {
            let span = arg.value.span;
            let index = match arg.name {
                Some(name) => self.param_index(template, name).inspect(|_| after_named = true)?,
                None if after_named => {
                    return Err(self.error(span, "after a named argument, all must be named"));
                }
                None => position,
            };
            let value = self.value(&arg.value, Some(params[index].ty))?;
            if arg.name.is_some() && value == Value::UNSET {
                return Err(self.error(span, "a named argument cannot be '?'"));
            }
            Ok(Given { index, value, span })
        }))?;

        let mut is_given = SmallVec::<[bool; 32]>::from_elem(false, params.len());
        for (given, Argument { name, .. }) in given.iter().zip(&usage.args) {
            if let (true, Some(name)) = (std::mem::replace(&mut is_given[given.index], true), name)
            {
                return Err(
                    self.error(name.span, format!("argument '{}' is given twice", name.text))
                );
            }
        }
        self.spend(params.len())?;
        let mut omitted = params.iter().zip(is_given).filter(|(_, is_given)| !is_given);
        if let Some((param, _)) = omitted.find(|(param, _)| !self.can_be_default(param.default)) {
            let needed = params.iter().filter(|param| !self.can_be_default(param.default)).count();
            let (name, got) = (self.db.text(param.name), given.len());
            let message = match got < needed {
                true => {
                    format!("'{owner}' needs {}, but got {got}: '{name}' is missing", count(needed))
                }
                false => format!("argument '{name}' of '{owner}' is missing"),
            };
            let error = Diagnostic::error(usage.name.span, message);
            return Err(self.report(error.with_note_at(param.span, "it is declared here")));
        }
        Ok(given)
    }

    /// The arguments of `usage`, each turned into its parameter's type.
    pub(super) fn arguments(&mut self, template: &Template, usage: &ClassRef) -> Eval<Arguments> {
        let given = self.unchecked_arguments(template, usage)?;
        all(given.into_iter().map(|given| {
            let param = &template.params[given.index];
            let is_exact = self.db.type_of(given.value) == param.ty;
            let site = if is_exact { Site::NONE } else { self.db.places.site(given.span) };
            match self.cast(given.value, param.ty, site)? {
                Some(value) => Ok(Given { value, ..given }),
                None => Err(self.wrong_argument(usage, param, given)),
            }
        }))
    }

    pub(super) fn wrong_argument(
        &mut self,
        usage: &ClassRef,
        param: &Param,
        given: Given,
    ) -> Failed {
        let (name, wanted) = (self.db.text(param.name), self.type_text(param.ty));
        let (owner, found) = (usage.name.text, self.describe(given.value));
        let message =
            format!("argument '{name}' of '{owner}' must be of type {wanted}, but is {found}");
        self.report(
            Diagnostic::error(given.span, message).with_note_at(param.span, "it is declared here"),
        )
    }

    fn param_index(&mut self, template: &Template, name: Name) -> Eval<usize> {
        let names = template.params.iter().map(|param| self.db.text(param.name));
        match names.clone().position(|known| known == name.text) {
            Some(index) => {
                self.mention(name.span, Target::Declared(template.params[index].span));
                Ok(index)
            }
            None => {
                let error =
                    Diagnostic::error(name.span, format!("there is no argument '{}'", name.text));
                Err(self.report(error.with_suggestion(name.text, names)))
            }
        }
    }

    /// Whether llvm-tblgen takes `value` as a default: not if it may be `?` in whole or in part.
    fn can_be_default(&self, value: Value) -> bool {
        use Op::*;
        let Some(node) = self.db.terms.node(value) else { return value != Value::UNSET };
        match node.op {
            Foldl | IsA | Exists | Instances => false,
            Bits | List | Cond | If | Subst | Foreach | Filter | Sort | MakeDag | Range
            | Substr | Find | SetDagArg | SetDagName => {
                self.db.terms.operands(node).iter().all(|&it| self.can_be_default(it))
            }
            _ => true,
        }
    }

    pub(super) fn template_of(&self, class: RecordId) -> Arc<Template> {
        self.db.record(class).template.clone().expect("every class has one")
    }

    pub(super) fn instance_expression(&mut self, usage: &ClassRef) -> Eval<Value> {
        let class = self.class_named(usage.name)?;
        let template = self.template_of(class);
        let mut operands = Values::from_slice(&[Value::def(class)]);
        for (given, arg) in self.arguments(&template, usage)?.into_iter().zip(&usage.args) {
            let key = match arg.name {
                Some(_) => Value::string(template.params[given.index].variable),
                None => Value::small(given.index as i32),
            };
            operands.extend([key, given.value]);
        }
        if self.broken.classes.contains(&class) {
            return Err(Failed);
        }
        let (ty, site) = (self.db.record_type(&[class]), self.db.places.site(usage.name.span));
        self.instance(ty, &operands, site)
    }

    /// The def for `Class<…>`, which is made once for the same arguments, as soon as they hold no variable.
    #[inline(never)]
    pub(super) fn instance(&mut self, ty: Type, operands: &[Value], site: Site) -> Eval<Value> {
        let node = self.node(Op::Instance, ty, operands, site)?;
        if let Some(made) = self.instances.get(&node) {
            return made.map(Value::def).ok_or(Failed);
        }
        if self.has_variable(node, &|_| true) {
            return Ok(node);
        }
        let class = operands[0].as_def().expect("an instance has a class");
        if self.subjects.len() > limits::RECURSION {
            let (name, limit) = (self.db.name(class), limits::RECURSION);
            let message = format!(
                "class '{name}' instantiates itself without end: the limit is {limit} levels"
            );
            return Err(self.fault(site, message));
        }
        let span = self.db.places.span(site).unwrap_or(self.budget.place);
        let subject = Subject {
            instance_of: Some(class),
            span,
            extent: span,
            ..Subject::of(&Record::default())
        };
        let made = self.about(subject, |this| this.instantiate(class, &operands[1..], span));
        self.instances.insert(node, made.as_ref().ok().copied());
        made.inspect(|&id| self.db.places.log_instance(id, node)).map(Value::def)
    }

    fn instantiate(&mut self, class: RecordId, args: &[Value], span: Span) -> Eval<RecordId> {
        let template = self.template_of(class);
        let given = args.chunks(2).filter_map(|arg| {
            let named = |name| template.params.iter().position(|param| param.variable == name);
            Some((arg[0].as_symbol().map_or(Some(arg[0].as_index()), named)?, arg[1]))
        });
        let mut pass = self.substitution(Needs::CLASS_PARAM, template.bindings(given));
        let name = self.anonymous_name();
        let shape = self.merge(ShapeId::EMPTY, class, span)?.shape;
        let Record { values, checks, .. } = self.db.record(class);
        let (values, checks) = (values.clone(), checks.clone());
        let mut record = Record {
            name,
            is_anonymous: true,
            shape,
            values,
            checks,
            span,
            extent: span,
            ..Record::default()
        };
        self.charge(&record)?;
        self.resolve_record(&mut record, &mut pass)?;
        let id = self.complete(record, None)?;
        self.run_checks(id)?;
        self.enter(id, Role::Def);
        Ok(id)
    }
}

fn count(arguments: usize) -> String {
    format!("{arguments} argument{}", if arguments == 1 { "" } else { "s" })
}
