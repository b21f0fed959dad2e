//! Removes convergence tokens. Lanes meet again where the flow graph joins, which is what a token asks for
//! unless it is read after its loop. The passes that follow can then add and move calls freely.

use crate::analysis::Flow;
use crate::ir::{Body, Instruction, Module, Op, Operand};
use crate::{Error, ErrorKind};

const TAG: &str = "convergencectrl";

/// Removes each `convergencectrl` bundle, and the calls that make the tokens.
///
/// # Errors
/// A token that is read after its loop. Its user would have to run once for each turn on which lanes left.
pub fn remove_convergence_tokens(module: &mut Module) -> Result<(), Error> {
    const PREFIX: &str = "experimental.convergence.";
    let makes_token =
        |name: &str| name.strip_prefix("llvm.").is_some_and(|it| it.starts_with(PREFIX));
    if !module.globals().any(|it| it.1.as_intrinsic().is_some_and(makes_token)) {
        return Ok(());
    }
    for id in module.definitions() {
        module.edit_body(id, |module, body| {
            let flow = Flow::new(body);
            for call in body.all_instructions().map(|it| it.id).collect::<Vec<_>>() {
                let Some((position, bundle)) = token_position(body, &body[call]) else { continue };
                let mut operands = body.operands(&body[call]).to_vec();
                if leaves_loop(body, &flow, operands.remove(position), &body[call]) {
                    let name = &module.global(id).name;
                    let message = format!(
                        "cannot select `@{name}`: a convergence token that is read after its loop is not supported"
                    );
                    return Err(Error::of(ErrorKind::Unsupported, message).at(module, body[call].location));
                }
                let Op::Call(site) = body[call].op else { continue };
                let mut site = body.call_site(site).clone();
                site.bundles.remove(bundle);
                body[call].op = Op::Call(body.add_call_site(site));
                body.set_operands(call, &operands);
            }
            Ok(())
        })?;
    }
    module.replace_calls(
        |name, _| name.starts_with(PREFIX).then_some(()),
        |(), _, call| Some(Operand::zero(call.ty)),
    );
    Ok(())
}

/// Where a call has its token among its operands, and among its bundles.
fn token_position(body: &Body, call: &Instruction) -> Option<(usize, usize)> {
    let Op::Call(site) = call.op else { return None };
    let bundles = &body.call_site(site).bundles;
    let bundle = bundles.iter().position(|it| it.0 == TAG && it.1 == 1)?;
    let from_end: u32 = bundles[bundle..].iter().map(|it| it.1).sum();
    Some((body.operands(call).len() - from_end as usize, bundle))
}

/// In irreducible flow, any block but the entry may be in a cycle.
fn leaves_loop(body: &Body, flow: &Flow, token: Operand, user: &Instruction) -> bool {
    let blocks = body.definition(token).and_then(Instruction::block).zip(user.block());
    blocks.is_some_and(|(home, block)| {
        let is_outside = |header| flow.is_reachable(block) && !flow.is_in_loop(block, header);
        flow.irreducible && home != block && home != body.entry()
            || flow.loops_around(home).next().is_some_and(is_outside)
    })
}
