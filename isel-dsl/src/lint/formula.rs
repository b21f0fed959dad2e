//! Reads a predicate's text, Rust or C++, as a formula.
//!
//! Only `!`, `&&`, `||` and comparisons are understood. Any other text is a variable that is
//! independent of all others, so a contradiction that is found is a real one.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// How deep a text is taken apart.
const DEPTH_LIMIT: usize = 32;

pub type Variable = usize;

#[derive(Debug, Clone)]
pub enum Formula {
    /// A truth value is a variable that is at least 1.
    AtLeast(Variable, i128),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl Formula {
    /// Each variable with each bound that it is compared with.
    pub fn bounds(&self, visit: &mut impl FnMut(Variable, i128)) {
        match self {
            &Self::AtLeast(variable, bound) => visit(variable, bound),
            Self::Not(inner) => inner.bounds(visit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|it| it.bounds(visit)),
        }
    }
}

/// Gives equal texts the same variable.
#[derive(Default)]
pub struct Reader {
    texts: IndexSet<String, FxBuildHasher>,
}

impl Reader {
    pub fn read(&mut self, text: &str) -> Formula {
        self.formula(text, 0)
    }

    pub fn variable_count(&self) -> usize {
        self.texts.len()
    }

    fn number(&mut self, text: &str) -> Variable {
        let is_quoted = text.contains('"');
        self.texts.insert_full(text.chars().filter(|c| is_quoted || !c.is_whitespace()).collect()).0
    }

    fn opaque(&mut self, text: &str) -> Formula {
        Formula::AtLeast(self.number(text), 1)
    }

    fn formula(&mut self, text: &str, depth: usize) -> Formula {
        let text = text.trim();
        let Some(outline) = outline(text).filter(|_| depth < DEPTH_LIMIT) else {
            return self.opaque(text);
        };
        // Statements, conditionals, closures and comments do not split at their operators.
        let has_keyword = outline.split_whitespace().any(|word| word == "return");
        if has_keyword || outline.contains([';', '?', '{', '/', ',']) || outline.starts_with('|') {
            return self.opaque(text);
        }
        for (operator, join) in [("||", Formula::Any as fn(_) -> _), ("&&", Formula::All)] {
            if outline.contains(operator) {
                let mut start = 0;
                let ends = outline.match_indices(operator).map(|it| it.0).chain([text.len()]);
                let parts = ends.map(|end| &text[std::mem::replace(&mut start, end + 2)..end]);
                return join(parts.map(|part| self.formula(part, depth + 1)).collect());
            }
        }
        // These bind less tightly than a comparison in C++, and more tightly in Rust.
        if outline.contains(['&', '|', '^']) {
            return self.opaque(text);
        }
        let comparisons = ["==", "!=", " >= ", " <= ", " > ", " < "];
        if let Some((at, operator)) =
            comparisons.into_iter().find_map(|it| Some((outline.find(it)?, it)))
        {
            let (left, right) = (text[..at].trim(), text[at + operator.len()..].trim());
            return self.comparison(left, operator.trim(), right);
        }
        let is_operand = !outline.replace("->", "").contains(['+', '-', '*', '%', '=']);
        match text {
            "" | "true" | "1" => Formula::All(Vec::new()),
            "false" | "0" => Formula::Any(Vec::new()),
            _ if is_operand && text.starts_with('!') => !self.formula(&text[1..], depth + 1),
            _ if outline.starts_with('(') && outline.find(')') == Some(text.len() - 1) => {
                self.formula(&text[1..text.len() - 1], depth + 1)
            }
            _ => self.opaque(text),
        }
    }

    fn comparison(&mut self, left: &str, operator: &str, right: &str) -> Formula {
        match operator {
            "!=" => return !self.comparison(left, "==", right),
            "<" => return !self.comparison(left, ">=", right),
            "<=" => return !self.comparison(left, ">", right),
            _ => {}
        }
        // `Generation::Gfx9` is taken to come before `Generation::Gfx10`.
        let stem = right.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_path = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_:".contains(c));
        let is_enumerator = is_path(right)
            && right.rsplit_once("::").is_some_and(|it| it.1.starts_with(char::is_uppercase));
        let (scale, rank) = match right[stem.len()..].parse::<u64>() {
            Ok(number) if stem.is_empty() || is_enumerator => (stem, i128::from(number)),
            _ if is_enumerator && operator == "==" => ("", -1 - self.number(right) as i128),
            _ => return self.opaque(&format!("{left}{operator}{right}")),
        };
        let kind = if rank < 0 { "is" } else { "on" };
        let variable = self.number(&format!("{left} @{kind} {scale}"));
        // The odd values lie between the ranks.
        let [reaches, passes] = [0, 1].map(|step| Formula::AtLeast(variable, 2 * rank + step));
        match operator {
            ">=" => reaches,
            ">" => passes,
            _ => Formula::All(vec![reaches, !passes]),
        }
    }
}

/// The text with all that is inside brackets or quotes blanked out, byte for byte.
fn outline(text: &str) -> Option<String> {
    let (mut depth, mut is_quoted) = (0usize, false);
    let mut outline = String::with_capacity(text.len());
    for byte in text.bytes() {
        match byte {
            b'\\' | b'\'' => return None,
            b'"' => is_quoted = !is_quoted,
            b')' | b']' | b'}' if !is_quoted => depth = depth.checked_sub(1)?,
            _ => {}
        }
        outline.push(match byte {
            _ if depth > 0 || is_quoted || !byte.is_ascii() => '_',
            _ if byte.is_ascii_whitespace() => ' ',
            _ => byte.into(),
        });
        depth += usize::from(!is_quoted && b"([{".contains(&byte));
    }
    (depth == 0).then_some(outline)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::solver::Solver;
    use crate::model::PredicateId;

    fn can_hold(texts: &[&str]) -> bool {
        let mut reader = Reader::default();
        let formulas: Vec<_> = texts.iter().map(|text| reader.read(text)).collect();
        let all: Vec<_> = (0..texts.len()).map(PredicateId::new).collect();
        let mut solver = Solver::new(formulas.into(), reader.variable_count(), []);
        solver.is_possible(&all, &[]).unwrap()
    }

    #[test]
    fn finds_contradictions() {
        for texts in [
            &["S->a()", "!S->a()"][..],
            &["a && b", "!( b )"],
            &["a || b", "!a", "!b"],
            &["!(a || f(b && c))", "f(b&&c)"],
            &["s.bits == 32", "s.bits == 64"],
            &["s.bits != 32", "s.bits == 32"],
            &["s.age >= Age::V10", "s.age < Age::V9"],
            &["s.os == Os::Linux", "s.os == Os::Windows"],
            &["a < b", "a >= b"],
        ] {
            assert!(!can_hold(texts), "{texts:?}");
        }
    }

    #[test]
    fn finds_none_in_what_can_hold() {
        for texts in [
            &["!a || b", "a"][..],
            &["!a && b || c", "a"],
            &["!a == b", "a == b"],
            &["!a | b", "a | b"],
            &["!(a) || (b)", "a"],
            &["a && b ? c : d", "!a"],
            &["if c { a && b } else { d }", "!a"],
            &["s.has(\"a b\")", "!s.has(\"ab\")"],
            &["s.age >= Age::V9", "s.age < Age::V10"],
            &["a == b1", "a == b2"],
            &["a & 1 == 1", "a & 1 == 0"],
            &["é(", "!é"],
        ] {
            assert!(can_hold(texts), "{texts:?}");
        }
    }
}
