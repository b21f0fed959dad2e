//! Prints variables, aliases, the headers of functions, and attributes.

use super::Printer;
use crate::ir::{
    Attribute, AttributeValue, Attributes, Function, Global, GlobalId, GlobalKind, Linkage,
    LocalNames, Properties, Signature, Visibility,
};
use crate::llvm::spelling::quote;

impl<'a> Printer<'a> {
    pub(super) fn global(&mut self, id: GlobalId, global: &'a Global) {
        let plain = Properties::default();
        let properties = global.properties.as_deref().unwrap_or(&plain);
        if let GlobalKind::Function(function) = &global.kind {
            return self.function(id, global, properties, function);
        }
        let is_declaration = match global.kind {
            GlobalKind::Variable { initializer, .. } => initializer.is_none(),
            GlobalKind::Alias { .. } => false,
            _ => return,
        };
        self.line("");
        self.global_name(id);
        self.put(" = ");
        self.linkage(global, properties, is_declaration);
        match properties.thread_local.as_deref() {
            Some("") => self.put("thread_local "),
            Some(model) => self.out.extend(["thread_local(", model, ") "]),
            None => {}
        }
        self.out.extend(global.unnamed_addr.iter().flat_map(|&keyword| [keyword, " "]));
        match global.kind {
            GlobalKind::Variable { ty, constant, initializer } => {
                self.address_space("", global.address_space, " ");
                self.put(if properties.externally_initialized {
                    "externally_initialized "
                } else {
                    ""
                });
                self.put(if constant { "constant " } else { "global " });
                match initializer {
                    Some(value) => self.operand(value),
                    None => self.ty(ty),
                }
            }
            GlobalKind::Alias { ty, target, is_resolved_by_loader } => {
                self.put(if is_resolved_by_loader { "ifunc " } else { "alias " });
                self.ty(ty);
                self.put(", ");
                // The type of an expression follows from its operands, and LLVM takes none before it.
                if self.module.constant_of(target).is_some() {
                    self.value(target)
                } else {
                    self.operand(target)
                }
            }
            _ => {}
        }
        self.placement(global, properties, ", ");
        self.out.extend(properties.sanitizers.iter().flat_map(|&keyword| [", ", keyword]));
        self.attachments(global.attachments, ", ");
        global.properties.iter().for_each(|properties| self.group(&properties.attributes));
    }

    /// A variable with no initializer must state its linkage, even if that is the default.
    fn linkage(&mut self, global: &Global, properties: &Properties, is_required: bool) {
        let keywords = [
            (is_required || global.linkage != Linkage::External).then(|| global.linkage.keyword()),
            global.dso_local.then_some("dso_local"),
            (global.visibility != Visibility::Default).then(|| global.visibility.keyword()),
            properties.dll_storage,
        ];
        self.out.extend(keywords.into_iter().flatten().flat_map(|keyword| [keyword, " "]));
    }

    pub(super) fn address_space(&mut self, before: &str, space: u32, after: &str) {
        if space != 0 {
            self.out.push_str(before);
            self.out.extend(["addrspace(", itoa::Buffer::new().format(space), ")"]);
            self.out.push_str(after);
        }
    }

    /// Prints what says where a global goes, each part after a `separator`.
    fn placement(&mut self, global: &Global, properties: &Properties, separator: &str) {
        let texts = [
            ("section ", &properties.section, ""),
            ("partition ", &properties.partition, ""),
            ("code_model ", &properties.code_model, ""),
            ("comdat($", &properties.comdat, ")"),
        ];
        for (before, text, after) in texts {
            if let Some(text) = text {
                self.out.extend([separator, before]);
                quote(self.out, text.as_bytes());
                self.put(after);
            }
        }
        if let Some(align) = global.align {
            self.out.extend([separator, "align ", itoa::Buffer::new().format(align)]);
        }
    }

