//! Past each limit, the error names it and the place; nothing overflows the stack.

use libtest_mimic::Trial;

use crate::{load_text, messages, printed, trial};

const DEEP: usize = 31_000;

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

pub fn trials() -> Vec<Trial> {
    let nesting = "nesting is too deep: the limit is 1000 levels";
    let fold = |start: &str, count: usize, body: &str| {
        format!("def op; defvar x = !foldl({start}, !range({count}), all, it, {body});")
    };
    let cases = [
        (
            "brackets",
            format!("def op; defvar x = {}op{};", "(op ".repeat(DEEP), ")".repeat(DEEP)),
            nesting,
        ),
        ("statements", format!("{}def A;", "if 1 then ".repeat(1001)), nesting),
        ("computed dag", fold("(op)", DEEP, "(op all)"), nesting),
        ("shared parts", fold("(op)", 99, "(op all, all)"), "over the limit of 16777216 parts"),
        ("string", fold("\"xxxx\"", 99, "all # all"), "over the limit of 16 MB"),
        (
            "range",
            "foreach i = 0...0xFFFFFFFF in def;".into(),
            "4294967296 elements, over the limit of 2000000",
        ),
        ("splat", "defvar x = !listsplat(0, 9999999999);".into(), "over the limit of 2000000"),
        ("width", "def { bits<9999999999> b; }".into(), "outside the limit of 0 to 65536"),
        (
            "pastes",
            format!("class C<string s> {{ string t = s{}; }}", "#s".repeat(DEEP)),
            "the limit is 20000 levels",
        ),
        (
            "fields",
            format!(
                "def {{ {} {} }}",
                numbered(DEEP + 1, |n| format!("int f{n};")),
                numbered(DEEP, |n| format!("let f{n} = !add(f{}, 1);", n + 1))
            ),
            "the limit is 60000 levels",
        ),
        (
            "recursion in deep operators",
            format!(
                "class C<int n> {{ int v = {}C<!add(n, 1)>.v{}; }} def : C<0>;",
                "!not(".repeat(900),
                ")".repeat(900)
            ),
            "the limit is 60000 levels",
        ),
        (
            "diamonds",
            "class C0;".to_owned()
                + &numbered(99, |n| {
                    format!("class L{n} : C{0}; class R{n} : C{0}; class C{n} : L{n}, R{n};", n - 1)
                }),
            "over the limit of 10000 superclasses",
        ),
        ("errors", "def : Missing;".repeat(200), "stopped after 100 errors"),
    ];
    let mut trials: Vec<_> = cases
        .into_iter()
        .map(|(name, text, wanted)| {
            trial(format!("limits/{name}"), move || {
                let messages = messages(&load_text("big.td", text));
                assert!(messages.contains(wanted) && messages.contains("big.td:1:"), "{messages}");
            })
        })
        .collect();
    trials.push(trial("limits/just within", || {
        let text = format!(
            "class C<int n> {{ int v = !if(n, !add(C<!sub(n, 1)>.v, 1), 0); }}
             def op : C<9000> {{ dag d = {}1{}; }}",
            "(? ".repeat(990),
            ")".repeat(990)
        );
        assert!(
            isel_dsl::limits::on_large_stack(|| printed(&load_text("big.td", text), false))
                .contains("int v = 9000;")
        );
    }));
    trials
}
