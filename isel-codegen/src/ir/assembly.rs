//! Inline assembly, and the constraints of its operands.

use super::{Body, Constant, Instruction, Module, Op};
use smallvec::SmallVec;

/// Assembly text in the place of a callee.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InlineAsm {
    /// The text, with `$0` and the like for its operands.
    pub text: Vec<u8>,
    /// The constraints of its outputs, its inputs and its clobbers, in that order and with commas between them.
    pub constraints: String,
    /// `sideeffect`.
    pub has_side_effects: bool,
    /// `alignstack`.
    pub aligns_stack: bool,
    /// `inteldialect`.
    pub is_intel: bool,
}

/// What assembly does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AsmRole {
    /// It writes it: `=`.
    Output,
    /// It reads it.
    Input,
    /// It leaves garbage in it: `~`.
    Clobber,
}

/// The constraint of one operand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AsmConstraint<'a> {
    /// The whole constraint, as it is written.
    pub text: &'a str,
    /// What the assembly does with the operand.
    pub role: AsmRole,
    /// Whether an output is written before all inputs are read: `&`.
    pub is_early_clobber: bool,
    /// Whether the call has the address of the operand, as an argument: `*`.
    pub is_indirect: bool,
    /// The output whose register this input is in.
    pub tied_to: Option<usize>,
    /// The places that would do, each a code such as `r` or a register's name in braces. Of alternatives
    /// with `|` between them, these are the first one's.
    pub codes: SmallVec<[&'a str; 2]>,
}

impl<'a> AsmConstraint<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (role, rest) = match text.split_at_checked(1)? {
            ("=", rest) => (AsmRole::Output, rest),
            ("~", rest) => (AsmRole::Clobber, rest),
            _ => (AsmRole::Input, text),
        };
        // `%` only lets two inputs change places.
        let (modifiers, mut rest) = rest.split_at(rest.find(|it| !"*&%".contains(it))?);
        let (is_early_clobber, is_indirect) = (modifiers.contains('&'), modifiers.contains('*'));
        let (mut tied_to, mut codes) = (None, SmallVec::<[&str; 2]>::new());
        while !rest.is_empty() && !rest.starts_with('|') {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (start, length) = match rest.as_bytes() {
                [b'{', ..] => (0, rest.find('}')? + 1),
                [b'^', ..] => (1, 2),
                [b'@', length @ b'1'..=b'9', ..] => (2, usize::from(length - b'0')),
                [b'+' | b'!' | b'=' | b'~', ..] => return None,
                _ => (0, digits.max(1)),
            };
            let code;
            (code, rest) = rest[start..].split_at_checked(length)?;
            if digits > 0 { tied_to = Some(code.parse().ok()?) } else { codes.push(code) }
        }
        let fits_role = match role {
            AsmRole::Output => tied_to.is_none() && !codes.is_empty(),
            AsmRole::Input => !is_early_clobber && (tied_to.is_some() || !codes.is_empty()),
            AsmRole::Clobber => {
                modifiers.is_empty()
                    && tied_to.is_none()
                    && matches!(codes[..], [code] if code.starts_with('{'))
            }
        };
        fits_role.then_some(Self { text, role, is_early_clobber, is_indirect, tied_to, codes })
    }

    /// Whether the call has an argument for this operand.
    pub fn has_argument(&self) -> bool {
        self.role == AsmRole::Input || self.is_indirect
    }

    /// Whether this operand is part of the call's result.
    pub fn has_result(&self) -> bool {
        self.role == AsmRole::Output && !self.is_indirect
    }
}

impl InlineAsm {
    /// The constraint of each operand. `$N` in the text stands for the one at position `N`.
    ///
    /// # Errors
    /// The cause, if they are not well formed.
    pub fn operands(&self) -> Result<Vec<AsmConstraint<'_>>, String> {
        let mut all = Vec::<AsmConstraint<'_>>::new();
        for text in self.constraints.split(',').filter(|_| !self.constraints.is_empty()) {
            let constraint =
                AsmConstraint::parse(text).ok_or_else(|| format!("`{text}` is no constraint"))?;
            if all.last().is_some_and(|last| last.role > constraint.role) {
                return Err(format!(
                    "`{text}` is out of place: outputs come first, then inputs, then clobbers"
                ));
            }
            if let Some(output) = constraint.tied_to {
                if all.get(output).is_none_or(|it| it.role != AsmRole::Output) {
                    return Err(format!("`{text}` is not the number of an output"));
                }
                if all.iter().any(|it| it.tied_to == Some(output)) {
                    return Err(format!("two inputs are tied to output {output}"));
                }
            }
            all.push(constraint);
        }
        Ok(all)
    }

    /// The number in each `$N` and `${N…}` of the text.
    pub fn references(&self) -> impl Iterator<Item = usize> {
        let mut rest = &self.text[..];
        std::iter::from_fn(move || {
            loop {
                rest = &rest[rest.iter().position(|&byte| byte == b'$')? + 1..];
                if let Some(after) = rest.strip_prefix(b"$") {
                    rest = after;
                    continue;
                }
                let digits = rest
                    .strip_prefix(b"{")
                    .unwrap_or(rest)
                    .iter()
                    .take_while(|it| it.is_ascii_digit());
                let add =
                    |number: usize, digit: usize| number.saturating_mul(10).saturating_add(digit);
                if let Some(number) = digits.map(|digit| usize::from(digit - b'0')).reduce(add) {
                    return Some(number);
                }
            }
        })
    }
}

impl Module {
    /// The assembly that an instruction runs, if it is such a call.
    #[inline]
    pub fn inline_asm(&self, body: &Body, instruction: &Instruction) -> Option<&InlineAsm> {
        let Op::Call(_) = instruction.op else { return None };
        match self.constant_of(*body.operands(instruction).first()?)? {
            Constant::InlineAsm(assembly) => Some(assembly),
            _ => None,
        }
    }
}
