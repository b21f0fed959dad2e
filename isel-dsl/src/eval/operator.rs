//! What each bang operator takes and gives.

use std::ops::RangeInclusive;

use super::convert::Values;
use super::report::all;
use super::scope::FrameKind;
use super::{Eval, Evaluator};
use crate::records::Value;
use crate::records::op::Op;
use crate::records::term::{Needs, Site};
use crate::records::types::{Kind, Type};
use crate::syntax::ast::{Expr, ExprKind, Name, Operation, TypeKind};

fn operand_counts(op: Op) -> RangeInclusive<usize> {
    use Op::*;
    match op {
        Instances => 0..=1,
        Cast | Empty | Exists | GetDagOperator | GetDagOpName | Head | Initialized | IsA
        | ListFlatten | LogTwo | Not | Repr | Size | Tail | ToLower | ToUpper => 1..=1,
        Range => 1..=3,
        Find | Substr => 2..=3,
        Add | And | Con | Cond | ListConcat | Mul | Or | StrConcat | Xor => 2..=usize::MAX,
        Filter | Foreach | If | MakeDag | SetDagArg | SetDagName | Sort | Subst => 3..=3,
        Foldl => 5..=5,
        _ => 2..=2,
    }
}

/// The result of the operators that are held to the type their place expects.
fn checked_result(op: Op) -> Option<Type> {
    use Op::*;
    Some(match op {
        Add | And | Div | Find | Mul | Or | Shl | Sra | Srl | Sub | Xor => Type::INT,
        Eq | Ge | Gt | Le | Lt | Match | Ne => Type::BIT,
        GetDagName | Interleave | StrConcat | Substr => Type::STRING,
        Con | SetDagOperator | SetDagOpName => Type::DAG,
        _ => return None,
    })
}

