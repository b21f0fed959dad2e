//! From expressions as written to values, with their types checked.

use super::convert::Values;
use super::fold_dag::Parts;
use super::report::all;
use super::{Eval, Evaluator};
use crate::diagnostics::Diagnostic;
use crate::limits;
use crate::records::op::Op;
use crate::records::term::Site;
use crate::records::types::Type;
use crate::records::{RecordId, Value};
use crate::source::Span;
use crate::syntax::ast::{DagPart, Expr, ExprKind, Name, Range, Suffix, TypeName};

/// What a word stands for that is no local variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Words {
    Globals,
    /// In a record's name, and after a `#`.
    Themselves,
}

impl Evaluator<'_> {
    /// The value of `expr`. `expected` gives an empty list its type, and rules some mistakes out.
    pub(super) fn value(&mut self, expr: &Expr, expected: Option<Type>) -> Eval<Value> {
        self.expression(expr, expected, Words::Globals)
    }

    pub(super) fn expression(
        &mut self,
        expr: &Expr,
        expected: Option<Type>,
        words: Words,
    ) -> Eval<Value> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Unset => Ok(Value::UNSET),
            &ExprKind::Int(int) => Ok(self.int(int)),
            &ExprKind::Binary { value, width } => {
                let width = self.check_width(width as i64, span)?;
                let bit = |index| Value::bit(index < 64 && value >> index & 1 == 1);
                self.bits(&(0..width).map(bit).collect::<Values>())
            }
            ExprKind::String(text) => {
                Ok(self.literal(text, false, Span { start: span.start + 1, end: span.end - 1 }))
            }
            ExprKind::Code(text) => Ok(self.literal(text, true, span)),
            &ExprKind::Name(text) if words == Words::Globals => {
                self.value_named(Name { text, span })
            }
            ExprKind::Name(text) => {
                let name = self.intern(text);
                self.mention_value(span, name, false);
                Ok(self.local(name)?.unwrap_or(Value::string(name)))
            }
            ExprKind::Instance(class) => self.instance_expression(class),
            ExprKind::Bits(parts) => self.bits_expression(parts, span),
            ExprKind::List(elements, ty) => {
                self.list_expression(elements, ty.as_deref(), expected, span)
            }
            ExprKind::Dag(parts) => self.dag_expression(parts, span),
            ExprKind::Operation(operation) => self.operation(operation, expected),
            ExprKind::Suffixed(base, suffixes) => {
                let base = self.expression(base, expected, words)?;
                suffixes.iter().try_fold(base, |value, suffix| self.suffix(value, suffix))
            }
            ExprKind::Paste(operands, dangles) => self.paste(operands, *dangles, expected, words),
        }
    }

    fn literal(&mut self, text: &str, is_code: bool, span: Span) -> Value {
        let (value, site) = (Value::text(self.intern(text), is_code), self.db.places.site(span));
        self.db.places.log_literal(value, span, site);
        value
    }

    /// Reports that `value` is not what should stand at `span`.
    pub(super) fn mismatch(&mut self, span: Span, wanted: &str, value: Value) -> super::Failed {
        self.error(span, format!("expected {wanted}, found {}", self.describe(value)))
    }

    fn bits_expression(&mut self, parts: &[Expr], span: Span) -> Eval<Value> {
        let values: Values = all(parts.iter().map(|part| self.value(part, None)))?;
        let mut bits = vec![];
        for (part, &value) in parts.iter().zip(&values).rev() {
            let width = self.db.width(self.db.type_of(value));
            if let (Some(Op::Bits | Op::Var), Some(width)) = (self.op_of(value), width) {
                for index in 0..width {
                    bits.push(self.bit_of(value, index)?);
                }
            } else {
                let site = self.db.places.site(part.span);
                let bit = self.cast(value, Type::BIT, site)?;
                bits.push(bit.ok_or_else(|| self.mismatch(part.span, "a bit", value))?);
            }
            self.check_width(bits.len() as i64, span)?;
        }
        self.bits(&bits)
    }

    fn list_expression(
        &mut self,
        elements: &[Expr],
        stated: Option<&TypeName>,
        expected: Option<Type>,
        span: Span,
    ) -> Eval<Value> {
        let wanted = match expected.map(|ty| (ty, self.db.element_type(ty))) {
            Some((ty, None)) => {
                return Err(
                    self.error(span, format!("expected {}, found a list", self.type_text(ty)))
                );
            }
            other => other.and_then(|(_, element)| element),
        };
        let values: Values = all(elements.iter().map(|element| self.value(element, wanted)))?;
        let stated = stated.map(|ty| self.type_named(ty)).transpose()?;
        let mut found = None;
        for (element, &value) in elements.iter().zip(&values).filter(|(_, it)| **it != Value::UNSET)
        {
            let (ty, so_far) = (self.db.type_of(value), found.unwrap_or(self.db.type_of(value)));
            found = self.db.common_type(so_far, ty);
            if found.is_none() {
                let wanted = format!("{} like the elements before it", self.type_text(so_far));
                return Err(self.mismatch(element.span, &wanted, value));
            }
        }
        for (have, need) in [(found, stated), (stated.or(found), wanted)] {
            let Some((have, need)) = have.zip(need) else { continue };
            if !self.db.is_convertible(have, need) {
                let fits = |it: Value| {
                    it == Value::UNSET || self.db.is_convertible(self.db.type_of(it), need)
                };
                let (have, need) = (self.type_text(have), self.type_text(need));
                return Err(match values.iter().position(|&value| !fits(value)) {
                    Some(index) => self.mismatch(elements[index].span, &need, values[index]),
                    None => self.error(span, format!("expected list<{need}>, found list<{have}>")),
                });
            }
        }
        let Some(element) = stated.or(found).or(wanted) else {
            let error = Diagnostic::error(span, "the type of this list is not known");
            return Err(self.report(error.with_help("state it, as in '[]<int>'")));
        };
        let ty = self.list_type(element, span)?;
        self.check_length(values.len() as u128, Site::NONE)?;
        self.node(Op::List, ty, &values, Site::NONE)
    }

    fn dag_expression(&mut self, parts: &[DagPart], span: Span) -> Eval<Value> {
        let values = all(parts.iter().map(|part| self.value(&part.value, None)))?;
        let mut names = Values::new();
        let mut first_site = None;
        for part in parts {
            names.push(part.label.map_or(Value::UNSET, |label| self.string(label.text)));
            let span = part.label.map_or(part.value.span, |label| part.value.span.to(label.span));
            first_site.get_or_insert(self.db.places.site(span));
        }
        let site = first_site.unwrap_or_default();
        let dag = self.dag(Parts { values, names }, site)?;
        self.db.places.log_literal(dag, span, site);
        Ok(dag)
    }

    fn suffix(&mut self, value: Value, suffix: &Suffix) -> Eval<Value> {
        let ty = self.db.type_of(value);
        match *suffix {
            Suffix::Field(name) => self.field_access(value, name),
            Suffix::Bits(ref ranges, span) => {
                let indices = self.bit_indices(ranges)?;
                let is_literal = self.db.terms.as_int(value).is_some();
                let Some(width) = self.db.width(ty).or(is_literal.then_some(64)) else {
                    return Err(self.mismatch(span, "bits to pick from", value));
                };
                if let Some(index) = indices.iter().find(|&&index| index >= width) {
                    return Err(
                        self.error(span, format!("{} has no bit {index}", self.describe(value)))
                    );
                }
                let bits: Values = all(indices.into_iter().map(|index| self.bit_of(value, index)))?;
                self.bits(&bits)
            }
            Suffix::Elements { ref ranges, is_list, span } => {
                let Some(element) = self.db.element_type(ty) else {
                    return Err(self.mismatch(span, "a list to pick from", value));
                };
                let site = self.db.places.site(span);
                let index = self.list_index(ranges, is_list, site)?;
                let is_one = self.db.type_of(index) == Type::INT;
                let (op, ty) = if is_one { (Op::Element, element) } else { (Op::Slice, ty) };
                self.apply(op, ty, &[value, index], site)
            }
        }
    }

    fn field_access(&mut self, value: Value, name: Name) -> Eval<Value> {
        let symbol = self.intern(name.text);
        let owners: Vec<RecordId> =
            match (value.as_def(), self.db.classes_of(self.db.type_of(value))) {
                (Some(def), _) => vec![def],
                (_, Some(classes)) => classes.to_vec(),
                _ => return Err(self.mismatch(name.span, "a record before '.'", value)),
            };
        let layouts = || owners.iter().map(|&owner| &self.db.shape(owner).layout);
        let Some(ty) =
            layouts().find_map(|layout| Some(layout.fields[layout.position(symbol)?].ty))
        else {
            if owners.iter().any(|owner| self.broken.classes.contains(owner)) {
                return Err(super::Failed);
            }
            let known = layouts().flat_map(|layout| &layout.fields).map(|it| self.db.text(it.name));
            let message = format!("{} has no field '{}'", self.describe(value), name.text);
            let error = Diagnostic::error(name.span, message).with_suggestion(name.text, known);
            return Err(self.report(error));
        };
        for &owner in &owners {
            self.mention_field(name.span, symbol, self.db.span(owner), self.db.record(owner).shape);
        }
        let site = self.db.places.site(name.span);
        self.apply(Op::FieldOf, ty, &[value, Value::string(symbol)], site)
    }

    /// What stands between `[` and `]`: one index, or a list of them.
    fn list_index(&mut self, ranges: &[Range], is_list: bool, site: Site) -> Eval<Value> {
        let ints = self.db.list_type(Type::INT);
        let (mut lists, mut singles) = (vec![], vec![]);
        for range in ranges {
            let mut index = self.value(&range.first, None)?;
            if let Some(last) = &range.last {
                let ends = [index, self.value(last, None)?];
                if let Some(&end) = ends.iter().find(|&&end| self.db.type_of(end) != Type::INT) {
                    return Err(self.mismatch(range.first.span.to(last.span), "int...int", end));
                }
                index = self.apply(Op::Through, ints, &ends, site)?;
            }
            match self.db.type_of(index) {
                Type::INT if !is_list => return Ok(index),
                Type::INT => singles.push(index),
                ty if ty == ints => lists.extend([(std::mem::take(&mut singles), Some(index))]),
                _ => return Err(self.mismatch(range.first.span, "an int or a list<int>", index)),
            }
        }
        lists.push((singles, None));
        let mut joined = None;
        for (singles, list) in lists {
            let singles = (!singles.is_empty()).then(|| self.list(&singles, Type::INT, site));
            for part in singles.transpose()?.into_iter().chain(list) {
                joined = Some(match joined {
                    Some(before) => self.apply(Op::ListConcat, ints, &[before, part], site)?,
                    None => part,
                });
            }
        }
        Ok(joined.expect("there is at least one range"))
    }

    /// The numbers in ranges whose ends must be known where they are written.
    pub(super) fn constant_ranges(&mut self, ranges: &[Range]) -> Eval<Vec<i64>> {
        let mut numbers = vec![];
        for range in ranges {
            let first = self.constant_index(&range.first)?;
            let last = range.last.as_ref().map_or(Ok(first), |last| self.constant_index(last))?;
            let count = numbers.len() as u128 + u128::from(first.abs_diff(last)) + 1;
            if count > limits::LIST_LENGTH as u128 {
                let span = range.first.span.to(range.last.as_ref().unwrap_or(&range.first).span);
                let limit = limits::LIST_LENGTH;
                return Err(self.error(
                    span,
                    format!("the range has {count} elements, over the limit of {limit}"),
                ));
            }
            self.spend(first.abs_diff(last) as usize)?;
            if first < last {
                numbers.extend(first..=last)
            } else {
                numbers.extend((last..=first).rev())
            }
        }
        Ok(numbers)
    }

    fn constant_index(&mut self, expr: &Expr) -> Eval<i64> {
        let value = self.value(expr, None)?;
        self.as_index(value, expr.span)
    }

    pub(super) fn as_index(&mut self, value: Value, span: Span) -> Eval<i64> {
        let index = self.db.terms.as_int(value).filter(|&index| index >= 0);
        index
            .ok_or_else(|| self.mismatch(span, "an int that is known here and not negative", value))
    }

    /// The bits that `{…}` picks, the lowest of the result first.
    pub(super) fn bit_indices(&mut self, ranges: &[Range]) -> Eval<Vec<usize>> {
        let indices = self.constant_ranges(ranges)?;
        if let Some(range) = ranges.first() {
            self.check_width(indices.len() as i64, range.first.span)?;
        }
        Ok(indices.into_iter().rev().map(|index| index.try_into().unwrap_or(usize::MAX)).collect())
    }

    fn paste(
        &mut self,
        operands: &[Expr],
        dangles: bool,
        mut expected: Option<Type>,
        mut words: Words,
    ) -> Eval<Value> {
        let is_list = |this: &Self, value| this.db.element_type(this.db.type_of(value)).is_some();
        let mut values = vec![];
        for operand in operands {
            let value = self.expression(operand, expected, words)?;
            if value == Value::UNSET {
                return Err(self.error(operand.span, "'?' cannot be pasted"));
            }
            (expected, words) = match is_list(self, value) {
                true => (expected, Words::Globals),
                false => (None, Words::Themselves),
            };
            values.push((value, self.db.places.site(operand.span)));
        }
        let mut joined = match values.last() {
            Some(&(last, _)) if dangles && !is_list(self, last) => self.string(""),
            _ => values.pop().expect("a paste has an operand").0,
        };
        for (value, site) in values.into_iter().rev() {
            joined = if is_list(self, value) {
                self.apply(Op::ListConcat, self.db.type_of(value), &[value, joined], site)?
            } else {
                let texts = [self.pasted_text(value, site)?, self.pasted_text(joined, site)?];
                self.apply(Op::StrConcat, Type::STRING, &texts, site)?
            };
        }
        Ok(joined)
    }

    fn pasted_text(&mut self, value: Value, site: Site) -> Eval<Value> {
        match self.db.type_of(value) {
            Type::STRING => Ok(value),
            _ => self.apply(Op::Cast, Type::STRING, &[value], site),
        }
    }
}
