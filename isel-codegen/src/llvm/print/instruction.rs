//! Prints the blocks of a function, and constant expressions.

use super::Printer;
use crate::ir::{
    Access, Body, CallSite, Flags, Instruction, Op, OpClass, Operand, ScopeId, TypeId,
};
use crate::llvm::keywords::{FLAGS, condition_keyword, ordering_keyword, update_keyword};
use crate::llvm::spelling::quote;

impl<'a> Printer<'a> {
    pub(super) fn body(&mut self, body: &'a Body) {
        self.put(" {");
        for block in body.blocks() {
            self.line("");
            self.locals.iter().for_each(|locals| locals.write_block(self.out, block));
            self.put(":");
            body.instructions(block).for_each(|instruction| self.instruction(body, instruction));
        }
        self.line("}");
    }

    #[inline]
    fn operands(&mut self, operands: &[Operand]) {
        self.list(operands, |printer, &operand| printer.operand(operand));
    }

    /// Prints the keyword of an instruction, with its flags and any condition.
    #[inline]
    fn head(&mut self, op: Op, flags: Flags) {
        self.put(op.keyword());
        self.out.push(' ');
        if !flags.is_empty() {
            self.flags(op, flags);
        }
        if let Op::ICmp(code) | Op::FCmp(code) = op {
            self.out
                .extend([condition_keyword(matches!(op, Op::FCmp(_)), code).unwrap_or("?"), " "]);
        }
    }

    fn flags(&mut self, op: Op, mut flags: Flags) {
        if matches!(op, Op::Gep(_)) && flags.contains(Flags::NO_SIGNED_WRAP) {
            self.put(if flags.contains(Flags::IN_BOUNDS) { "inbounds " } else { "nusw " });
            flags -= Flags::NO_SIGNED_WRAP;
        } else if op.class() == OpClass::Cast {
            // LLVM 19 takes no fast-math flag on a conversion.
            flags -= Flags::FAST;
        } else if flags.contains(Flags::FAST) {
            self.put("fast ");
            flags -= Flags::FAST;
        }
        for &(keyword, _) in FLAGS.iter().filter(|(_, flag)| flags.contains(*flag)) {
            self.out.extend([keyword, " "]);
        }
    }

    /// Prints operands that each have their type before them, with the type that the instruction states.
    fn typed_operands(&mut self, op: Op, ty: TypeId, operands: &[Operand]) {
        if let Op::Gep(element) = op {
            self.ty(element);
            self.put(", ");
        }
        self.operands(operands);
        if op.class() == OpClass::Cast || op == Op::VaArg {
            self.put(if op == Op::VaArg { ", " } else { " to " });
            self.ty(ty);
        }
    }

    pub(super) fn expression(&mut self, op: Op, flags: Flags, ty: TypeId, operands: &[Operand]) {
        self.head(op, flags);
        self.put("(");
        self.typed_operands(op, ty, operands);
        self.put(")");
    }

