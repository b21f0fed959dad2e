//! What the operators on strings compute.

use std::cmp::Ordering;

use regex_lite::Regex;

use super::fold::Folded;
use super::{Eval, Evaluator, Failed};
use crate::limits;
use crate::records::Value;
use crate::records::op::Op;
use crate::records::print::Bounded;
use crate::records::term::Site;
use crate::records::types::Type;

impl Evaluator<'_> {
    fn too_long(&mut self, site: Site) -> Failed {
        self.fault(
            site,
            format!("this string is over the limit of {} MB", limits::STRING_BYTES >> 20),
        )
    }

    fn text(&mut self, text: &str, is_code: bool, site: Site) -> Folded {
        if text.len() > limits::STRING_BYTES {
            return Err(self.too_long(site));
        }
        self.spend(4 + text.len() / 16)?;
        Ok(Some(Value::text(self.intern(text), is_code)))
    }

    pub(super) fn concatenate(&mut self, pieces: &[Value], site: Site) -> Folded {
        if let [only] = *pieces {
            return Ok(Some(only));
        }
        if pieces.iter().any(|piece| piece.as_symbol().is_none()) {
            return Ok(None);
        }
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        for &piece in pieces {
            if buffer.len() <= limits::STRING_BYTES {
                buffer += self.db.as_str(piece).unwrap_or_default();
            }
        }
        let joined = self.text(&buffer, pieces.iter().any(|piece| piece.is_code()), site);
        self.buffer = buffer;
        joined
    }

    pub(super) fn fold_text(&mut self, op: Op, ty: Type, args: &[Value], site: Site) -> Folded {
        match (op, args) {
            (Op::Repr, &[value]) => return self.repr(value, site),
            (Op::Subst, &[old, new, subject]) => return self.subst(old, new, subject, site),
            (Op::Interleave, &[list, separator]) => return self.interleave(list, separator, site),
            _ => {}
        }
        self.spend(self.db.as_str(args[0]).map_or(0, |text| text.len() / 8))?;
        let Some(text) = self.db.as_str(args[0]) else { return Ok(None) };
        let int = |index: usize| self.db.terms.as_int(args[index]);
        let out_of_range =
            |start| format!("position {start} is outside a string of {} bytes", text.len());
        let position =
            |start: i64| usize::try_from(start).ok().filter(|&start| start <= text.len());
        match op {
            Op::ToLower => self.text(&text.to_ascii_lowercase(), false, site),
            Op::ToUpper => self.text(&text.to_ascii_uppercase(), false, site),
            Op::Substr => {
                let (Some(start), Some(length)) = (int(1), int(2)) else { return Ok(None) };
                let Some(start) = position(start) else {
                    return Err(self.fault(site, out_of_range(start)));
                };
                let Ok(length) = usize::try_from(length) else {
                    return Err(self.fault(site, "the length in !substr cannot be negative"));
                };
                let bytes = &text.as_bytes()[start..][..length.min(text.len() - start)];
                let Ok(part) = String::from_utf8(bytes.to_owned()) else {
                    let message = "!substr counts bytes, and would split a character here";
                    return Err(self.fault(site, message));
                };
                self.text(&part, args[0].is_code(), site)
            }
            Op::Find => {
                let (Some(wanted), Some(start)) = (self.db.as_str(args[1]), int(2)) else {
                    return Ok(None);
                };
                let Some(mut start) = position(start) else {
                    return Err(self.fault(site, out_of_range(start)));
                };
                while !wanted.is_empty() && !text.is_char_boundary(start) {
                    start += 1;
                }
                let found = text.get(start..).map_or(Some(0), |rest| rest.find(wanted));
                Ok(Some(self.int(found.map_or(-1, |at| (start + at) as i64))))
            }
            Op::Match => {
                let length = text.len();
                let Some(regex) = self.regex(args[1], length, site)? else { return Ok(None) };
                Ok(self.db.as_str(args[0]).map(|text| Value::bit(regex.is_match(text))))
            }
            _ => self.instances(ty, args[0], site),
        }
    }

    /// Compiles `pattern`, to search `length` bytes.
    fn regex(&mut self, pattern: Value, length: usize, site: Site) -> Eval<Option<Regex>> {
        self.spend(self.db.as_str(pattern).map_or(0, |pattern| pattern.len() * (length + 32)))?;
        let Some(pattern) = self.db.as_str(pattern) else { return Ok(None) };
        let error = match Regex::new(&from_posix(pattern)) {
            Ok(_) if pattern.is_empty() => "it is empty".to_owned(),
            Ok(regex) => return Ok(Some(regex)),
            Err(error) => error.to_string(),
        };
        Err(self.fault(site, format!("'{pattern}' is not a regular expression: {error}")))
    }

    fn instances(&mut self, ty: Type, pattern: Value, site: Site) -> Folded {
        let Some(element) = self.db.element_type(ty) else { return Ok(None) };
        let mut defs = match self.db.classes_of(element) {
            Some(&[class]) => self.db.defs_of(class),
            _ => vec![],
        };
        self.spend(self.db.id_count() + self.db.shapes.len())?;
        let Some(regex) = self.regex(pattern, 8 * defs.len(), site)? else { return Ok(None) };
        defs.retain(|&id| regex.is_match(self.db.name(id)));
        defs.sort_by(|&left, &right| natural_order(self.db.name(left), self.db.name(right)));
        self.list(&defs.into_iter().map(Value::def).collect::<Vec<_>>(), element, site).map(Some)
    }

    fn repr(&mut self, value: Value, site: Site) -> Folded {
        let mut out = Bounded::new(limits::STRING_BYTES);
        let written = match value.as_def() {
            Some(id) => self.db.write_record(&mut out, id),
            None if value.is_known() => self.db.write_value(&mut out, value),
            None => return Ok(None),
        };
        self.spend(out.text.len())?;
        written.map_err(|_| self.too_long(site))?;
        self.text(&out.text, false, site)
    }

    fn subst(&mut self, old: Value, new: Value, subject: Value, site: Site) -> Folded {
        let all = [old, new, subject];
        let are_variables = all.iter().all(|&it| self.op_of(it) == Some(Op::Var));
        if are_variables || all.iter().all(|it| it.as_def().is_some()) {
            return Ok(Some(if subject == old { new } else { subject }));
        }
        let [Some(old), Some(new), Some(subject)] = all.map(|it| self.db.as_str(it)) else {
            return Ok(None);
        };
        if old.is_empty() {
            return Err(self.fault(site, "!subst cannot replace the empty string"));
        }
        let count = subject.matches(old).count();
        if count.saturating_mul(new.len()) > limits::STRING_BYTES {
            return Err(self.too_long(site));
        }
        let (replaced, work) = (subject.replace(old, new), count * 4 + subject.len() / 4);
        self.spend(work)?;
        self.text(&replaced, false, site)
    }

    fn interleave(&mut self, list: Value, separator: Value, site: Site) -> Folded {
        self.spend(self.db.as_list(list).map_or(0, |list| 4 * list.len()))?;
        let (Some(elements), Some(separator)) = (self.db.as_list(list), self.db.as_str(separator))
        else {
            return Ok(None);
        };
        let mut joined = String::new();
        for (index, &element) in elements.iter().enumerate() {
            joined += if index > 0 { separator } else { "" };
            match (self.db.as_str(element), self.db.as_int(element)) {
                (Some(text), _) => joined += text,
                (_, Some(int)) => joined += &int.to_string(),
                _ => return Ok(None),
            }
            if joined.len() > limits::STRING_BYTES {
                break;
            }
        }
        let is_code = elements.iter().skip(1).any(|element| element.is_code());
        self.text(&joined, is_code, site)
    }
}

