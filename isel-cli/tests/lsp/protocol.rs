//! The server's life, and what it does with bad or outdated input.

use serde_json::{Value, json};

use crate::{MACHINE, RULES, project};

#[test]
fn the_exit_status_tells_of_a_shutdown() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let (mut client, _folder) = project();
        if shuts_down {
            assert_eq!(client.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
            assert_eq!(
                client.ask("workspace/symbol", json!({ "query": "" }))["error"]["code"],
                -32600
            );
        }
        client.tell("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn bad_messages_get_errors() {
    let (mut client, _folder) = project();
    client.write(b"nonsense\r\n\r\nContent-Length: x\r\n\r\nContent-Length: 3\r\n\r\n{\xff]");
    let refusal = client.wait(|message| message["error"].is_object());
    assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&Value::Null, &json!(-32700)));
    assert_eq!(
        client.ask("no/method", json!({}))["error"]["message"],
        "there is no method 'no/method'"
    );
    assert_eq!(client.ask("textDocument/hover", json!([1]))["error"]["code"], -32602);
    client.tell("textDocument/didChange", json!({ "textDocument": 1 }));
    let place = json!({ "textDocument": { "uri": "untitled:1" }, "position": { "line": 9, "character": 9 } });
    assert_eq!(client.ask("textDocument/hover", place).get("result"), Some(&Value::Null));
    assert!(client.at("definition", "rules.td", "Pa|ir").is_array());
}

#[test]
fn edits_of_ranges_count_in_utf16() {
    let (mut client, _folder) = project();
    client.replace("rules.td", "def A;\r\n/*😀*/def B;");
    let change = |line, start, end, text| {
        let range = json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } });
        json!({ "range": range, "text": text })
    };
    let changes =
        [change(1, 11, 11, " : Missing"), change(0, 5, 99, "A;\n"), change(7, 0, 0, "\ndef AA;")];
    let document = json!({ "uri": client.uri("rules.td"), "version": 99 });
    client.tell(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    assert_eq!(
        client.messages("rules.td"),
        ["2:14: unknown class 'Missing'", "3:4: 'AA' is already defined"]
    );
}

#[test]
fn an_outdated_edit_gets_no_messages() {
    let (mut client, _folder) = project();
    client.messages("rules.td");
    // This runs until it reaches the limit on steps, unless it is dropped.
    let slow = client
        .replace("rules.td", "foreach a = 0...99999 in foreach b = 0...99999 in assert 1, \"\";");
    client.ask(
        "textDocument/documentSymbol",
        json!({ "textDocument": { "uri": client.uri("rules.td") } }),
    );
    let version = client.replace("rules.td", RULES);
    let first = client.wait(|message| message["params"]["version"].as_i64() >= Some(slow));
    assert_eq!(
        (&first["params"]["version"], &first["params"]["diagnostics"]),
        (&json!(version), &json!([]))
    );
}

#[test]
fn every_request_is_answered_on_mangled_text() {
    const PIECES: [&str; 14] = [
        "{",
        "}",
        "<",
        "[{",
        "\"",
        "/*",
        "#",
        "\n#ifdef A\n",
        "é😀",
        "\r",
        "\0",
        ".",
        "!",
        "\u{feff}",
    ];
    let (mut client, _folder) = project();
    let mut random = fastrand::Rng::with_seed(1);
    let whole = MACHINE.replace("include \"isel/prelude.td\"", "") + RULES;
    client.open("root.td");
    client.replace("root.td", "include \"rules.td\"");
    for _ in 0..150 {
        let mut chars: Vec<_> = whole.chars().collect();
        let mut at = 0;
        for _ in 0..random.usize(1..4) {
            at = random.usize(..chars.len());
            let end = chars.len().min(at + random.usize(..6));
            chars.splice(at..end, PIECES[random.usize(..PIECES.len())].chars());
        }
        client.replace("rules.td", &String::from_iter(&chars));
        let line = chars[..at].iter().filter(|&&char| char == '\n').count() + random.usize(..2);
        let position = json!({ "line": line, "character": random.usize(..50) });
        for method in
            ["completion", "definition", "hover", "references", "documentSymbol", "formatting"]
        {
            let params = json!({
                "textDocument": { "uri": client.uri("rules.td") },
                "position": position,
                "context": { "includeDeclaration": true, "triggerKind": 1 },
                "options": { "tabSize": 2, "insertSpaces": true },
            });
            let answer = client.ask(&format!("textDocument/{method}"), params);
            assert!(answer.get("result").is_some(), "{answer}");
        }
    }
}
