//! What all subcommands share: options, exit codes and output files.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

fn start(folder: &Path, args: &str, input: impl AsRef<[u8]>) -> Child {
    let mut child = Command::new(env!("CARGO_BIN_EXE_isel"))
        .current_dir(folder)
        .args(args.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child
}

/// The exit code, standard output and standard error.
fn finish(child: Child) -> (i32, String, String) {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn options_take_their_value_with_or_without_a_space() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(folder.path().join("lib/a.td"), "#ifdef ON\ndef Found;\n#endif\n").unwrap();
    for args in ["records - -Ilib -DON", "records -I lib -D ON -"] {
        let (code, out, _) = finish(start(folder.path(), args, "include \"a.td\""));
        assert_eq!((code, out.ends_with("def Found {\n}\n")), (0, true), "{out}");
    }
}

#[test]
fn includes_are_found_beside_the_file_then_in_the_options_then_here() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let places = [("main/rules.td", "Beside"), ("lib/rules.td", "Option"), ("rules.td", "Here")];
    for (file, def) in places {
        fs::create_dir_all(path(file).parent().unwrap()).unwrap();
        fs::write(path(file), format!("def {def};")).unwrap();
    }
    let root = "include \"rules.td\"";
    fs::write(path("main/root.td"), root).unwrap();
    assert!(finish(start(folder.path(), "records - -I lib", root)).1.contains("def Option"));
    for (file, def) in places {
        let (_, out, errors) = finish(start(folder.path(), "records main/root.td -I lib", ""));
        assert!(out.contains(def), "{out}{errors}");
        fs::remove_file(path(file)).unwrap();
    }
    let (_, _, errors) = finish(start(folder.path(), "records main/root.td -I lib", ""));
    assert!(errors.contains("searched in: main, lib, ."), "{errors}");
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused() {
    let (code, _, errors) = finish(start(Path::new("."), "records -", "include \"/dev/zero\""));
    assert!(code == 1 && errors.contains("not a regular file\n --> <stdin>:1:9"), "{errors}");
    for file in ["-", "/dev/zero"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
        command.args(["records", file]).stdin(fs::File::open("/dev/zero").unwrap());
        let errors = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(errors.contains(": it is over the limit of 64 MB"), "{errors}");
    }
}

#[test]
fn files_are_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args, input| finish(start(folder.path(), args, input));
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("a b.td"), "def Good;").unwrap();
    assert_eq!(run("records - -o out -d deps", "include \"a b.td\"").0, 0);
    assert_eq!(read("deps"), "out: a\\ b.td\n");

    let (code, _, errors) = run("records - -o out -d deps", "def Bad : Missing;");
    assert!(code == 1 && errors.contains("<stdin>:1:11"), "{errors}");
    let (code, _, errors) = run("records - -o no/out -d deps", "def Other;");
    assert!(code == 1 && errors.starts_with("error: cannot write 'no/out'"), "{errors}");
    assert!(read("out").contains("def Good"));
    assert_eq!(read("deps"), "out: a\\ b.td\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn no_file_that_was_read_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("root.td", "include \"part.td\""), ("part.td", "def Part;")];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (args, message) in [
        ("records root.td -o root.td", "'root.td': it is also an input"),
        ("records root.td -o ./part.td", "'./part.td': it is also an input"),
        ("records root.td -o out -d part.td", "'part.td': it is also an input"),
        ("records root.td -o out -d ./out", "it is named for two outputs"),
    ] {
        let (code, _, errors) = finish(start(folder.path(), args, ""));
        assert!(code == 1 && errors.contains(message), "{args}: {errors}");
    }
    for (name, text) in files {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn wrong_usage_is_told_from_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    for (args, wanted, message) in [
        ("records", 2, "<FILE>"),
        ("records a.td -d deps", 2, "-o <FILE>"),
        ("check a.td --allow hiden_pattern", 2, "similar value exists: 'hidden_pattern'"),
        ("records a.td", 1, "cannot read 'a.td'"),
        ("records - -D 1st", 1, "'1st' cannot be the name of a macro"),
    ] {
        let (code, _, errors) = finish(start(folder.path(), args, ""));
        assert!(code == wanted && errors.contains(message), "{args}: {code}, {errors}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = start(Path::new("."), "records -", "foreach i = 0...20000 in def;");
    drop(child.stdout.take());
    assert_eq!(finish(child), (0, String::new(), String::new()));
}

#[test]
fn the_parts_of_an_operand_can_be_named_tied_and_filled_by_a_complex_pattern() {
    let source = r#"include "isel/prelude.td"
        def R0 : Register;
        def GPR : RegisterClass<"", [i32], 32, (add R0)>;
        def pair : Operand<i32> { let MIOperandInfo = (ops i32imm:$low, i32imm:$high); }
        def Address : ComplexPattern<i32, 3, "address">;
        def LOAD : Instruction {
          let OutOperandList = (outs GPR:$d);
          let InOperandList = (ins GPR:$base, (pair $first, $second):$both);
          let Constraints = "$d = $second, $d = $both.low";
        }
        def : Pat<(i32 (load (Address pair:$both, GPR:$base))), (LOAD $base, pair:$both)>;"#;
    let (code, out, errors) = finish(start(Path::new("."), "table -", source));
    assert!(code == 0 && out.contains("LOAD"), "{out}{errors}");
}

/// Over LLVM's rules, where a transform of a register is a lint that denies.
const DENIED: &str = r#"include "isel/types.td"
include "isel/nodes.td"
include "isel/machine.td"
include "isel/patterns.td"
def R0 : Register;
def GPR : RegisterClass<"", [i32], 32, (add R0)>;
def LI : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins i32imm:$k); }
def Negate : SDNodeXForm<imm, [{ return -Imm; }]>;
def : Pat<(ctpop i32:$a), (LI (Negate $a))>;
"#;

