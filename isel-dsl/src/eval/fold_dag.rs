//! What the operators on dags compute.

use super::convert::Values;
use super::fold::Folded;
use super::{Eval, Evaluator};
use crate::records::Value;
use crate::records::op::Op;
use crate::records::term::Site;
use crate::records::types::Type;

/// A dag to work on. The operator is at index 0 of both lists.
pub(super) struct Parts {
    pub values: Values,
    pub names: Values,
}

impl Evaluator<'_> {
    fn parts(&self, dag: Value) -> Option<Parts> {
        let operands = self.db.terms.open(dag, Op::Dag)?;
        let (values, names) = operands.split_at(operands.len() / 2);
        Some(Parts { values: Values::from_slice(values), names: Values::from_slice(names) })
    }

    pub(super) fn dag(&mut self, Parts { mut values, names }: Parts, site: Site) -> Eval<Value> {
        self.check_length(values.len() as u128, site)?;
        values.extend_from_slice(&names);
        self.node(Op::Dag, Type::DAG, &values, site)
    }

    pub(super) fn fold_dag(&mut self, op: Op, ty: Type, args: &[Value], site: Site) -> Folded {
        if op == Op::MakeDag {
            return self.make_dag(args).map(|parts| self.dag(parts, site)).transpose();
        }
        let Some(mut dag) = self.parts(args[0]) else { return Ok(None) };
        self.spend(dag.values.len() / 4)?;
        let operator = dag.values[0];
        match op {
            Op::GetDagOperator if self.db.is_subtype(self.db.type_of(operator), ty) => {
                return Ok(Some(operator));
            }
            Op::GetDagOperator => {
                let (found, wanted) = (self.describe(operator), self.type_text(ty));
                return Err(
                    self.fault(site, format!("the dag's operator is {found}, not a {wanted}"))
                );
            }
            Op::GetDagOpName => return Ok(Some(dag.names[0])),
            Op::SetDagOperator if args[1].as_def().is_some() => {
                (dag.values[0], dag.names[0]) = (args[1], Value::UNSET);
            }
            Op::SetDagOpName if args[1].as_symbol().is_some() => dag.names[0] = args[1],
            Op::SetDagOperator | Op::SetDagOpName => return Ok(None),
            Op::Con => {
                let Some(other) = self.parts(args[1]) else { return Ok(None) };
                let operators = [operator, other.values[0]];
                if operators.iter().any(|&it| it != Value::UNSET && it.as_def().is_none()) {
                    return Ok(None);
                }
                if !operators.contains(&Value::UNSET) && operators[0] != operators[1] {
                    let [left, right] = operators.map(|it| self.db.brief(it));
                    let message =
                        format!("!con cannot join dags whose operators are '{left}' and '{right}'");
                    return Err(self.fault(site, message));
                }
                for (ours, theirs) in
                    [(&mut dag.values, &other.values), (&mut dag.names, &other.names)]
                {
                    if ours[0] == Value::UNSET {
                        ours[0] = theirs[0];
                    }
                    ours.extend_from_slice(&theirs[1..]);
                }
            }
            _ => {
                let Some(index) = self.arg_index(&dag, args[1], site)? else { return Ok(None) };
                match op {
                    Op::GetDagName => return Ok(Some(dag.names[index])),
                    Op::GetDagArg => {
                        let fits = self.db.is_convertible(self.db.type_of(dag.values[index]), ty);
                        return Ok(Some(if fits { dag.values[index] } else { Value::UNSET }));
                    }
                    Op::SetDagArg => dag.values[index] = args[2],
                    _ if args[2].as_symbol().is_some() => dag.names[index] = args[2],
                    _ => dag.names[index] = Value::UNSET,
                }
            }
        }
        self.dag(dag, site).map(Some)
    }

    /// Where in [`Parts`] the argument with that number or name is.
    fn arg_index(&mut self, dag: &Parts, key: Value, site: Site) -> Eval<Option<usize>> {
        let count = dag.values.len() - 1;
        let (index, missing) = if let Some(number) = self.db.terms.as_int(key) {
            (usize::try_from(number).ok().filter(|&number| number < count), "number")
        } else if let Some(name) = key.as_symbol() {
            (dag.names[1..].iter().position(|it| it.as_symbol() == Some(name)), "named")
        } else {
            return Ok(None);
        };
        index.map(|index| Some(index + 1)).ok_or_else(|| {
            let key = self.db.brief(key);
            self.fault(site, format!("none of the dag's {count} arguments is {missing} {key}"))
        })
    }

    fn make_dag(&self, args: &[Value]) -> Option<Parts> {
        let count = self.db.as_list(args[1]).or(self.db.as_list(args[2]))?.len();
        let column = |first: Value, list: Value| {
            let mut column = Values::from_slice(&[first]);
            match self.db.as_list(list) {
                Some(list) if list.len() == count => column.extend_from_slice(list),
                None if list == Value::UNSET => column.resize(count + 1, Value::UNSET),
                _ => return None,
            }
            Some(column)
        };
        let parts =
            Parts { values: column(args[0], args[1])?, names: column(Value::UNSET, args[2])? };
        parts
            .names
            .iter()
            .all(|&it| it == Value::UNSET || it.as_symbol().is_some())
            .then_some(parts)
    }

    /// `!foreach` over a dag: `body` of each operator and leaf.
    pub(super) fn map_dag(
        &mut self,
        name: Value,
        dag: Value,
        body: Value,
        site: Site,
    ) -> Eval<Value> {
        let Some(mut parts) = self.parts(dag) else { return self.with_items(body, &[(name, dag)]) };
        self.descend(site)?;
        let mapped = parts.values.iter_mut().enumerate().try_for_each(|(index, value)| {
            *value = match index {
                0 => self.with_items(body, &[(name, *value)])?,
                _ => self.map_dag(name, *value, body, site)?,
            };
            Ok(())
        });
        self.budget.depth -= 1;
        mapped.and_then(|()| self.dag(parts, site))
    }
}
