//! After LLVM 22 a triple starts with `amdgpu` and the version of a GPU or a family, as `amdgpu9.0a` does.

use isel_codegen::ir::Module;

/// The version in such a triple, and the rest of it.
fn split(triple: &str) -> Option<(&str, &str)> {
    let rest = triple.strip_prefix("amdgpu")?;
    let (version, rest) = rest.split_at(rest.find('-').unwrap_or(rest.len()));
    version.bytes().all(|byte| byte == b'.' || byte.is_ascii_hexdigit()).then_some((version, rest))
}

pub(in crate::gcn) fn is_newer(triple: &str) -> bool {
    split(triple).is_some()
}

/// The one GPU that a triple names, if it does.
pub fn cpu_of_triple(triple: &str) -> Option<String> {
    let (major, rest) = split(triple)?.0.split_once('.')?;
    (rest.len() == 2).then(|| format!("gfx{major}{rest}"))
}

/// Makes the triple `amdgcn`'s, and has each function name the GPU in its place.
pub(in crate::gcn) fn run(module: &mut Module) {
    let Some(triple) = module.triple.clone() else { return };
    let Some((_, rest)) = split(&triple) else { return };
    module.triple = Some(format!("amdgcn{rest}"));
    let Some(cpu) = cpu_of_triple(&triple) else { return };
    for id in module.definitions() {
        let Some(function) = module.global_mut(id).as_function_mut() else { continue };
        if function.signature.attributes.text("target-cpu").is_none_or(str::is_empty) {
            function.signature.attributes.set_text("target-cpu", &cpu);
        }
    }
}
