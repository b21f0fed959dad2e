//! Builds statements from what the grammar matched.

use super::ast::{
    Binding, ClassRef, Common, Declaration, Expr, Header, LoopOver, Member, Range, StatementKind,
};
use super::expression::Pairs;
use super::parser::{Parsed, Parser, Rule};

impl<'s> Parser<'s> {
    /// Builds the statement whose head is `pairs`, and parses its body.
    pub(super) fn build_statement(
        &mut self,
        rule: Rule,
        mut pairs: Pairs<'s>,
    ) -> Parsed<StatementKind<'s>> {
        Ok(match rule {
            Rule::class => {
                let header = pairs.header()?;
                let members = if pairs.is_at(Rule::block) { self.members() } else { vec![] };
                StatementKind::Class { header, members }
            }
            Rule::multiclass => {
                let header = pairs.header()?;
                let body = pairs.is_at(Rule::block).then(|| self.statements());
                if body.as_ref().is_some_and(Vec::is_empty) {
                    return Err(header.name.error("a multiclass's body cannot be empty"));
                }
                StatementKind::Multiclass { header, body: body.unwrap_or_default() }
            }
            Rule::def => {
                let (name, parents) = (pairs.record_name()?, pairs.parents()?);
                let members = if pairs.is_at(Rule::block) { self.members() } else { vec![] };
                StatementKind::Def { name, parents, members }
            }
            Rule::defm => {
                StatementKind::Defm { name: pairs.record_name()?, parents: pairs.parents()? }
            }
            Rule::let_in => {
                let bindings = pairs.each(Rule::binding, Pairs::binding)?;
                StatementKind::Let { bindings, body: self.block() }
            }
            Rule::foreach => {
                let variable = pairs.name()?;
                let over = match pairs.enter(Rule::bit_slice) {
                    Some(mut ranges) => LoopOver::Ranges(ranges.ranges()?),
                    None => match pairs.range()? {
                        Range { first, last: None } => LoopOver::Value(first),
                        range => LoopOver::Ranges(vec![range]),
                    },
                };
                StatementKind::Foreach { variable, over, body: self.block() }
            }
            Rule::if_then => {
                let (condition, then) = (pairs.value()?, self.block());
                let otherwise = self.accept("else").then(|| self.block());
                StatementKind::If { condition, then, otherwise }
            }
            Rule::defset => {
                let (ty, name) = (pairs.type_name()?, pairs.name()?);
                StatementKind::Defset { ty, name, body: self.statements() }
            }
            Rule::deftype => StatementKind::Deftype { name: pairs.name()?, ty: pairs.type_name()? },
            _ => StatementKind::Common(pairs.common(rule)?),
        })
    }
}

impl<'s> Pairs<'s> {
    pub fn member(mut self, rule: Rule) -> Parsed<Member<'s>> {
        Ok(match rule {
            Rule::let_field => Member::Let(self.binding()?),
            Rule::field_declaration => Member::Field(self.inner().declaration()?),
            _ => Member::Common(self.common(rule)?),
        })
    }

    fn common(mut self, rule: Rule) -> Parsed<Common<'s>> {
        Ok(match rule {
            Rule::defvar => Common::Defvar { name: self.name()?, value: self.value()? },
            Rule::assert => Common::Assert { condition: self.value()?, message: self.value()? },
            _ => Common::Dump { message: self.value()? },
        })
    }

    /// Builds from each of the pairs of kind `rule` that come next.
    fn each<T>(&mut self, rule: Rule, build: impl Fn(Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        std::iter::from_fn(|| self.enter(rule)).map(build).collect()
    }

    fn header(&mut self) -> Parsed<Header<'s>> {
        let (name, params) = (self.name()?, self.each(Rule::declaration, Self::declaration)?);
        Ok(Header { name, params, parents: self.parents()? })
    }

    fn record_name(&mut self) -> Parsed<Option<Expr<'s>>> {
        let is_absent = matches!(self.rule(), None | Some(Rule::parent | Rule::block));
        if is_absent { Ok(None) } else { self.value().map(Some) }
    }

    fn parents(&mut self) -> Parsed<Vec<ClassRef<'s>>> {
        self.each(Rule::parent, |mut parent| {
            let name = parent.name()?;
            let args = parent.enter(Rule::arguments).map(Self::arguments).transpose()?;
            Ok(ClassRef { name, args: args.unwrap_or_default() })
        })
    }

    fn declaration(mut self) -> Parsed<Declaration<'s>> {
        let is_loose = self.enter(Rule::loose).is_some();
        let (ty, name) = (self.type_name()?, self.name()?);
        let value = self.rule().map(|_| self.value()).transpose()?;
        Ok(Declaration { is_loose, ty, name, value })
    }

    fn binding(mut self) -> Parsed<Binding<'s>> {
        let name = self.name()?;
        let bits = if self.is_at(Rule::assigned) { vec![] } else { self.inner().ranges()? };
        Ok(Binding { name, bits, value: self.inner().value()? })
    }
}
