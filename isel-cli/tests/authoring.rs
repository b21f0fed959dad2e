//! `isel.toml`, `isel fmt`, the filters, and the check of meanings.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const TARGET: &str = r#"include "isel/prelude.td"
def R0 : Register;
def GPR : RegisterClass<"", [i32], 32, (add R0)>;
class Single<SDNode operator> : PatFrag<(ops node:$a, node:$b), (operator $a, $b)> { let HasOneUse = true; }
multiclass Binary<SDNode operator> {
  def NAME : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a, GPR:$b); }
  def : Pat<(operator i32:$a, i32:$b),
            (!cast<Instruction>(NAME) $a, $b)>;
}
defm ADD : Binary<add>;
defm SUB : Binary<sub>;
def : Pat<(Single<shl> i32:$a, (i32 1)), (ADD $a, $a)>;
"#;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit code, and all that is printed.
    fn run_in(&self, within: &str, args: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
        let output =
            command.current_dir(self.0.path().join(within)).args(args.split(' ')).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    fn expect(&self, args: &str, code: i32, part: &str) -> String {
        let (found, text) = self.run_in(".", args);
        assert!(found == code && text.contains(part), "{args}: {found}: {text}");
        text
    }
}

#[test]
fn a_project_gives_roots_folders_and_macros() {
    let one = "\u{feff}version = 1\r\n[[root]]\r\nfile = 'src/a.td'\r\ninclude = ['lib']\r\ndefine = ['ON']";
    let folder = Folder::with(&[
        ("isel.toml", one),
        ("src/a.td", "class Base;\n#ifdef ON\ninclude \"part.td\"\n#endif\n"),
        ("lib/part.td", "def Found : Base;"),
        ("b.td", "def B : Missing;"),
    ]);
    folder.expect("records", 0, "def Found");
    folder.expect("records src/a.td", 0, "def Found");
    assert!(folder.run_in("lib", "records").1.contains("def Found"));
    assert_eq!(folder.expect("check lib/part.td", 0, ""), "");
    folder.write("isel.toml", &format!("{one}\n[[root]]\nfile = 'b.td'"));
    folder.expect("check", 1, "--> b.td:1:9");
    folder.expect("records", 1, "isel.toml has several roots, so name one: src/a.td, b.td");
}

#[test]
fn a_bad_project_is_an_error_with_its_place() {
    let folder = Folder::with(&[("a.td", "")]);
    folder.expect("check", 2, "name a file: there is no isel.toml here or above");
    for (text, message) in [
        ("", "isel.toml:1:1: the file must start with `version = 1`"),
        ("version = 2\nnew = 1", "isel.toml:1:11: this isel reads version 1, not 2"),
        ("version = 1\n[[root]]\nfiel = 'a.td'", "isel.toml:3:1: unknown field `fiel`"),
        ("version = 1\n[[root]]\nfile = 3", "isel.toml:3:8: invalid type: integer `3`"),
        ("version = 1\n[[root", "isel.toml:2:7: "),
    ] {
        folder.write("isel.toml", text);
        folder.expect("check a.td", 1, message);
    }
}

#[test]
fn fmt_writes_only_files_that_it_can_read() {
    let folder = Folder::with(&[("good.td", "def A;\ndef  B;"), ("bad.td", "def  C")]);
    folder.expect("fmt --check good.td", 1, "good.td:2: this is not formatted");
    assert_eq!(folder.read("good.td"), "def A;\ndef  B;");
    let errors = folder.expect("fmt bad.td none.td good.td", 1, "--> bad.td:1:7");
    assert!(errors.contains("cannot read 'none.td'"), "{errors}");
    assert_eq!([folder.read("good.td"), folder.read("bad.td")], ["def A;\ndef B;\n", "def  C"]);
    assert_eq!(folder.expect("fmt --check good.td", 0, ""), "");
}

#[test]
fn filters_pick_patterns() {
    let folder = Folder::with(&[("lib/t.td", TARGET)]);
    for (filter, roots) in [
        ("--root sub", &["sub"][..]),
        ("--inst ADD", &["shl", "add"]),
        ("--inst ADD --root add --root sub", &["add"]),
        ("--at t.td:8", &["add", "sub"]),
        ("--at ./lib/t.td:11", &["sub"]),
        ("--root mul", &[]),
    ] {
        let text = folder.expect(&format!("patterns lib/t.td --json {filter}"), 0, "");
        let found: Vec<Value> = serde_json::from_str(&text).unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it["root"].as_str().unwrap())),
            roots,
            "{filter}"
        );
    }
    let text =
        folder.expect("patterns lib/t.td --root shl", 0, "(shl:i32<Single<shl>> i32:$a, 1:i32)");
    assert_eq!(text.lines().count(), 3);
    folder.expect(
        "patterns lib/t.td --inst ADDD",
        1,
        "there is no instruction 'ADDD'; did you mean 'ADD'?",
    );
    folder.expect(
        "patterns lib/t.td --root nothing_at_all",
        1,
        "there is no node 'nothing_at_all'",
    );
    folder.expect("patterns lib/t.td --at u.td:1", 1, "the description has no file 'u.td'");
    folder.expect("patterns lib/t.td --at t.td", 2, "expected a file and a line");
}

#[test]
fn records_prints_one_def() {
    let folder = Folder::with(&[("t.td", "class C { int N = 1; }\ndef One : C;\ndef Two;")]);
    assert_eq!(
        folder.expect("records t.td --def One", 0, ""),
        "def One {\t// C\n  int N = 1;\n}\n"
    );
    let found: Value =
        serde_json::from_str(&folder.expect("records t.td --def One --json", 0, "")).unwrap();
    assert_eq!((found.as_object().unwrap().len(), &found["One"]["N"]), (1, &json!(1)));
    folder.expect("records t.td --def one", 1, "there is no def 'one'; did you mean 'One'?");
}

#[test]
fn check_reads_the_meanings() {
    let folder = Folder::with(&[]);
    for (body, code, message) in [
        ("(bv_sub $a, $b)", 0, ""),
        ("(bv_sbu $a, $b)", 1, "unknown name 'bv_sbu'"),
        ("(bv_sub $a, $c)", 1, "$c"),
        ("(bv_sub $a, (bv_zext $b, 8))", 1, "bits"),
    ] {
        folder.write(
            "t.td",
            &format!("{TARGET}#ifdef ISEL_VERIFY\ndef : Meaning<(SUB $a, $b), {body}>;\n#endif\n"),
        );
        let text = folder.expect("check t.td", code, message);
        assert_eq!(text.contains("t.td:14:"), code == 1, "{text}");
    }
}

#[test]
fn the_steps_of_add_an_instruction_give_a_formatted_pattern_with_a_meaning() {
    let (top, folder) =
        (std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), Folder::with(&[]));
    let page =
        fs::read_to_string(top.join("docs/add-an-instruction.md")).unwrap().replace("\r\n", "\n");
    let blocks: Vec<_> =
        page.split("```tablegen\n").skip(1).filter_map(|it| it.split("```").next()).collect();
    let [pattern, meaning] = blocks[..] else { panic!("{blocks:?}") };
    folder.write("pattern.td", pattern);
    folder.write("meaning.td", meaning);
    folder.expect("fmt --check pattern.td meaning.td", 0, "");
    let target = top.join("patterns/amdgpu.td");
    folder.write("root.td", &format!("include {target:?}\n{pattern}{meaning}"));
    folder.expect("patterns root.td -D ISEL_VERIFY --inst V_SAD_U32", 0, "=> (V_SAD_U32:i32 ");
}
