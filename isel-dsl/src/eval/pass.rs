//! Replacing the variables in a value.

use smallvec::SmallVec;

use super::convert::Values;
use super::{Branches, Eval, Evaluator, Failed};
use crate::limits;
use crate::records::op::Op;
use crate::records::term::{Needs, Node, Site};
use crate::records::{RecordId, Symbol, Value};

/// A variable and its value.
pub(super) type Bindings = SmallVec<[(Symbol, Value); 12]>;

/// One substitution, which may be applied to many values.
pub(super) struct Pass {
    /// A value that needs none of these is left alone.
    needs: Needs,
    source: Source,
    /// How far the value of each binding or field has been resolved itself. Empty until needed.
    progress: Vec<Progress>,
    /// The variables of the `!foreach`, `!filter`, `!sort` and `!foldl` that the pass is in.
    shadowed: Vec<Symbol>,
    outermost: Context,
    context: Context,
    /// How often a variable was met within its own value.
    cycles: u32,
}

enum Source {
    /// The last of equal names counts.
    Bindings(Bindings),
    /// The record's own fields, and its anonymous name's replacement if that is taken.
    Fields(RecordId, Option<(Value, Value)>),
}

#[derive(Clone, Copy)]
enum Progress {
    Untouched,
    Underway,
    Done(Value),
}

/// All that the result for a value depends on besides the pass's source.
#[derive(Clone, Copy)]
struct Context {
    /// Names the context in the [`Memo`].
    stamp: u32,
    /// There will be no later pass, so a record that is missing now is an error.
    is_final: bool,
    /// A bit that refers to an unset bit of a field stays a reference.
    keeps_references: bool,
    /// In a branch that may not be taken, with [`Branches::Deferred`].
    is_undecided: bool,
    /// The shadowed variables before this one do not apply.
    first_shadowed: usize,
}

/// Recent results, since values share their parts.
pub(super) struct Memo {
    entries: Box<[(u32, Value, Value)]>,
    stamps: u32,
}

impl Default for Memo {
    fn default() -> Self {
        Self { entries: vec![Default::default(); 1 << 13].into(), stamps: 0 }
    }
}

impl Memo {
    /// Leaves room for the two flags that can vary within one stamp.
    fn new_stamp(&mut self) -> u32 {
        self.stamps += 4;
        self.stamps
    }

    fn entry(&mut self, value: Value) -> &mut (u32, Value, Value) {
        &mut self.entries[value.node_index().unwrap_or(0) % (1 << 13)]
    }
}

impl Pass {
    /// Makes this the last pass that its values will see.
    pub fn make_final(&mut self) {
        self.needs = self.needs.or(Needs::COMPLETION);
        self.context.is_final = true;
        self.outermost = self.context;
    }

    pub fn changes(&self, value: Value) -> bool {
        value.needs_any(self.needs)
    }
}

