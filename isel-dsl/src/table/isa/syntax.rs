//! Reads `AsmString`s. `$name` and `${name}` are operands, `{a|b}` is `a`, and `$$` and `\` escape.

use isel_runtime::isa::Syntax;

use super::{Compiler, Made, OperandInfo, number_code, position_of};
use crate::diagnostics::Diagnostic;
use crate::model::{InstructionId, Reported};
use crate::records::RecordId;

impl Compiler<'_> {
    pub(super) fn syntax(&mut self) {
        for id in self.model.instructions.indices() {
            self.facts_of(id).syntax = self.asm_string(id).unwrap_or_default();
        }
    }

    fn asm_string(&mut self, id: InstructionId) -> Made<Vec<Syntax>> {
        let record = self.model.instructions[id].record;
        let source = self.text(record, "AsmString");
        if source.is_empty() {
            return Ok(Vec::new());
        }
        let operands = self.operands(id)?;
        self.read_syntax(record, &source, &operands, false)
    }

    /// The text of a format `is_shared` by instructions that may lack some of its operands.
    pub(super) fn read_syntax(
        &mut self,
        record: RecordId,
        source: &str,
        operands: &[OperandInfo],
        is_shared: bool,
    ) -> Made<Vec<Syntax>> {
        let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), source);
        // Inside braces: whether the first variant is over.
        let mut variant = None;
        while let Some(letter) = rest.chars().next() {
            rest = &rest[letter.len_utf8()..];
            let is_kept = variant != Some(true);
            match (letter, rest.chars().next()) {
                ('\\', Some(escaped @ ('$' | '{' | '|' | '}' | '\\')))
                | ('$', Some(escaped @ '$')) => {
                    rest = &rest[1..];
                    text.extend(is_kept.then_some(escaped));
                }
                ('$', _) => {
                    let name = take_name(&mut rest);
                    if is_shared && position_of(operands, name).is_none() {
                        match text.strip_suffix(", ") {
                            Some(before) => text.truncate(before.len()),
                            None if pieces.is_empty() => rest = rest.trim_start_matches(", "),
                            None => {}
                        }
                    } else if is_kept {
                        pieces.push(Syntax::Text(std::mem::take(&mut text)));
                        self.add_operand(record, name, operands, &mut pieces)?;
                    }
                }
                ('{', _) if variant.is_none() => variant = Some(false),
                ('|', _) if variant.is_some() => variant = Some(true),
                ('}', _) if variant.is_some() => variant = None,
                _ => text.extend(is_kept.then_some(letter)),
            }
        }
        if variant.is_some() {
            let message = "a '{' in AsmString is never closed; write '\\\\{' for the letter";
            return Err(self.error(record, "AsmString", message));
        }
        pieces.push(Syntax::Text(if is_shared { text.trim_end().to_owned() } else { text }));
        pieces.retain(|piece| !matches!(piece, Syntax::Text(text) if text.is_empty()));
        Ok(pieces)
    }

    /// An operand with parts and no `PrintMethod` is printed as the list of them.
    fn add_operand(
        &mut self,
        record: RecordId,
        name: &str,
        operands: &[OperandInfo],
        pieces: &mut Vec<Syntax>,
    ) -> Made<()> {
        let Some(first) = position_of(operands, name) else {
            let message = format!("AsmString has '${name}', which is no operand");
            let error = Diagnostic::error(self.place(record, "AsmString"), message)
                .with_suggestion(name, operands.iter().map(|it| &*it.name));
            return Err(self.report(record, error));
        };
        let (records, types) = (self.records, &self.model.operand_types);
        let parts = operands[first..].iter().take_while(|it| *it.whole == *name).count();
        let own =
            self.code(types[operands[first].whole_ty].record, "PrintMethod").filter(|_| parts > 0);
        let count = if own.is_some() { 1 } else { parts.max(1) };
        for (position, operand) in operands.iter().enumerate().skip(first).take(count) {
            let ty = types[operand.ty].record;
            let printer = match own.clone().or_else(|| self.code(ty, "PrintMethod")) {
                Some(code) if self.is_native => Some(number_code(&mut self.calls.printers, code)),
                // LLVM's operands have this one unless they need C++ of their own.
                Some(code) if code.text != "printOperand" => return Err(Reported),
                _ => None,
            };
            let fixups = records.def_list_field(ty, "Fixups").map(|it| self.text(it, "AsmString"));
            pieces.extend((position > first).then(|| Syntax::Text(", ".into())));
            pieces.push(Syntax::Operand(position as u32, printer, fixups.collect()));
        }
        Ok(())
    }
}

/// Takes the name that follows a `$`. In braces it may have a modifier, which only C++ would read.
fn take_name<'a>(rest: &mut &'a str) -> &'a str {
    let (name, after) = match rest.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
        Some((inner, after)) => (inner.split(':').next().unwrap_or(inner), after),
        None => {
            let end = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
            rest.split_at(end.unwrap_or(rest.len()))
        }
    };
    *rest = after;
    name
}
