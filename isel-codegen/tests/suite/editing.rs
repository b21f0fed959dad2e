//! A pass can change a module, and the verifier finds what it breaks.

use crate::read;
use isel_codegen::ErrorKind;
use isel_codegen::ir::{Body, Builder, Module, Op, Operand, TypeId, ValueId};
use snapbox::{assert_data_eq, str};

const LOOP: &str = "
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %next
}";

fn edited(edit: impl FnOnce(&mut Module, &mut Body)) -> Module {
    let mut module = read(LOOP);
    module.edit_body(module.definitions()[0], edit);
    module
}

fn find(body: &Body, op: Op) -> ValueId {
    body.all_instructions().find(|it| it.op == op).unwrap().id
}

#[test]
fn an_instruction_can_take_the_place_of_another() {
    let module = edited(|module, body| {
        let old = find(body, Op::Add);
        let counter = body.operands(&body[old])[0];
        let mut builder = Builder::before(module, body, old);
        let step = builder.int(TypeId::I32, -1);
        let new = builder.binary(Op::Sub, counter, step);
        body.replace_uses(old, new);
        body.remove(old);
    });
    module.verify().unwrap();
    assert_data_eq!(
        module.to_string(),
        str![[r#"
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %0, %loop ]
  %0 = sub i32 %i, -1
  %more = icmp ult i32 %0, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %0
}


"#]]
    );
}

#[test]
fn splitting_keeps_phis_right() {
    let module = edited(|_, body| {
        let tail = body.split_block(find(body, Op::Add));
        body.split_edge(tail, 0);
    });
    module.verify().unwrap();
    assert_data_eq!(
        module.to_string(),
        str![[r#"
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %1 ]
  br label %0
0:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %1, label %end
1:
  br label %loop
end:
  ret i32 %next
}


"#]]
    );
}

#[test]
fn a_clone_is_a_function_of_its_own() {
    let mut module = read(LOOP);
    let original = module.definitions()[0];
    let copy = module.clone_global(original, "f");
    module.edit_body(copy, |_, body| {
        let sum = find(body, Op::Add);
        body[sum].op = Op::Mul;
    });
    assert_eq!(module.global(copy).name.as_text(), Some("f.1"));
    let text = module.to_string();
    assert_eq!(["= add", "= mul"].map(|it| text.matches(it).count()), [1, 1]);
}

#[test]
fn the_verifier_names_what_an_edit_breaks() {
    let fault = |edit: fn(&mut Body)| {
        let error = edited(|_, body| edit(body)).verify().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidIr);
        format!("{}: {}\n", error.position().unwrap().0, error.message())
    };
    let edits: [fn(&mut Body); 5] = [
        |body| body.remove(find(body, Op::Add)),
        |body| body.remove(find(body, Op::Return)),
        |body| body.operands_mut(find(body, Op::Add))[1] = Operand::from_bits(TypeId::I1, 1),
        |body| body.add_incoming(find(body, Op::Phi), Operand::zero(TypeId::I32), body.entry()),
        |body| {
            let sum = find(body, Op::Add);
            body.remove(sum);
            body.insert_before(find(body, Op::Return), sum);
        },
    ];
    assert_data_eq!(
        edits.map(fault).concat(),
        str![[r#"
6: an operand is no value of this function
2: a block does not end in a terminator
7: expected `i32`, found `i1`
6: a `phi` has one value for each edge into its block
6: `%next` is not defined on every path to this use

"#]]
    );
}

#[test]
fn a_new_name_is_like_no_old_one() {
    let mut module =
        read("define i32 @f(i32 %x.1, i32 %x.2) {\n%a = add i32 %x.1, %x.2\nret i32 %a }");
    module.edit_body(module.definitions()[0], |_, body| body.set_name(find(body, Op::Add), "x"));
    assert!(module.to_string().contains("%x.3 = add"), "{module}");
}

#[test]
fn a_removed_global_has_no_users() {
    let mut module = read("@g = global i32 0\ndefine ptr @f() { ret ptr @g }");
    module.retain_globals(|_, global| global.as_function().is_some());
    assert!(module.verify().unwrap_err().to_string().contains("`@g` has been removed"));
}
