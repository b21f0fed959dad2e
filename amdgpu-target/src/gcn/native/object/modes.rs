//! The modes of the GPU that a code object asks for (AMDGPUUsage, "Target Features" and "Header").

use crate::gcn::facts::Facts;
use crate::gcn::{Features, Gcn, Subtarget};
use isel_codegen::ir::{GlobalId, Module};
use isel_codegen::{Error, ErrorKind};

/// In the order of a target id: the name, the features, and the first of two bits in the header's flags.
const MODES: [(&str, Features, Features, u32); 2] = [
    ("sramecc", Features::SRAMECC_SUPPORT, Features::SRAMECC, 10),
    ("xnack", Features::XNACK_SUPPORT, Features::XNACK, 8),
];

/// The header's flags, and the end of the target id. A mode that one function asks for holds for all.
pub(super) fn of(
    target: &Gcn,
    module: &Module,
    functions: &[(GlobalId, isel_runtime::Facts)],
) -> Result<(u32, String), Error> {
    let (mut flags, mut names) = (0, String::new());
    for (name, _, mode, shift) in MODES.into_iter().filter(|it| target.subtarget.has(it.1)) {
        let given = Subtarget::new(&target.options.cpu, &target.options.features);
        let mut setting = given.ok().and_then(|it| it.setting(mode));
        for (id, facts) in functions {
            let own = facts.get::<Facts>().and_then(|it| it.subtarget.setting(mode));
            if own.is_some_and(|own| *setting.get_or_insert(own) != own) {
                let global = module.global(*id);
                let message = format!(
                    "`@{}` asks for the opposite `{name}` of an earlier function",
                    global.name
                );
                return Err(Error::of(ErrorKind::Unsupported, message).at(module, global.location));
            }
        }
        flags |= setting.map_or(1, |is_on| 2 + u32::from(is_on)) << shift;
        names.extend(setting.map(|is_on| format!(":{name}{}", if is_on { '+' } else { '-' })));
    }
    Ok((flags, names))
}
