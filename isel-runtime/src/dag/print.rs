//! Nodes as text, for messages.

use super::{Dag, Extension, Value};
use crate::{Description, Opcode};
use std::fmt::Write;

impl Dag {
    /// A node with the types of its results and operands, such as `i32 = add i32, i32 4`.
    pub fn describe(&self, node: Value, description: &Description<'_>) -> String {
        let types: Vec<_> = self.results(node).map(|value| self.ty(value).to_string()).collect();
        let mut text =
            format!("{} = {}", types.join(","), description.opcode_name(self.opcode(node)));
        if let Some(memory) = self.memory(node) {
            let extension = match memory.extension {
                Extension::None => "",
                Extension::Any => "anyext ",
                Extension::Sign => "sext ",
                Extension::Zero => "zext ",
            };
            let (ty, space, align) = (memory.ty, memory.address_space, memory.align());
            let _ = write!(text, "<{extension}{ty}, addrspace {space}, align {align}>");
        }
        if self.as_bits(node).is_some() {
            let _ = write!(text, " {:#x}", self.payload(node));
        }
        for (index, &operand) in self.operands(node).iter().enumerate() {
            text += if index == 0 { " " } else { ", " };
            text += &self.describe_operand(operand);
        }
        if self.is_divergent(node) {
            text += " (divergent)";
        }
        text
    }

    /// Every live node after its inputs, one to a line, such as `t3: i32 = add i32, i32 4 [t1, t2]`.
    pub fn listing(&self, description: &Description<'_>) -> String {
        let (mut text, mut listed) = (String::new(), vec![false; self.value_count()]);
        let mut stack = vec![self.node_of(self.resolve(self.root()))];
        while let Some(&node) = stack.last() {
            let inputs = || self.inputs(node).iter().map(|&input| self.resolve(input));
            let waiting = stack.len();
            stack
                .extend(inputs().rev().map(|it| self.node_of(it)).filter(|it| !listed[it.index()]));
            if stack.len() > waiting {
                continue;
            }
            stack.pop();
            if !std::mem::replace(&mut listed[node.index()], true) {
                let _ = write!(text, "{node:?}: {}", self.describe(node, description));
                if inputs().len() > 0 {
                    let _ = write!(text, " {:?}", inputs().collect::<Vec<_>>());
                }
                text.push('\n');
            }
        }
        text
    }

    fn describe_operand(&self, value: Value) -> String {
        let ty = self.ty(value);
        if let Some(number) = self.as_signed(value) {
            format!("{ty} {number}")
        } else if let Some(bits) = self.as_bits(value) {
            format!("{ty} {bits:#x}")
        } else if let Some(code) = self.as_cond_code(value) {
            code.name().to_owned()
        } else if self.opcode(value) == Opcode::BASIC_BLOCK {
            "bb".to_owned()
        } else {
            self.as_value_type(value).unwrap_or(ty).to_string()
        }
    }
}
