//! Shows recipes.

use std::fmt::Write;

use isel_dsl::model::TypeId;
use isel_dsl::patterns::display::Printer;
use isel_dsl::patterns::{Outcome, Step, Use};
use isel_dsl::source::Sources;

pub fn listing(printer: Printer<'_>, sources: &Sources) -> String {
    let mut out = String::new();
    let patterns = printer.patterns;
    for pattern in
        patterns.rewrites.iter().flatten().chain(&patterns.selections).filter(|it| !it.is_variant)
    {
        let Outcome::Replace { recipe, .. } = pattern.outcome else { continue };
        let recipe = &patterns.recipes[recipe];
        let line = sources.location(printer.records.span(pattern.record)).line;
        writeln!(out, "line {line} gives ({})", uses(&recipe.results)).unwrap();
        for (index, step) in recipe.steps.iter().enumerate() {
            writeln!(out, "  %{index} = {}", show(printer, step).trim_end()).unwrap();
        }
    }
    out
}

fn uses(uses: &[Use]) -> String {
    let show = |it: &Use| {
        if it.result == 0 { format!("%{}", it.step) } else { format!("%{}.{}", it.step, it.result) }
    };
    uses.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn show(Printer { model, patterns, .. }: Printer<'_>, step: &Step) -> String {
    let types = |types: &[TypeId]| {
        types.iter().map(|&ty| format!(":{}", model.types[ty].name)).collect::<String>()
    };
    let form = |immediate| if immediate { "timm" } else { "imm" };
    match *step {
        Step::Matched(name) => format!("${}", patterns.names[name]),
        Step::ComplexResult { name, index } => {
            format!("result {index} of the hook for ${}", patterns.names[name])
        }
        Step::RegisterInput(register) => format!("input for {}", model.registers[register].name),
        Step::Constant { value, ty, immediate } => {
            format!("{}{} {value}", form(immediate), types(&[ty]))
        }
        Step::Convert { input, immediate } => format!("{} of {}", form(immediate), uses(&[input])),
        Step::Transform { transform, ref inputs, ty, immediate } => {
            format!(
                "{}{} {}({})",
                form(immediate),
                types(&[ty]),
                model.transforms[transform].name,
                uses(inputs)
            )
        }
        Step::Register { register, .. } => {
            register.map_or("no register", |id| &model.registers[id].name).into()
        }
        Step::Class(class) => model.classes[class].name.clone(),
        Step::SubReg(index) => model.subreg_indices[index].name.clone(),
        Step::CondCode(code) => model.cond_codes[code].clone(),
        Step::Type(ty) => model.types[ty].name.clone(),
        Step::Node { operator, types: ref results, ref operands } => {
            format!("{}{} {}", model.operators[operator].name, types(results), uses(operands))
        }
        Step::Instruction(ref it) => {
            let mut text = format!(
                "{}{} {}",
                model.instructions[it.instruction].name,
                types(&it.types),
                uses(&it.operands)
            );
            for &(register, value) in &it.copies {
                text += &format!(", {} in {}", uses(&[value]), model.registers[register].name);
            }
            text.extend(
                it.implicit_results
                    .iter()
                    .map(|&id| format!(", yields {}", model.registers[id].name)),
            );
            let flags = [
                (it.chain, ", chain"),
                (it.memory_operands, ", memory"),
                (it.in_glue, ", glue in"),
                (it.out_glue, ", glue out"),
            ];
            text.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
            text.extend(it.variadic_from.map(|first| format!(", operands from {first}")));
            text
        }
    }
}
