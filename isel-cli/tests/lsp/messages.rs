//! Errors and lints, and the roots that they come from.

use serde_json::json;

use crate::client::{Client, start};
use crate::{MACHINE, PROJECT, RULES, folder_with, project};

const NONE: [&str; 0] = [];

#[test]
fn an_unsaved_edit_of_an_included_file_reaches_the_others() {
    let (mut client, _folder) = project();
    assert_eq!(client.messages("rules.td"), NONE);
    client.open("lib/machine.td");
    client.replace("lib/machine.td", &MACHINE.replace("multiclass Pair", "multiclass Pairs"));
    assert_eq!(
        client.messages("rules.td"),
        ["1:10: unknown multiclass 'Pair'\nhelp: did you mean 'Pairs'?"]
    );
    client.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("lib/machine.td") } }),
    );
    assert_eq!(client.messages("rules.td"), NONE);
}

#[test]
fn a_lint_has_its_name_and_related_places() {
    let (mut client, _folder) = project();
    let found =
        client.edit("rules.td", &format!("{RULES}def : Pat<(sub i32:$a, i32:$b), (XOR $a, $b)>;"));
    assert_eq!((&found[0]["code"], &found[0]["severity"]), (&json!("duplicate_source"), &json!(2)));
    assert_eq!(start(&found[0]["relatedInformation"][0]["location"]["range"]), "3:0");
}

#[test]
fn a_suggestion_is_a_quick_fix_in_columns_of_utf16() {
    let (mut client, _folder) = project();
    for (text, line, column) in
        [("\u{feff}/*é😀*/\tdef A : Binery;", 0, 17), ("\r\n\r/*😀*/def A : Binery;", 2, 14)]
    {
        let found = client.edit("rules.td", text);
        let params = json!({
            "textDocument": { "uri": client.uri("rules.td") },
            "range": found[0]["range"],
            "context": { "diagnostics": found },
        });
        let actions = client.ask("textDocument/codeAction", params);
        let range = json!({
            "start": { "line": line, "character": column },
            "end": { "line": line, "character": column + 6 },
        });
        let edits = &actions["result"][0]["edit"]["changes"][client.uri("rules.td")];
        assert_eq!(*edits, json!([{ "range": range, "newText": "Binary" }]));
    }
}

#[test]
fn meanings_are_checked() {
    let (mut client, _folder) = project();
    let with = |body: &str| {
        format!("{RULES}#ifdef ISEL_VERIFY\ndef : Meaning<(SUB $a, $b), {body}>;\n#endif\n")
    };
    client.replace("rules.td", &with("(bv_sbu $a, $b)"));
    assert!(client.messages("rules.td")[0].starts_with("7:29: unknown name 'bv_sbu'"));
    assert_eq!(client.edit("rules.td", &with("(bv_sub $a, $b)")), json!([]));
    assert_eq!(start(&client.at("definition", "rules.td", "Meaning<(S|UB")[0]["range"]), "2:4");
}

#[test]
fn llvms_compile_commands_name_the_root() {
    let folder = folder_with(&[
        ("other.td", "def Other;"),
        ("target/root.td", "include \"base.td\"\ninclude \"part.td\""),
        ("target/part.td", "def A : Base;\ndef B : Missing;"),
        ("include/base.td", "class Base;"),
        ("build/tablegen_compile_commands.yml", ""),
    ]);
    let entry = |file| {
        let top = folder.path().display();
        format!(
            "--- !FileInfo:\n  filepath: \"{top}/{file}\"\n  includes: \"{top}/none;{top}/include\"\n"
        )
    };
    let list = entry("other.td") + &entry("target/root.td");
    std::fs::write(folder.path().join("build/tablegen_compile_commands.yml"), list).unwrap();
    let mut client = Client::start(folder.path(), json!({}));
    client.open("target/part.td");
    assert_eq!(client.messages("target/part.td"), ["1:8: unknown class 'Missing'"]);
}

#[test]
fn a_file_is_its_own_root_until_another_includes_it() {
    let folder = folder_with(&[
        ("part.td", "def A : Base;"),
        ("whole.td", "class Base;\ninclude \"part.td\""),
    ]);
    let mut client = Client::start(folder.path(), json!({}));
    client.open("part.td");
    assert_eq!(client.messages("part.td"), ["0:8: unknown class 'Base'"]);
    client.open("whole.td");
    assert_eq!(client.messages("part.td"), NONE);
    client.replace("whole.td", "class Base;");
    assert_eq!(client.messages("part.td"), ["0:8: unknown class 'Base'"]);
}

#[test]
fn changes_on_disk_are_read() {
    let (mut client, folder) = project();
    assert_eq!(client.messages("isel.toml"), NONE);
    let save = |client: &mut Client, name, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        client.tell(
            "textDocument/didSave",
            json!({ "textDocument": { "uri": client.uri("rules.td") } }),
        );
        client.messages(name)
    };
    assert!(
        save(&mut client, "isel.toml", &PROJECT.replace("include", "includes"))[0]
            .starts_with("3:0: unknown field")
    );
    assert_eq!(save(&mut client, "isel.toml", PROJECT), NONE);
    assert_eq!(client.messages("rules.td"), NONE);
    assert_eq!(
        save(&mut client, "lib/machine.td", &format!("{MACHINE}def A : B;")),
        ["15:8: unknown class 'B'"]
    );
    assert_eq!(save(&mut client, "lib/machine.td", MACHINE), NONE);
}
