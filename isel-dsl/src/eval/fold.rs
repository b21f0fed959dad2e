//! What the operators on numbers, lists and records compute.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::convert::Values;
use super::pass::Bindings;
use super::{Eval, Evaluator, Failed};
use crate::diagnostics::{Diagnostic, Severity};
use crate::records::op::Op;
use crate::records::term::{Needs, Site};
use crate::records::types::Type;
use crate::records::{RecordId, Symbol, Value};

/// An operator's value; `None` while its operands do not settle it.
pub(super) type Folded = Eval<Option<Value>>;

/// What `!eq` compares.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Int(i64),
    Text(Symbol),
    Def(RecordId),
}

impl Evaluator<'_> {
    /// The value of an operator if it can be computed yet, or else its node.
    pub(super) fn apply(&mut self, op: Op, ty: Type, args: &[Value], site: Site) -> Eval<Value> {
        self.apply_at(false, op, ty, args, site)
    }

    pub(super) fn apply_at(
        &mut self,
        is_final: bool,
        op: Op,
        ty: Type,
        args: &[Value],
        site: Site,
    ) -> Eval<Value> {
        let folded = match (op, args) {
            (Op::Bits | Op::List | Op::Dag, _) => None,
            (Op::FieldOf, &[record, name]) => self.field_of(record, name, site)?,
            (Op::Instance, _) => return self.instance(ty, args, site),
            (Op::Cast, &[value]) => self.fold_cast(value, ty, is_final, site)?,
            (Op::If, &[condition, then, otherwise]) => {
                self.db.as_bool(condition).map(|holds| if holds { then } else { otherwise })
            }
            (Op::Cond, _) => self.cond(args, ty, site)?,
            (Op::Not, &[value]) => {
                self.db.as_bool(value).map(|holds| Value::small((!holds).into()))
            }
            (Op::Eq | Op::Ne, &[left, right]) => match (self.key(left), self.key(right)) {
                (Some(left), Some(right)) if same_kind(&left, &right) => {
                    Some(Value::bit((left == right) == (op == Op::Eq)))
                }
                _ => None,
            },
            (Op::Lt, _) => self.order(args).map(Ordering::is_lt).map(Value::bit),
            (Op::Le, _) => self.order(args).map(Ordering::is_le).map(Value::bit),
            (Op::Gt, _) => self.order(args).map(Ordering::is_gt).map(Value::bit),
            (Op::Ge, _) => self.order(args).map(Ordering::is_ge).map(Value::bit),
            (
                Op::Add
                | Op::Sub
                | Op::Mul
                | Op::Div
                | Op::And
                | Op::Or
                | Op::Xor
                | Op::Shl
                | Op::Sra
                | Op::Srl,
                &[left, right],
            ) => match (self.db.as_int(left), self.db.as_int(right)) {
                (Some(left), Some(right)) => Some(match arithmetic(op, left, right) {
                    Ok(int) => self.int(int),
                    Err(message) => return Err(self.fault(site, message)),
                }),
                _ => None,
            },
            (Op::StrConcat, _) => self.concatenate(args, site)?,
            _ => self.fold_rest(is_final, op, ty, args, site)?,
        };
        folded.map_or_else(|| self.node(op, ty, args, site), Ok)
    }

    #[inline(never)]
    fn fold_rest(
        &mut self,
        is_final: bool,
        op: Op,
        ty: Type,
        args: &[Value],
        site: Site,
    ) -> Folded {
        let int = |holds: bool| Value::small(holds.into());
        let tested = |ty: Value| Type(ty.as_index() as u32);
        Ok(match (op, args) {
            (Op::Initialized, &[value]) => value.is_known().then(|| int(value != Value::UNSET)),
            (Op::IsA, &[value, class]) => self.is_a(value, tested(class)).map(int),
            (Op::Exists, &[name, class]) => {
                name.as_symbol().and_then(|name| match self.find_def(name, is_final) {
                    Some(id) => Some(int(self.db.is_subtype(self.db.shape(id).ty, tested(class)))),
                    None => is_final.then_some(int(false)),
                })
            }
            // Within a record, it waits for the records that the record itself gives rise to.
            (Op::Instances, _) if !is_final && !self.subjects.is_empty() => None,
            (Op::LogTwo, &[value]) => match self.db.as_int(value) {
                Some(..=0) => return Err(self.fault(site, "!logtwo needs a number above 0")),
                int => int.map(|int| Value::small(int.ilog2() as i32)),
            },
            (Op::Size, &[value]) => self.size(value).map(|size| self.int(size as i64)),
            (Op::Empty, &[value]) => self.size(value).map(|size| int(size == 0)),
            (Op::Foreach | Op::Filter | Op::Sort | Op::Foldl, _) => {
                self.iterate(op, ty, args, site)?
            }
            (Op::Range | Op::Through, _) => self.range(args, site)?,
            (Op::ListSplat, &[value, count]) => self.splat(value, count, site)?,
            (
                Op::Head
                | Op::Tail
                | Op::Element
                | Op::Slice
                | Op::ListConcat
                | Op::ListRemove
                | Op::ListFlatten,
                _,
            ) => self.fold_list(op, args, site)?,
            (
                Op::Con
                | Op::MakeDag
                | Op::GetDagOperator
                | Op::GetDagOpName
                | Op::GetDagArg
                | Op::GetDagName
                | Op::SetDagOperator
                | Op::SetDagOpName
                | Op::SetDagArg
                | Op::SetDagName,
                _,
            ) => self.fold_dag(op, ty, args, site)?,
            _ => self.fold_text(op, ty, args, site)?,
        })
    }

    fn key(&self, value: Value) -> Option<Key> {
        let def = || value.as_def().map(Key::Def);
        value
            .as_symbol()
            .map(Key::Text)
            .or_else(def)
            .or_else(|| self.db.as_int(value).map(Key::Int))
    }

    fn order(&self, args: &[Value]) -> Option<Ordering> {
        match (self.key(args[0])?, self.key(args[1])?) {
            (Key::Int(left), Key::Int(right)) => Some(left.cmp(&right)),
            (Key::Text(left), Key::Text(right)) => {
                Some(self.db.text(left).cmp(self.db.text(right)))
            }
            _ => None,
        }
    }

    fn size(&self, value: Value) -> Option<usize> {
        let of_list = || self.db.as_list(value).map(<[_]>::len);
        let of_dag = || self.db.as_dag(value).map(|dag| dag.values.len());
        self.db.as_str(value).map(str::len).or_else(of_list).or_else(of_dag)
    }

    fn cond(&mut self, cases: &[Value], ty: Type, site: Site) -> Folded {
        for case in cases.chunks(2) {
            match self.db.as_bool(case[0]) {
                Some(true) => return Ok(Some(self.convert(case[1], ty)?.unwrap_or(case[1]))),
                Some(false) => {}
                None => return Ok(None),
            }
        }
        Err(self.fault(site, "no condition of this !cond holds"))
    }

    /// The record that is being completed, if any.
    fn completing(&self) -> Option<RecordId> {
        self.subjects.last()?.id
    }

    /// A def can name itself, but only in its last pass.
    fn find_def(&self, name: Symbol, is_final: bool) -> Option<RecordId> {
        let is_named = |&id: &RecordId| is_final && self.db.record(id).name == Value::string(name);
        self.db.defs.get(&name).copied().or_else(|| self.completing().filter(is_named))
    }

    #[inline]
    pub(super) fn field_of(&mut self, record: Value, name: Value, site: Site) -> Folded {
        let (Some(id), Some(name)) = (record.as_def(), name.as_symbol()) else { return Ok(None) };
        match self.db.field_by_symbol(id, name) {
            Some(value) if self.completing() != Some(id) => Ok(value.is_known().then_some(value)),
            found => {
                let (record, name) = (self.db.name(id), self.db.text(name));
                let message = match found {
                    Some(_) => format!("'{record}' cannot read its own field as '{record}.{name}'"),
                    None => format!("'{record}' has no field '{name}'"),
                };
                Err(self.fault(site, message))
            }
        }
    }

    fn fold_cast(&mut self, value: Value, ty: Type, is_final: bool, site: Site) -> Folded {
        if ty == Type::STRING {
            if let Some(id) = value.as_def() {
                return Ok(self.db.record(id).name.as_symbol().map(Value::string));
            }
            if let Some(int) = self.db.as_int(value) {
                return Ok(Some(self.string(&int.to_string())));
            }
        }
        let Some(name) = value.as_symbol().filter(|_| self.db.classes_of(ty).is_some()) else {
            return self.convert(value, ty);
        };
        match self.find_def(name, is_final) {
            Some(id) if self.db.is_subtype(self.db.shape(id).ty, ty) => {
                self.mention_cast(site, id);
                Ok(Some(Value::def(id)))
            }
            None if !is_final => Ok(None),
            found => Err(self.bad_cast(name, found, ty, site)),
        }
    }

    #[cold]
    fn bad_cast(&mut self, name: Symbol, found: Option<RecordId>, ty: Type, site: Site) -> Failed {
        let (text, wanted) = (self.db.text(name), self.type_text(ty));
        let error = |message| Diagnostic::new(Severity::Error, self.db.places.span(site), message);
        let error = match found {
            Some(id) => error(format!("cannot cast {} to {wanted}", self.describe(Value::def(id)))),
            None if self.broken.hides(text) => return self.repeated(),
            None => {
                let error = error(format!("there is no record '{text}' to cast to {wanted}"));
                let is_repeated =
                    error.span.is_some_and(|span| self.reported.iter().any(|it| it.0 == span));
                let defs = self.db.defs().take_while(|_| !is_repeated);
                let fitting = defs.filter(|&id| self.db.is_subtype(self.db.shape(id).ty, ty));
                error.with_suggestion(text, fitting.map(|id| self.db.name(id)))
            }
        };
        self.fault_with(error)
    }

    fn is_a(&self, value: Value, wanted: Type) -> Option<bool> {
        let ty = self.db.type_of(value);
        if self.db.is_convertible(ty, wanted) {
            return Some(true);
        }
        // A record that is not known yet may turn out to be of more classes.
        let may_become = self.db.classes_of(wanted).is_some() && !value.is_known();
        (ty != Type::UNTYPED && !may_become).then_some(false)
    }

    fn range(&mut self, args: &[Value], site: Site) -> Folded {
        let ints: Option<Vec<_>> =
            args.iter().map(|&it| self.db.terms.as_int(it).map(i128::from)).collect();
        let (start, end, step) = match ints.as_deref() {
            Some([_, _, 0]) => return Err(self.fault(site, "the step of !range cannot be 0")),
            Some(&[start, end, step]) => (start, end, step),
            Some(&[first, last]) if first <= last => (first, last + 1, 1),
            Some(&[first, last]) => (first, last - 1, -1),
            _ => return Ok(None),
        };
        let distance = ((end - start) * step.signum()).max(0).unsigned_abs();
        let count = self.check_length(distance.div_ceil(step.unsigned_abs()), site)?;
        let ints: Vec<_> =
            (0..count).map(|index| self.int((start + step * index as i128) as i64)).collect();
        self.list(&ints, Type::INT, site).map(Some)
    }

    fn splat(&mut self, value: Value, count: Value, site: Site) -> Folded {
        let Some(count) = self.db.terms.as_int(count).filter(|_| value != Value::UNSET) else {
            return Ok(None);
        };
        let Ok(count) = count.try_into() else {
            return Err(self.fault(site, format!("!listsplat cannot make {count} copies")));
        };
        let copies = vec![value; self.check_length(count, site)?];
        self.list(&copies, self.db.type_of(value), site).map(Some)
    }

    fn fold_list(&mut self, op: Op, args: &[Value], site: Site) -> Folded {
        let db = &self.db;
        let (Some(list), Some(mut element)) =
            (db.as_list(args[0]), db.element_type(db.type_of(args[0])))
        else {
            return Ok(None);
        };
        let at = |index: Value| list.get(usize::try_from(index.as_small()?).ok()?).copied();
        let other = args.get(1).and_then(|&other| db.as_list(other));
        let mut work = 0;
        let elements: Option<Values> = match op {
            Op::Head => return Ok(list.first().copied()),
            Op::Element => return Ok(at(args[1])),
            Op::Tail => list.get(1..).map(Values::from_slice),
            Op::Slice => other.and_then(|indices| indices.iter().copied().map(at).collect()),
            Op::ListConcat => other.map(|other| list.iter().chain(other).copied().collect()),
            Op::ListRemove => other.map(|other| {
                work = 4 * (list.len() + other.len());
                let unwanted: FxHashSet<_> = other.iter().filter_map(|&it| self.key(it)).collect();
                let stays = |&it: &Value| self.key(it).is_none_or(|key| !unwanted.contains(&key));
                list.iter().copied().filter(stays).collect()
            }),
            _ => {
                let Some(inner) = db.element_type(element) else { return Ok(Some(args[0])) };
                (element, work) = (inner, list.len());
                let lists: Option<Vec<_>> = list.iter().map(|&it| db.as_list(it)).collect();
                lists.map(|lists| lists.concat().into())
            }
        };
        self.spend(work)?;
        elements.map(|elements| self.list(&elements, element, site)).transpose()
    }

    /// `body` with the variables of an iteration replaced.
    pub(super) fn with_items(&mut self, body: Value, items: &[(Value, Value)]) -> Eval<Value> {
        self.spend(4)?;
        let items: Bindings =
            items.iter().filter_map(|&(name, it)| Some((name.as_symbol()?, it))).collect();
        let kinds =
            items.iter().fold(Needs::ITEM, |kinds, &(name, _)| self.kinds_named(name, kinds));
        let mut pass = self.substitution(kinds, items);
        self.resolve(body, &mut pass)
    }

    #[inline(never)]
    fn iterate(&mut self, op: Op, ty: Type, args: &[Value], site: Site) -> Folded {
        let Some(list) = self.open(args[1], Op::List) else {
            let is_dag = op == Op::Foreach && self.op_of(args[1]) == Some(Op::Dag);
            return is_dag.then(|| self.map_dag(args[0], args[1], args[2], site)).transpose();
        };
        if let &[mut total, _, total_name, item_name, body] = args {
            for item in list {
                total = self.with_items(body, &[(total_name, total), (item_name, item)])?;
            }
            return Ok(Some(total));
        }
        if op == Op::Sort {
            return self.sorted(&list, ty, args, site);
        }
        let mut results = Values::new();
        for item in list {
            let result = self.with_items(args[2], &[(args[0], item)])?;
            match (op, self.db.as_bool(result)) {
                (Op::Foreach, _) => results.push(result),
                (_, Some(stays)) => results.extend(stays.then_some(item)),
                (_, None) => return Ok(None),
            }
        }
        let Some(element) = self.db.element_type(ty) else { return Ok(None) };
        self.list(&results, element, site).map(Some)
    }

    /// Elements with equal keys keep their order.
    fn sorted(&mut self, list: &[Value], ty: Type, args: &[Value], site: Site) -> Folded {
        self.spend(list.len() * list.len().max(1).ilog2() as usize)?;
        let mut keyed = Vec::with_capacity(list.len());
        for &item in list {
            let key = self.with_items(args[2], &[(args[0], item)])?;
            match self.key(key) {
                Some(Key::Int(int)) => keyed.push((int, None, item)),
                Some(Key::Text(text)) => keyed.push((0, Some(text), item)),
                _ if key.is_known() => {
                    let (item, key) = (self.db.brief(item), self.db.brief(key));
                    return Err(
                        self.fault(site, format!("cannot sort '{item}' by the key '{key}'"))
                    );
                }
                _ => return Ok(None),
            }
        }
        keyed.sort_by_key(|&(int, text, _)| (int, text.map(|text| self.db.text(text))));
        let items: Values = keyed.into_iter().map(|(.., item)| item).collect();
        let Some(element) = self.db.element_type(ty) else { return Ok(None) };
        self.list(&items, element, site).map(Some)
    }
}

fn same_kind(left: &Key, right: &Key) -> bool {
    std::mem::discriminant(left) == std::mem::discriminant(right)
}

fn arithmetic(op: Op, left: i64, right: i64) -> Result<i64, String> {
    Ok(match op {
        Op::Add => left.wrapping_add(right),
        Op::Sub => left.wrapping_sub(right),
        Op::Mul => left.wrapping_mul(right),
        Op::And => left & right,
        Op::Or => left | right,
        Op::Xor => left ^ right,
        Op::Div if right == 0 => return Err("division by zero".to_owned()),
        Op::Div => left.checked_div(right).ok_or("the quotient does not fit in 64 bits")?,
        _ if !(0..64).contains(&right) => {
            return Err(format!("cannot shift by {right}: it must be 0 to 63"));
        }
        Op::Shl => left << right,
        Op::Sra => left >> right,
        _ => (left as u64 >> right) as i64,
    })
}
