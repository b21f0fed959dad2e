//! The build script. It writes patterns with random Rust, which `mod.rs` gives to both rustc and the prover.

mod expressions;

use std::fmt::Write;
use std::path::PathBuf;

use expressions::Writer;

const CASES: u64 = 300;

/// A rewrite whose tests and transform are random. The prover must foresee all that it does.
fn any_rewrite(case: u64, rust: &mut Writer) -> String {
    let operand = "let imm = dag.as_signed(dag.operand(node, 1)).unwrap(); \
                   let bits = dag.payload(dag.operand(node, 1));";
    let (outer, inner, value) = (rust.truth(1), rust.truth(2), rust.any_number(3));
    format!(
        "def outer{case} : PatFrag<(ops node:$a, node:$b), (sub $a, $b), [{{ {operand} imm & 1 == 0 || {outer} }}]>;
         def inner{case} : ImmLeaf<i32, [{{ imm & 2 == 0 || {inner} }}]>;
         def value{case} : SDNodeXForm<imm, [{{ {value} }}]>;
         def Case{case} : Rewrite<Combine, (outer{case} i32:$x, inner{case}:$k), (xor $x, (value{case} $k))>"
    )
}

/// A rewrite that is right only if a random test fails, without a panic, on one of the small constants.
fn nearly_right_rewrite(case: u64, rust: &mut Writer) -> String {
    let (constant, test) = (case % 64, rust.truth(3));
    format!(
        "def inner{case} : ImmLeaf<i32, [{{ imm == -1 || imm == {constant} && {test} }}]>;
         def Case{case} : Rewrite<Combine, (umin i32:$x, inner{case}:$k), (i32 $x)>"
    )
}

const LLVM_PRELUDE: &str = "/usr/include/llvm-19/llvm/Target/Target.td";

fn main() -> std::io::Result<()> {
    let mut text = String::from(
        "include \"isel/prelude.td\"
         def : Subtarget<\"Cpu\">;
         #ifdef ISEL_VERIFY
         def : RustSource<\"lib.rs\">;
         #endif\n",
    );
    for case in 0..CASES {
        let write = if case % 3 == 0 { nearly_right_rewrite } else { any_rewrite };
        let rewrite = write(case, &mut Writer::new(case));
        let _ = writeln!(text, "{rewrite}, Requires<[Predicate<\"subtarget.case == {case}\">]>;");
    }
    // The tests of LLVM's prelude compile only where its headers are.
    println!("cargo::rustc-check-cfg=cfg(has_llvm_headers, in_ci)");
    println!("cargo::rerun-if-env-changed=CI");
    println!("cargo::rerun-if-changed={LLVM_PRELUDE}");
    for (name, holds) in [
        ("has_llvm_headers", std::fs::exists(LLVM_PRELUDE)?),
        ("in_ci", std::env::var_os("CI").is_some()),
    ] {
        if holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    let items = include_str!("items.rs");
    println!("cargo::rerun-if-changed=proofs/reading/generate.rs");
    std::fs::write(folder.join("random.td"), text)?;
    std::fs::write(
        folder.join("lib.rs"),
        format!(
            "{items}\npub const CASES: usize = {CASES};\nisel_macros::patterns!(\"random.td\");\n"
        ),
    )
}
