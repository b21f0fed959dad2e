//! Turns OpenCL's `printf` into a record in the runtime's buffer.
//!
//! A record is the number of its format and then its arguments, each in whole dwords. The formats go into the
//! code object's metadata as `number:count:size:…:text`, and the host does the printing.

use super::find_all;
use crate::gcn::{Bound, Gcn, space};
use isel_codegen::analysis::{base_and_offset, expression, scalar_space};
use isel_codegen::ir::{
    Access, Body, Builder, CallSite, Constant, GlobalKind, Instruction, Metadata, Module, Op,
    Operand, Source, Type, TypeId, ValueId,
};
use isel_codegen::{Error, ErrorKind};
use isel_runtime::CondCode;

const FORMATS: &str = "llvm.printf.fmts";

pub(super) fn run(_: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let is_external =
        |&id: &_| module.global(id).as_function().is_some_and(|it| it.body.is_empty());
    let Some(printf) = module.find_global("printf").filter(is_external) else { return Ok(()) };
    let is_call = |body: &Body, it: &Instruction| {
        let Op::Call(site) = it.op else { return false };
        body.operands(it)[0].global() == Some(printf)
            && it.ty == TypeId::I32
            && !body.arguments(it).is_empty()
            && ![&body.call_site(site).signature, super::improve::signature(module, printf)]
                .iter()
                .any(|it| it.attributes.has("nobuiltin"))
    };
    for (id, calls) in find_all(module, is_call) {
        module.edit_body(id, |module, body| {
            let records: Result<Vec<_>, Error> = calls
                .iter()
                .map(|&call| record(&mut Builder::before(module, body, call), call))
                .collect();
            // From the last to the first, a block that is split moves few instructions.
            for (call, fields) in calls.into_iter().zip(records?).rev() {
                write(&mut Builder::before(module, body, call), call, &fields);
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(())
}

/// The bytes up to the first zero, if a pointer leads into a constant string.
fn constant_string(module: &Module, body: &Body, mut pointer: Operand) -> Option<Vec<u8>> {
    // In code that is never reached, casts can form a cycle.
    const MOST_CASTS: usize = 16;
    for _ in 0..MOST_CASTS {
        let Some((Op::AddrSpaceCast, &[inner])) = expression(module, body, pointer) else { break };
        pointer = inner;
    }
    let (base, offset) = base_and_offset(module, body, pointer);
    let GlobalKind::Variable { constant: true, initializer: Some(text), .. } =
        module.global(base.global()?).kind
    else {
        return None;
    };
    match module.constant_of(text) {
        Some(Constant::Bytes(bytes)) => {
            Some(bytes.get(usize::try_from(offset).ok()?..)?.split(|&it| it == 0).next()?.to_vec())
        }
        _ => (text.source == Source::Zero).then(Vec::new),
    }
}

/// The letter that ends each conversion.
fn conversions(format: &[u8]) -> impl Iterator<Item = u8> {
    let mut rest = format.iter().copied();
    std::iter::from_fn(move || {
        loop {
            rest.find(|&it| it == b'%')?;
            match rest.find(|it| b"%cdieEfFgGaAosuxXp".contains(it))? {
                b'%' => {}
                letter => return Some(letter),
            }
        }
    })
}

/// Notes a call's format, and gives the values of its record.
fn record(builder: &mut Builder<'_>, call: ValueId) -> Result<Vec<Operand>, Error> {
    let arguments = builder.body.arguments(&builder.body[call]).to_vec();
    let Some(format) = constant_string(builder.module, builder.body, arguments[0]) else {
        let error =
            Error::of(ErrorKind::Unsupported, "the format of `printf` must be a constant string");
        return Err(error.at(builder.module, builder.location));
    };
    let number = builder.module.named_metadata.get(FORMATS).map_or(0, Vec::len) + 1;
    let (mut fields, mut sizes) =
        (vec![Operand::from_bits(TypeId::I32, number as u64)], Vec::new());
    for (letter, &argument) in conversions(&format).zip(&arguments[1..]) {
        let own = encode(builder, letter, argument);
        sizes.push(
            own.iter().map(|it| builder.module.types.size(it.ty).next_multiple_of(4)).sum::<u64>(),
        );
        fields.extend(own);
    }
    let numbers = [number as u64, sizes.len() as u64].into_iter().chain(sizes);
    let mut text: Vec<u8> = numbers.flat_map(|it| format!("{it}:").into_bytes()).collect();
    for byte in format {
        match b"\x07\x08\x0c\n\r\x0b:".iter().position(|&it| it == byte) {
            Some(at) => text.extend(["\\a", "\\b", "\\f", "\\n", "\\r", "\\v", "\\72"][at].bytes()),
            None => text.push(byte),
        }
    }
    let text = Metadata::String(builder.module.intern_text(&text));
    let entry = builder.module.tuple(&[text]);
    builder.module.named_metadata.entry(FORMATS.to_owned()).or_default().push(entry);
    Ok(fields)
}

/// A string is in the record itself, and a `float` that C has widened stays a `float`.
fn encode(builder: &mut Builder<'_>, letter: u8, argument: Operand) -> Vec<Operand> {
    let (module, body) = (&mut *builder.module, &*builder.body);
    if letter == b's' && scalar_space(module, argument.ty).is_some() {
        let mut text = constant_string(module, body, argument).unwrap_or(b"???".into());
        // The runtime takes a first dword of zeros for a null pointer.
        text.extend(if text.is_empty() { &b"\0\xff\xff\xff"[..] } else { b"\0" });
        let dword =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        return text.chunks(4).map(|it| Operand::from_bits(TypeId::I32, dword(it))).collect();
    }
    let (size, ty) = (module.types.size(argument.ty), module.types.value_type(argument.ty));
    vec![match (expression(module, body, argument), ty) {
        (Some((Op::FpExt, &[narrow])), _) if letter == b'f' && narrow.ty == TypeId::FLOAT => narrow,
        (_, Some(ty)) if size % 4 != 0 => {
            let [bits, dwords] = [module.types.int(ty.element_bits()), TypeId::I32]
                .map(|it| module.types.shaped_like(argument.ty, it));
            let bits = builder.cast(Op::Bitcast, argument, bits);
            builder.cast(if b"xXuo".contains(&letter) { Op::ZExt } else { Op::SExt }, bits, dwords)
        }
        _ => argument,
    }]
}

/// The call itself becomes its result: 0, or -1 if the buffer is full.
fn write(builder: &mut Builder<'_>, call: ValueId, fields: &[Operand]) {
    let module = &mut *builder.module;
    let global = module.types.intern(Type::Pointer(space::GLOBAL));
    let sizes: Vec<_> =
        fields.iter().map(|it| module.types.size(it.ty).next_multiple_of(4)).collect();
    let allocate = module
        .find_global("__printf_alloc")
        .unwrap_or_else(|| module.add_function("__printf_alloc", global, &[TypeId::I32]));
    let (allocate, size) =
        (module.address_of(allocate), Operand::from_bits(TypeId::I32, sizes.iter().sum()));
    let record = builder.call_indirect(CallSite::default(), global, allocate, &[size]);
    let (is_full, head) =
        (builder.compare(CondCode::EQ, record, Operand::zero(global)), builder.current_block());
    let tail = builder.body.split_block(call);
    let middle = builder.body.split_edge(head, 0);
    builder
        .body
        .set_operands(builder.body.terminator(head).id, &[is_full, tail.into(), middle.into()]);
    builder.move_before(builder.body.terminator(middle).id);
    let mut offset = 0;
    for (&field, size) in fields.iter().zip(sizes) {
        let place = builder.gep(TypeId::I8, record, &[Operand::from_bits(TypeId::I32, offset)]);
        builder.store(field, place, Access::aligned(4));
        offset += size;
    }
    let result = &mut builder.body[call];
    (result.op, result.flags, result.attachments) =
        (Op::SExt, Default::default(), builder.attachments);
    builder.body.set_operands(call, &[is_full]);
}
