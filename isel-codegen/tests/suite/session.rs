//! A module from the builder gets all that one from text gets.

use isel_codegen::inspect::{Coverage, Explain, Graph, Stage, inspect};
use isel_codegen::ir::{Location, Module, Op, TypeId};
use isel_codegen::legalize::Actions;
use isel_codegen::{Context, ErrorKind, Log, LogEntry, Options, Session, Target};
use isel_runtime::{CondCode, NodeSpec, Operand, Refusal, RegisterModel, Tables, Value, ValueType};
use snapbox::{assert_data_eq, str};
use std::sync::Arc;

isel_macros::patterns!("../../examples/machine.td");

struct Machine(Actions);

impl Hooks for Machine {}
impl RegisterModel for Bound<Machine> {}

impl Target for Bound<Machine> {
    fn tables(&self) -> &'static Tables<'static> {
        &TABLES
    }

    fn default_triple(&self) -> &'static str {
        "machine"
    }

    fn data_layout(&self) -> &'static str {
        "p:32:32"
    }

    fn cpu(&self) -> &str {
        "the machine"
    }

    fn actions(&self) -> &Actions {
        &self.0.0
    }

    fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        let copy = context.machine.live_in(reg::R0, RegClass::Word);
        Ok(vec![context.dag.copy_from_reg(ValueType::I32, copy, false)])
    }

    fn lower_return(&mut self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal> {
        let result = [context.dag.in_reg(reg::R0, values[0])];
        context.chain =
            context.dag.build(NodeSpec::new(node::ret, &[], &result).chain(context.chain));
        Ok(())
    }
}

fn session(options: &Options) -> Session<Bound<Machine>> {
    Session::new(Bound(Machine(Actions::for_integers(&TABLES))), options)
}

/// For each operation, a function that applies it in a loop, on a line of its own.
fn loops(operations: &[Op]) -> Module {
    let mut module = Module::new(session(&Options::default()).data_layout());
    let file = module.add_file("count.toy");
    for (&op, line) in operations.iter().zip(7..) {
        let function = module.add_function("count", TypeId::I32, &[TypeId::I32]);
        module.build(function, |builder| {
            let (entry, body, end) =
                (builder.current_block(), builder.new_block(), builder.new_block());
            builder.location = Location { file, line: 1, column: 1 };
            builder.jump(body);
            builder.switch_to(body);
            let (counter, limit, start) =
                (builder.phi(TypeId::I32), builder.argument(0), builder.int(TypeId::I32, 3));
            builder.location = Location { file, line, column: 5 };
            let next = builder.binary(op, counter, limit);
            builder.location.line = 2;
            builder.add_incoming(counter, start, entry);
            builder.add_incoming(counter, next, body);
            let more = builder.compare(CondCode::ULT, next, limit);
            builder.branch(more, body, end);
            builder.switch_to(end);
            builder.ret(Some(next));
        });
    }
    module
}

