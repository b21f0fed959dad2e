//! The tables as text. `%n` is a slot of the matcher, and `vn` a value of a recipe.

use std::fmt::Write;

use isel_runtime::format::{Case, Input, Leaf, List, Op, Reader, Role, Root, Step};
use isel_runtime::{CondCode, InstId, Opcode, PatternId, Phase, PhysReg, Tables, ValueType};

use super::Compiled;
use crate::model::Model;

/// Each tree with its recipes, after a line of sizes.
pub fn disassemble(compiled: &Compiled, model: &Model) -> String {
    compiled.with_tables(|tables| {
        let program = &tables.program;
        let types = List(program.types).iter().map(ValueType::from_raw).collect();
        let mut listing = Listing { tables, types, text: String::new() };
        let (patterns, checks, recipes) =
            (tables.patterns().len(), program.code.len(), program.recipes.len());
        let size = compiled.size();
        listing.line(
            0,
            &format!(
                "{patterns} patterns in {size} bytes: {checks} of checks, {recipes} of recipes"
            ),
        );
        for root in Root::all(program.roots) {
            let phase = root.stage.checked_sub(1).map(Phase);
            let phase = compiled.numbering.phases.position(|&known| Some(known) == phase);
            let stage = phase.map_or("Select", |phase| &model.phases[phase]);
            let opcode = tables.description.opcode_name(Opcode::from_index(root.opcode as usize));
            listing.line(0, &format!("\n{stage} {opcode}"));
            listing.tree(root.offset as usize, 1, 1);
        }
        listing.text
    })
}

struct Listing<'a> {
    tables: &'a Tables<'a>,
    types: Vec<ValueType>,
    text: String,
}

