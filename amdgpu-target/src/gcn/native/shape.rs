//! What the passes ask of an opcode, worked out from its records when it is first met.

use crate::gcn::code::desc;
use crate::gcn::registers::{Bank, dwords, is_either_bank};
use crate::gcn::{
    Inst, Plays, RegClass, Role, Source, TABLES, commuted, dual, lane_arithmetic, long_form,
    narrow_bus, reg, role_of, short_form, traits,
};
use isel_runtime::{InstFlags, InstId, ValueType};
use smallvec::SmallVec;
use std::sync::{LazyLock, OnceLock};

/// An operand that may be a constant.
#[derive(Clone, Copy)]
pub(super) struct SourceSlot {
    pub position: usize,
    pub kind: Source,
    /// The position of its modifiers.
    pub modifiers: Option<usize>,
    /// Whether it may be a VGPR too.
    pub takes_vector: bool,
}

/// The short encoding of a vector instruction.
pub(super) struct Short {
    pub opcode: InstId,
    /// For each of its operands: the position in the long form.
    pub positions: SmallVec<[u8; 4]>,
    /// Whether it can only name the first 128 VGPRs.
    pub has_low_vgprs: bool,
    /// Whether gfx11 and gfx12 have it, and whether gfx942 has.
    exists: [bool; 2],
}

pub(super) struct Shape {
    pub role: Role,
    row: Option<&'static Plays>,
    traits: u64,
    pub flags: InstFlags,
    pub sources: SmallVec<[SourceSlot; 3]>,
    /// How many scalar registers and literals its sources may be: on gfx11 and gfx12, and on gfx942.
    pub bus: [u8; 2],
    /// It does nothing but give its results, and perhaps SCC.
    pub is_pure: bool,
    /// What it gives an active lane depends on which others are, or its result is for the whole wave.
    pub sees_lanes: bool,
    pub reads_exec: bool,
    pub writes_exec: bool,
    pub reads_mode: bool,
    pub writes_mode: bool,
    pub reads_scc: bool,
    pub reads_m0: bool,
    pub reads_vcc: bool,
    pub writes_vcc: bool,
    /// The bit of SCC among its implicit defs, or 0.
    pub scc_bit: u8,
    /// Bit `n` is set if operand `n` is a lane mask of the vector unit's.
    pub masks: u32,
    /// Where it can clamp a float result: the type, and the position of the bit.
    pub clamp: Option<(ValueType, usize)>,
    short: Option<Short>,
    /// The opcode for exchanged first and second sources, and their positions.
    pub commuted: Option<(InstId, [usize; 2])>,
    /// For a short form: the one for exchanged sources.
    pub short_commuted: Option<InstId>,
    /// Whether it can be one half of a dual issue.
    pub can_pair: bool,
}

#[inline]
pub(super) fn shape(opcode: InstId) -> &'static Shape {
    static SHAPES: LazyLock<Vec<OnceLock<Box<Shape>>>> =
        LazyLock::new(|| TABLES.description.instruction_ids().map(|_| OnceLock::new()).collect());
    SHAPES[opcode.0 as usize].get_or_init(|| Box::new(Shape::new(opcode)))
}

