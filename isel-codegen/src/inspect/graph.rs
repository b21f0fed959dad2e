//! Draws DAGs in Graphviz's DOT language.
//!
//! Values flow down. A node's top row has a cell for each input, in which a constant stands itself,
//! and its bottom row one for each result.

use super::{Choice, Inspector, Stage, Subject};
use crate::Error;
use isel_runtime::{Dag, Description, Opcode, Register, Value, ValueType};
use std::fmt::Write;

/// Draws the DAG of each block at one stage.
pub struct Graph {
    stage: Stage,
    functions: Choice,
    blocks: Choice,
    description: Option<&'static Description<'static>>,
    globals: Vec<String>,
    function: String,
    /// The title of the current block, while it is still to be drawn.
    pending: Option<String>,
    drawn: usize,
    clusters: String,
}

/// Text for a quoted label, in which a record's punctuation is text too.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '{' | '}' | '<' | '>' | '|' => format!("\\{c}"),
        '&' => "&amp;".to_owned(),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Graph {
    /// Draws the function and the block of these names, or else all.
    pub fn new(stage: Stage, function: Option<&str>, block: Option<&str>) -> Self {
        let (functions, blocks) = (Choice::new(function), Choice::new(block));
        let (globals, function, clusters) = Default::default();
        let (description, pending, drawn) = (None, None, 0);
        Self { stage, functions, blocks, description, globals, function, pending, drawn, clusters }
    }

    /// The picture, in Graphviz's DOT language.
    ///
    /// # Errors
    /// If the function or the block that was named does not exist.
    pub fn finish(self) -> Result<String, Error> {
        self.functions.require("function")?;
        self.blocks.require("block")?;
        Ok(format!(
            "digraph dag {{\n  graph [fontname=Helvetica, labeljust=l, color=gray];\n  \
             node [shape=Mrecord, fontname=Helvetica, fontsize=11, style=filled];\n  \
             edge [arrowsize=0.7];\n{}}}\n",
            self.clusters
        ))
    }

    /// What a leaf stands for, or the register that a copy names.
    fn payload(&self, dag: &Dag, node: Value, description: &Description<'_>) -> Option<String> {
        let register = dag.as_register(node).map(|register| match register {
            Register::Virtual(register) => format!("%{}", register.index()),
            Register::Physical(register) if register == isel_runtime::PhysReg::NONE => {
                "none".into()
            }
            Register::Physical(register) => {
                let parts = (0..register.count()).map(|part| register.offset(part.into()));
                parts.map(|it| description.register_name(it)).collect::<Vec<_>>().join("_")
            }
        });
        let symbol = dag.as_symbol(node).map(|symbol| {
            let name = self.globals.get(symbol.id as usize).map_or("", String::as_str);
            format!("@{name}{:+}", symbol.offset).trim_end_matches("+0").to_owned()
        });
        let is_stack_object =
            matches!(dag.opcode(node), Opcode::FRAME_INDEX | Opcode::TARGET_FRAME_INDEX);
        (register.or(symbol))
            .or_else(|| is_stack_object.then(|| (dag.payload(node) as i32).to_string()))
            .or_else(|| dag.as_signed(node).map(|number| number.to_string()))
            .or_else(|| dag.as_bits(node).map(|bits| format!("{bits:#x}")))
            .or_else(|| dag.as_cond_code(node).map(|code| code.name().to_owned()))
            .or_else(|| dag.as_value_type(node).map(|ty| ty.to_string()))
            .or_else(|| dag.as_block(node).map(|block| format!("bb.{}", block.0)))
    }

    /// The text of a leaf that is written into its users.
    fn inline(&self, dag: &Dag, value: Value, description: &Description<'_>) -> Option<String> {
        let payload =
            self.payload(dag, value, description).filter(|_| dag.inputs(value).is_empty())?;
        Some(match dag.opcode(value) {
            Opcode::CONSTANT | Opcode::CONSTANT_FP => format!("{} {payload}", dag.ty(value)),
            Opcode::TARGET_CONSTANT | Opcode::TARGET_CONSTANT_FP => format!("#{payload}"),
            Opcode::FRAME_INDEX | Opcode::TARGET_FRAME_INDEX => format!("stack {payload}"),
            _ => payload,
        })
    }

    fn draw_node(&self, dag: &Dag, node: Value, description: &Description<'_>, out: &mut String) {
        let id = |value: Value| format!("b{}n{}", self.drawn, dag.node_of(value).index());
        let (mut cells, mut edges) = (Vec::new(), String::new());
        for (index, &input) in dag.inputs(node).iter().enumerate() {
            let input = dag.resolve(input);
            if let Some(text) = self.inline(dag, input, description) {
                cells.push(escaped(&text));
                continue;
            }
            let style = match dag.ty(input) {
                ValueType::CHAIN => " [style=dashed, color=blue]",
                ValueType::GLUE => " [style=bold, color=red]",
                _ => "",
            };
            cells.push(format!("<i{index}>"));
            let from = format!("{}:r{}:s", id(input), dag.result_number(input));
            let _ = writeln!(edges, "    {from} -> {}:i{index}:n{style};", id(node));
        }
        let mut title = escaped(description.opcode_name(dag.opcode(node)));
        title.extend(
            self.payload(dag, node, description).map(|text| format!(" {}", escaped(&text))),
        );
        if let Some(memory) = dag.memory(node) {
            let (ty, space, align) = (memory.ty, memory.address_space, memory.align());
            let _ = write!(title, "\\n{ty}, addrspace {space}, align {align}");
        }
        let results =
            dag.results(node).enumerate().map(|(at, it)| format!("<r{at}> {}", dag.ty(it)));
        let results = results.collect::<Vec<_>>().join("|");
        let inputs =
            if cells.is_empty() { String::new() } else { format!("{{{}}}|", cells.join("|")) };
        let fill = if dag.is_divergent(node) { "moccasin" } else { "white" };
        let border = if node == dag.node_of(dag.root()) { ", penwidth=2" } else { "" };
        let label = format!("{{{inputs}{title}|{{{results}}}}}");
        let _ =
            write!(out, "    {} [label=\"{label}\", fillcolor={fill}{border}];\n{edges}", id(node));
    }
}

impl Inspector for Graph {
    fn begin_function(&mut self, subject: &Subject<'_>) -> bool {
        if self.globals.is_empty() {
            self.globals.resize(subject.module.global_count(), String::new());
            subject
                .module
                .globals()
                .for_each(|(id, global)| self.globals[id.index()] = global.name.to_string());
        }
        self.description = Some(&subject.sources[0].tables.description);
        self.function = subject.global.name.to_string();
        self.functions.picks(self.function.clone())
    }

    fn begin_block(&mut self, name: &str) {
        self.pending =
            self.blocks.picks(name.to_owned()).then(|| format!("@{}, %{name}", self.function));
    }

    fn reached(&mut self, dag: &Dag, stage: Stage) {
        let Some(title) = self.pending.take_if(|_| stage == self.stage) else { return };
        let description = self.description.expect("a function has begun");
        let mut out =
            format!("  subgraph cluster{} {{\n    label=\"{}\";\n", self.drawn, escaped(&title));
        for node in dag.live_nodes().filter(|&it| self.inline(dag, it, description).is_none()) {
            self.draw_node(dag, node, description, &mut out);
        }
        self.clusters += &(out + "  }\n");
        self.drawn += 1;
    }

    /// The DAG that cannot be selected is the one that an author most wants to see.
    fn survives_block(&mut self, _: &Dag) -> bool {
        self.pending.is_none()
    }
}
