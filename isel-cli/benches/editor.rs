//! Times `isel lsp` on `patterns/amdgpu.td`, while one of its included files is edited.

#[path = "../tests/lsp/client.rs"]
mod client;

use std::path::Path;
use std::time::Instant;

use client::Client;
use serde_json::json;

const FILE: &str = "patterns/amdgpu/integer.td";
const MEANINGS: &str = "patterns/amdgpu/meanings/integer.td";
const USE: &str = "def Use { list<Instruction> All = [V_ADD_CO_U32]; }\n";
const RUNS: usize = 9;

/// Each run starts with an idle server.
fn time(client: &mut Client, what: &str, mut work: impl FnMut(&mut Client, usize)) {
    let run = |number| {
        client.messages(FILE);
        let start = Instant::now();
        work(client, number);
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..RUNS).map(run).collect();
    times.sort_by(f64::total_cmp);
    println!("{what:<36} median {:>4.0} ms, worst {:>4.0} ms", times[RUNS / 2], times[RUNS - 1]);
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let text = std::fs::read_to_string(root.join(FILE)).unwrap() + USE;
    let client = &mut Client::start(&root, json!({}));
    client.open(FILE);
    time(client, "messages after a mistake", |client, run| {
        assert_ne!(client.edit(FILE, &format!("{text}def : Missing{run};")), json!([]));
    });
    time(client, "messages after a valid edit", |client, run| {
        assert_eq!(client.edit(FILE, &format!("{text}def Added{run};")), json!([]));
    });
    let meanings = std::fs::read_to_string(root.join(MEANINGS)).unwrap();
    client.open(MEANINGS);
    time(client, "messages after an edit to meanings", |client, run| {
        assert_eq!(client.edit(MEANINGS, &format!("{meanings}def Meant{run};")), json!([]));
    });
    for method in ["definition", "references", "hover", "completion"] {
        time(client, method, |client, _| {
            assert!(!client.at(method, FILE, "[V_ADD_CO|_U32]").is_null())
        });
    }
    time(client, "definition right after an edit", |client, run| {
        client.replace(FILE, &format!("{text}def Other{run};"));
        assert!(client.at("definition", FILE, "[V_ADD_CO|_U32]").is_array());
    });
}
