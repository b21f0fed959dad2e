//! Makes one access of plain loads, or of plain stores, to neighbouring bytes in one block.
//!
//! A joined load stands where the first one stood, and a joined store where the last one did. So a group
//! of accesses with one base stays open only until something comes that they may not move past.

use super::Replacements;
use super::runs::{Lane, greatest_divisor, packed_size};
use crate::analysis::{
    AddressSpaces, Effect, Effects, Origin, base_and_offset, known_alignment, pointer_position,
};
use crate::ir::{
    Access, Attachments, Body, Builder, Module, Op, Operand, Signature, TypeId, ValueId,
};
use std::ops::Range;

/// The most groups that are open at once, and the most accesses in one.
const GROUPS: usize = 32;
const MEMBERS: usize = 128;

/// An access that would take the place of several.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Joined {
    /// Its address space.
    pub space: u32,
    /// Its size.
    pub bytes: u32,
    /// The alignment of its address.
    pub align: u32,
    /// Whether it is a store.
    pub is_store: bool,
}

#[derive(Clone)]
struct Member {
    id: ValueId,
    /// Its number among the block's instructions.
    position: usize,
    bytes: Range<i64>,
}

struct Group {
    base: Operand,
    origin: Origin,
    space: u32,
    is_store: bool,
    members: Vec<Member>,
    /// For loads: the bytes that stores through the base write after the first, or may once they are joined.
    written: Vec<Range<i64>>,
}

fn overlap(first: &Range<i64>, second: &Range<i64>) -> bool {
    first.start < second.end && second.start < first.end
}

/// `is_better` tells which joined accesses are worth it. None has more than 64 bytes.
pub fn join_accesses(
    module: &mut Module,
    signature: &Signature,
    body: &mut Body,
    effects: &Effects,
    spaces: &dyn AddressSpaces,
    is_better: impl Fn(Joined) -> bool,
) {
    let (mut open, mut closed) = (Vec::<Group>::new(), Vec::new());
    for (position, instruction) in body.all_instructions().enumerate() {
        let effect = effects.of(body, instruction);
        let is_store = match (effect, instruction.op) {
            (Effect::None | Effect::Placed | Effect::Hint, _) => continue,
            (Effect::Reads, Op::Load(_)) => false,
            (Effect::Writes, _) => true,
            _ => {
                let ends = |it: &mut Group| it.is_store || effect == Effect::Any;
                closed.extend(open.extract_if(.., ends).filter(|it| it.members.len() > 1));
                continue;
            }
        };
        let operands = body.operands(instruction);
        let (pointer, ty) =
            if is_store { (operands[1], operands[0].ty) } else { (operands[0], instruction.ty) };
        let (base, start) = base_and_offset(module, body, pointer);
        // Such offsets cannot wrap in any address space.
        let (base, start) =
            if start.unsigned_abs() < 1 << 30 { (base, start) } else { (pointer, 0) };
        let size = packed_size(module, ty).unwrap_or(module.types.size(ty).min(1 << 30));
        let (bytes, space) =
            (start..start + size as i64, module.types.address_space(base.ty).unwrap_or(0));
        let origin = Origin::of(module, signature, body, base);
        let ends = |group: &mut Group| match (group.is_store, is_store) {
            _ if group.members.len() + group.written.len() >= MEMBERS => true,
            (false, false) => {
                group.base == base && group.written.iter().any(|it| overlap(it, &bytes))
            }
            _ if group.base != base => {
                spaces.may_overlap(group.space, space) && group.origin.may_alias(origin)
            }
            (true, _) => group.members.iter().any(|it| overlap(&it.bytes, &bytes)),
            (false, true) => {
                group.written.push(bytes.clone());
                false
            }
        };
        closed.extend(open.extract_if(.., ends).filter(|it| it.members.len() > 1));
        let is_special = module.attachment(instruction.attachments, "nontemporal").is_some();
        if packed_size(module, ty).is_none() || is_special {
            continue;
        }
        let member = Member { id: instruction.id, position, bytes };
        match open.iter_mut().find(|it| it.base == base && it.is_store == is_store) {
            Some(group) => group.members.push(member),
            None => {
                let stores = open.iter().filter(|it| it.base == base && it.is_store);
                let written =
                    stores.flat_map(|it| &it.members).map(|it| it.bytes.clone()).collect();
                closed.extend((open.len() == GROUPS).then(|| open.remove(0)));
                open.push(Group { base, origin, space, is_store, members: vec![member], written });
            }
        }
    }
    let mut replacements = Replacements::default();
    for mut group in closed {
        group.members.sort_by_key(|it| it.bytes.start);
        let mut rest = &group.members[..];
        while rest.len() > 1 {
            let (count, align) = group.longest_run(module, signature, body, rest, &is_better);
            if count > 1 {
                group.join(module, body, &rest[..count], align, &mut replacements);
            }
            rest = &rest[count..];
        }
    }
    replacements.apply(body);
}

