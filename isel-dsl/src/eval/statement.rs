//! What each statement does. One that fails is left out, and the next goes on.

use std::rc::Rc;

use super::arguments::{Arguments, Given};
use super::expand::{Entry, Expansion, Loop, Multiclass};
use super::expression::Words;
use super::record::{Let, Open};
use super::report::{Subject, all};
use super::scope::FrameKind;
use super::{Eval, Evaluator, Failed};
use crate::diagnostics::Diagnostic;
use crate::records::op::Op;
use crate::records::places::Use;
use crate::records::shape::{Field, ShapeId};
use crate::records::term::{Needs, Site};
use crate::records::types::Type;
use crate::records::{Check, Global, Record, RecordId, Role, Target, Value};
use crate::source::Span;
use crate::syntax::ast::{
    Binding, Block, ClassRef, Common, Declaration, Expr, Header, LoopOver, Member, Name, Range,
    Statement, StatementKind, TypeName,
};

impl Evaluator<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        if self.budget.is_halted {
            return;
        }
        let span = statement.span;
        let outer = std::mem::replace(&mut self.budget.place, span);
        let outcome = match &statement.kind {
            StatementKind::Class { header, members } => self.class(header, members, span),
            StatementKind::Multiclass { header, body } => self.multiclass(header, body, span),
            StatementKind::Def { name, parents, members } => {
                self.def(name.as_ref(), parents, members, span)
            }
            StatementKind::Defm { name, parents } => self.defm(name.as_ref(), parents, span),
            StatementKind::Let { bindings, body } => self.let_in(bindings, body, span),
            StatementKind::Foreach { variable, over, body } => self.foreach(*variable, over, body),
            StatementKind::If { condition, then, otherwise } => {
                self.if_then(condition, then, otherwise.as_ref())
            }
            StatementKind::Defset { ty, name, body } => self.defset(ty, *name, body),
            StatementKind::Deftype { name, ty } => self.deftype(*name, ty),
            StatementKind::Common(common) => self.common(common),
        };
        if outcome.is_err() && self.open_multiclass.is_some() {
            self.abandon(Value::UNSET, true);
        }
        self.budget.place = outer;
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    /// Passes on a failure after which `name` is missing.
    fn lacking<T>(&mut self, name: Name, outcome: Eval<T>) -> Eval<T> {
        outcome.inspect_err(|_| self.broken.names.extend([name.text.to_owned()]))
    }

    /// Passes on a failure after which any record may be missing.
    fn lacking_any<T>(&mut self, outcome: Eval<T>) -> Eval<T> {
        outcome.inspect_err(|_| self.abandon(Value::UNSET, true))
    }

    fn require_top_level(&mut self, what: &str, name: Name, allows_loop: bool) -> Eval<()> {
        let within = match self.open_multiclass {
            Some(_) => "a multiclass",
            None if !self.loops.is_empty() && !allows_loop => "a 'foreach' or an 'if'",
            None => return Ok(()),
        };
        let failed = self.error(name.span, format!("a {what} cannot be defined inside {within}"));
        self.lacking(name, Err(failed))
    }

    fn defined_twice(&mut self, name: Name, first: Option<Span>) -> Failed {
        let error = Diagnostic::error(name.span, format!("'{}' is already defined", name.text));
        self.report(
            first
                .into_iter()
                .fold(error, |it, span| it.with_note_at(span, "the first one is here")),
        )
    }

    fn class(&mut self, header: &Header, members: &[Member], extent: Span) -> Eval<()> {
        self.require_top_level("class", header.name, false)?;
        let (name, span) = (self.intern(header.name.text), header.name.span);
        let id = match self.db.classes.get(&name).copied() {
            _ if self.aliases.contains_key(&name) => {
                return Err(self.defined_twice(header.name, None));
            }
            // A class that is still empty has only been declared.
            Some(id)
                if self.db.record(id).shape == ShapeId::EMPTY
                    && self.template_of(id).params.is_empty() =>
            {
                id
            }
            Some(id) => return Err(self.defined_twice(header.name, Some(self.db.span(id)))),
            None => {
                self.db.records.push(Record { name: Value::string(name), ..Record::default() });
                RecordId(self.db.records.len() as u32 - 1)
            }
        };
        self.enter(id, Role::Class);
        self.mention(span, Target::Record(id));
        let record = &mut self.db.records[id.index()];
        (record.span, record.extent) = (span, extent);
        let subject = Subject::of(record);
        let prefix = format!("{}:", header.name.text);
        let outcome = self.scoped(FrameKind::Plain, |this| {
            // A default may already use the class.
            this.db.records[id.index()].template =
                Some(this.template(&prefix, &[], Needs::CLASS_PARAM).0);
            this.open = Open::Class(id);
            this.about(subject, |this| {
                let (template, declared) =
                    this.template(&prefix, &header.params, Needs::CLASS_PARAM);
                this.db.records[id.index()].template = Some(template);
                declared.and(this.record_body(&header.parents, members))
            })
        });
        self.open = Open::Nothing;
        outcome.inspect_err(|_| self.broken.classes.extend([id]))
    }

    fn def(
        &mut self,
        name: Option<&Expr>,
        parents: &[ClassRef],
        members: &[Member],
        extent: Span,
    ) -> Eval<()> {
        let given = self.record_name(name)?;
        let keyword = Span { end: extent.start + "def".len() as u32, ..extent };
        let span = name.filter(|_| given.is_some()).map_or(keyword, |name| name.span);
        let name = given.unwrap_or_else(|| self.anonymous_name());
        let record =
            Record { name, is_anonymous: given.is_none(), span, extent, ..Record::default() };
        self.charge(&record)?;
        let subject = Subject::of(&record);
        self.open = Open::Def(record);
        let outcome = self.about(subject, |this| this.record_body(parents, members));
        match (outcome, std::mem::replace(&mut self.open, Open::Nothing)) {
            (Ok(()), Open::Def(record)) => self.add(Entry::Def(record)),
            _ => {
                self.abandon(name, false);
                Err(Failed)
            }
        }
    }

    /// The name of a `def` or `defm`; in a multiclass, `NAME` goes before one that does not use it.
    fn record_name(&mut self, name: Option<&Expr>) -> Eval<Option<Value>> {
        let Some(expr) = name else { return Ok(None) };
        let name = self.expression(expr, Some(Type::STRING), Words::Themselves);
        let name = self.lacking_any(name)?;
        let prefix = self.open_multiclass.map(|it| self.multiclasses[&it].template.name_variable);
        match (self.db.type_of(name), prefix) {
            (Type::UNTYPED, _) => Ok(None),
            (_, Some(prefix)) if !self.has_variable(name, &|it| it == Some(prefix)) => {
                self.prefixed(name).map(Some)
            }
            (Type::STRING, _) => Ok(Some(name)),
            _ => Err(self.mismatch(expr.span, "a string as the name", name)),
        }
    }

    fn prefixed(&mut self, name: Value) -> Eval<Value> {
        let Some(prefix) = self.multiclass_name() else { return Ok(name) };
        self.node(Op::StrConcat, Type::STRING, &[prefix, name], Site::NONE)
    }

    /// `NAME` in the open multiclass.
    fn multiclass_name(&mut self) -> Option<Value> {
        let name = self.multiclasses[&self.open_multiclass?].template.name_variable;
        Some(self.variable(name, Type::STRING, Needs::MULTICLASS_PARAM))
    }

    /// Does `work` on the open record. A class stays visible meanwhile, so the work is on a copy.
    fn edit_open(&mut self, work: impl FnOnce(&mut Self, &mut Record) -> Eval<()>) -> Eval<()> {
        let is_class = matches!(self.open, Open::Class(_));
        let open = self.open_record_mut();
        let mut record = if is_class { open.clone() } else { std::mem::take(open) };
        let outcome = work(self, &mut record);
        record
            .values
            .resize(self.db.shapes[record.shape.index()].layout.fields.len(), Value::UNSET);
        *self.open_record_mut() = record;
        outcome
    }

    fn record_body(&mut self, parents: &[ClassRef], members: &[Member]) -> Eval<()> {
        self.merges.private = None;
        self.scoped(FrameKind::Body, |this| {
            let mut has_all_fields = Ok(());
            for parent in parents {
                let inherited = this.parent(parent);
                this.broken.lacks_fields |= inherited.is_err();
                has_all_fields = has_all_fields.and(inherited);
            }
            let outcome = match has_all_fields {
                Ok(()) if this.lets.is_empty() => Ok(()),
                Ok(()) => this.edit_open(Self::apply_lets),
                Err(failed) => Err(failed),
            };
            let outcome = outcome.and(all(members.iter().map(|member| this.member(member))));
            this.broken.lacks_fields = false;
            outcome
        })
    }

    fn parent(&mut self, parent: &ClassRef) -> Eval<()> {
        let class = self.class_named(parent.name)?;
        if let Open::Class(own) = self.open
            && (own == class || self.db.is_a(class, own))
        {
            return Err(self.error(
                parent.name.span,
                format!("class '{}' cannot derive from itself", self.db.name(own)),
            ));
        }
        let args = self.parent_arguments(class, parent)?;
        self.edit_open(|this, record| this.inherit(record, class, &args, parent.name.span))
    }

    fn parent_arguments(&mut self, class: RecordId, parent: &ClassRef) -> Eval<Arguments> {
        let args = self.arguments(&self.template_of(class), parent)?;
        if let ("Requires", Some(list)) = (parent.name.text, args.first()) {
            self.db.places.log_requires(parent.name.span, list.value);
        }
        Ok(args)
    }

    fn member(&mut self, member: &Member) -> Eval<()> {
        match member {
            Member::Field(declaration) => self.field(declaration),
            Member::Let(binding) => self.set_field(binding.name, &binding.bits, &binding.value),
            Member::Common(common) => self.common(common),
        }
    }

    fn field(&mut self, declaration: &Declaration) -> Eval<()> {
        let Declaration { is_loose, name, .. } = *declaration;
        let symbol = self.intern(name.text);
        if name.text == "NAME" {
            return Err(self.error(name.span, "'NAME' is reserved for the record's name"));
        }
        if self.is_bound_here(symbol) {
            return Err(self.defined_twice(name, None));
        }
        let ty = self.type_named(&declaration.ty);
        let ty = self.lacking(name, ty)?;
        self.budget.token = name.span;
        self.declare(Field { name: symbol, ty, is_loose })?;
        self.mention_new_field(symbol, name.span);
        declaration
            .value
            .as_ref()
            .map_or(Ok(()), |value| self.set_field_as(name, vec![], Some(ty), value))
    }

    fn set_field(&mut self, name: Name, bits: &[Range], value: &Expr) -> Eval<()> {
        let bits = self.bit_indices(bits)?;
        self.set_field_as(name, bits, None, value)
    }

    fn set_field_as(
        &mut self,
        name: Name,
        bits: Vec<usize>,
        declared: Option<Type>,
        expr: &Expr,
    ) -> Eval<()> {
        let (symbol, span, shape) =
            (self.intern(name.text), name.span, self.open_record_mut().shape);
        let (position, field) = self.field_position(shape, symbol, span)?;
        let owner = self.open_record_mut().span;
        self.mention_field(span, symbol, owner, shape);
        let is_slice = !bits.is_empty() && self.db.width(field.ty).is_some();
        let expected =
            if is_slice { self.db.bits_type(bits.len()) } else { declared.unwrap_or(field.ty) };
        let value = self.value(expr, Some(expected))?;
        let set = Let {
            name: symbol,
            span,
            bits: bits.into(),
            value,
            site: self.db.places.site(expr.span),
        };
        let old = self.open_record_mut().values[position];
        self.open_record_mut().values[position] = self.assigned(field, old, &set)?;
        self.db.places.log_assignment(symbol, span, self.budget.place);
        Ok(())
    }

    fn common(&mut self, common: &Common) -> Eval<()> {
        let check = match common {
            Common::Defvar { name, value } => return self.defvar(*name, value),
            Common::Mistake { error, names } => {
                self.broken.stems.extend(names.iter().take(1).map(|&name| name.to_owned()));
                self.broken.names.extend(names.iter().map(|&name| name.to_owned()));
                return Err(self.report((**error).clone()));
            }
            Common::Assert { condition, message } => {
                let (span, condition, message) =
                    (condition.span, self.value(condition, None), self.value(message, None));
                Check { span, condition: Some(condition?), message: message? }
            }
            Common::Dump { message: expr } => {
                let mut message = self.value(expr, None)?;
                if message.as_def().is_some() {
                    message = self.apply(Op::Repr, Type::STRING, &[message], Site::NONE)?;
                }
                if self.open_record().is_none() {
                    let mut pass = self.substitution(Needs::NONE, Default::default());
                    pass.make_final();
                    message = self.resolve(message, &mut pass)?;
                }
                Check { span: expr.span, condition: None, message }
            }
        };
        if self.open_record().is_none() {
            return self.add(Entry::Check(check));
        }
        self.open_record_mut().checks.push(check);
        Ok(())
    }

    fn defvar(&mut self, name: Name, value: &Expr) -> Eval<()> {
        let symbol = self.intern(name.text);
        let is_global = self.frames.is_empty();
        if self.is_bound_here(symbol)
            || self.open_field(symbol).is_some()
            || is_global && self.global(symbol).is_some()
        {
            return Err(self.defined_twice(name, None));
        }
        let value = self.value(value, None);
        if is_global {
            self.mention_new_global(name, Global::Variable);
            let value = self.lacking(name, value)?;
            self.globals.insert(symbol, value);
            return Ok(());
        }
        self.bind(symbol, value.as_ref().ok().copied());
        self.mention_new_local(name);
        value.map(drop)
    }

    fn deftype(&mut self, name: Name, aliased: &TypeName) -> Eval<()> {
        let symbol = self.intern(name.text);
        if self.aliases.contains_key(&symbol) || self.db.classes.contains_key(&symbol) {
            return Err(self.defined_twice(name, None));
        }
        let ty = self.type_named(aliased);
        let ty = self.lacking(name, ty)?;
        self.aliases.insert(symbol, ty);
        self.mention_new_global(name, Global::Type);
        match self.db.classes_of(ty) {
            Some(_) => Err(self.error(aliased.span, "deftype cannot give a class another name")),
            None => Ok(()),
        }
    }

    fn defset(&mut self, list: &TypeName, name: Name, body: &[Statement]) -> Eval<()> {
        self.require_top_level("defset", name, true)?;
        let symbol = self.intern(name.text);
        let element = self.type_named(list).and_then(|ty| match self.db.element_type(ty) {
            _ if self.global(symbol).is_some() => Err(self.defined_twice(name, None)),
            Some(element) => Ok(element),
            None => Err(self.error(list.span, "the type of a defset must be a list")),
        });
        self.defsets.push((*element.as_ref().unwrap_or(&Type::ANY_RECORD), name.span, vec![]));
        self.statements(body);
        let (_, _, members) = self.defsets.pop().expect("pushed above");
        let element = self.lacking(name, element)?;
        let list = self.list(&members, element, Site::NONE)?;
        self.globals.entry(symbol).or_insert(list);
        self.mention_new_global(name, Global::Variable);
        Ok(())
    }

    fn let_in(&mut self, bindings: &[Binding], body: &Block, extent: Span) -> Eval<()> {
        let outer = self.lets.len();
        let outcome = all(bindings.iter().map(|binding| {
            let (name, span) = (self.intern(binding.name.text), binding.name.span);
            let (bits, value) =
                (self.bit_indices(&binding.bits)?.into(), self.value(&binding.value, None)?);
            self.lets.push(Let {
                name,
                span,
                bits,
                value,
                site: self.db.places.site(binding.value.span),
            });
            self.db.places.log_assignment(name, span, extent);
            Ok(())
        }));
        self.has_misleading_defs |= outcome.is_err();
        if body.has_braces {
            self.scoped(FrameKind::Plain, |this| this.statements(&body.statements));
        } else {
            self.statements(&body.statements);
        }
        self.lets.truncate(outer);
        outcome
    }

    fn foreach(&mut self, variable: Name, over: &LoopOver, body: &Block) -> Eval<()> {
        let list = self.loop_list(over);
        let list = self.lacking_any(list)?;
        let element = self.db.element_type(self.db.type_of(list)).expect("a list");
        let name = self.intern(variable.text);
        let reference = self.variable(name, element, Needs::LOOP);
        let body = self.scoped(FrameKind::Plain, |this| {
            this.bind(name, Some(reference));
            this.mention_new_local(variable);
            this.loop_body(body)
        });
        self.add(Entry::Loop(Loop { span: variable.span, variable: Some(name), list, body }))
    }

    fn loop_list(&mut self, over: &LoopOver) -> Eval<Value> {
        let numbers = match over {
            LoopOver::Ranges(ranges) => self.constant_ranges(ranges)?,
            LoopOver::Value(expr) => {
                let value = self.value(expr, None)?;
                match self.db.type_of(value) {
                    ty if self.db.element_type(ty).is_some() => return Ok(value),
                    Type::INT => vec![self.as_index(value, expr.span)?],
                    _ => return Err(self.mismatch(expr.span, "a list or a range", value)),
                }
            }
        };
        let numbers: Vec<_> = numbers.into_iter().map(|number| self.int(number)).collect();
        self.list(&numbers, Type::INT, Site::NONE)
    }

    fn loop_body(&mut self, body: &Block) -> Vec<Entry> {
        self.loops.push(vec![]);
        self.scoped(FrameKind::Plain, |this| this.statements(&body.statements));
        self.loops.pop().expect("pushed above")
    }

    fn if_then(&mut self, condition: &Expr, then: &Block, otherwise: Option<&Block>) -> Eval<()> {
        let (span, condition) = (condition.span, self.value(condition, None));
        let condition = self.lacking_any(condition)?;
        let once = self.list(&[Value::ONE], Type::BIT, Site::NONE)?;
        let never = self.list(&[], Type::BIT, Site::NONE)?;
        let branches = [
            Some((then, [condition, once, never])),
            otherwise.map(|it| (it, [condition, never, once])),
        ];
        all(branches.into_iter().flatten().map(|(block, choice)| {
            let list = self.apply(Op::If, self.db.type_of(once), &choice, Site::NONE)?;
            let body = self.loop_body(block);
            self.add(Entry::Loop(Loop { span, variable: None, list, body }))
        }))
    }

    fn multiclass(&mut self, header: &Header, body: &[Statement], extent: Span) -> Eval<()> {
        self.require_top_level("multiclass", header.name, false)?;
        let (name, span) = (self.intern(header.name.text), header.name.span);
        if let Some(first) = self.multiclasses.get(&name) {
            return Err(self.defined_twice(header.name, Some(first.span)));
        }
        self.mention_new_global(header.name, Global::Multiclass);
        self.scoped(FrameKind::Plain, |this| {
            let prefix = format!("{}::", header.name.text);
            let (template, declared) =
                this.template(&prefix, &header.params, Needs::MULTICLASS_PARAM);
            let is_broken = declared.is_err();
            this.multiclasses
                .insert(name, Multiclass { span, template, entries: Rc::default(), is_broken });
            this.open_multiclass = Some(name);
            let inherited: Eval<()> =
                all(header.parents.iter().map(|parent| this.base_multiclass(parent, extent)));
            let _ = this.lacking_any(inherited);
            this.scoped(FrameKind::Plain, |this| {
                body.iter().for_each(|it| this.multiclass_statement(it))
            });
            this.open_multiclass = None;
        });
        Ok(())
    }

    fn multiclass_statement(&mut self, statement: &Statement) {
        if let StatementKind::Deftype { name, .. } = statement.kind {
            self.error(name.span, "a type cannot be defined inside a multiclass");
        }
        self.statement(statement);
    }

    fn multiclass_named(&mut self, name: Name) -> Eval<Multiclass> {
        let symbol = self.intern(name.text);
        let multiclass = self.multiclasses.get(&symbol).cloned();
        multiclass.inspect(|it| self.mention(name.span, Target::Declared(it.span))).ok_or_else(
            || {
                let hint = self
                    .db
                    .classes
                    .contains_key(&symbol)
                    .then(|| "it is a class: use it with 'def'".to_owned());
                self.unknown("multiclass", name, self.multiclasses.keys().copied().collect(), hint)
            },
        )
    }

    /// Copies the entries of `multiclass` to `copies`.
    fn use_multiclass(
        &mut self,
        multiclass: &Multiclass,
        name: Value,
        args: &Arguments,
        origin: Use,
        copies: &mut Vec<Entry>,
    ) -> Eval<()> {
        let mut bindings =
            multiclass.template.bindings(args.iter().map(|given| (given.index, given.value)));
        bindings.push((multiclass.template.name_variable, name));
        let is_final = self.open_multiclass.is_none() && self.loops.is_empty();
        let mut expansion = Expansion {
            bindings,
            kinds: Needs::NONE,
            turns: vec![],
            is_final,
            origin: Some(origin),
            copies: Some(std::mem::take(copies)),
        };
        let outcome = self.expand(&multiclass.entries, &mut expansion);
        *copies = expansion.copies.unwrap_or_default();
        if multiclass.is_broken { Err(Failed) } else { outcome }
    }

    /// llvm-tblgen passes these arguments on as they are, and descriptions rely on it. So one of the
    /// wrong type is an error only where it does harm.
    fn base_multiclass(&mut self, parent: &ClassRef, extent: Span) -> Eval<()> {
        let base = self.multiclass_named(parent.name)?;
        let args = self.unchecked_arguments(&base.template, parent)?;
        let name = self.multiclass_name().expect("a multiclass is open");
        let (mut copies, reported) = (vec![], self.diagnostics.len());
        let origin = Use { span: parent.name.span, extent, is_listed: false };
        let outcome = self.use_multiclass(&base, name, &args, origin, &mut copies);
        self.add_to_multiclass(copies);
        let params = &base.template.params;
        let is_wrong = |given: &&Given| {
            given.value != Value::UNSET
                && !self.db.is_convertible(self.db.type_of(given.value), params[given.index].ty)
        };
        if let (true, Some(&given)) = (
            self.diagnostics.len() > reported && !self.budget.is_halted,
            args.iter().find(is_wrong),
        ) {
            self.diagnostics.truncate(reported);
            return Err(self.wrong_argument(parent, &params[given.index], given));
        }
        outcome
    }

    fn defm(&mut self, name: Option<&Expr>, parents: &[ClassRef], extent: Span) -> Eval<()> {
        let name = match self.record_name(name)? {
            Some(name) => name,
            None => {
                let name = self.anonymous_name();
                self.prefixed(name)?
            }
        };
        // From the first class on, all are classes.
        let is_class = |parent: &ClassRef| self.db.class(parent.name.text).is_some();
        let (multiclasses, classes) = parents
            .split_at(1 + parents[1..].iter().position(is_class).unwrap_or(parents.len() - 1));
        let mut entries = vec![];
        let made: Eval<()> = all(multiclasses.iter().map(|parent| {
            let multiclass = self.multiclass_named(parent.name)?;
            let args = self.arguments(&multiclass.template, parent)?;
            let origin = Use { span: parent.name.span, extent, is_listed: true };
            self.use_multiclass(&multiclass, name, &args, origin, &mut entries)
        }));
        let derived: Eval<()> = all(classes.iter().map(|parent| {
            let class = self.class_named(parent.name)?;
            let args = self.parent_arguments(class, parent)?;
            self.for_each_def(&mut entries, &mut |this, record| {
                this.inherit(record, class, &args, parent.name.span)
            })
        }));
        if derived.is_err() {
            entries.clear();
        }
        let set = if self.lets.is_empty() {
            Ok(())
        } else {
            self.for_each_def(&mut entries, &mut Self::apply_lets)
        };
        let outcome = made.and(derived).and(set).inspect_err(|_| self.abandon(name, true));
        outcome.and(all(entries
            .into_iter()
            .map(|it| if self.budget.is_halted { Err(Failed) } else { self.add(it) })))
    }
}