impl Listing<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        let _ = writeln!(self.text, "{:1$}{text}", "", 2 * depth);
    }

    fn tree(&mut self, start: usize, depth: usize, mut slots: u32) {
        let mut code = Reader::new(self.tables.program.code, start);
        loop {
            match code.read() {
                Op::Try { skip } => {
                    self.line(depth, "try");
                    self.tree(code.at, depth + 1, slots);
                    code.at += skip as usize;
                }
                Op::Switch { probe, slot, cases } => {
                    for case in Case::all(cases) {
                        self.line(
                            depth,
                            &format!("case %{slot} {}", probe.demand(case.key, self.tables)),
                        );
                        self.tree(code.at + case.offset as usize, depth + 1, slots);
                    }
                    return;
                }
                Op::Accept { pattern, recipe, arguments, folded } => {
                    let folding = if folded.0.is_empty() {
                        String::new()
                    } else {
                        format!(", folding {}", slot_names(folded.iter()))
                    };
                    let origin = self.tables.origin(PatternId(pattern));
                    self.line(depth, &format!("accept #{pattern} {origin}{folding}"));
                    return self.recipe(recipe as usize, arguments, depth + 1);
                }
                Op::Refuse { pattern, message } => {
                    let (origin, message) =
                        (self.tables.origin(PatternId(pattern)), String::from_utf8_lossy(message));
                    return self.line(depth, &format!("refuse #{pattern} {origin}: {message:?}"));
                }
                check => {
                    let mut text =
                        format!("%{} {}", check.slot(), check.demand(self.tables, &self.types));
                    let added = match check {
                        Op::Operands { count, .. }
                        | Op::LeadingOperands { count, .. }
                        | Op::Complex { count, .. } => count,
                        Op::Result { .. } => 1,
                        _ => 0,
                    };
                    match check {
                        Op::Same { other, .. } | Op::SameType { other, .. } => {
                            text += &format!(": %{other}")
                        }
                        _ if added > 0 => {
                            text += &format!(": {}", slot_names(slots..slots + added))
                        }
                        _ => {}
                    }
                    slots += added;
                    self.line(depth, &text);
                }
            }
        }
    }

    fn recipe(&mut self, start: usize, arguments: List<'_>, depth: usize) {
        let (description, program) = (&self.tables.description, &self.tables.program);
        let mut code = Reader::new(program.recipes, start);
        let _header: [u32; 2] = [code.read(), code.read()];
        let mut values: Vec<_> = arguments.iter().map(|slot| format!("%{slot}")).collect();
        let mut made = 0..;
        loop {
            let input = |number| self.input(number, &values);
            let inputs = |list: List<'_>| list.iter().map(input).collect::<Vec<_>>().join(", ");
            let kind = |ty: u32, immediate| {
                format!(
                    "{} {}",
                    if immediate == 0 { "imm" } else { "timm" },
                    self.types[ty as usize]
                )
            };
            let node = |opcode, role: Role, types: List<'_>, operands| {
                let types: Vec<_> =
                    types.iter().map(|ty| self.types[ty as usize].to_string()).collect();
                let roles: Vec<_> =
                    (role - Role::ROOT).iter_names().map(|(name, _)| name.to_lowercase()).collect();
                let roles = if roles.is_empty() {
                    String::new()
                } else {
                    format!(" [{}]", roles.join(" "))
                };
                let name = description.opcode_name(opcode);
                (types.len(), format!("{name}<{}>({}){roles}", types.join(", "), inputs(operands)))
            };
            let (count, text) = match code.read() {
                Step::Constant { ty, immediate, bits } => {
                    (1, format!("{} {}", kind(ty, immediate), bits as i64))
                }
                Step::Convert { input: from, immediate } => {
                    (1, format!("{} {}", if immediate == 0 { "imm" } else { "timm" }, input(from)))
                }
                Step::Compute { transform, ty, immediate, inputs: list } => {
                    let name = program.transforms[transform as usize];
                    (1, format!("{} {name}({})", kind(ty, immediate), inputs(list)))
                }
                Step::Transform { transform, input: from } => {
                    (1, format!("{}({})", program.transforms[transform as usize], input(from)))
                }
                Step::InRegister { register, input: from } => (
                    1,
                    format!(
                        "{} in {}",
                        input(from),
                        description.register_name(PhysReg::new(register as u16))
                    ),
                ),
                Step::Node { opcode, role, types, operands } => {
                    node(Opcode::from_index(opcode as usize), role, types, operands)
                }
                Step::Instruction { instruction, role, types, operands } => {
                    node(InstId(instruction).into(), role, types, operands)
                }
                Step::Repeat { input: from } => (1, format!("repeat {}", input(from))),
                Step::DropFlags { flags } => {
                    let flags = isel_runtime::NodeFlags::from_bits_retain(flags as u16);
                    let names: Vec<_> = flags.iter_names().map(|(name, _)| name).collect();
                    (0, format!("drop {}", names.join(" ")))
                }
                Step::BindType { ty, input: from, halves } => {
                    let scale = ["", "half ", "", "", "twice "][usize::from(halves)];
                    (
                        0,
                        format!(
                            "{} is {scale}the type of {}",
                            self.types[ty as usize],
                            input(from)
                        ),
                    )
                }
                Step::NameType { ty } => (1, self.types[ty as usize].to_string()),
                Step::Finish { results } if results.0.is_empty() => return,
                Step::Finish { results } => {
                    let text = format!("yield {}", inputs(results));
                    return self.line(depth, &text);
                }
            };
            let names: Vec<_> =
                made.by_ref().take(count).map(|number| format!("v{number}")).collect();
            self.line(
                depth,
                &if count == 0 { text } else { format!("{} = {text}", names.join(", ")) },
            );
            values.extend(names);
        }
    }

    fn input(&self, number: u32, values: &[String]) -> String {
        let leaf = match Input::decode(number) {
            Input::Value(index) => return values[index as usize].clone(),
            Input::Leaf(index) => Leaf::get(self.tables.program.leaves, index as usize),
        };
        match Opcode::from_index(leaf.opcode.into()) {
            Opcode::REGISTER => {
                self.tables.description.register_name(PhysReg::new(leaf.payload as u16)).to_owned()
            }
            Opcode::CONDCODE => CondCode::from_raw(leaf.payload as u8).name().to_owned(),
            Opcode::VALUETYPE => ValueType::from_raw(leaf.payload as u32).to_string(),
            _ => leaf.payload.to_string(),
        }
    }
}

fn slot_names(slots: impl Iterator<Item = u32>) -> String {
    slots.map(|slot| format!("%{slot}")).collect::<Vec<_>>().join(" ")
}
