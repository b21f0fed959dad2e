//! Removes a pixel shader's dead code, since the hardware is asked for each input that has a user.

use crate::gcn::abi::{Convention, Stage};
use crate::gcn::{Bound, Gcn, TABLES};
use isel_codegen::ir::Module;
use isel_codegen::prepare::remove_dead_code;
use isel_codegen::{Error, Intrinsics};
use isel_runtime::NodeProperties;

pub(super) fn run(_: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let mut shaders = module.definitions();
    shaders.retain(|&id| {
        let signature = &module.global(id).as_definition().expect("it is a definition").signature;
        Convention::of(signature).is_ok_and(|it| it == Convention::Shader(Stage::Pixel))
    });
    if shaders.is_empty() {
        return Ok(());
    }
    let intrinsics = Intrinsics::new(module, &TABLES.description);
    for id in shaders {
        module.edit_body(id, |_, body| {
            remove_dead_code(body, |body, call| {
                let node =
                    intrinsics.target_opcode(body, call).and_then(|it| TABLES.description.node(it));
                node.is_some_and(|it| !it.properties.contains(NodeProperties::CHAIN))
            });
        });
    }
    Ok(())
}
