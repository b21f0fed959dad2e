//! Writes an instruction by its `AsmString`.

use super::InstructionSet;
use crate::Error;
use crate::error::Result;
use crate::operands::OperandExt;
use isel_runtime::isa::Syntax;
use isel_runtime::{Callbacks, InstId, Operand, OperandSite};
use std::borrow::Cow;

/// A symbol's name as assembly has it. It stays a name, whatever its letters.
///
/// # Errors
/// If it has a letter that no assembler takes in a name.
pub fn spell_symbol(name: &str) -> Result<Cow<'_, str>> {
    let is_plain =
        |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '$');
    let starts_plainly =
        !name.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit() || it == '$');
    if name.is_empty()
        || name == "."
        || name.contains(|it: char| it.is_control() || matches!(it, '"' | '\\'))
    {
        // Assemblers do not agree on escapes in a name.
        return Err(Error::new(format!(
            "assembly cannot spell the name {name:?}; an object file can have it"
        )));
    }
    Ok(if starts_plainly && name.chars().all(is_plain) {
        name.into()
    } else {
        format!("\"{name}\"").into()
    })
}

impl InstructionSet<'_> {
    /// The assembly of an instruction whose operands are physical registers and immediates.
    ///
    /// # Errors
    /// If it has no `AsmString`, or another kind of operand.
    pub fn print(
        &self,
        opcode: InstId,
        operands: &[Operand],
        callbacks: &dyn Callbacks,
    ) -> Result<String> {
        let mut text = String::new();
        self.print_to(&mut text, opcode, operands, callbacks, &|_| {
            Err(Error::new("an operand has no spelling"))
        })?;
        Ok(text)
    }

    /// `address` spells labels, and the names of symbols.
    pub(crate) fn print_to(
        &self,
        out: &mut String,
        opcode: InstId,
        operands: &[Operand],
        callbacks: &dyn Callbacks,
        address: &dyn Fn(Operand) -> Result<String>,
    ) -> Result<()> {
        let (description, facts) = (&self.tables.description, self.facts(opcode));
        let own = facts.encodings.iter().find(|it| {
            !it.syntax.is_empty() && it.predicates.iter().all(|&it| callbacks.predicate(it))
        });
        let syntax = own.map_or(&facts.syntax, |it| &it.syntax);
        if syntax.is_empty() {
            return Err(Error::new(format!(
                "{} has no AsmString",
                description.instruction(opcode).name
            )));
        }
        for piece in syntax {
            let (position, printer, fixups) = match piece {
                Syntax::Text(text) => {
                    out.push_str(text);
                    continue;
                }
                Syntax::Operand(position, printer, fixups) => (*position as usize, printer, fixups),
            };
            let operand =
                *operands.get(position).ok_or_else(|| Error::new("an operand is missing"))?;
            let (imm, text) =
                match (operand, operand.physical().and_then(|it| description.register(it))) {
                    (_, Some(register)) if register.asm_name.is_empty() => {
                        (register.encoding as i64, register.name.to_lowercase())
                    }
                    (_, Some(register)) => (register.encoding as i64, register.asm_name.to_owned()),
                    (Operand::Immediate(value), _) => (value, value.to_string()),
                    (Operand::Float(_, bits), _) => (bits as i64, format!("{bits:#x}")),
                    (Operand::Symbol(symbol), _) => {
                        let around = fixups
                            .get(usize::from(symbol.relocation))
                            .map_or("$symbol", String::as_str);
                        let mut offset = String::new();
                        offset.extend((symbol.offset != 0).then(|| format!("{:+}", symbol.offset)));
                        let around = around.replace("$symbol", "$name$offset");
                        (0, around.replace("$offset", &offset).replace("$name", &address(operand)?))
                    }
                    _ => (0, address(operand)?),
                };
            let site = OperandSite { imm, operand, operands, position, opcode };
            let own = printer.map(|it| callbacks.print_operand(it, site, &text));
            out.push_str(&own.unwrap_or(text));
        }
        Ok(())
    }
}
