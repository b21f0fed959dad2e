//! A complete def holds only final values. This says why one does not.

use super::{Eval, Evaluator, Failed};
use crate::diagnostics::{Diagnostic, Severity};
use crate::records::op::Op;
use crate::records::term::Site;
use crate::records::{RecordId, Value};

impl Evaluator<'_> {
    pub(super) fn require_resolved(&mut self, id: RecordId) -> Eval<()> {
        let record = self.db.record(id);
        if record.name.as_symbol().is_none() {
            return Err(self.unresolved("the record's name", record.name));
        }
        let fields = self.db.shape(id).layout.fields.iter();
        for (&value, field) in record.values.iter().zip(fields) {
            if value.is_known() || field.is_loose {
                continue;
            }
            let stuck = match self.db.terms.open(value, Op::Bits) {
                Some(bits) => {
                    bits.iter().copied().find(|&bit| !bit.is_known() && !self.is_reference(id, bit))
                }
                None => Some(value),
            };
            if let Some(stuck) = stuck {
                let what =
                    format!("field '{}' of '{}'", self.db.text(field.name), self.db.name(id));
                return Err(self.unresolved(&what, stuck));
            }
        }
        Ok(())
    }

    /// An instruction's encoding may keep bits that stand for its operands.
    fn is_reference(&self, id: RecordId, bit: Value) -> bool {
        match self.db.terms.open(bit, Op::BitOf) {
            Some(&[whole, _]) => {
                let name = self.db.terms.open(whole, Op::Var).and_then(|name| name[0].as_symbol());
                name.is_some_and(|name| self.db.shape(id).layout.position(name).is_some())
            }
            _ => self.op_of(bit) == Some(Op::Var),
        }
    }

    /// Reports that `what` cannot be computed, and blames the innermost part of `value` that is stuck.
    pub(super) fn unresolved(&mut self, what: &str, value: Value) -> Failed {
        let (mut cause, mut site) = (value, Site::NONE);
        while let Some(node) = self.db.terms.node(cause) {
            if node.site != Site::NONE {
                site = node.site;
            }
            let operands = self.db.terms.operands(node);
            let waits_for = match node.op {
                Op::Foreach | Op::Filter | Op::Sort | Op::Foldl => &operands[1..2],
                Op::If => &operands[..1],
                _ => operands,
            };
            let Some(&inner) = waits_for.iter().find(|it| !it.is_known()) else { break };
            cause = inner;
        }
        let message = format!("cannot compute {what}: {}", self.reason(cause));
        let mut error = Diagnostic::new(Severity::Error, self.db.places.span(site), message);
        if cause != value && self.op_of(value) != Some(Op::BitOf) {
            error = error.with_note(format!("its value so far is {}", self.db.brief(value)));
        }
        self.fault_with(error)
    }

    fn reason(&self, cause: Value) -> String {
        let shown = self.db.brief(cause);
        let Some(node) = self.db.terms.node(cause).filter(|_| !cause.is_known()) else {
            return format!("it is {}", self.describe(cause));
        };
        let length = |list| self.db.as_list(list).map(<[_]>::len);
        match (node.op, self.db.terms.operands(node)) {
            (Op::Var | Op::FieldOf, _) => format!("'{shown}' has no value"),
            (_, operands) if operands.contains(&Value::UNSET) => {
                format!("an operand of {shown} is '?'")
            }
            (Op::Cast, &[int]) if self.db.terms.as_int(int).is_some() => {
                format!("{} does not fit in {}", self.db.brief(int), self.type_text(node.ty))
            }
            (Op::Cast, &[value]) => {
                format!("{} cannot be cast to {}", self.describe(value), self.type_text(node.ty))
            }
            (Op::Head | Op::Tail, _) => {
                format!("{} needs a list that is not empty", node.op.bang())
            }
            (Op::Element | Op::Slice, &[list, index]) if length(list).is_some() => {
                format!(
                    "index {} is outside a list of length {}",
                    self.db.brief(index),
                    length(list).unwrap_or(0)
                )
            }
            _ => format!("{shown} has no value"),
        }
    }
}
