//! Reads attributes.

use super::lexer::Token;
use super::{Reader, Result, attribute_versions};
use crate::ir::{Attribute, AttributeValue, Attributes};
use crate::llvm::spelling::unescape;
use rustc_hash::FxHashMap;

/// What an attribute belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    /// A parameter, an argument or a result.
    Value,
    /// A function, a call or a variable.
    Function,
}

/// What follows an attribute's name.
#[derive(Clone, Copy)]
enum Form {
    Flag,
    Alignment,
    Int,
    Type,
    Range,
    /// Nothing, or anything in parentheses.
    Arguments,
    /// The same, for a hint that LLVM 19 lacks and that is passed over.
    Ignored,
}

/// The attributes are a closed set, so that they end where a type, a value or an instruction starts.
#[inline]
fn form_of(word: &str, holder: Holder) -> Option<Form> {
    #[rustfmt::skip]
    let form = match (holder, word) {
        (_, "readnone" | "readonly" | "writeonly" | "nofree") => Form::Flag,
        (_, "alignstack") | (Holder::Value, "align") => Form::Alignment,
        (Holder::Value, "noundef" | "nonnull" | "nocapture" | "noalias" | "inreg" | "signext" | "zeroext"
            | "immarg" | "returned" | "nest" | "allocalign" | "allocptr" | "writable" | "dead_on_unwind"
            | "swiftself" | "swiftasync" | "swifterror") => Form::Flag,
        (Holder::Value, "dereferenceable" | "dereferenceable_or_null") => Form::Int,
        (Holder::Value, "byval" | "byref" | "sret" | "elementtype" | "inalloca") | (_, "preallocated") => Form::Type,
        (Holder::Value, "range") => Form::Range,
        (Holder::Value, "nofpclass" | "initializes" | "captures") => Form::Arguments,
        (Holder::Value, "dead_on_return") => Form::Ignored,
        (Holder::Value, _) => return is_unknown_hint(word).then_some(Form::Ignored),
        (_, "coro_elide_safe") => Form::Ignored,
        (_, "memory" | "allockind" | "allocsize" | "uwtable" | "vscale_range") => Form::Arguments,
        (_, "nounwind" | "nocallback" | "nosync" | "willreturn" | "speculatable" | "convergent" | "norecurse"
            | "mustprogress" | "noinline" | "alwaysinline" | "optnone" | "noreturn" | "argmemonly"
            | "inaccessiblememonly" | "inaccessiblemem_or_argmemonly" | "builtin" | "cold" | "hot"
            | "inlinehint" | "jumptable" | "minsize" | "naked" | "nobuiltin" | "nocf_check" | "noduplicate"
            | "noimplicitfloat" | "nomerge" | "nonlazybind" | "noprofile" | "noredzone" | "nosanitize_bounds"
            | "nosanitize_coverage" | "null_pointer_is_valid" | "optdebug" | "optforfuzzing" | "optsize"
            | "presplitcoroutine" | "returns_twice" | "safestack" | "shadowcallstack" | "skipprofile"
            | "speculative_load_hardening" | "ssp" | "sspreq" | "sspstrong" | "strictfp" | "fn_ret_thunk_extern"
            | "disable_sanitizer_instrumentation" | "coro_only_destroy_when_complete" | "hybrid_patchable"
            | "sanitize_address" | "sanitize_hwaddress" | "sanitize_memory" | "sanitize_memtag"
            | "sanitize_numerical_stability" | "sanitize_thread") => Form::Flag,
        _ => return is_unknown_hint(word).then_some(Form::Ignored),
    };
    Some(form)
}

/// An attribute that starts with `no` promises something or forbids an optimization, and one that starts
/// with `sanitize_` is for a pass that has already run. Code means the same without them.
#[inline]
fn is_unknown_hint(word: &str) -> bool {
    match word.as_bytes() {
        [b'n', b'o', b'a'..=b'z', ..] => !matches!(word, "none" | "notail"),
        _ => word.starts_with("sanitize_"),
    }
}

pub(super) fn is_attribute(word: &str) -> bool {
    form_of(word, Holder::Value).or(form_of(word, Holder::Function)).is_some()
}

/// A group may be defined after its uses. Until the text ends, a set holds the numbers of its groups
/// as the value of an attribute of this name, which no keyword has.
const GROUPS: &str = "#";

/// The sets of attributes that have been read.
#[derive(Default)]
pub(super) struct Sets<'s> {
    /// By their text, which often recurs, and whether they are a function's.
    by_text: FxHashMap<(&'s str, bool), Attributes>,
    groups: FxHashMap<u32, Attributes>,
}

