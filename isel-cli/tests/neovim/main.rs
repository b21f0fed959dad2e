//! `isel lsp`, through a real editor. `session.lua` has the steps.

use std::process::{Command, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};

fn edits_fixes_formats_and_jumps() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    for (name, text) in [
        ("library.td", "// Any instruction.\nclass Opcode<int bytes> { int Size = bytes; }\n"),
        ("main.td", "include \"library.td\"\ndef A : Opcode<1>;\n"),
        ("session.lua", include_str!("session.lua")),
    ] {
        std::fs::write(folder.path().join(name), text)?;
    }
    let mut editor = Command::new("nvim");
    editor.args(["--headless", "--clean", "-c", "luafile session.lua"]).current_dir(&folder);
    editor.envs(
        ["XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.path())),
    );
    let output = editor.env("ISEL", env!("CARGO_BIN_EXE_isel")).stdin(Stdio::null()).output()?;
    assert_eq!(
        String::from_utf8(output.stdout)?,
        "done",
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

fn main() {
    let lacks_tool = Command::new("nvim").arg("--version").output().is_err();
    let trial = Trial::test("edits_fixes_formats_and_jumps", edits_fixes_formats_and_jumps)
        .with_ignored_flag(lacks_tool && std::env::var_os("CI").is_none());
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit();
}
