//! A wave's registers. Each starts as noise, and so is a load's result until a wait covers it.

use crate::code::{Descriptor, Operand};
use crate::memory::{PRIVATE_BASE, SHARED_BASE};
use fastrand::Rng;
use std::collections::HashMap;

/// What a load writes to one dword in one lane: its name, the lane, the bits and which of them count.
pub type Write = (String, usize, u32, u32);

/// The counters of accesses that are on their way.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    Vector,
    Shared,
    Scalar,
}

struct Access {
    counters: Vec<Counter>,
    /// Whether it ends after each such access that came before it on its counter.
    is_ordered: bool,
    writes: Vec<Write>,
}

pub struct Registers {
    pub lanes: usize,
    pub noise: Rng,
    values: HashMap<String, [u32; 64]>,
    granted: [(&'static str, usize); 3],
    accesses: Vec<Access>,
}

fn is_vector(name: &str) -> bool {
    name.starts_with("vgpr") || name.starts_with("agpr")
}

impl Registers {
    pub fn new(descriptor: &Descriptor<'_>, noise: Rng) -> Self {
        let vectors = descriptor.get("next_free_vgpr");
        let vgprs = descriptor.find("accum_offset").unwrap_or(vectors).min(vectors);
        let granted = [
            ("vgpr", vgprs),
            ("agpr", vectors - vgprs),
            ("sgpr", descriptor.get("next_free_sgpr")),
        ];
        let lanes = if descriptor.find("wavefront_size32") == Some(1) { 32 } else { 64 };
        let mut registers =
            Self { lanes, noise, values: HashMap::new(), granted, accesses: Vec::new() };
        registers.write(&Operand::register("src_shared_base"), 0, SHARED_BASE.into());
        registers.write(&Operand::register("src_private_base"), 0, PRIVATE_BASE.into());
        registers
    }

    pub fn dword(&mut self, name: &str, lane: usize) -> &mut u32 {
        for (file, count) in self.granted {
            let number = name.strip_prefix(file).map(|it| it.parse::<usize>().unwrap());
            assert!(number.is_none_or(|it| it < count), "the descriptor does not ask for {name}");
        }
        if name == "null" || !self.values.contains_key(name) {
            self.values.insert(
                name.into(),
                [(); 64].map(|()| if name == "null" { 0 } else { self.noise.u32(..) }),
            );
        }
        &mut self.values.get_mut(name).unwrap()[if is_vector(name) { lane } else { 0 }]
    }

    /// The address of a label is 0.
    pub fn read(&mut self, operand: &Operand, lane: usize) -> u128 {
        if let Operand::Number(number) = operand {
            return *number as u128;
        }
        operand
            .dwords()
            .iter()
            .rev()
            .fold(0, |all, name| all << 32 | u128::from(*self.dword(name, lane)))
    }

    pub fn write(&mut self, operand: &Operand, lane: usize, value: u128) {
        for (position, name) in operand.dwords().iter().enumerate() {
            *self.dword(name, lane) = (value >> (32 * position)) as u32;
        }
    }

    /// `exec` or `vcc`, with a bit for each lane of the wave.
    pub fn mask(&self, name: &str) -> Operand {
        Operand::Register(Operand::register(name).dwords()[..self.lanes / 32].into())
    }

    pub fn active_lanes(&mut self) -> Vec<usize> {
        let exec = self.read(&self.mask("exec"), 0);
        (0..self.lanes).filter(|lane| exec >> lane & 1 == 1).collect()
    }

    pub fn issue(&mut self, counters: &[Counter], is_ordered: bool, writes: Vec<Write>) {
        for (name, lane, _, mask) in &writes {
            let noise = self.noise.u32(..);
            *self.dword(name, *lane) ^= noise & mask;
        }
        self.accesses.push(Access { counters: counters.into(), is_ordered, writes });
    }

    /// Ends only the accesses that must have ended if at most `count` are left.
    pub fn wait(&mut self, counter: Counter, count: usize) {
        let mut later = 0;
        for access in self.accesses.iter_mut().rev().filter(|it| it.counters.contains(&counter)) {
            if count == 0 || access.is_ordered && later >= count {
                access.counters.retain(|&it| it != counter);
            }
            later += usize::from(access.is_ordered);
        }
        let ended: Vec<_> = self.accesses.extract_if(.., |it| it.counters.is_empty()).collect();
        for (name, lane, bits, mask) in ended.into_iter().flat_map(|it| it.writes) {
            let dword = self.dword(&name, lane);
            *dword = *dword & !mask | bits & mask;
        }
    }
}