impl<'s> Reader<'s> {
    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let parenthesized = self.at.eat(Token::Open);
        let span = self.at.span();
        let align: u64 = self.at.number()?;
        if !align.is_power_of_two() {
            return Err(super::Mistake::at(span, "an alignment is a power of two"));
        }
        if parenthesized {
            self.at.expect(Token::Close, "`)`")?;
        }
        Ok(align.min(1 << 31) as u32)
    }

    /// Moves past one attribute without taking it apart. Tells whether there was one.
    #[inline]
    fn skip_attribute(&mut self, holder: Holder) -> Result<bool> {
        let form = match self.at.token {
            Token::Word => form_of(self.at.text(), holder),
            Token::String => Some(Form::Flag),
            Token::AttributeGroup if holder == Holder::Function => Some(Form::Flag),
            _ => None,
        };
        let Some(form) = form else { return Ok(false) };
        self.at.advance();
        if self.at.eat(Token::Equals)
            || matches!(form, Form::Alignment) && self.at.token == Token::Integer
        {
            self.at.advance();
        } else if !matches!(form, Form::Flag) {
            self.at.skip_parentheses()?;
        }
        Ok(true)
    }

    /// Reads any attributes that come next. A text is taken apart only the first time.
    #[inline(always)]
    pub(super) fn attributes(&mut self, holder: Holder) -> Result<Attributes> {
        match self.at.token {
            Token::Word | Token::String | Token::AttributeGroup => self.any_attributes(holder),
            _ => Ok(Attributes::default()),
        }
    }

    fn any_attributes(&mut self, holder: Holder) -> Result<Attributes> {
        let start = self.at.clone();
        if !self.skip_attribute(holder)? {
            return Ok(Attributes::default());
        }
        let mut end = self.at.previous_end();
        while self.skip_attribute(holder)? {
            end = self.at.previous_end();
        }
        let key = (&self.source[start.span().start..end], holder == Holder::Function);
        if let Some(known) = self.attributes.by_text.get(&key) {
            return Ok(known.clone());
        }
        self.at = start;
        let attributes = self.attributes_before(end, holder)?;
        self.attributes.by_text.insert(key, attributes.clone());
        Ok(attributes)
    }

    fn attributes_before(&mut self, end: usize, holder: Holder) -> Result<Attributes> {
        let (mut list, mut groups) = (Vec::new(), Vec::new());
        while self.at.span().start < end {
            match self.at.token {
                Token::AttributeGroup => groups.push(self.at.number_after::<u32>(1)?.to_string()),
                _ => list.extend(self.attribute(holder)?),
            }
        }
        let value = AttributeValue::Arguments(groups.join(" ").into());
        list.extend((!groups.is_empty()).then(|| Attribute { name: GROUPS.into(), value }));
        Ok(attribute_versions::in_one_form(list, holder))
    }

    fn attribute(&mut self, holder: Holder) -> Result<Option<Attribute>> {
        let text = |written| Box::<str>::from(String::from_utf8_lossy(&unescape(written)));
        if self.at.token == Token::String {
            let name = text(self.at.string()?);
            let value = if self.at.eat(Token::Equals) { self.at.string()? } else { "" };
            return Ok(Some(Attribute { name, value: AttributeValue::Text(text(value)) }));
        }
        // Only in a group is a function's alignment an attribute.
        let form = if self.at.word() == "align" {
            Some(Form::Alignment)
        } else {
            form_of(self.at.word(), holder)
        };
        let form = form.ok_or_else(|| self.at.expected("an attribute"))?;
        let name = self.at.advance().into();
        let value = match form {
            Form::Ignored => return self.at.skip_parentheses().map(|_| None),
            Form::Flag => AttributeValue::Flag,
            Form::Arguments if self.at.token != Token::Open => AttributeValue::Flag,
            Form::Arguments => AttributeValue::Arguments(self.at.parenthesized_words()?.into()),
            Form::Alignment => {
                self.at.eat(Token::Equals);
                AttributeValue::Int(self.alignment()?.into())
            }
            Form::Int | Form::Type | Form::Range => {
                self.at.expect(Token::Open, "`(`")?;
                let value = self.nested(|reader| reader.attribute_argument(form))?;
                self.at.expect(Token::Close, "`)`")?;
                value
            }
        };
        Ok(Some(Attribute { name, value }))
    }

    fn attribute_argument(&mut self, form: Form) -> Result<AttributeValue> {
        if matches!(form, Form::Int) {
            return self.at.number().map(AttributeValue::Int);
        }
        let ty = self.sized_type()?;
        if matches!(form, Form::Type) {
            return Ok(AttributeValue::Type(ty));
        }
        let low = self.value(ty)?;
        self.at.comma()?;
        Ok(AttributeValue::Range(low, self.value(ty)?))
    }

    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.at.advance();
        if self.at.token != Token::AttributeGroup {
            return Err(self.at.expected("a group's number, such as `#0`"));
        }
        let number = self.at.number_after(1)?;
        self.at.expect(Token::Equals, "`=`")?;
        self.at.expect(Token::OpenBrace, "`{`")?;
        let mut list = Vec::new();
        while !self.at.eat(Token::CloseBrace) {
            list.extend(self.attribute(Holder::Function)?);
        }
        let group = self.attributes.groups.entry(number).or_default();
        *group = group.merged(&attribute_versions::in_one_form(list, Holder::Function));
        Ok(())
    }

    /// Puts the attributes of groups in the place of their numbers. As in LLVM, a group wins over the
    /// attributes beside it and over the groups before it, and one that is not defined is empty.
    pub(super) fn expand_attribute_groups(&mut self) {
        let functions = self.functions();
        let (groups, mut expanded) = (&self.attributes.groups, FxHashMap::default());
        let mut expand = |set: &mut Attributes| {
            let Some(AttributeValue::Arguments(numbers)) = set.value(GROUPS) else { return };
            // The entry keeps the old set alive, so that its address stays its own.
            let (_, new) = expanded.entry(set.address()).or_insert_with(|| {
                let mut own = set.clone();
                own.remove(GROUPS);
                let named =
                    numbers.split(' ').filter_map(|number| groups.get(&number.parse().ok()?));
                (set.clone(), named.fold(own, |all, group| all.merged(group)))
            });
            *set = new.clone();
        };
        for id in functions {
            let global = self.module.global_mut(id);
            let Some(function) = global.as_function_mut() else { continue };
            expand(&mut function.signature.attributes);
            function.body.call_sites_mut().for_each(|site| expand(&mut site.signature.attributes));
            if let Some(align) = function.signature.attributes.align() {
                function.signature.attributes.remove("align");
                global.align = Some(align);
            }
        }
        for id in self.module.globals().map(|(id, _)| id).collect::<Vec<_>>() {
            self.module
                .global_mut(id)
                .properties
                .iter_mut()
                .for_each(|it| expand(&mut it.attributes));
        }
    }
}
