//! Jumps, hovers, symbols, completion and formatting.

use serde_json::{Value, json};
use snapbox::{assert_data_eq, str};

use crate::client::{Client, start};
use crate::{MACHINE, RULES, folder_with, project};

fn places(locations: Value) -> Vec<String> {
    let show = |it: &Value| {
        format!(
            "{}:{}",
            it["uri"].as_str().unwrap().rsplit('/').next().unwrap(),
            start(&it["range"])
        )
    };
    locations.as_array().into_iter().flatten().map(show).collect()
}

fn strings(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_kind_of_name_leads_to_its_definition() {
    let (mut client, _folder) = project();
    client.open("lib/machine.td");
    client.open("root.td");
    for (file, marked, place) in [
        ("rules.td", "Pa|ir", "machine.td:11:11"),
        ("rules.td", "Binary|;", "machine.td:5:6"),
        ("rules.td", "(|SUB $a", "rules.td:2:4"),
        ("rules.td", "V_ADD_|LONG", "rules.td:1:5"),
        ("rules.td", "let W|idth", "machine.td:9:6"),
        ("rules.td", "SUB.W|idth", "machine.td:9:6"),
        ("lib/machine.td", "!mul(b|ytes", "machine.td:5:17"),
        ("lib/machine.td", "NAME#n|ame", "machine.td:11:40"),
        ("lib/machine.td", "\"_L|ONG\"", "rules.td:1:5"),
        ("root.td", "mach|ine.td", "machine.td:0:0"),
    ] {
        assert_eq!(places(client.at("definition", file, marked)), [place], "{marked}");
    }
    assert_eq!(client.at("definition", "rules.td", "Su|ms"), Value::Null);
}

#[test]
fn a_jump_into_the_prelude_finds_a_file() {
    let (mut client, _folder) = project();
    let found = &client.at("definition", "rules.td", "(s|ub")[0];
    let text =
        std::fs::read_to_string(found["uri"].as_str().unwrap().strip_prefix("file://").unwrap())
            .unwrap();
    let line =
        text.lines().nth(found["range"]["start"]["line"].as_u64().unwrap() as usize).unwrap();
    assert!(line.starts_with("def sub "), "{line}");
}

#[test]
fn jumps_follow_edits_that_leave_nothing_to_read() {
    let (mut client, _folder) = project();
    client.messages("rules.td");
    client.edit("rules.td", &format!("[{{\n\n{RULES}"));
    assert_eq!(places(client.at("definition", "rules.td", "V_ADD_|LONG")), ["rules.td:3:5"]);
}

#[test]
fn references_include_casts_of_pasted_names() {
    let (mut client, _folder) = project();
    for marked in ["V_ADD_|LONG", "defm V|_"] {
        assert_eq!(
            places(client.at("references", "rules.td", marked)),
            ["machine.td:13:55", "rules.td:4:32"]
        );
    }
    assert_eq!(
        places(client.at("references", "rules.td", "let W|idth")),
        ["rules.td:5:4", "rules.td:5:16"]
    );
}

#[test]
fn hover_shows_comments_fields_defs_and_patterns() {
    let (mut client, _folder) = project();
    let mut hover = |marked| {
        client.at("hover", "rules.td", marked)["contents"]["value"].as_str().unwrap().to_owned()
    };
    assert_data_eq!(
        hover("defm V|_"),
        str![[r#"
// Sums.
// makes 1 def
def V_ADD_LONG : Binary;

// 1 pattern and 1 variant
// Select, complexity 11
(add:i32 i32:$a, (shl:i32 i32:$b, 1:i32))
=> (V_ADD_LONG:i32 i32:$a, i32:$b)
// Select, complexity 11, variant
(add:i32 (shl:i32 i32:$b, 1:i32), i32:$a)
=> (V_ADD_LONG:i32 i32:$a, i32:$b)
"#]]
    );
    assert_data_eq!(
        hover("d|ef : Pat<(sub"),
        str![[r#"
// 1 pattern and 0 variants
// Select, complexity 3
(sub:i32 i32:$a, i32:$b)
=> (SUB:i32 i32:$a, i32:$b)
"#]]
    );
    assert_data_eq!(
        hover("SUB.W|idth"),
        str![[r#"
// In bits.
int Width = !mul(bytes, 8)
"#]]
    );
    let class = hover("Bin|ary");
    assert!(
        class.starts_with(
            "// An instruction with two sources.\nclass Binary<int bytes = 4> : Instruction {"
        ),
        "{class}"
    );
    let def = hover("V_ADD_|LONG");
    assert!(
        def.starts_with(
            "// Sums.\n// written at machine.td:13, from rules.td:2\ndef V_ADD_LONG : Binary {"
        ),
        "{def}"
    );
    assert!(def.contains("\n  int Width = 64;\n"), "{def}");
}

#[test]
fn an_authors_text_stays_text_in_markdown() {
    let folder = folder_with(&[("a.td", "// <b> ``` </b>\ndef A;")]);
    let capabilities = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
    let mut client = Client::start(folder.path(), capabilities);
    client.open("a.td");
    let value = "````tablegen\n// <b> ``` </b>\ndef A {\n}\n````";
    assert_eq!(
        client.at("hover", "a.td", "def |A")["contents"],
        json!({ "kind": "markdown", "value": value })
    );
}

#[test]
fn symbols_outlive_a_syntax_error_and_include_pasted_names() {
    let (mut client, _folder) = project();
    let found = client.ask("workspace/symbol", json!({ "query": "vaddlong" }));
    assert_eq!(strings(&found["result"], "name"), ["V_ADD_LONG"]);
    assert_eq!(start(&found["result"][0]["location"]["range"]), "1:5");
    client.replace("rules.td", &format!("def : ;\n{MACHINE}"));
    let found = client.ask(
        "textDocument/documentSymbol",
        json!({ "textDocument": { "uri": client.uri("rules.td") } }),
    );
    let names = ["R0", "GPR", "Binary", "Width", "Pair", "NAME#name#_LONG", "def : Pat"];
    assert_eq!(strings(&found["result"], "name"), names);
}

#[test]
fn completion_fits_the_place() {
    let (mut client, _folder) = project();
    for (marked, first, absent) in [
        ("defm X : P|", "Pair", "PHI"),
        ("def X : Requires<[]>, Bina|", "Binary", "Pair"),
        ("def X : Binary { let Wi| }", "Width", "WithOperands"),
        ("defvar x = SUB.Wi|", "Width", "Weight"),
        ("class X<Binary inst> { int A = inst.Wi|; }", "Width", "Weight"),
        ("class X<int amount> : Binary<amo|", "amount", "Pair"),
        ("defvar x = !so|", "!sort", "store"),
        ("def : Pat<(add i32:$a, i32:$b), (V_AD|", "V_ADD_LONG", "SUB"),
    ] {
        client.edit("rules.td", &format!("{RULES}{}", marked.replace('|', "")));
        let labels = strings(&client.at("completion", "rules.td", marked)["items"], "label");
        assert!(
            labels[0] == first && !labels.iter().any(|it| it == absent),
            "{marked}: {labels:?}"
        );
    }
}

#[test]
fn formatting_replaces_only_lines_that_change() {
    let (mut client, _folder) = project();
    let mut format = |text| {
        client.replace("rules.td", text);
        let options = json!({ "tabSize": 8, "insertSpaces": false });
        let params =
            json!({ "textDocument": { "uri": client.uri("rules.td") }, "options": options });
        client.ask("textDocument/formatting", params)["result"].take()
    };
    let range =
        json!({ "start": { "line": 1, "character": 0 }, "end": { "line": 2, "character": 0 } });
    assert_eq!(
        format("def A;\ndef  B ;\ndef C;\n"),
        json!([{ "range": range, "newText": "def B;\n" }])
    );
    assert_eq!(format("def A;\n"), json!([]));
    assert_eq!(format("def  A"), Value::Null);
}
