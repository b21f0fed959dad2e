//! What the constraints of inline assembly mean. LangRef lists them, under "Supported Constraint Code List".

use super::registers::Bank;
use super::{CLASSES_BY_SIZE, Features, RegClass, Subtarget, reg, registers};
use isel_codegen::{AsmConstraints, AsmRegisters};
use isel_runtime::{AsmPlace, PhysReg, Refusal, RegClassId, TypeKind, ValueType};

/// The scalar registers with names of their own, and their dwords.
const SPECIAL: [(&str, PhysReg, u32); 10] = [
    ("vcc", reg::VCC, 2),
    ("vcc_lo", reg::VCC_LO, 1),
    ("vcc_hi", reg::VCC_HI, 1),
    ("exec", reg::EXEC, 2),
    ("exec_lo", reg::EXEC_LO, 1),
    ("exec_hi", reg::EXEC_HI, 1),
    ("flat_scratch", reg::FLAT_SCR, 2),
    ("flat_scratch_lo", reg::FLAT_SCR_LO, 1),
    ("flat_scratch_hi", reg::FLAT_SCR_HI, 1),
    ("m0", reg::M0, 1),
];

/// Some registers of one bank, as a name such as `v[4:7]` gives them.
struct Run {
    bank: Bank,
    first: u16,
    count: u16,
}

impl Run {
    /// Reads a name in lower case. It may be LLVM's own, such as `vgpr4`.
    fn parse(name: &str) -> Option<Self> {
        let (bank, size) = match name.bytes().next()? {
            b's' => (Bank::Scalar, 106),
            b'v' => (Bank::Vector, 256),
            b'a' => (Bank::Accumulator, 256),
            _ => return None,
        };
        let numbers = name[1..].trim_start_matches("gpr");
        let range = numbers.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let (first, last) =
            range.map_or((numbers, numbers), |it| it.split_once(':').unwrap_or((it, it)));
        let (first, last) = (first.parse::<u16>().ok()?, last.parse::<u16>().ok()?);
        (first <= last && last < size).then(|| Self { bank, first, count: last - first + 1 })
    }

    fn register(&self, distance: u16) -> PhysReg {
        let base = match self.bank {
            Bank::Scalar => reg::SGPR0,
            Bank::Vector => reg::VGPR0,
            Bank::Accumulator => reg::AGPR0,
        };
        base.offset(self.first + distance)
    }
}

impl Subtarget {
    fn class_in(&self, bank: Bank, ty: ValueType) -> Result<RegClassId, Refusal> {
        let dwords = ty.bits() / 32;
        let class = match bank {
            // A pair that is `vcc` or `exec` would surprise text that uses those too.
            Bank::Scalar if dwords == 2 => Some(RegClass::SGPR_64.into()),
            Bank::Scalar | Bank::Vector => registers::class_for(self, ty, bank == Bank::Vector),
            Bank::Accumulator if !self.has(Features::MAI) => {
                return Err(Refusal::new("this CPU has no accumulation registers"));
            }
            Bank::Accumulator => {
                let size = CLASSES_BY_SIZE.iter().find(|size| size.dwords == dwords);
                size.map(|size| registers::actual_class(self, size.accumulator))
            }
        };
        class.ok_or_else(|| Refusal::new(format!("no operand of assembly has {dwords} dwords")))
    }

    /// The register of this name and its bank, if it can hold `ty`.
    fn named(&self, name: &str, ty: ValueType) -> Result<(PhysReg, Bank), Refusal> {
        let dwords = ty.bits() / 32;
        let fits = |count| match count == dwords {
            true => Ok(()),
            false => Err(Refusal::new(format!(
                "`{name}` has {} bits, but its value takes {}",
                32 * count,
                ty.bits()
            ))),
        };
        if let Some(&(_, register, count)) = SPECIAL.iter().find(|it| it.0 == name) {
            // In a wave of 32 lanes, a mask is the low half.
            let low = SPECIAL.iter().find(|it| it.0.strip_suffix("_lo") == Some(name));
            return match low.filter(|_| dwords == 1 && self.has(Features::WAVE32)) {
                Some(low) => Ok((low.1, Bank::Scalar)),
                None => fits(count).map(|()| (register, Bank::Scalar)),
            };
        }
        let run = Run::parse(name)
            .ok_or_else(|| Refusal::new(format!("`{name}` is no register for an operand")))?;
        fits(run.count.into())?;
        self.class_in(run.bank, ty)?;
        let align = match run.bank {
            Bank::Scalar => run.count.next_power_of_two().min(4),
            _ if self.has(Features::GFX90A_INSTS) => run.count.min(2),
            _ => 1,
        };
        if run.first % align != 0 {
            return Err(Refusal::new(format!("`{name}` must start at a multiple of {align}")));
        }
        Ok((run.register(0).run(run.count as u8), run.bank))
    }

