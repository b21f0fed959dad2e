//! Prints types.

use crate::ir::{Type, TypeId, Types};
use crate::llvm::spelling::spell;
use isel_runtime::TypeKind;
use std::fmt::Write;

impl Types {
    /// The type as LLVM's text writes it.
    pub fn name(&self, id: TypeId) -> String {
        let mut name = String::new();
        self.write(&mut name, id);
        name
    }

    fn write_list(&self, out: &mut String, ids: &[TypeId]) {
        for (index, &id) in ids.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            self.write(out, id);
        }
    }

    pub(super) fn write_fields(&self, out: &mut String, fields: &[TypeId], packed: bool) {
        out.push_str(if packed { "<{ " } else { "{ " });
        self.write_list(out, fields);
        out.push_str(if packed { " }>" } else { " }" });
    }

    pub(super) fn write(&self, out: &mut String, id: TypeId) {
        let mut sequence = |brackets: [char; 2], count: u64, element| {
            let _ = write!(out, "{}{count} x ", brackets[0]);
            self.write(out, element);
            out.push(brackets[1]);
        };
        match self.get(id) {
            &Type::Vector(element, lanes) => sequence(['<', '>'], lanes.into(), element),
            &Type::Array(element, count) => sequence(['[', ']'], count, element),
            Type::Void => out.push_str("void"),
            Type::Label => out.push_str("label"),
            Type::Metadata => out.push_str("metadata"),
            Type::Token => out.push_str("token"),
            Type::Scalar(scalar) => match (scalar.kind(), scalar.bits()) {
                (TypeKind::BFloat, _) => out.push_str("bfloat"),
                (TypeKind::Float, 16) => out.push_str("half"),
                (TypeKind::Float, 32) => out.push_str("float"),
                (TypeKind::Float, 64) => out.push_str("double"),
                (TypeKind::Float, 80) => out.push_str("x86_fp80"),
                (TypeKind::Float, 128) => out.push_str("fp128"),
                _ => _ = write!(out, "{scalar}"),
            },
            Type::Pointer(0) => out.push_str("ptr"),
            Type::Pointer(space) => _ = write!(out, "ptr addrspace({space})"),
            Type::Struct { name: Some(name), .. } | Type::Opaque(name) => {
                out.push('%');
                spell(out, name.as_bytes());
            }
            Type::Struct { fields, packed, .. } => self.write_fields(out, fields, *packed),
            Type::Foreign(spelling) => out.push_str(spelling),
            Type::Target(words) => _ = write!(out, "target({words})"),
            Type::Function { result, parameters, variadic } => {
                self.write(out, *result);
                out.push_str(" (");
                self.write_list(out, parameters);
                out.push_str(match (variadic, parameters.is_empty()) {
                    (false, _) => ")",
                    (true, true) => "...)",
                    (true, false) => ", ...)",
                });
            }
        }
    }
}
