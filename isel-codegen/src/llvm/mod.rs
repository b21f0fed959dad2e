//! All that is particular to LLVM: the text of its IR, its MIR, and its program llc.
//!
//! [`read`] makes a [`Module`](crate::ir::Module) of IR text, and the module's `Display` prints it again.
//! [`write_mir`] selects a module into MIR, which [`Llc`] can finish. A target says what is particular to
//! it in a [`MirAdapter`] and an [`LlcAdapter`].

mod keywords;
mod llc;
mod mir;
mod print;
mod read;
mod select;
mod spelling;
mod upgrade;

pub(crate) use keywords::{condition_keyword, condition_named, update_keyword};
pub use llc::{Cuts, FileType, Llc, LlcAdapter, Mender};
pub use mir::{Mapping, MirAdapter, MirNames};
pub(crate) use read::MAY_BE_NEWER;
pub use read::{not_text, read};
pub(crate) use select::final_mir;
pub use select::{select, write_mir};
pub(crate) use spelling::{Spelled, unquoted, unquoted_words};

use isel_runtime::Refusal;

/// The adapter of a target that needs nothing of one.
pub struct Plain;

impl MirAdapter for Plain {}

impl LlcAdapter for Plain {}

/// Refuses a triple whose architecture is not that of `wanted`.
///
/// # Errors
/// A refusal that names both.
pub fn check_architecture(triple: &str, wanted: &str) -> Result<(), Refusal> {
    let [given, wanted] = [triple, wanted].map(|it| it.split('-').next().unwrap_or(it));
    if given != wanted {
        return Err(Refusal::new(format!("the triple `{triple}` is not for `{wanted}`")));
    }
    Ok(())
}
