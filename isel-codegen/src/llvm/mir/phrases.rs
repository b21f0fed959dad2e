//! Text that recurs in MIR is formatted once, and copied from then on.

use isel_runtime::{Description, InstId, PhysReg};

/// The highest key that is remembered.
const KEY_LIMIT: usize = 1 << 16;

/// The phrases of each kind, which last from one function to the next.
#[derive(Default)]
pub(in crate::llvm) struct Phrases {
    pub(super) numbers: Memo<8>,
    pub(super) inputs: Memo<8>,
    pub(super) flags: Memo<16>,
    pub(super) classes: Memo<32>,
    physical_registers: Memo<8>,
    pub(super) immediates: Memo<8>,
    pub(super) subregister_operands: Memo<32>,
    pub(super) subregister_indices: Memo<32>,
    pub(super) accesses: Memo<32>,
    pub(super) implicit_operands: Memo<32>,
    /// The opcodes that have been met are numbered from 1, since a target has thousands.
    opcode_keys: Vec<u16>,
    opcode_count: u16,
}

pub(super) fn push_lowercase(out: &mut String, name: &str) {
    let start = out.len();
    out.push_str(name);
    out[start..].make_ascii_lowercase();
}

impl Phrases {
    /// A small number for an opcode.
    #[inline(always)]
    pub(super) fn implicit_key(&mut self, opcode: InstId) -> usize {
        let index = opcode.0 as usize;
        if index >= self.opcode_keys.len() {
            self.opcode_keys.resize(index + 1, 0);
        }
        if self.opcode_keys[index] == 0 {
            let Some(count) = self.opcode_count.checked_add(1) else { return KEY_LIMIT };
            (self.opcode_count, self.opcode_keys[index]) = (count, count);
        }
        self.opcode_keys[index].into()
    }
    pub(super) fn physical_register(
        &mut self,
        out: &mut String,
        description: &Description<'_>,
        first: PhysReg,
    ) {
        let mut write = |out: &mut String, register: PhysReg| {
            self.physical_registers.write(out, register.number().into(), move |out| {
                push_lowercase(out, description.register_name(register))
            });
        };
        out.push('$');
        if first.count() == 1 {
            return write(out, first);
        }
        for distance in 0..first.count().into() {
            write(out, first.offset(distance));
            out.push('_');
        }
        out.pop();
    }
}

/// Texts by number, most of which have at most `WIDTH` bytes.
///
/// A copy of fixed width is an instruction or two, where one of any length is a call. So each text
/// is padded, copied with its padding, and cut to its length afterwards.
#[derive(Default)]
pub(super) struct Memo<const WIDTH: usize> {
    /// Each text that is known, with its length.
    entries: Vec<Option<(Box<str>, usize)>>,
}

impl<const WIDTH: usize> Memo<WIDTH> {
    /// Appends the text for `key`, which `format` appends the first time.
    #[inline(always)]
    pub fn write(&mut self, out: &mut String, key: usize, format: impl FnOnce(&mut String)) {
        let Some(Some((text, length))) = self.entries.get(key) else {
            return self.learn(out, key, format);
        };
        if text.len() != WIDTH {
            return out.push_str(text);
        }
        let end = out.len() + length;
        out.push_str(text);
        out.truncate(end);
    }

    #[inline(never)]
    fn learn(&mut self, out: &mut String, key: usize, format: impl FnOnce(&mut String)) {
        let start = out.len();
        format(out);
        if key <= KEY_LIMIT {
            let text = &out[start..];
            let mut padded = String::with_capacity(WIDTH.max(text.len()));
            padded.push_str(text);
            padded.extend(std::iter::repeat_n(' ', WIDTH.saturating_sub(text.len())));
            self.entries.resize(self.entries.len().max(key + 1), None);
            self.entries[key] = Some((padded.into(), text.len()));
        }
    }
}
