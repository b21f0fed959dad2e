//! The result of an image read: its lanes and its status dword.

use super::operation::Operation;
use super::{Call, Data, I32, Values, is_d16, mistyped};
use crate::gcn::{Family, Features, Subtarget};
use isel_codegen::Build;
use isel_runtime::{Dag, Opcode, Refusal, Results, Value, ValueType};

/// The dwords that the lanes of a result fill. Any status dword comes next.
pub(super) fn lane_dwords(subtarget: &Subtarget, lanes: u32, d16: bool) -> u32 {
    if d16 && !subtarget.has(Features::UNPACKED_D16) { lanes.div_ceil(2) } else { lanes }
}

/// How a call's result comes out of the instruction's.
pub(super) struct Texel {
    ty: ValueType,
    d16: bool,
    /// Bit `n` is set if the instruction returns lane `n` of the call's result.
    lanes: u32,
    lane_dwords: u32,
    has_status: bool,
    dwords: u32,
}

impl Texel {
    /// Also takes the channels that nothing reads out of the call's dmask.
    pub(super) fn new(
        subtarget: &Subtarget,
        dag: &Dag,
        node: Value,
        operation: &Operation,
        call: &mut Call,
        used_lanes: u32,
    ) -> Result<Self, Refusal> {
        let (ty, gathers) = (dag.ty(node), operation.form.family == Family::ReadsChannel);
        match (&dag.data_types(node)[..], call.tfe || call.lwe) {
            ([_, I32], _) | ([_], false) => {}
            ([_], true) => {
                return Err(Refusal::new("TFE and LWE need a struct result, to hold the status"));
            }
            _ => return Err(mistyped()),
        }
        let d16 = is_d16(subtarget, ty)?;
        if gathers && operation.form.samples && call.dmask.count_ones() != 1 {
            return Err(Refusal::new("a gather's dmask names exactly one channel"));
        }
        // The hardware reads at least one channel.
        call.dmask = call.dmask.max((!gathers).into());
        let count = if gathers { 4 } else { call.dmask.count_ones() };
        if count > ty.lanes() {
            return Err(Refusal::new(format!(
                "the result `{ty}` is too small for its {count} lanes"
            )));
        }
        let mut lanes = (1 << count) - 1;
        if !operation.form.keeps_dmask {
            lanes = (lanes & used_lanes).max(1);
            let channels = (0..4).filter(|channel| call.dmask >> channel & 1 == 1).zip(0..);
            call.dmask =
                channels.map(|(channel, lane)| u64::from(lanes >> lane & 1) << channel).sum();
        }
        let has_status = call.tfe || call.lwe;
        let lane_dwords = lane_dwords(subtarget, lanes.count_ones(), d16);
        // With this bug the hardware reserves a register for each lane, though it packs them.
        let reserved =
            if gathers && subtarget.has(Features::IMAGE_GATHER4_D16_BUG) { 4 } else { lane_dwords };
        Ok(Self {
            ty,
            d16,
            lanes,
            lane_dwords,
            has_status,
            dwords: reserved + u32::from(has_status),
        })
    }

    pub(super) fn data(&self) -> Data {
        let in_memory = self.ty.with_lanes(self.lanes.count_ones());
        Data { operand: None, result: Some(I32.with_lanes(self.dwords)), in_memory, d16: self.d16 }
    }

    /// The call's results, from that of its lowered node.
    pub(super) fn results(&self, dag: &mut Dag, call: Value, lowered: Value) -> Results {
        let (element, count) = (self.ty.element(), self.lanes.count_ones());
        let is_packed = self.lane_dwords < count;
        let dwords: Values = (0..self.lane_dwords).map(|index| dag.lane(lowered, index)).collect();
        let texel = if self.lanes + 1 == 1 << count && (is_packed || !self.d16) {
            dag.join(&dwords, self.ty)
        } else {
            let lane = |index: u32| {
                if self.lanes >> index & 1 == 0 {
                    return dag.undef(element);
                }
                let position = (self.lanes & ((1 << index) - 1)).count_ones();
                let (dword, shift) =
                    if is_packed { (position / 2, position % 2 * 16) } else { (position, 0) };
                let bits = dag.shift(Opcode::SRL, dwords[dword as usize], shift);
                dag.reinterpret(bits, element)
            };
            let lanes: Values = (0..self.ty.lanes()).map(lane).collect();
            dag.join(&lanes, self.ty)
        };
        let status =
            if self.has_status { dag.lane(lowered, self.lane_dwords) } else { dag.word(0) };
        [texel, status].into_iter().take(dag.data_result_count(call)).collect()
    }
}
