//! Settles the version of HSA's code objects. It decides where a kernel's hidden arguments are.

use crate::CODE_OBJECT_VERSION;
use isel_codegen::ir::Module;
use isel_codegen::{Error, ErrorKind, Options};

const FLAG: &str = "amdhsa_code_object_version";
/// The flag's name before LLVM 19.
const OLD_FLAG: &str = "amdgpu_code_object_version";
/// The first version in which an object can be for a generic CPU.
const GENERIC: u64 = 6;

pub(in crate::gcn) fn run(options: &Options, module: &mut Module) -> Result<(), Error> {
    let refuse = |message: String| Err(Error::of(ErrorKind::Options, message));
    let stated = module.flag(FLAG).or(module.flag(OLD_FLAG)).map(|flag| flag / 100);
    let asked = options.settings.get(CODE_OBJECT_VERSION).map(|it| it.parse().unwrap_or(0));
    let is_generic = crate::gcn::GPUS.iter().any(|gpu| gpu.is_family && gpu.name == options.cpu);
    let version = match (asked, stated) {
        // The IR may read hidden arguments itself, and version 5 has moved them.
        (Some(asked), Some(stated)) if (asked < 5) != (stated < 5) => {
            return refuse(format!(
                "the IR is for code object version {stated}, whose hidden arguments are not those of version {asked}"
            ));
        }
        (Some(version), _) | (None, Some(version)) => version,
        (None, None) if is_generic => GENERIC,
        (None, None) => return Ok(()),
    };
    if !(4..=6).contains(&version) {
        return refuse(format!(
            "code object version {version} is not supported, only 4, 5 and 6 are"
        ));
    }
    if is_generic && version < GENERIC {
        return refuse(format!(
            "{} needs `--{CODE_OBJECT_VERSION} {GENERIC}`, not version {version}",
            options.cpu
        ));
    }
    if module.flag(FLAG) != Some(100 * version) {
        module.remove_flag(OLD_FLAG);
        module.set_flag(FLAG, 100 * version as u32);
    }
    Ok(())
}