    /// Whether an instruction can hold the float of this type, whose bits these are, without a literal.
    fn is_inline_float(&self, ty: ValueType, bits: u64) -> bool {
        // The bits of 0.5, the step that doubles a number, and the bits of 1/2π.
        let (half, step, inverse): (u64, u64, u64) = match (ty.kind(), ty.bits()) {
            (TypeKind::BFloat, _) => (0x3f00, 1 << 7, 0x3e22),
            (TypeKind::Float, 16) => (0x3800, 1 << 10, 0x3118),
            (_, 32) => (0x3f00_0000, 1 << 23, 0x3e22_f983),
            (_, 64) => (0x3fe0 << 48, 1 << 52, 0x3fc4_5f30_6dc9_c882),
            _ => return false,
        };
        (0..4).any(|power| bits & ty.mask() >> 1 == half + power * step)
            || bits & ty.mask() == inverse && self.has(Features::INV_2PI_INLINE_IMM)
    }
}

impl AsmConstraints for Subtarget {
    fn registers(
        &self,
        code: &str,
        ty: ValueType,
        is_divergent: bool,
    ) -> Result<Option<AsmRegisters>, Refusal> {
        let held = ValueType::I32.with_lanes(ty.bits().div_ceil(32));
        let of_bank = |bank| self.class_in(bank, held).map(|class| (AsmPlace::Class(class), bank));
        let (place, bank) = match code {
            "v" | "VA" => of_bank(Bank::Vector)?,
            "a" => of_bank(Bank::Accumulator)?,
            "r" if is_divergent => of_bank(Bank::Vector)?,
            "s" | "r" => of_bank(Bank::Scalar)?,
            _ => {
                let Some(name) = code.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
                    return Ok(None);
                };
                let (register, bank) = self.named(&name.to_ascii_lowercase(), held)?;
                (AsmPlace::Register(register), bank)
            }
        };
        if ty.element() == ValueType::I1 && bank == Bank::Scalar {
            return Err(Refusal::new(
                "an `i1` in a scalar register could be a bit or a lane mask: use an integer",
            ));
        }
        Ok(Some(AsmRegisters { place, ty: held, has_lanes: bank != Bank::Scalar }))
    }

    fn immediate(&self, code: &str, ty: ValueType, value: i64) -> Option<i64> {
        let lane =
            Some(ty.element()).filter(|_| !ty.is_vector() || ty.bits() == 32 && ty.lanes() == 2)?;
        let is_small = |value: i64| (-16..=64).contains(&value);
        let is_inline = |ty, value| is_small(value) || self.is_inline_float(ty, value as u64);
        let written = if is_small(value) { value } else { (value as u64 & lane.mask()) as i64 };
        let fits = match code {
            "I" => is_small(value),
            "J" => i16::try_from(value).is_ok(),
            "A" => is_inline(lane, value),
            "B" => i32::try_from(value).is_ok(),
            "C" => is_small(value) || u32::try_from(written).is_ok(),
            "DA" if lane.bits() < 64 => is_inline(lane, value),
            "DA" => [value >> 32, value]
                .iter()
                .all(|&half| is_inline(ValueType::I32, (half as i32).into())),
            "DB" => true,
            _ => false,
        };
        fits.then_some(written)
    }

    fn clobbered(&self, name: &str) -> Result<Vec<PhysReg>, Refusal> {
        let name = name.to_ascii_lowercase();
        if let Some(special) = SPECIAL.iter().find(|it| it.0 == name) {
            return Ok(vec![special.1]);
        }
        // No value is ever kept in these. Clang adds the last three when the host is x86.
        const UNUSED: [&str; 7] = ["ttmp", "tba", "tma", "xnack_mask", "dirflag", "fpsr", "flags"];
        Ok(match (&*name, Run::parse(&name)) {
            ("scc" | "cc", _) => vec![reg::SCC],
            ("mode", _) => vec![reg::MODE],
            (_, Some(run)) if run.bank == Bank::Accumulator && !self.has(Features::MAI) => {
                Vec::new()
            }
            (_, Some(run)) => (0..run.count).map(|distance| run.register(distance)).collect(),
            _ if UNUSED.iter().any(|start| name.starts_with(start)) => Vec::new(),
            _ => return Err(Refusal::new(format!("the clobber `{name}` is no register"))),
        })
    }
}