    fn instruction(&mut self, body: &'a Body, instruction: &Instruction) {
        let (op, ty, operands) = (instruction.op, instruction.ty, body.operands(instruction));
        self.line("  ");
        if ty != TypeId::VOID {
            self.value(instruction.result());
            self.put(" = ");
        }
        if let Op::Call(site) = op
            && let tail @ ("tail" | "musttail" | "notail") = body.call_site(site).tail
        {
            self.out.extend([tail, " "]);
        }
        self.head(op, instruction.flags);
        let is_binary = matches!(op.class(), OpClass::IntegerBinary | OpClass::FloatBinary);
        match (op, operands) {
            (_, &[left, right]) if is_binary || matches!(op, Op::ICmp(_) | Op::FCmp(_)) => {
                self.operand(left);
                self.put(", ");
                self.value(right);
            }
            (Op::Call(site), [_, ..]) => {
                self.call(body.call_site(site), ty, operands, body.arguments(instruction))
            }
            (Op::Phi, _) => {
                self.ty(ty);
                self.put(" ");
                self.list(operands.chunks(2), |printer, pair| {
                    printer.put("[ ");
                    printer.list(pair, |printer, &operand| printer.value(operand));
                    printer.put(" ]");
                });
            }
            (Op::ExtractValue | Op::InsertValue, _) => {
                let (values, indices) = operands
                    .split_at(operands.len().min(if op == Op::InsertValue { 2 } else { 1 }));
                self.operands(values);
                for &index in indices {
                    self.put(", ");
                    self.value(index);
                }
            }
            (Op::Alloca(element, align), &[count]) => {
                self.ty(element);
                if count != Operand::from_bits(TypeId::I32, 1) {
                    self.put(", ");
                    self.operand(count);
                }
                self.alignment(align);
                self.address_space(", ", self.module.types.address_space(ty).unwrap_or(0), "");
            }
            (Op::Return, []) => self.put("void"),
            (Op::Unreachable, _) => _ = self.out.pop(),
            (Op::Switch, [_, _, cases @ ..]) => {
                self.operands(&operands[..2]);
                self.put(" [");
                for case in cases.chunks(2) {
                    self.line("    ");
                    self.operands(case);
                }
                self.line("  ]");
            }
            _ => match op.access() {
                Some(access) => self.access(op, access, ty, operands),
                None => self.typed_operands(op, ty, operands),
            },
        }
        self.attachments(instruction.attachments, ", ");
    }

    fn alignment(&mut self, align: Option<u32>) {
        if let Some(align) = align {
            self.put(", align ");
            self.number(align);
        }
    }

    fn access(&mut self, op: Op, access: Access, ty: TypeId, operands: &[Operand]) {
        let ordering = ordering_keyword(access.ordering);
        if ordering.is_some() && matches!(op, Op::Load(_) | Op::Store(_)) {
            self.put("atomic ");
        }
        self.out.extend(access.weak.then_some("weak "));
        self.out.extend(access.volatile.then_some("volatile "));
        match op {
            Op::ReadModifyWrite(operation, _) => {
                self.out.extend([update_keyword(operation).unwrap_or("?"), " "])
            }
            Op::Load(_) => {
                self.ty(ty);
                self.put(", ");
            }
            Op::Fence(_) => _ = self.out.pop(),
            _ => {}
        }
        self.operands(operands);
        if access.scope != ScopeId::SYSTEM {
            self.put(" syncscope(");
            quote(self.out, self.module.scopes()[usize::from(access.scope.0)].as_bytes());
            self.put(")");
        }
        for keyword in ordering.into_iter().chain(ordering_keyword(access.failure_ordering)) {
            self.out.extend([" ", keyword]);
        }
        self.alignment(access.align);
    }

    fn call(
        &mut self,
        site: &'a CallSite,
        result: TypeId,
        operands: &[Operand],
        arguments: &[Operand],
    ) {
        let (signature, callee) = (&site.signature, operands[0]);
        self.signature_start(signature);
        self.address_space("", self.module.types.address_space(callee.ty).unwrap_or(0), " ");
        self.ty(result);
        if signature.variadic {
            self.put(" (");
            self.list(arguments.iter().take(site.listed_parameters as usize), |printer, it| {
                printer.ty(it.ty)
            });
            self.parameters_end(true, site.listed_parameters as usize);
        }
        self.put(" ");
        self.value(callee);
        self.put("(");
        self.list(arguments.iter().enumerate(), |printer, (index, &argument)| {
            printer.ty(argument.ty);
            printer.value_attributes(signature.parameter(index), " ", "");
            printer.out.push(' ');
            printer.value(argument);
        });
        self.put(")");
        self.group(&signature.attributes);
        if !site.bundles.is_empty() {
            let mut rest = &operands[1 + arguments.len()..];
            self.put(" [ ");
            self.list(&site.bundles, |printer, (tag, count)| {
                quote(printer.out, tag.as_bytes());
                printer.put("(");
                printer.operands(rest.split_off(..*count as usize).unwrap_or_default());
                printer.put(")");
            });
            self.put(" ]");
        }
    }
}