#[test]
fn a_machine_function_stands_alone() {
    let mut session = session(&Options::default());
    let [first, again] = [(); 2].map(|()| session.select(loops(&[Op::Add])).unwrap().remove(0));
    drop(session);
    first.verify(&TABLES.description).unwrap();
    assert_eq!(first.to_string(), again.to_string());
    assert_data_eq!(
        first.to_string(),
        str![[r#"
function count
bb.0: -> bb.1 (100%)
  %1:Word = COPY $R0
  %2:Word = COPY %1
  %3:Word = MOVE 3
  JUMP bb.1
bb.1: -> bb.1 (97%), bb.2 (3%)
  %0:Word = PHI %3, bb.0, %4, bb.1
  %4:Word = ADD %0, %2
  %5:Word = LESS %4, %2
  JUMP_IF %5, bb.1
  JUMP bb.2
bb.2:
  $R0 = COPY %4
  RETURN implicit $R0

"#]]
    );
}

#[test]
fn the_machine_verifier_names_what_an_edit_breaks() {
    let mut function = session(&Options::default()).select(loops(&[Op::Add])).unwrap().remove(0);
    let (entry, unwritten) =
        (function.block_ids().next().unwrap(), function.new_register(RegClass::Word));
    let sum = Operand::def(function.new_register(RegClass::Word));
    let sum = function
        .new_instruction(Inst::ADD, &[sum, Operand::input(unwritten), Operand::input(unwritten)]);
    function.block_mut(entry).instructions.insert(0, sum);
    assert_data_eq!(
        function.verify(&TABLES.description).unwrap_err().to_string(),
        str!["in bb.0, `%7:Word = ADD %6, %6`: %6 is read before it is written"]
    );
}

#[test]
fn every_function_that_fails_is_reported_at_the_front_ends_location() {
    let error =
        session(&Options::default()).select(loops(&[Op::Xor, Op::Add, Op::And])).unwrap_err();
    let places: Vec<_> = error.errors().map(|it| (it.kind(), it.path(), it.position())).collect();
    assert_eq!(
        places,
        [7, 9].map(|line| (ErrorKind::Unsupported, Some("count.toy"), Some((line, 5))))
    );
    assert_data_eq!(
        error.to_string(),
        str![[r#"
error: cannot select `@count` for the machine: no pattern matches
--> count.toy:7:5
 = note: the node is `i32 = xor i32, i32`
 = note: no pattern has `xor` at its root

error: cannot select `@count.2` for the machine: no pattern matches
--> count.toy:9:5
 = note: the node is `i32 = and i32, i32`
 = note: no pattern has `and` at its root
"#]]
    );
}

#[test]
fn inspectors_follow_a_built_module() {
    let select = |options: &Options| session(options).select(loops(&[Op::Add]));
    let (explain, _) = inspect(Explain::new(None, Some(7), false), &Options::default(), select);
    assert_data_eq!(
        explain.report("", "", true),
        str![[r#"
count.toy:7:
  Select `i32 = add i32, i32`
    won: machine.td:16
    gives `i32 = ADD i32, i32`


"#]]
    );
    let (coverage, _) = inspect(Coverage::new(false, false), &Options::default(), select);
    assert!(coverage.table("".as_ref(), false).ends_with("6 of 6 patterns fired\n"));
    let (graph, _) =
        inspect(Graph::new(Stage::Select, Some("count"), None), &Options::default(), select);
    assert!(graph.finish().unwrap().contains("JUMP_IF"));
}

#[test]
fn any_pass_can_be_printed() {
    let (log, mut options) = (Arc::new(Log::default()), Options::default());
    (options.log, options.print_after) =
        (Some(log.clone()), vec!["read".into(), "legalize".into()]);
    session(&options).select(loops(&[Op::Add])).unwrap();
    let text = |entry| if let LogEntry::Text(text) = entry { text } else { panic!("{entry:?}") };
    assert_data_eq!(
        log.take().into_iter().map(text).collect::<String>(),
        str![[r#"
; After read
define i32 @count(i32 %0) {
1:
  br label %2
2:
  %3 = phi i32 [ 3, %1 ], [ %4, %2 ]
  %4 = add i32 %3, %0
  %5 = icmp ult i32 %4, %0
  br i1 %5, label %2, label %6
6:
  ret i32 %4
}

; After legalize: @count, %1
t6: ch = bb
t1: i32 = copy_from_reg
t0: ch = entry
t2: ch = copy_to_reg i32 [t1, t0]
t3: i32 = imm 0x3
t4: ch = copy_to_reg i32 3 [t3, t0]
t5: ch = token_factor ch, ch, ch [t2, t4, t0]
t7: ch = br bb [t6, t5]
; After legalize: @count, %2
t10: ch = bb
t1: i32 = copy_from_reg
t2: i32 = copy_from_reg
t3: i32 = add i32, i32 [t1, t2]
t5: ch = cond
t6: i1 = setcc i32, i32, SETULT [t3, t2, t5]
t8: ch = bb
t0: ch = entry
t4: ch = copy_to_reg i32 [t3, t0]
t7: ch = token_factor ch, ch [t4, t0]
t9: ch = brcond i1, bb [t6, t8, t7]
t11: ch = br bb [t10, t9]
; After legalize: @count, %6
t1: i32 = copy_from_reg
t2: i32 = in_reg i32 [t1]
t0: ch = entry
t3: ch = ret i32 [t2, t0]

"#]]
    );

    options.print_after = vec!["legalise".into()];
    assert_data_eq!(
        session(&options).select(loops(&[])).unwrap_err().to_string(),
        str![[r#"
error: there is no pass `legalise`
 |
 = note: the passes are, in order: read, build, lower, legalize, late, select, emit
"#]]
    );
}
