//! Reads a target id, such as `gfx90a:xnack+`, which names a CPU and the modes that its code is for.

use isel_codegen::{Error, ErrorKind, Options};
use std::borrow::Cow;

/// The options with any target id taken apart into a triple, a CPU and features.
pub fn resolve_target_id(options: &Options) -> Result<Cow<'_, Options>, Error> {
    let (triple, id) = options.cpu.rsplit_once("--").unwrap_or(("", &options.cpu));
    if triple.is_empty() && !id.contains(':') {
        return Ok(Cow::Borrowed(options));
    }
    let refusal = |cause| {
        Error::of(ErrorKind::Options, format!("in the target id `{}`, {cause}", options.cpu))
    };
    let mut parts = id.split(':');
    let mut resolved = options.clone();
    resolved.cpu = parts.next().unwrap_or_default().to_owned();
    crate::Family::of(&resolved.cpu)?;
    let mut features = Vec::<String>::new();
    for mode in parts {
        let Some((name @ ("sramecc" | "xnack"), sign @ ("+" | "-"))) =
            mode.split_at_checked(mode.len().wrapping_sub(1))
        else {
            return Err(refusal(format!(
                "`{mode}` is not `sramecc` or `xnack` followed by `+` or `-`"
            )));
        };
        if !crate::gcn::has_mode(&resolved.cpu, name) {
            return Err(refusal(format!("{} has no `{name}`", resolved.cpu)));
        }
        if features.iter().any(|earlier| earlier.ends_with(name)) {
            return Err(refusal(format!("`{name}` comes twice")));
        }
        features.push(format!("{sign}{name}"));
    }
    features.extend((!options.features.is_empty()).then(|| options.features.clone()));
    resolved.features = features.join(",");
    resolved.triple = resolved.triple.or((!triple.is_empty()).then(|| triple.to_owned()));
    Ok(Cow::Owned(resolved))
}