impl Evaluator<'_> {
    pub(super) fn operation(&mut self, call: &Operation, expected: Option<Type>) -> Eval<Value> {
        let Operation { op, span, ref args, .. } = *call;
        let counts = operand_counts(op);
        if !counts.contains(&args.len()) {
            let wanted = match counts.into_inner() {
                (1, 1) => "1 operand".to_owned(),
                (least, usize::MAX) => format!("at least {least} operands"),
                (least, most) if least == most => format!("{least} operands"),
                (least, most) => format!("{least} to {most} operands"),
            };
            return Err(
                self.error(span, format!("{} takes {wanted}, not {}", op.bang(), args.len()))
            );
        }
        let stated = self.stated_type(call)?;
        if op == Op::Cast {
            self.mention_new_cast(span, args[0].span);
        }
        let result = if op == Op::GetDagArg { Some(stated) } else { checked_result(op) };
        if let Some((result, expected)) = result.zip(expected)
            && !self.db.is_convertible(result, expected)
        {
            let (expected, result) = (self.type_text(expected), self.type_text(result));
            return Err(
                self.error(span, format!("expected {expected}, but {} gives {result}", op.bang()))
            );
        }
        let (ty, mut operands) = match result {
            Some(result) => (result, self.operands_of_fixed(op, args)?),
            None => self.operands_of_varying(call, stated, expected)?,
        };
        let site = self.db.places.site(span);
        if op != Op::Cond && *operand_counts(op).end() == usize::MAX {
            let last = operands.pop().expect("there are two or more");
            return operands
                .iter()
                .try_rfold(last, |rest, &it| self.apply(op, ty, &[it, rest], site));
        }
        self.apply(op, ty, &operands, site)
    }

    /// The type between `<` and `>`.
    fn stated_type(&mut self, call: &Operation) -> Eval<Type> {
        let bang = call.op.bang();
        let needs_one =
            matches!(call.op, Op::Cast | Op::IsA | Op::Exists | Op::Instances | Op::GetDagArg);
        let Some(name) = &call.ty else {
            let missing = || format!("{bang} needs a type, as in '{bang}<Class>(…)'");
            return if needs_one {
                Err(self.error(call.span, missing()))
            } else {
                Ok(Type::ANY_RECORD)
            };
        };
        let ty = self.type_named(name)?;
        let mistake = match (call.op, &name.kind) {
            (_, TypeKind::Named("code")) => {
                "an operator cannot take the type 'code': write 'string'".to_owned()
            }
            (Op::GetDagOperator, _) if self.db.classes_of(ty).is_some() => return Ok(ty),
            (Op::GetDagOperator, _) => "!getdagop takes a class as its type".to_owned(),
            _ if needs_one => return Ok(ty),
            _ => format!("{bang} takes no type"),
        };
        Err(self.error(name.span, mistake))
    }

    /// An operand whose type must pass `test`.
    fn operand(
        &mut self,
        expr: &Expr,
        expected: Option<Type>,
        wanted: &str,
        test: impl Fn(&mut Self, Type) -> bool,
    ) -> Eval<Value> {
        let value = self.value(expr, expected)?;
        if test(self, self.db.type_of(value)) {
            Ok(value)
        } else {
            Err(self.mismatch(expr.span, wanted, value))
        }
    }

    /// An operand of one of these types.
    fn one_of(&mut self, expr: &Expr, wanted: &str, types: &[Type]) -> Eval<Value> {
        self.operand(expr, None, wanted, |_, ty| types.contains(&ty))
    }

    /// An operand that converts to one of these types.
    fn like_one_of(&mut self, expr: &Expr, wanted: &str, types: &[Type]) -> Eval<Value> {
        self.operand(expr, None, wanted, |this, ty| {
            types.iter().any(|&it| this.db.is_convertible(ty, it))
        })
    }

    fn typed(&mut self, expr: &Expr, expected: Option<Type>) -> Eval<Value> {
        self.operand(expr, expected, "a value that has a type", |_, ty| ty != Type::UNTYPED)
    }

    fn list_operand(&mut self, expr: &Expr, expected: Option<Type>) -> Eval<Value> {
        self.operand(expr, expected, "a list", |this, ty| this.db.element_type(ty).is_some())
    }

    /// An operand that has a type in common with `ty`, and that type.
    fn alike(&mut self, expr: &Expr, ty: Type) -> Eval<(Value, Type)> {
        let value = self.value(expr, Some(ty))?;
        match self.db.common_type(ty, self.db.type_of(value)) {
            Some(common) => Ok((value, common)),
            None => Err(self.mismatch(expr.span, &self.type_text(ty), value)),
        }
    }

    /// The operands of an operator whose result has one type.
    fn operands_of_fixed(&mut self, op: Op, args: &[Expr]) -> Eval<Values> {
        const TEXT: &[Type] = &[Type::STRING, Type::UNTYPED];
        const NUMBER: &[Type] = &[Type::INT, Type::UNTYPED];
        const KEY: &[Type] = &[Type::INT, Type::STRING];
        if matches!(op, Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge) {
            let left = match op {
                Op::Eq | Op::Ne => {
                    let types = [Type::INT, Type::STRING, Type::ANY_RECORD];
                    self.like_one_of(&args[0], "a number, a string or a record", &types)?
                }
                _ => self.like_one_of(&args[0], "a number or a string", KEY)?,
            };
            let (right, _) = self.alike(&args[1], self.db.type_of(left))?;
            return Ok(Values::from_slice(&[left, right]));
        }
        let mut operands: Values =
            all(
                args.iter().enumerate().map(|(index, arg)| {
                    let ty = match (op, index) {
                        (Op::Substr, 0) | (Op::Find, 0 | 1) => {
                            return self.one_of(arg, "a string", TEXT);
                        }
                        (Op::Substr | Op::Find, _) => return self.one_of(arg, "an int", NUMBER),
                        (Op::Interleave, 0) => {
                            let lists = [Type::STRING, Type::INT].map(|ty| self.db.list_type(ty));
                            return self.like_one_of(arg, "a list of strings or numbers", &lists);
                        }
                        (Op::Interleave, _) => {
                            return self.one_of(arg, "a string", &[Type::STRING]);
                        }
                        (Op::GetDagArg, 1) => {
                            return self.like_one_of(arg, "a number or a name", KEY);
                        }
                        (Op::StrConcat | Op::Match, _) | (Op::SetDagOpName, 1) => Type::STRING,
                        (Op::SetDagOperator, 1) => Type::ANY_RECORD,
                        (Op::Con, _)
                        | (
                            Op::SetDagOperator | Op::SetDagOpName | Op::GetDagArg | Op::GetDagName,
                            0,
                        ) => Type::DAG,
                        _ => Type::INT,
                    };
                    self.alike(arg, ty).map(|(value, _)| value)
                }),
            )?;
        match (op, args.len()) {
            (Op::Substr, 2) => operands.push(self.int(i64::MAX)),
            (Op::Find, 2) => operands.push(Value::small(0)),
            _ => {}
        }
        Ok(operands)
    }

    /// The result type and the operands of any other operator.
    fn operands_of_varying(
        &mut self,
        call: &Operation,
        stated: Type,
        expected: Option<Type>,
    ) -> Eval<(Type, Values)> {
        let (op, args) = (call.op, &call.args[..]);
        let done = |ty, operands: &[Value]| Ok((ty, Values::from_slice(operands)));
        let tested = Value::small(stated.0 as i32);
        match op {
            Op::Cast | Op::GetDagOperator => done(stated, &[self.value(&args[0], None)?]),
            Op::Not | Op::LogTwo | Op::Initialized => {
                done(Type::INT, &[self.value(&args[0], None)?])
            }
            Op::Repr | Op::ToLower | Op::ToUpper | Op::GetDagOpName => {
                done(Type::STRING, &[self.value(&args[0], None)?])
            }
            Op::IsA => done(Type::INT, &[self.value(&args[0], None)?, tested]),
            Op::Exists => done(
                Type::INT,
                &[self.one_of(&args[0], "a record's name as a string", &[Type::STRING])?, tested],
            ),
            Op::Instances => {
                let pattern = match args {
                    [pattern] => self.one_of(pattern, "a string", &[Type::STRING])?,
                    _ => self.string(".*"),
                };
                done(self.db.list_type(stated), &[pattern])
            }
            Op::Size | Op::Empty => {
                let has_size = |this: &mut Self, ty| {
                    matches!(this.db.kind(ty), Kind::List(_) | Kind::String | Kind::Dag)
                };
                done(
                    Type::INT,
                    &[self.operand(&args[0], None, "a list, a string or a dag", has_size)?],
                )
            }
            Op::Head | Op::Tail | Op::ListFlatten => self.list_part(op, &args[0]),
            Op::ListConcat | Op::ListRemove => {
                let mut operands = Values::new();
                let mut ty = match expected.filter(|&ty| self.db.element_type(ty).is_some()) {
                    Some(ty) => ty,
                    None => {
                        operands.push(self.list_operand(&args[0], expected)?);
                        self.db.type_of(operands[0])
                    }
                };
                for arg in &args[operands.len()..] {
                    let (value, common) = self.alike(arg, ty)?;
                    operands.push(value);
                    ty = common;
                }
                Ok((ty, operands))
            }
            Op::ListSplat => {
                let operands =
                    [self.typed(&args[0], None)?, self.one_of(&args[1], "an int", &[Type::INT])?];
                let ty = self.list_type(self.db.type_of(operands[0]), call.span)?;
                if let Some(expected) = expected.filter(|&it| !self.db.is_convertible(ty, it)) {
                    let (expected, ty) = (self.type_text(expected), self.type_text(ty));
                    return Err(self.error(
                        call.span,
                        format!("expected {expected}, but !listsplat gives {ty}"),
                    ));
                }
                done(ty, &operands)
            }
            Op::Range => {
                let bounds = self.range_bounds(args)?;
                done(self.db.list_type(Type::INT), &bounds)
            }
            Op::If | Op::Cond => self.choice(call, expected),
            Op::Subst => {
                let old = self.value(&args[0], None)?;
                let operands =
                    [old, self.value(&args[1], expected)?, self.typed(&args[2], expected)?];
                done(self.db.type_of(operands[2]), &operands)
            }
            Op::MakeDag => {
                let operator = self.value(&args[0], None)?;
                let is_list =
                    |this: &mut Self, ty| matches!(this.db.kind(ty), Kind::List(_) | Kind::Untyped);
                let values = self.operand(&args[1], None, "a list", is_list)?;
                let types = [self.db.list_type(Type::STRING), Type::UNTYPED];
                let types = if values == Value::UNSET { &types[..1] } else { &types };
                done(
                    Type::DAG,
                    &[operator, values, self.one_of(&args[2], "a list<string>", types)?],
                )
            }
            Op::SetDagArg | Op::SetDagName => {
                let dag = self.value(&args[0], None)?;
                let key = self.one_of(&args[1], "an int or a name", &[Type::INT, Type::STRING])?;
                let new = match op {
                    Op::SetDagArg => self.value(&args[2], None)?,
                    _ => {
                        self.one_of(&args[2], "a string or '?'", &[Type::STRING, Type::UNTYPED])?
                    }
                };
                done(Type::DAG, &[dag, key, new])
            }
            Op::Foldl => self.foldl(args),
            Op::Sort => self.sort(args, expected),
            _ => self.foreach_or_filter(call, expected),
        }
    }

    fn list_part(&mut self, op: Op, arg: &Expr) -> Eval<(Type, Values)> {
        let list = self.list_operand(arg, None)?;
        let element = match self.db.as_list(list) {
            Some([] | [Value::UNSET, ..]) => {
                return Err(self.mismatch(arg.span, "a list that has a first element", list));
            }
            Some(&[first, ..]) => self.db.type_of(first),
            None => self.db.element_type(self.db.type_of(list)).expect("checked to be a list"),
        };
        let is_result =
            op == Op::Head || op == Op::ListFlatten && self.db.element_type(element).is_some();
        Ok((
            if is_result { element } else { self.db.list_type(element) },
            Values::from_slice(&[list]),
        ))
    }

    fn range_bounds(&mut self, args: &[Expr]) -> Eval<[Value; 3]> {
        let mut bounds = [0, 0, 1].map(Value::small);
        if let [only] = args {
            let counts =
                |this: &mut Self, ty| matches!(this.db.kind(ty), Kind::List(_) | Kind::Int);
            bounds[1] = self.operand(only, None, "a list or an int", counts)?;
            if self.db.type_of(bounds[1]) != Type::INT {
                bounds[1] = self.apply(Op::Size, Type::INT, &[bounds[1]], Site::NONE)?;
            }
        } else {
            for (bound, arg) in bounds.iter_mut().zip(args) {
                *bound = self.one_of(arg, "an int", &[Type::INT])?;
            }
        }
        Ok(bounds)
    }

    /// `!if` and `!cond`.
    fn choice(&mut self, call: &Operation, expected: Option<Type>) -> Eval<(Type, Values)> {
        let is_branch = |index: usize| if call.op == Op::If { index > 0 } else { index % 2 == 1 };
        let args = call.args.iter().enumerate();
        let operands: Values = all(args
            .clone()
            .map(|(index, arg)| self.value(arg, expected.filter(|_| is_branch(index)))))?;
        let mut common = None;
        for (index, arg) in
            args.filter(|&(index, _)| is_branch(index) && operands[index] != Value::UNSET)
        {
            let ty = self.db.type_of(operands[index]);
            let so_far = common.unwrap_or(ty);
            common = self.db.common_type(so_far, ty);
            if common.is_none() {
                let wanted = format!("{} like the branch before it", self.type_text(so_far));
                return Err(self.mismatch(arg.span, &wanted, operands[index]));
            }
        }
        let ty = common
            .ok_or_else(|| self.error(call.span, "every branch is '?', so this has no type"))?;
        Ok((ty, operands))
    }

    /// The names of `variables`, and `body` with them in scope.
    fn iteration_body(
        &mut self,
        variables: &[(&Expr, Type)],
        body: impl FnOnce(&mut Self) -> Eval<Value>,
    ) -> Eval<(Values, Value)> {
        self.scoped(FrameKind::Items, |this| {
            let mut names = Values::new();
            for &(expr, ty) in variables {
                let ExprKind::Name(text) = expr.kind else {
                    return Err(this.error(expr.span, "expected a name for the variable"));
                };
                let name = this.intern(text);
                let mut outer =
                    this.frames.iter().rev().take_while(|frame| frame.kind == FrameKind::Items);
                if outer.any(|frame| frame.names.contains_key(&name))
                    || this.open_field(name).is_some()
                {
                    return Err(this.error(expr.span, format!("'{text}' is already defined")));
                }
                let variable = this.variable(name, ty, Needs::ITEM);
                this.bind(name, Some(variable));
                this.mention_new_local(Name { text, span: expr.span });
                names.push(Value::string(name));
            }
            Ok((names, body(this)?))
        })
    }

    fn foldl(&mut self, args: &[Expr]) -> Eval<(Type, Values)> {
        let (start, list) = (self.typed(&args[0], None)?, self.list_operand(&args[1], None)?);
        let ty = self.db.type_of(start);
        let element = self.db.element_type(self.db.type_of(list)).expect("checked to be a list");
        let wanted = format!("{} like the start", self.type_text(ty));
        let (names, body) = self
            .iteration_body(&[(&args[2], ty), (&args[3], element)], |this| {
                this.one_of(&args[4], &wanted, &[ty])
            })?;
        Ok((ty, Values::from_slice(&[start, list, names[0], names[1], body])))
    }

    fn sort(&mut self, args: &[Expr], expected: Option<Type>) -> Eval<(Type, Values)> {
        let expected = expected.filter(|&ty| self.db.element_type(ty).is_some());
        let is_empty =
            matches!(&args[1].kind, ExprKind::List(elements, None) if elements.is_empty());
        let list = self.list_operand(&args[1], expected.filter(|_| is_empty))?;
        let ty = self.db.type_of(list);
        let element = self.db.element_type(ty).expect("checked to be a list");
        let is_key = |this: &mut Self, ty| {
            matches!(this.db.kind(ty), Kind::String | Kind::Int | Kind::Bit | Kind::Bits(_))
        };
        let (names, key) = self.iteration_body(&[(&args[0], element)], |this| {
            this.operand(&args[2], None, "a string or an int as the key", is_key)
        })?;
        Ok((ty, Values::from_slice(&[names[0], list, key])))
    }

    fn foreach_or_filter(
        &mut self,
        call: &Operation,
        expected: Option<Type>,
    ) -> Eval<(Type, Values)> {
        let (maps, args) = (call.op == Op::Foreach, &call.args);
        let over = self.value(&args[1], None)?;
        let over_type = self.db.type_of(over);
        let element = self.db.element_type(over_type);
        if element.is_none() && !(maps && over_type == Type::DAG) {
            return Err(self.mismatch(
                args[1].span,
                if maps { "a list or a dag" } else { "a list" },
                over,
            ));
        }
        let wanted = expected.and_then(|ty| self.db.element_type(ty));
        if let Some(expected) = expected
            .filter(|&ty| if element.is_some() { wanted.is_none() } else { ty != Type::DAG })
        {
            let result = if element.is_some() { "a list" } else { "a dag" };
            let message = format!(
                "expected {}, but {} gives {result}",
                self.type_text(expected),
                call.op.bang()
            );
            return Err(self.error(call.span, message));
        }
        let makes_list = maps && element.is_some();
        let (names, body) = self.iteration_body(
            &[(&args[0], element.unwrap_or(Type::DAG))],
            |this| match makes_list {
                true => this.typed(&args[2], wanted),
                false => this.value(&args[2], wanted.map(|_| Type::INT)),
            },
        )?;
        let ty =
            if makes_list { self.list_type(self.db.type_of(body), call.span)? } else { over_type };
        Ok((ty, Values::from_slice(&[names[0], over, body])))
    }
}