impl Shape {
    #[cold]
    fn new(opcode: InstId) -> Self {
        let (desc, row, vector) = (desc(opcode), role_of(opcode), lane_arithmetic(opcode));
        let is_scalar_arithmetic = desc.target_flags == traits::SALU
            && !desc.flags.intersects(InstFlags::TERMINATOR | InstFlags::CALL);
        let source = |(number, [name, modifiers]): (usize, [&str; 2])| {
            let position = desc.operand_named(name)?;
            let listed = desc.operands[position];
            let class = listed.class.filter(|_| listed.tied_to.is_none())?;
            let is_scalar = Bank::of_class(class) == Bank::Scalar && !is_either_bank(class);
            let kind = match vector {
                _ if class == RegClass::LaneMask.id() => return None,
                Some(row) if is_either_bank(class) => *row.kinds.get(number)?,
                None if is_scalar && is_scalar_arithmetic && dwords(class) == 2 => Source::B64,
                None if is_scalar && is_scalar_arithmetic => Source::B32,
                None if is_scalar && desc.target_flags & traits::VALU != 0 => Source::Small,
                _ => return None,
            };
            let modifiers = desc.operand_named(modifiers).filter(|_| vector.is_some());
            Some(SourceSlot { position, kind, modifiers, takes_vector: !is_scalar })
        };
        let names =
            [["src0", "src0_modifiers"], ["src1", "src1_modifiers"], ["src2", "src2_modifiers"]];
        let masks: u32 = (desc.operands.iter().take(32).enumerate())
            .filter(|(_, it)| vector.is_some() && it.class == Some(RegClass::LaneMask.id()))
            .fold(0, |all, (position, _)| all | 1 << position);
        let (uses, defs) = (desc.implicit_uses, desc.implicit_defs);
        let reads_mask = masks >> desc.results != 0 || uses.contains(&reg::VCC);
        let effects = InstFlags::MAY_LOAD
            | InstFlags::MAY_STORE
            | InstFlags::SIDE_EFFECTS
            | InstFlags::TERMINATOR
            | InstFlags::CALL;
        let is_plain_result = desc.results == 1
            && vector.is_some_and(|it| {
                it.result.is_vector() == (desc.target_flags & traits::PACKED != 0)
            })
            && desc.operands.iter().all(|it| it.tied_to.is_none());
        let short = short_form(opcode).map(|form| {
            let position = |it: &isel_runtime::OperandDesc<'_>| {
                desc.operand_named(it.name).expect("the long form has each operand") as u8
            };
            let positions = self::desc(form.short).operands.iter().map(position).collect();
            let exists = [form.on_rdna, form.on_gfx942];
            Short { opcode: form.short, positions, has_low_vgprs: form.low_vgprs, exists }
        });
        let first_two = desc.operand_named("src0").zip(desc.operand_named("src1"));
        Self {
            role: row.map_or(Role::Ordinary, |it| it.role),
            row,
            traits: desc.target_flags,
            flags: desc.flags,
            sources: names.into_iter().enumerate().filter_map(source).collect(),
            bus: match vector {
                Some(_) => [narrow_bus(opcode).is_none(), false]
                    .map(|is_wide| 1 + u8::from(is_wide) - u8::from(reads_mask)),
                None => [3; 2],
            },
            is_pure: !desc.flags.intersects(effects)
                && defs.iter().all(|&it| it == reg::SCC)
                && uses.iter().all(|it| [reg::EXEC, reg::MODE, reg::SCC].contains(it)),
            sees_lanes: desc.target_flags & traits::SALU == 0
                && opcode.0 as usize >= InstId::STANDARD.len()
                && row.is_none_or(|it| !matches!(it.role, Role::GivesSource | Role::WideSum))
                && (vector.is_none() || masks & ((1 << desc.results) - 1) != 0),
            reads_exec: uses.contains(&reg::EXEC),
            writes_exec: defs.contains(&reg::EXEC),
            reads_mode: uses.contains(&reg::MODE),
            writes_mode: defs.contains(&reg::MODE),
            reads_scc: uses.contains(&reg::SCC),
            reads_m0: uses.contains(&reg::M0),
            reads_vcc: uses.contains(&reg::VCC),
            writes_vcc: defs.contains(&reg::VCC),
            scc_bit: defs.iter().position(|&it| it == reg::SCC).map_or(0, |at| 1 << at),
            masks,
            clamp: (vector.map(|it| it.result).filter(|it| it.is_float() && is_plain_result))
                .zip(desc.operand_named("clamp")),
            short,
            commuted: commuted(opcode).zip(first_two).map(|(it, at)| (it.other, at.into())),
            short_commuted: (long_form(opcode).and_then(|it| short_form(commuted(it.long)?.other)))
                .map(|it| it.short),
            // Each instruction that can be a half can be the second, beside a move.
            can_pair: [false, true]
                .iter()
                .any(|&it| dual(Inst::V_MOV_B32_e32.id(), opcode, it).is_some()),
        }
    }

    #[inline]
    pub fn short(&self, is_cdna: bool) -> Option<&Short> {
        self.short.as_ref().filter(|it| it.exists[usize::from(is_cdna)])
    }

    /// The instructions that its role's record lists.
    #[inline]
    pub fn with(&self) -> &'static [InstId] {
        self.row.map_or(&[], |it| it.with)
    }

    #[inline]
    pub fn number(&self) -> i64 {
        self.row.map_or(0, |it| it.number)
    }

    /// Whether it has any of some `traits`.
    #[inline]
    pub fn has(&self, traits: u64) -> bool {
        self.traits & traits != 0
    }
}
