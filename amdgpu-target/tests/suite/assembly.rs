//! Holds the register classes of inline assembly to llc's.

use crate::code::Pipeline;
use crate::process::with_llvm;
use libtest_mimic::{Failed, Trial};

/// MIR states an operand's class by llc's own number. llc prints the name of that, which must be the
/// class of the operand's register.
fn classes_have_llcs_numbers(cpu: &str) -> Result<(), Failed> {
    let sizes = (1..=12).chain([16, 32]);
    let call =
        |(code, dwords)| format!("call <{dwords} x i32> asm sideeffect \"\", \"={code}\"()\n");
    let calls: String =
        sizes.flat_map(|dwords| ["s", "v", "a"].map(|code| (code, dwords))).map(call).collect();
    let pipeline = Pipeline::new(cpu, "")?;
    let selected = amdgpu_target::select(
        &format!("define void @f() {{ {calls} ret void }}"),
        &pipeline.options,
    )?;
    let printed = pipeline.llc(&["-x=mir", "-mtriple=amdgcn", "-run-pass=none"], &selected)?;
    let stated: Vec<_> =
        printed.split("/* regdef:").skip(1).filter_map(|it| it.split(' ').next()).collect();
    let ours = selected.split(" def %").skip(1).filter_map(|it| it.split([':', '\n']).nth(1));
    assert_eq!(stated.len(), 42);
    assert_eq!(
        stated.iter().map(|it| it.to_lowercase()).collect::<Vec<_>>(),
        ours.collect::<Vec<_>>()
    );
    Ok(())
}

pub fn trials() -> [Trial; 2] {
    ["gfx908", "gfx90a"].map(|cpu| {
        with_llvm(Trial::test(format!("assembly::classes::{cpu}"), || {
            classes_have_llcs_numbers(cpu)
        }))
    })
}
