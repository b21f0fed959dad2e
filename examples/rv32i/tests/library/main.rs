//! Library calls whose operands and results have different types.

#[path = "../../src/hooks.rs"]
mod hooks;
#[path = "../../src/target.rs"]
mod target;

use isel_codegen::Options;
use isel_codegen::cli::FileType;
use target::Rv32i;

isel_macros::patterns!("floats.td");

/// The instructions of a function that returns `operation`, but for those of its frame.
fn compile(result: &str, parameters: &str, operation: &str) -> Result<String, String> {
    let source =
        format!("define {result} @f({parameters}) {{\n%r = {operation}\nret {result} %r\n}}");
    let mut options = Options::default();
    options.cpu = "generic-rv32".into();
    let bytes = isel_codegen::compile(&source, || Rv32i::new(&options), &options, FileType::Asm);
    let text = String::from_utf8(bytes.map_err(|it| it.to_string())?).unwrap();
    let code = text.lines().filter_map(|it| it.strip_prefix('\t'));
    let code = code.filter(|it| !it.starts_with('.') && !it.contains("sp") && !it.contains("(ra)"));
    Ok(code.collect::<Vec<_>>().join("; ").replace('\t', " "))
}

fn convert(operation: &str, from: &str) -> Result<String, String> {
    compile("float", &format!("{from} %a"), &format!("{operation} {from} %a to float"))
}

#[test]
fn a_double_takes_two_words() {
    let code = compile("double", "double %a, double %b", "fadd double %a, %b");
    assert_eq!(code.unwrap(), "call __adddf3");
}

#[test]
fn the_type_of_the_operand_chooses_the_function() {
    assert_eq!(convert("sitofp", "i32").unwrap(), "call __floatsisf");
    assert_eq!(convert("sitofp", "i64").unwrap(), "call __floatdisf");
    assert!(convert("uitofp", "i64").unwrap_err().contains("no rule makes this operation legal"));
}

#[test]
fn a_narrow_operand_is_extended() {
    let signed = "slli t3, a0, 24; srai a0, t3, 24; call from_signed_byte";
    assert_eq!(convert("sitofp", "i8").unwrap(), signed);
    assert_eq!(convert("uitofp", "i8").unwrap(), "andi a0, a0, 255; call from_unsigned_byte");
}

#[test]
fn a_comparison_needs_a_node_of_its_own() {
    let compare =
        |ty| compile("i1", &format!("{ty} %a, {ty} %b"), &format!("fcmp olt {ty} %a, %b"));
    assert_eq!(compare("float").unwrap(), "call __ltsf2; slti a0, a0, 0");
    assert!(compare("double").unwrap_err().contains("a node that makes one value of others"));
}