impl Group {
    /// How many of the first members to join, and the alignment of their address.
    fn longest_run(
        &self,
        module: &Module,
        signature: &Signature,
        body: &Body,
        members: &[Member],
        is_better: &impl Fn(Joined) -> bool,
    ) -> (usize, u32) {
        let start = members[0].bytes.start;
        let at_start =
            |align: u32, offset: i64| 1 << (i64::from(align) | (start - offset)).trailing_zeros();
        let mut align: u32 = at_start(known_alignment(module, signature, body, self.base), 0);
        let (mut end, mut best) = (start, 1);
        for (count, member) in (1..).zip(members) {
            if member.bytes.start != end || member.bytes.end - start > 64 {
                break;
            }
            end = member.bytes.end;
            let stated = body[member.id].op.access().and_then(|it| it.align);
            let stated = stated.unwrap_or(module.types.align(self.type_of(body, member)));
            align = align.max(at_start(stated, member.bytes.start));
            let (space, bytes, is_store) = (self.space, (end - start) as u32, self.is_store);
            best = if is_better(Joined { space, bytes, align, is_store }) { count } else { best };
        }
        // The members that prove the alignment may be beyond the run, but all of them run.
        (best, align)
    }

    fn type_of(&self, body: &Body, member: &Member) -> TypeId {
        let instruction = &body[member.id];
        if self.is_store { body.operands(instruction)[0].ty } else { instruction.ty }
    }

    fn join(
        &self,
        module: &mut Module,
        body: &mut Body,
        members: &[Member],
        align: u32,
        replacements: &mut Replacements,
    ) {
        let (start, end) = (members[0].bytes.start, members[members.len() - 1].bytes.end);
        let grain = members
            .iter()
            .fold(0, |all, it| greatest_divisor(all, (it.bytes.start - start) as u64));
        let lane = Lane::common(module, members.iter().map(|it| self.type_of(body, it)), grain);
        let ty = lane.run(module, (end - start) as u64);
        let first_lane = |it: &Member| {
            Operand::from_bits(TypeId::I32, (it.bytes.start - start) as u64 / lane.bytes)
        };
        let anchor = match self.is_store {
            true => members.iter().max_by_key(|it| it.position),
            false => members.iter().min_by_key(|it| it.position),
        };
        let anchor = anchor.expect("a run has members").id;
        let attachments = shared_attachments(module, body, members);
        let lowest = &body[members[0].id];
        let lowest = body.operands(lowest)[pointer_position(lowest.op).expect("it is an access")];
        let flags =
            body.definition(lowest).filter(|it| body.operands(it).first() == Some(&self.base));
        let flags =
            flags.filter(|it| matches!(it.op, Op::Gep(_))).map(|it| it.flags).unwrap_or_default();
        let builder = &mut Builder::before(module, body, anchor);
        let offset = builder.int(TypeId::I32, start);
        let address = match start {
            0 => self.base,
            _ => builder.with_flags(flags).gep(TypeId::I8, self.base, &[offset]),
        };
        if self.is_store {
            let whole = members.iter().fold(Operand::poison(ty), |whole, member| {
                let part = builder.body.operands(&builder.body[member.id])[0];
                lane.write(builder, whole, first_lane(member), part)
            });
            builder.attachments = attachments;
            builder.store(whole, address, Access::aligned(align));
            return members.iter().for_each(|it| body.remove(it.id));
        }
        let own = std::mem::replace(&mut builder.attachments, attachments);
        let whole = builder.load(ty, address, Access::aligned(align));
        builder.attachments = own;
        for member in members {
            builder.move_before(member.id);
            let part = lane.read(builder, whole, first_lane(member), builder.body[member.id].ty);
            replacements.replace(builder.body, member.id, part);
        }
    }
}

/// The first member's line, and the marks with no contents that all members have. Two of those are only for a
/// single pointer.
fn shared_attachments(module: &mut Module, body: &Body, members: &[Member]) -> Attachments {
    let mut shared = Attachments::default();
    for (name, metadata) in module.attachments(body[members[0].id].attachments).to_vec() {
        let has_it =
            |it: &Member| module.attachments(body[it.id].attachments).iter().any(|it| it.0 == name);
        let name = String::from_utf8_lossy(module.text(name)).into_owned();
        let is_mark =
            module.items(metadata).is_empty() && !matches!(&*name, "nonnull" | "invariant.group");
        if name == "dbg" || is_mark && members.iter().all(has_it) {
            module.attach(&mut shared, &name, metadata);
        }
    }
    shared
}
