//! Registers, their classes and subregister indices in the runtime's form.

use index_vec::index_vec;
use isel_runtime::format::{Field, List, RegisterRow};
use isel_runtime::{RegClassDesc, RegClassId, RegisterList, SubRegDesc, ValueType};
use rustc_hash::FxHashMap;

use super::Numbering;
use crate::model::{ClassId, Model, RegisterId, SubRegIndex};
use crate::patterns::Analysis;

#[derive(Debug)]
struct Class {
    name: String,
    types: Vec<ValueType>,
    allocatable: bool,
    superclasses: Vec<RegClassId>,
    bits: u32,
    alignment: u32,
    members: Vec<u8>,
}

/// What a `Description` borrows of the registers.
#[derive(Debug, Default)]
pub(super) struct Registers {
    pub rows: Vec<u8>,
    pub lists: Vec<u8>,
    classes: Vec<Class>,
    indices: Vec<SubRegIndex>,
}

impl Registers {
    /// The names are appended to `text`.
    pub fn new(analysis: &Analysis, numbering: &Numbering, text: &mut String) -> Self {
        let (Analysis { records, model, .. }, mut this) = (analysis, Self::default());
        this.classes = classes(analysis, numbering);
        this.indices =
            numbering.subreg_order.iter().map(|&id| model.subreg_indices[id].clone()).collect();
        let mut as_part = index_vec![None; model.registers.len()];
        for &(index, part) in model.registers.iter().flat_map(|it| &it.subregs) {
            as_part[part] = model.subreg_indices[index].bits.filter(|&bits| bits > 0);
        }
        let mut offsets = FxHashMap::<Vec<u8>, u32>::default();
        let mut list = |numbers: Vec<u8>| {
            *offsets.entry(numbers).or_insert_with_key(|numbers| {
                let offset = this.lists.len() as u32;
                List(numbers).write(&mut this.lists);
                offset
            })
        };
        let mut order: Vec<RegisterId> = model.registers.indices().collect();
        order.sort_unstable_by_key(|&id| numbering.registers[id].to_raw());
        for id in order {
            let (register, number) = (&model.registers[id], numbering.registers[id]);
            let asm_name = register.record.and_then(|it| records.str_field(it, "AsmName"));
            let (name, asm_name) = (text.len() as u32, asm_name.unwrap_or_default());
            text.extend([&register.name, asm_name]);
            let mut firsts = std::iter::successors(Some(register), |it| {
                it.subregs.first().map(|&(_, part)| &model.registers[part])
            });
            let encoding =
                firsts.find_map(|it| it.record).and_then(|it| records.int_field(it, "HWEncoding"));
            let narrowest = register.classes.iter().map(|&class| model.classes[class].bits).min();
            let parts = register.subregs.iter().map(|it| it.1).filter(|_| number.count() == 1);
            let indices = register.subregs.iter().map(|it| numbering.subregs[it.0].0.into());
            let row = RegisterRow {
                number: number.number(),
                run: number.count(),
                name,
                name_length: register.name.len() as u32,
                asm_length: asm_name.len() as u32,
                encoding: encoding.unwrap_or(0) as u64,
                bits: as_part[id].or(narrowest).unwrap_or(0),
                indices: list(List::encode(indices)),
                parts: list(encode(numbering, parts)),
                aliases: list(encode(numbering, register.aliases.iter().copied())),
            };
            row.push(&mut this.rows);
        }
        this
    }

    pub fn classes(&self) -> Vec<RegClassDesc<'_>> {
        let all = self.classes.iter().map(|class| RegClassDesc {
            name: &class.name,
            types: &class.types,
            allocatable: class.allocatable,
            superclasses: &class.superclasses,
            bits: class.bits,
            alignment: class.alignment,
            members: RegisterList(&class.members),
        });
        all.collect()
    }

    pub fn indices(&self) -> Vec<SubRegDesc<'_>> {
        let all = self.indices.iter();
        all.map(|it| SubRegDesc { name: &it.name, bits: it.bits, offset: it.offset }).collect()
    }
}

fn encode(numbering: &Numbering, registers: impl Iterator<Item = RegisterId>) -> Vec<u8> {
    List::encode(registers.map(|id| numbering.registers[id].to_raw()))
}

fn classes(Analysis { records, model, .. }: &Analysis, numbering: &Numbering) -> Vec<Class> {
    let describe = |&id: &ClassId| {
        let class = &model.classes[id];
        let types = class.types.iter().flat_map(|by_mode| &by_mode.0);
        let alignment =
            records.int_field(class.record, "Alignment").and_then(|it| it.try_into().ok());
        Class {
            name: class.name.clone(),
            types: types.filter_map(|&(_, ty)| numbering.types[ty]).collect(),
            allocatable: class.allocatable,
            superclasses: Vec::new(),
            bits: class.bits,
            alignment: alignment.unwrap_or(0),
            members: encode(numbering, class.members.iter().copied()),
        }
    };
    let mut list: Vec<_> = numbering.class_order.iter().map(describe).collect();
    for &outer in &numbering.class_order {
        for &inner in &model.classes[outer].subclasses {
            if inner != outer && model.classes[inner].bits == model.classes[outer].bits {
                list[usize::from(numbering.classes[inner].0)]
                    .superclasses
                    .push(numbering.classes[outer]);
            }
        }
    }
    list
}

/// Whether two classes both have registers, and none in common.
pub(super) fn are_disjoint(model: &Model, first: ClassId, second: ClassId) -> bool {
    let [these, those] = [first, second].map(|class| &model.classes[class].members);
    let is_shared = |&register: &RegisterId| model.registers[register].classes.contains(&second);
    !these.is_empty() && !those.is_empty() && !these.iter().any(is_shared)
}