impl Evaluator<'_> {
    fn pass(&mut self, needs: Needs, source: Source) -> Pass {
        let is_final = matches!(source, Source::Fields(..));
        let stamp = self.memo.new_stamp();
        let context = Context {
            stamp,
            is_final,
            keeps_references: is_final,
            is_undecided: false,
            first_shadowed: 0,
        };
        Pass {
            needs,
            source,
            progress: vec![],
            shadowed: vec![],
            outermost: context,
            context,
            cycles: 0,
        }
    }

    /// A pass that replaces the variables of that kind in `bindings`.
    pub(super) fn substitution(&mut self, kind: Needs, bindings: Bindings) -> Pass {
        self.pass(kind, Source::Bindings(bindings))
    }

    /// The kinds of variable that a binding of `name` may replace.
    pub(super) fn kinds_named(&self, name: Symbol, kind: Needs) -> Needs {
        self.variable_kinds.get(&name).map_or(kind, |kinds| kinds.or(kind))
    }

    /// The last pass over a def.
    pub(super) fn completion(&mut self, id: RecordId, renamed: Option<(Value, Value)>) -> Pass {
        let needs = Needs::FIELD.or(Needs::LOOP).or(Needs::ITEM).or(Needs::COMPLETION);
        self.pass(needs, Source::Fields(id, renamed))
    }

    #[inline]
    pub(super) fn resolve(&mut self, value: Value, pass: &mut Pass) -> Eval<Value> {
        if pass.changes(value) { self.resolve_node(value, pass) } else { Ok(value) }
    }

    fn resolve_node(&mut self, value: Value, pass: &mut Pass) -> Eval<Value> {
        let node = self.db.terms.node(value).expect("only nodes hold variables");
        if node.op != Op::Var {
            return self.resolve_compound(value, pass);
        }
        let name = self.db.terms.operands(node)[0].as_symbol().expect("a variable has a name");
        Ok(self.look_up(name, pass)?.unwrap_or(value))
    }

    #[inline(never)]
    fn resolve_compound(&mut self, value: Value, pass: &mut Pass) -> Eval<Value> {
        let node = *self.db.terms.node(value).expect("only nodes hold variables");
        let stamp = pass.context.stamp;
        let &mut (known_stamp, known, result) = self.memo.entry(value);
        if (known_stamp, known) == (stamp, value) {
            return Ok(result);
        }
        self.spend(2 + self.db.terms.operands(&node).len() / 2)?;
        let cycles = pass.cycles;
        self.descend(node.site)?;
        let result = match node.op {
            Op::Bits => self.resolve_bits(value, &node, pass),
            _ if self.branches == Branches::Deferred => self.resolve_operands(value, &node, pass),
            Op::StrConcat => self.resolve_pasted(value, &node, pass),
            Op::FieldOf => self.resolve_field_of(value, &node, pass),
            _ => self.resolve_operands(value, &node, pass),
        };
        self.budget.depth -= 1;
        let result = result?;
        if pass.cycles == cycles {
            *self.memo.entry(value) = (stamp, value, result);
        }
        Ok(result)
    }

    /// Counts a level of recursion, which the caller takes off again.
    #[inline]
    pub(super) fn descend(&mut self, site: Site) -> Eval<()> {
        if self.budget.depth >= limits::EVALUATION_DEPTH {
            return Err(self.too_deep(site));
        }
        self.budget.depth += 1;
        Ok(())
    }

    #[cold]
    fn too_deep(&mut self, site: Site) -> Failed {
        let limit = limits::EVALUATION_DEPTH;
        self.fault(site, format!("evaluation nests too deeply: the limit is {limit} levels"))
    }

    #[inline]
    fn look_up(&mut self, name: Symbol, pass: &mut Pass) -> Eval<Option<Value>> {
        if pass.shadowed[pass.context.first_shadowed..].contains(&name) {
            return Ok(None);
        }
        let (index, value, count) = match &pass.source {
            Source::Bindings(bindings) => match bindings.iter().rposition(|it| it.0 == name) {
                Some(index) => (index, bindings[index].1, bindings.len()),
                None => return Ok(None),
            },
            &Source::Fields(id, _) => {
                let Some(position) = self.db.shape(id).layout.position(name) else {
                    return Ok(None);
                };
                let values = &self.db.record(id).values;
                (position, values[position], values.len())
            }
        };
        match pass.progress.get(index) {
            Some(&Progress::Done(value)) => Ok(Some(value)),
            Some(Progress::Underway) => {
                pass.cycles += 1;
                Ok(None)
            }
            _ if value == Value::UNSET && matches!(pass.source, Source::Fields(..)) => Ok(None),
            _ if !pass.changes(value) => Ok(Some(value)),
            _ => self.resolve_bound(index, value, count, pass).map(Some),
        }
    }

    /// Resolves the value of a variable, which may refer to others.
    #[inline(never)]
    fn resolve_bound(
        &mut self,
        index: usize,
        value: Value,
        count: usize,
        pass: &mut Pass,
    ) -> Eval<Value> {
        self.descend(Site::NONE)?;
        pass.progress.resize(count, Progress::Untouched);
        pass.progress[index] = Progress::Underway;
        let context = Context { first_shadowed: pass.shadowed.len(), ..pass.outermost };
        let result = self.resolve_in(context, value, pass);
        self.budget.depth -= 1;
        pass.progress[index] =
            result.as_ref().map_or(Progress::Untouched, |&it| Progress::Done(it));
        result
    }

    fn resolve_in(&mut self, context: Context, value: Value, pass: &mut Pass) -> Eval<Value> {
        let outer = std::mem::replace(&mut pass.context, context);
        let result = self.resolve(value, pass);
        pass.context = outer;
        result
    }

    #[inline(never)]
    fn resolve_bits(&mut self, value: Value, node: &Node, pass: &mut Pass) -> Eval<Value> {
        let mut bits = SmallVec::<[Value; 128]>::from_slice(self.db.terms.operands(node));
        let mut changed = false;
        // Neighbours mostly come from one number.
        let (mut number, mut resolved) = (Value::UNSET, Value::UNSET);
        for bit in &mut bits {
            if !pass.changes(*bit) {
                continue;
            }
            let new = if let Some(&[whole, index]) = self.db.terms.open(*bit, Op::BitOf) {
                if whole != number {
                    (number, resolved) = (whole, self.resolve_number(whole, pass)?);
                }
                if resolved == number { *bit } else { self.bit_of(resolved, index.as_index())? }
            } else {
                let new = self.resolve_node(*bit, pass)?;
                if new.as_bit().is_some() { new } else { self.bit_of(new, 0)? }
            };
            if new != *bit && !(new == Value::UNSET && pass.context.keeps_references) {
                (*bit, changed) = (new, true);
            }
        }
        if changed { self.node(Op::Bits, node.ty, &bits, Site::NONE) } else { Ok(value) }
    }

    /// Resolves `a # (b # (c # …))` without making a string of each tail.
    #[inline(never)]
    fn resolve_pasted(&mut self, value: Value, node: &Node, pass: &mut Pass) -> Eval<Value> {
        let (mut pieces, mut tail, mut changed) = (Values::new(), value, false);
        while pass.changes(tail)
            && let Some(&[first, rest]) = self.db.terms.open(tail, Op::StrConcat)
        {
            let piece = self.resolve(first, pass)?;
            pieces.push(piece);
            (tail, changed) = (rest, changed || piece != first);
        }
        self.spend(2 * pieces.len())?;
        let last = self.resolve(tail, pass)?;
        if !changed && last == tail {
            return Ok(value);
        }
        pieces.push(last);
        let known = pieces.iter().rposition(|piece| piece.as_symbol().is_none());
        let (before, tail) = pieces.split_at(known.map_or(0, |it| it + 1).min(pieces.len() - 1));
        let tail = self.concatenate(tail, node.site)?.unwrap_or(last);
        let join = |tail, &piece| self.node(Op::StrConcat, node.ty, &[piece, tail], node.site);
        before.iter().try_rfold(tail, join)
    }

    #[inline]
    fn resolve_field_of(&mut self, value: Value, node: &Node, pass: &mut Pass) -> Eval<Value> {
        let &[old, name] = self.db.terms.operands(node) else {
            unreachable!("a record and a name")
        };
        let record = self.resolve(old, pass)?;
        if record == old {
            return Ok(value);
        }
        let field = self.field_of(record, name, node.site)?;
        field.map_or_else(|| self.node(Op::FieldOf, node.ty, &[record, name], node.site), Ok)
    }

    /// Resolves a value whose bits are picked. What a `!cond` gives must fit the type it promised.
    fn resolve_number(&mut self, number: Value, pass: &mut Pass) -> Eval<Value> {
        let resolved = self.resolve(number, pass)?;
        match self.db.terms.node(number) {
            Some(&Node { op: Op::Cond, ty, site, .. }) => {
                Ok(self.cast(resolved, ty, site)?.unwrap_or(resolved))
            }
            _ => Ok(resolved),
        }
    }

    #[inline(never)]
    fn resolve_operands(&mut self, value: Value, node: &Node, pass: &mut Pass) -> Eval<Value> {
        let mut operands = Values::from_slice(self.db.terms.operands(node));
        let context = pass.context;
        let defers = self.branches == Branches::Deferred;
        let undecided = Context { stamp: context.stamp | 1, is_undecided: true, ..context };
        let branch = if defers { undecided } else { context };
        match node.op {
            Op::AnonymousName => return Ok(self.resolve_anonymous_name(value, pass)),
            Op::BitOf => {
                let number = self.resolve_number(operands[0], pass)?;
                let changed = number != operands[0];
                return if changed {
                    self.bit_of(number, operands[1].as_index())
                } else {
                    Ok(value)
                };
            }
            Op::If => {
                operands[0] = self.resolve(operands[0], pass)?;
                if let Some(holds) = self.db.as_bool(operands[0]) {
                    return self.resolve(operands[if holds { 1 } else { 2 }], pass);
                }
                self.resolve_all(branch, &mut operands[1..], pass)?;
            }
            Op::And | Op::Or => {
                operands[0] = self.resolve(operands[0], pass)?;
                if let Some(settled) = self.short_circuit(node.op, operands[0]) {
                    return Ok(settled);
                }
                operands[1] = self.resolve(operands[1], pass)?;
            }
            Op::Cond if defers => {
                let mut reached = context;
                for case in operands.chunks_mut(2) {
                    case[0] = self.resolve_in(reached, case[0], pass)?;
                    let holds = self.db.as_bool(case[0]);
                    case[1] = self.resolve_in(
                        if holds == Some(true) { reached } else { branch },
                        case[1],
                        pass,
                    )?;
                    if holds != Some(false) {
                        reached = branch;
                    }
                }
            }
            Op::Foreach | Op::Filter | Op::Sort | Op::Foldl => {
                self.resolve_iteration(node.op, &mut operands, pass)?
            }
            Op::Instance => {
                // The instance has its own last pass, after its arguments are put in.
                let stamp = context.stamp | 2;
                let inner = Context { stamp, is_final: false, keeps_references: false, ..context };
                self.resolve_all(inner, &mut operands, pass)?;
            }
            Op::Dag => {
                let count = operands.len() / 2;
                self.resolve_all(context, &mut operands[1..count], pass)?;
                operands[0] = self.resolve(operands[0], pass)?;
            }
            _ => {
                for operand in &mut operands {
                    *operand = self.resolve(*operand, pass)?;
                }
            }
        }
        let is_due = context.is_final && matches!(node.op, Op::Cast | Op::Exists | Op::Instances);
        if !is_due && !defers && *operands == *self.db.terms.operands(node) {
            Ok(value)
        } else if context.is_undecided {
            self.node(node.op, node.ty, &operands, node.site)
        } else {
            self.apply_at(context.is_final, node.op, node.ty, &operands, node.site)
        }
    }

    #[inline]
    fn resolve_all(&mut self, context: Context, values: &mut [Value], pass: &mut Pass) -> Eval<()> {
        let outer = std::mem::replace(&mut pass.context, context);
        let result =
            values.iter_mut().try_for_each(|it| self.resolve(*it, pass).map(|new| *it = new));
        pass.context = outer;
        result
    }

    #[inline(never)]
    fn resolve_iteration(&mut self, op: Op, operands: &mut [Value], pass: &mut Pass) -> Eval<()> {
        let (body, rest) = operands.split_last_mut().expect("an iteration has a body");
        self.resolve_all(pass.context, rest, pass)?;
        let variables = if op == Op::Foldl { &rest[2..] } else { &rest[..1] };
        let outer = pass.shadowed.len();
        pass.shadowed.extend(variables.iter().filter_map(|name| name.as_symbol()));
        let stamp = self.memo.new_stamp() | pass.context.stamp & 3;
        let result = self.resolve_in(
            Context { stamp, keeps_references: false, ..pass.context },
            *body,
            pass,
        );
        pass.shadowed.truncate(outer);
        result.map(|resolved| *body = resolved)
    }

    #[inline(never)]
    fn resolve_anonymous_name(&mut self, name: Value, pass: &Pass) -> Value {
        match pass.source {
            Source::Fields(_, Some((old, new))) if old == name => self.spell(new),
            _ if pass.context.is_final => self.spell(name),
            _ => name,
        }
    }

    /// The string for an anonymous name.
    pub(super) fn spell(&mut self, name: Value) -> Value {
        let number = self.db.terms.open(name, Op::AnonymousName).map_or(0, |it| it[0].as_index());
        self.string(&format!("anonymous_{number}"))
    }

    /// Whether `value` has a variable that passes `test` and that no operator within it binds.
    pub(super) fn has_variable(&self, value: Value, test: &dyn Fn(Option<Symbol>) -> bool) -> bool {
        let Some(node) = self.db.terms.node(value).filter(|_| value.needs_any(Needs::ALL)) else {
            return false;
        };
        let any = |values: &[Value]| values.iter().any(|&value| self.has_variable(value, test));
        let in_body = |body, bound: &[Value]| {
            self.has_variable(body, &|name| {
                bound.iter().all(|it| it.as_symbol() != name) && test(name)
            })
        };
        match (node.op, self.db.terms.operands(node)) {
            (Op::Var | Op::AnonymousName, [name]) => test(name.as_symbol()),
            (Op::Foreach | Op::Filter | Op::Sort, &[item, list, body]) => {
                any(&[list]) || in_body(body, &[item])
            }
            (Op::Foldl, &[start, list, total, item, body]) => {
                any(&[start, list]) || in_body(body, &[total, item])
            }
            (_, operands) => any(operands),
        }
    }
}
