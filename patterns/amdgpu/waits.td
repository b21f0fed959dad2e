// The counters of instructions that finish later (RDNA 3, 5.6; RDNA 4, 5.7.1; CDNA 3, 4.4).

// gfx12 has each counter, and an instruction that waits for it.
class WaitCounter<Instruction wait, int limit, string older = NAME, string oldest = older> {
  Instruction Wait = wait;
  // Its highest value, which asks for no wait.
  bits<8> Limit = limit;
  // gfx11 and gfx942 count these instructions with those.
  string Older = older;
  string Oldest = oldest;
}
// A run of waits has them in this order.
def LoadCount : WaitCounter<S_WAIT_LOADCNT, 63>;
def SharedCount : WaitCounter<S_WAIT_DSCNT, 63>;
def ExportCount : WaitCounter<S_WAIT_EXPCNT, 7>;
def SampleCount : WaitCounter<S_WAIT_SAMPLECNT, 63, "LoadCount">;
def RayCount : WaitCounter<S_WAIT_BVHCNT, 7, "LoadCount">;
def ScalarCount : WaitCounter<S_WAIT_KMCNT, 31, "SharedCount">;
def StoreCount : WaitCounter<S_WAIT_STORECNT, 63, oldest = "LoadCount">;
def Counter : GenericEnum { let FilterClass = "WaitCounter"; }

class CounterFacts<WaitCounter counter> {
  Instruction Wait = counter.Wait;
  bits<8> Limit = counter.Limit;
  WaitCounter OnGfx11 = !cast<WaitCounter>(counter.Older);
  WaitCounter OnGfx942 = !cast<WaitCounter>(counter.Oldest);
}
foreach counter = [LoadCount, SharedCount, ExportCount, SampleCount, RayCount, ScalarCount, StoreCount] in
  def : CounterFacts<counter>;
def COUNTERS : GenericTable {
  let FilterClass = "CounterFacts";
  let Fields = ["Wait", "Limit", "OnGfx11", "OnGfx942"];
}

// An instruction with one of these traits joins this counter. The first row that fits it decides.
class Counted<bits<64> any, WaitCounter counter, bit needs_result = false> {
  bits<64> Traits = any;
  bit NeedsResult = needs_result;
  WaitCounter Counter = counter;
  // It may finish before others that started earlier, so only a count of 0 tells that it has.
  bit IsUnordered = false;
}
def COUNTED : GenericTable {
  let FilterClass = "Counted";
  let Fields = ["Traits", "NeedsResult", "Counter", "IsUnordered"];
}
def : Counted<!or(traits.SMEM, traits.MESSAGE), ScalarCount> { let IsUnordered = true; }
def : Counted<traits.LDS, SharedCount>;
def : Counted<traits.SAMPLER, SampleCount>;
def : Counted<traits.RAY, RayCount>;
def : Counted<traits.VMEM, LoadCount, true>;
def : Counted<traits.INVALIDATE, LoadCount>;
def : Counted<traits.VMEM, StoreCount>;

// It waits until nothing is left in the counters that have a bit in its operand, and is no code if nothing can be.
def S_WAIT_FOR_MEMORY : SystemInst<(outs), (ins i32imm:$counters)>, Pseudo, NativeOnly;

// The fields of S_WAITCNT_DEPCTR. Each waits while its bits are clear.
def depctr : GenericConstants {
  // For the scalar unit's writes of SGPRs.
  bits<16> SA_SDST = 0x1;
  // For the vector unit's writes of VCC, of other SGPRs, and of VGPRs.
  bits<16> VA_VCC = 0x2;
  bits<16> VA_SDST = 0xe00;
  bits<16> VA_VDST = 0xf000;
}

// It reads its last source as a mask of lanes. The short forms and div_fmas read VCC.
class MaskReader<string name> { Instruction Id = !cast<Instruction>(name); }
foreach name = ["V_CNDMASK_B32", "V_ADDC_U32", "V_SUBB_U32", "V_SUBBREV_U32"] in
  def : MaskReader<name>;
def MASK_READERS : GenericTable {
  let FilterClass = "MaskReader";
  let Fields = ["Id"];
  let PrimaryKey = ["Id"];
  let PrimaryKeyName = "mask_reader";
}
