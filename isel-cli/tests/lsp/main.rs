//! `isel lsp`, through its protocol.

#![cfg(unix)]

mod client;
mod messages;
mod protocol;
mod queries;

use client::Client;
use serde_json::json;
use tempfile::TempDir;

const MACHINE: &str = r#"include "isel/prelude.td"
def R0 : Register;
def GPR : RegisterClass<"", [i32], 32, (add R0)>;

// An instruction with two sources.
class Binary<int bytes = 4> : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a, GPR:$b);
  // In bits.
  int Width = !mul(bytes, 8);
}
multiclass Pair<SDNode operator, string name> {
  def NAME#name#_LONG : Binary<8>;
  def : Pat<(operator i32:$a, (shl i32:$b, (i32 1))), (!cast<Binary>(NAME # name # "_LONG") $a, $b)>;
}
"#;

const RULES: &str = r#"// Sums.
defm V_ : Pair<add, "ADD">;
def SUB : Binary;
def : Pat<(sub i32:$a, i32:$b), (SUB $a, $b)>;
def : Pat<(or i32:$a, i32:$b), (V_ADD_LONG $a, $b)>;
let Width = SUB.Width in def XOR : Binary;
"#;

const PROJECT: &str = "version = 1\n[[root]]\nfile = \"root.td\"\ninclude = [\"lib\"]\n";

/// The folder's name needs escapes in a URI.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("é b").tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// A project in which `rules.td`, which is not a root, is open.
fn project() -> (Client, TempDir) {
    let folder = folder_with(&[
        ("isel.toml", PROJECT),
        ("root.td", "include \"machine.td\"\ninclude \"rules.td\"\n"),
        ("lib/machine.td", MACHINE),
        ("rules.td", RULES),
    ]);
    let mut client = Client::start(folder.path(), json!({}));
    client.open("rules.td");
    (client, folder)
}
