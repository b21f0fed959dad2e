//! Reads the native back end's final MIR, and a kernel's descriptor from its assembly.

use std::collections::HashMap;

#[derive(Clone, Debug)]
pub enum Operand {
    /// The name of each of its dwords.
    Register(Vec<String>),
    Number(i64),
    /// A block as `FUNCTION.bb.N`, or a function.
    Label(String),
}

impl Operand {
    pub fn register(name: &str) -> Self {
        Self::Register(match name {
            "vcc" | "exec" | "src_shared_base" | "src_private_base" => {
                vec![format!("{name}_lo"), format!("{name}_hi")]
            }
            _ if name.starts_with("sgpr_null") => {
                vec!["null".into(); 1 + usize::from(name.ends_with("64"))]
            }
            _ if name.contains("gpr") || name.starts_with("ttmp") => {
                name.split('_').map(Into::into).collect()
            }
            _ => vec![name.into()],
        })
    }

    pub fn dwords(&self) -> &[String] {
        if let Self::Register(dwords) = self { dwords } else { &[] }
    }

    pub fn number(&self) -> i64 {
        if let Self::Number(number) = self { *number } else { panic!("{self:?} is no number") }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Instruction {
    pub name: String,
    pub results: Vec<Operand>,
    /// Without the implicit ones.
    pub inputs: Vec<Operand>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Generation {
    Gfx9,
    Gfx11,
    Gfx12,
}

pub struct Code {
    pub instructions: Vec<Instruction>,
    pub labels: HashMap<String, usize>,
}

impl Code {
    pub fn read(mir: &str) -> Self {
        let mut code = Self { instructions: Vec::new(), labels: HashMap::new() };
        for document in mir.split("\nname: ").skip(1) {
            let function = document.lines().next().unwrap();
            code.labels.insert(function.into(), code.instructions.len());
            let body = document.split_once("\nbody: |\n").unwrap().1.lines().map(str::trim);
            for line in body.take_while(|&it| it != "...") {
                if line.starts_with("bb.") {
                    let block = line.split([' ', ':']).next().unwrap();
                    code.labels.insert(format!("{function}.{block}"), code.instructions.len());
                } else if !["successors:", "liveins:"].iter().any(|it| line.starts_with(it))
                    && !line.is_empty()
                {
                    code.instructions.push(instruction(function, line));
                }
            }
        }
        code
    }
}

fn instruction(function: &str, line: &str) -> Instruction {
    let operands = |list: &str| -> Vec<_> {
        let explicit = list.split(", ").filter(|it| !it.is_empty() && !it.starts_with("implicit"));
        let operand = |text: &str| match text.rsplit_once(['$', '%', '@']) {
            Some((before, name)) => match &text[before.len()..=before.len()] {
                "$" => Operand::register(name),
                "%" => Operand::Label(format!("{function}.{name}")),
                _ => Operand::Label(name.into()),
            },
            // The other words are masks of the registers that a call keeps.
            None => Operand::Number(text.parse().unwrap_or(0)),
        };
        explicit.map(operand).collect()
    };
    let text = line.split(" :: ").next().unwrap();
    let (results, rest) = text.split_once(" = ").unwrap_or(("", text));
    let rest = rest.trim_start_matches(|it: char| !it.is_ascii_uppercase());
    let (name, inputs) = rest.split_once(' ').unwrap_or((rest, ""));
    Instruction {
        name: name.into(),
        results: operands(results),
        inputs: operands(inputs),
        text: text.into(),
    }
}

/// The assembly of a module with one kernel.
pub struct Descriptor<'a>(pub &'a str);

impl Descriptor<'_> {
    pub fn find(&self, field: &str) -> Option<usize> {
        let (_, rest) = self.0.split_once(&format!(".amdhsa_{field} "))?;
        Some(rest.lines().next().unwrap().parse().unwrap())
    }

    pub fn get(&self, field: &str) -> usize {
        self.find(field).unwrap_or_else(|| panic!("no {field}"))
    }
}