    fn function(
        &mut self,
        id: GlobalId,
        global: &Global,
        properties: &Properties,
        function: &'a Function,
    ) {
        let (body, signature) = (&function.body, &function.signature);
        if body.is_empty() {
            self.line("declare");
            self.attachments(global.attachments, " ");
            self.put(" ");
        } else {
            self.put(self.newline);
            self.line("define ");
            self.locals = Some(LocalNames::new(body));
        }
        self.linkage(global, properties, false);
        self.signature_start(signature);
        self.ty(function.result);
        self.put(" ");
        self.global_name(id);
        self.put("(");
        self.list(function.parameters.iter().enumerate(), |printer, (index, &ty)| {
            printer.ty(ty);
            printer.value_attributes(signature.parameter(index), " ", "");
            if !body.is_empty() {
                printer.put(" ");
                printer.value(body[body.argument(index)].result());
            }
        });
        self.parameters_end(signature.variadic, function.parameters.len());
        self.out.extend(global.unnamed_addr.iter().flat_map(|&keyword| [" ", keyword]));
        self.address_space(" ", global.address_space, "");
        self.group(&signature.attributes);
        self.placement(global, properties, " ");
        if let Some(collector) = &properties.gc {
            self.put(" gc ");
            quote(self.out, collector.as_bytes());
        }
        let values = [
            (" prefix ", properties.prefix),
            (" prologue ", properties.prologue),
            (" personality ", properties.personality),
        ];
        for (keyword, value) in
            values.into_iter().filter_map(|(keyword, value)| Some((keyword, value?)))
        {
            self.put(keyword);
            self.operand(value);
        }
        if !body.is_empty() {
            self.attachments(global.attachments, " ");
            self.body(body);
            self.locals = None;
        }
    }

    pub(super) fn parameters_end(&mut self, variadic: bool, listed: usize) {
        self.put(match (variadic, listed) {
            (false, _) => ")",
            (true, 0) => "...)",
            (true, _) => ", ...)",
        });
    }

    /// Prints what comes before the result type in a function or a call.
    pub(super) fn signature_start(&mut self, signature: &Signature) {
        if !signature.convention.is_empty() {
            self.out.extend([signature.convention, " "]);
        }
        self.value_attributes(&signature.result, "", " ");
    }

    #[inline]
    pub(super) fn value_attributes(&mut self, attributes: &Attributes, before: &str, after: &str) {
        for attribute in attributes.as_slice() {
            self.out.push_str(before);
            self.attribute(attribute, false);
            self.out.push_str(after);
        }
    }

    fn attribute(&mut self, Attribute { name, value }: &Attribute, in_group: bool) {
        if let AttributeValue::Text(text) = value {
            quote(self.out, name.as_bytes());
            if !text.is_empty() {
                self.put("=");
                quote(self.out, text.as_bytes());
            }
            return;
        }
        self.put(name);
        let (open, close) = match value {
            AttributeValue::Flag => return,
            AttributeValue::Int(_) if in_group => ("=", ""),
            AttributeValue::Int(_) if **name == *"align" => (" ", ""),
            _ => ("(", ")"),
        };
        self.put(open);
        match *value {
            AttributeValue::Int(number) => self.number(number),
            AttributeValue::Type(ty) => self.ty(ty),
            AttributeValue::Arguments(ref words) => self.put(words),
            AttributeValue::Range(low, end) => {
                self.operand(low);
                self.put(", ");
                self.value(end);
            }
            AttributeValue::Flag | AttributeValue::Text(_) => {}
        }
        self.put(close);
    }

    /// Prints the number of the group that holds the attributes of a function or a call.
    #[inline]
    pub(super) fn group(&mut self, attributes: &'a Attributes) {
        if !attributes.is_empty() {
            let new = || self.groups.insert_full(attributes).0;
            let number = *self.group_numbers.entry(attributes.address()).or_insert_with(new);
            self.put(" #");
            self.number(number);
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        self.line("");
        for (number, group) in std::mem::take(&mut self.groups).into_iter().enumerate() {
            self.line("attributes #");
            self.number(number);
            self.put(" = { ");
            for attribute in group.as_slice() {
                self.attribute(attribute, true);
                self.put(" ");
            }
            self.put("}");
        }
    }
}