#[test]
fn a_lint_that_denies_stops_check_and_generate() {
    let run = |args| finish(start(Path::new("."), args, DENIED));
    for args in ["check -", "generate -", "generate - --allow unused_fragment"] {
        let (code, out, errors) = run(args);
        assert!(errors.starts_with("error[transform_on_register]"), "{args}: {errors}");
        assert_eq!((code, &*out), (1, ""), "{args}");
    }
    for args in [
        "records -",
        "patterns -",
        "generate - --allow all",
        "check - --allow transform_on_register",
    ] {
        let (code, _, errors) = run(args);
        assert_eq!((code, &*errors), (0, ""), "{args}");
    }
}

#[test]
fn warnings_fail_only_when_denied() {
    let input = "include \"isel/prelude.td\"\ndef spare : PatFrag<(ops node:$a), (add $a, $a)>;";
    let (warning, error) = ("warning[unused_fragment]", "error[unused_fragment]");
    for (args, wanted) in [
        ("check -", (0, warning)),
        ("generate -", (0, warning)),
        ("check - --deny-warnings", (1, warning)),
        ("check - --deny hidden_pattern", (0, warning)),
        ("check - --deny unused_fragment", (1, error)),
        ("generate - --deny all", (1, error)),
        ("generate - --deny unused_fragment --allow all", (1, error)),
        ("check - --allow unused_fragment --deny all", (0, "")),
        ("check - --allow all --deny-warnings", (0, "")),
    ] {
        let (code, _, errors) = finish(start(Path::new("."), args, input));
        assert_eq!((code, errors.split(':').next().unwrap()), wanted, "{args}");
    }
    let allowed = format!("{input} def : AllowEverywhere<[\"unused_fragment\"]>;");
    assert_eq!(finish(start(Path::new("."), "check - --deny all", &allowed)).0, 0);
}

#[test]
fn json_messages_give_a_fix_at_its_bytes_in_the_file() {
    let input = "\u{feff}class Base;\r\n/* é */ def A : Bsae;\r\n";
    let (code, _, errors) = finish(start(Path::new("."), "check - --message-format json", input));
    let message: serde_json::Value = serde_json::from_str(&errors).unwrap();
    assert_eq!((code, &message["level"]), (1, &"error".into()));
    assert!(message["rendered"].as_str().unwrap().starts_with("error: unknown class 'Bsae'"));
    let place = &message["spans"][0];
    assert_eq!([&place["line_start"], &place["column_start"], &place["column_end"]], [2, 17, 21]);
    let fix = &message["children"][0]["spans"][0];
    let [start, end] = ["byte_start", "byte_end"].map(|key| fix[key].as_u64().unwrap() as usize);
    assert_eq!((&input[start..end], &fix["suggested_replacement"]), ("Bsae", &"Base".into()));
}

#[test]
fn bytes_that_are_not_utf8_move_no_place() {
    let input = b"/* caf\xe9 \xe2\x82 */\r\n/*\xff*/ def A : Missing;";
    let (_, _, errors) = finish(start(Path::new("."), "check - --message-format json", input));
    let place = &serde_json::from_str::<serde_json::Value>(&errors).unwrap()["spans"][0];
    let [start, end] = ["byte_start", "byte_end"].map(|key| place[key].as_u64().unwrap() as usize);
    assert_eq!((&input[start..end], &place["column_start"]), (&b"Missing"[..], &15.into()));
}

#[test]
fn verify_says_that_it_needs_z3() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "include \"isel/prelude.td\"").unwrap();
    let output = command.arg("verify").arg(file.path()).env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("run `apt-get install z3`"));
}
