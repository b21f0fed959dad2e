//! Inputs that would grow without bound end in a message that names the limit.

use libtest_mimic::Trial;

use crate::{expand_text, trial};

/// `g0`, and `count` more fragments that are each `body` over the one before.
fn tower(count: usize, body: &str) -> String {
    let fragment = |n: usize| {
        format!(
            "def g{n} : PatFrags<(ops node:$a), [{}]>;\n",
            body.replace('F', &format!("g{}", n - 1))
        )
    };
    let fragments: String = (1..=count).map(fragment).collect();
    format!(
        "def g0 : PatFrag<(ops node:$a), (abs $a)>;\n{fragments}def : Pat<(g{count} i32:$a), (COPY $a)>;"
    )
}

pub fn trials() -> Vec<Trial> {
    let deep = format!("def : Pat<{}i32:$a{}, (COPY $a)>;", "(abs ".repeat(500), ")".repeat(500));
    let sum =
        (0..20).fold("i32:$a".to_owned(), |tree, n| format!("(mulhs (shl $a, (i32 {n})), {tree})"));
    let cases = [
        ("nesting", deep, "nests more than 200 deep"),
        ("nesting of fragments", tower(400, "(abs (F $a))"), "nests more than 200 deep"),
        ("nodes", tower(40, "(sub (F $a), (F $a))"), "more than 2000 nodes"),
        ("alternatives", tower(12, "(abs (F $a)), (ctpop (F $a))"), "more than 1000 alternatives"),
        ("variants", format!("def : Pat<{sum}, (COPY $a)>;"), "more than 10000 commuted"),
    ];
    let check = |(name, text, expected): (&str, String, &'static str)| {
        trial(format!("limit on {name}"), move || {
            let messages = expand_text(&text).err().expect("there is no error");
            assert!(messages.contains(expected), "{messages}");
        })
    };
    cases
        .into_iter()
        .map(check)
        .chain([trial("nested defaults are built once", nested_defaults)])
        .collect()
}

fn nested_defaults() {
    let level = |n: usize| {
        format!(
            "def d{n} : OperandWithDefaultOps<i32, (ops (I{}))>; def I{n} : Inst<(outs GPR:$r), (ins d{n}:$a, d{n}:$b)>;",
            n - 1
        )
    };
    let levels: String = (1..=40).map(level).collect();
    let text =
        format!("def I0 : Inst<(outs GPR:$r), (ins)>; {levels} def : Pat<(i32 (undef)), (I40)>;");
    let patterns = expand_text(&text).unwrap_or_else(|messages| panic!("{messages}")).patterns;
    assert_eq!(patterns.recipes[0].steps.len(), 41);
}