/// A POSIX extended regular expression in the syntax of the regex crates.
fn from_posix(pattern: &str) -> String {
    let literal = |char: char| format!(r"\x{{{:x}}}", u32::from(char));
    let (mut out, mut chars) = (String::from("(?s)"), pattern.chars());
    // How many members the open bracket expression has so far.
    let mut members = None;
    while let Some(char) = chars.next() {
        let rest = chars.as_str();
        match (char, members) {
            ('[', None) => {
                out += if rest.starts_with('^') { "[^" } else { "[" };
                chars = rest.strip_prefix('^').unwrap_or(rest).chars();
                members = Some(0);
                continue;
            }
            (']', Some(1..)) => {
                out.push(char);
                members = None;
            }
            ('[', Some(_)) if rest.starts_with(':') && rest.contains(":]") => {
                let (class, after) = rest.split_once(":]").unwrap_or_default();
                out.extend(["[", class, ":]"]);
                chars = after.chars();
            }
            ('[' | ']' | '\\' | '&' | '~', Some(_)) => out += &literal(char),
            ('{', None) if !rest.starts_with(|it: char| it.is_ascii_digit()) => {
                out += &literal(char)
            }
            // A back reference is left for the engine to refuse.
            ('\\', None) if !rest.starts_with(|it| matches!(it, '1'..='9')) => {
                out += &chars.next().map_or(char.into(), literal);
            }
            _ => out.push(char),
        }
        members = members.map(|count| count + 1);
    }
    out
}

/// Orders names as llvm-tblgen does: of two runs of digits at the same place, the longer is greater.
fn natural_order(left: &str, right: &str) -> Ordering {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    while !left.is_empty() && !right.is_empty() {
        let (length, order) = match (digits(left), digits(right)) {
            (0, _) | (_, 0) => (1, left[0].cmp(&right[0])),
            (ours, theirs) => (ours, (ours, &left[..ours]).cmp(&(theirs, &right[..theirs]))),
        };
        if order.is_ne() {
            return order;
        }
        (left, right) = (&left[length..], &right[length..]);
    }
    left.len().cmp(&right.len())
}
