// Registers and their classes. MIR uses these names, in lower case.

// The sizes, in dwords, that a value in registers can have.
defvar TupleSizes = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

foreach index = 0...31 in
  def sub#index : SubRegIndex<32, !mul(index, 32)>;
def sub0_sub1 : SubRegIndex<64, 0>;
def sub2_sub3 : SubRegIndex<64, 64>;
def sub0_sub1_sub2 : SubRegIndex<96, 0>;

class Sub<int index> { SubRegIndex Index = !cast<SubRegIndex>("sub" # index); }
def tuple : GenericConstants {
  list<SubRegIndex> DWORDS = !foreach(index, !range(32), Sub<index>.Index);
}

// Its encoding is its number as a source operand. Rust finds a register by its distance from the first,
// so each bank is defined in one go.
class Numbered<int number> : Register { let HWEncoding = number; }
foreach index = 0...105 in
  def SGPR#index : Numbered<index>;
foreach index = 0...255 in
  def VGPR#index : Numbered<!add(256, index)>;
foreach index = 0...255 in
  def AGPR#index : Numbered<!add(256, index)>;
// The numbers of the others are those of gfx11 and gfx12, or else of the last CPU that has one. gfx942 has
// M0 where those have the null register.
foreach index = 0...15 in
  def TTMP#index : Numbered<!add(108, index)>;

foreach name = ["VCC", "EXEC", "FLAT_SCR"] in {
  defvar number = !cond(!eq(name, "VCC"): 106, !eq(name, "EXEC"): 126, true: 102);
  defvar spelling = !subst("flat_scr", "flat_scratch", !tolower(name));
  def name#_LO : Numbered<number> { let AsmName = spelling # "_lo"; }
  def name#_HI : Numbered<!add(number, 1)> { let AsmName = spelling # "_hi"; }
  def name : RegisterWithSubRegs<spelling, [!cast<Register>(name # "_LO"), !cast<Register>(name # "_HI")]> {
    let SubRegIndices = [sub0, sub1];
    let HWEncoding = number;
  }
}

def M0 : Numbered<125>;
def SCC : Numbered<253>;
def MODE : Register;
// It reads as 0, and drops what is written. The second is for a lane mask of 64 bits.
let AsmName = "null" in {
  def SGPR_NULL : Numbered<124>;
  def SGPR_NULL64 : Numbered<124>;
}
def SRC_SHARED_BASE : Numbered<235>;
def SRC_PRIVATE_BASE : Numbered<237>;
def SRC_POPS_EXITING_WAVE_ID : Numbered<239>;
// llc replaces these once it has laid out the frame.
def SP_REG : Register;
def FP_REG : Register;
def PRIVATE_RSRC_REG : Register;

// The types that fill this many dwords. The first is the one that memory accesses use.
class DwordTypes<int dwords> {
  list<ValueType> Types = !if(!eq(dwords, 1), [i32, f32, i16, f16, v2i16, v2f16],
    [!cast<ValueType>("v" # dwords # "i32"), !cast<ValueType>("v" # dwords # "f32")]
      # !if(!eq(dwords, 2), [i64, f64], []<ValueType>));
  ValueType Int = !head(Types);
}

class GcnClass<int dwords, dag members, list<ValueType> more = []>
    : RegisterClass<"AMDGPU", DwordTypes<dwords>.Types # more, 32, members> {
  let Size = !mul(dwords, 32);
  code PrintMethod = "syntax::register(site, text)";
}

// Its registers have a value for each lane.
class InEachLane;
def VECTOR_CLASSES : GenericTable {
  let FilterClass = "InEachLane";
  let RowName = "VectorClass";
  let Fields = ["NAME"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "vector_class";
}

// gfx90a starts every tuple of the vector unit at an even register. `actual_class` puts these in place.
class EvenTuples<int dwords, RegisterClass all> : GcnClass<dwords, (decimate all, 2)> {
  RegisterClass All = all;
}
def EVEN_TUPLES : GenericTable {
  let FilterClass = "EvenTuples";
  let Fields = ["NAME", "All"];
  let PrimaryKey = ["All"];
  let PrimaryKeyName = "even_tuples";
}

// The runs of `dwords` registers in a bank of `count`, of which one starts at every `step`.
class Tuples<string bank, int count, int dwords, int step = 1> : RegisterTuples<
  !foreach(index, !range(dwords), Sub<index>.Index),
  !foreach(index, !range(dwords),
           (decimate (sequence bank # "%u", index, !add(!sub(count, dwords), index)), step))>;

class HasM0 { code EncoderMethod = "Some(subtarget.register_number(imm))"; }

// Scalar classes hold i1 as a lane mask: one bit for each lane of the wave.
def SReg_32 : GcnClass<1, (add (sequence "SGPR%u", 0, 105), (sequence "TTMP%u", 0, 15), VCC_LO,
                               VCC_HI, FLAT_SCR_LO, FLAT_SCR_HI, SGPR_NULL, SP_REG, FP_REG, EXEC_LO,
                               EXEC_HI, M0), [i1]>, HasM0;
def SReg_32_XM0 : GcnClass<1, (sub SReg_32, M0), [i1]>;
def SReg_32_XEXEC : GcnClass<1, (sub SReg_32, EXEC_LO, EXEC_HI), [i1]>, HasM0;
def SReg_32_XEXEC_HI : GcnClass<1, (sub SReg_32, EXEC_HI), [i1]>, HasM0;
def SReg_32_XM0_XEXEC : GcnClass<1, (sub SReg_32_XEXEC, M0), [i1]>;
def SGPR_32 : GcnClass<1, (sequence "SGPR%u", 0, 105)>;
def VGPR_32 : GcnClass<1, (sequence "VGPR%u", 0, 255)>, InEachLane;
// The accumulation registers of the matrix cores.
def AGPR_32 : GcnClass<1, (sequence "AGPR%u", 0, 255)>;

foreach dwords = TupleSizes in {
  defvar width = !mul(dwords, 32);
  def SGPR_#width : GcnClass<dwords, (add Tuples<"SGPR", 106, dwords, !if(!eq(dwords, 2), 2, 4)>)>;
  def VReg_#width : GcnClass<dwords, (add Tuples<"VGPR", 256, dwords>)>, InEachLane;
  def VReg_#width#_Align2 : EvenTuples<dwords, !cast<RegisterClass>("VReg_" # width)>, InEachLane;
  def AReg_#width : GcnClass<dwords, (add Tuples<"AGPR", 256, dwords>)>;
  def AReg_#width#_Align2 : EvenTuples<dwords, !cast<RegisterClass>("AReg_" # width)>;
}

def SReg_64_XEXEC : GcnClass<2, (add SGPR_64, VCC, FLAT_SCR, Tuples<"TTMP", 16, 2, 2>), [i1]>;
def SReg_64 : GcnClass<2, (add SReg_64_XEXEC, EXEC, SRC_SHARED_BASE, SRC_PRIVATE_BASE), [i1]>;

// The registers that no epilogue restores, and so can hold the address of a tail call.
def CCR_SGPR_64 : GcnClass<2, (trunc SGPR_64, 15)>;
def Gfx_CCR_SGPR_64 : GcnClass<2, (trunc (shl SGPR_64, 18), 14)>;

let isAllocatable = false in {
  // Either bank.
  def VS_32 : GcnClass<1, (add VGPR_32, SReg_32)>;
  def VS_64 : GcnClass<2, (add VReg_64, SReg_64)>;
  def VGPR_32_Lo128 : GcnClass<1, (trunc VGPR_32, 128)>;
  def VS_32_Lo128 : GcnClass<1, (add VGPR_32_Lo128, SReg_32)>;
  def SCC_CLASS : RegisterClass<"AMDGPU", [i1], 1, (add SCC)>;
  def M0_CLASS : RegisterClass<"AMDGPU", [i32], 32, (add M0)>;
}

// A lane mask. `actual_class` makes it the scalar class that is as wide as the wave.
def LaneMask : RegisterClass<"AMDGPU", [i1], 1, (add)> { code PrintMethod = SReg_32.PrintMethod; }

// A divergent i1 on its way between blocks. The pass `lane-masks` makes it a lane mask.
def VReg_1 : RegisterClass<"AMDGPU", [i1], 1, (add)>, InEachLane;

// The usual classes of this many dwords.
class Regs<int dwords> {
  RegisterClass Vector = !if(!eq(dwords, 1), VGPR_32,
                             !cast<RegisterClass>("VReg_" # !mul(dwords, 32)));
  RegisterClass Scalar = !cast<RegisterClass>(!if(!le(dwords, 2), "SReg_", "SGPR_")
                                                # !mul(dwords, 32));
  // What a scalar load may write.
  RegisterClass Loaded = !cond(!eq(dwords, 1): SReg_32_XM0_XEXEC, !eq(dwords, 2): SReg_64_XEXEC,
                               true: Scalar);
}

class ClassesOfSize<int dwords> {
  bits<32> Dwords = dwords;
  RegisterClass Scalar = Regs<dwords>.Scalar;
  RegisterClass Vector = Regs<dwords>.Vector;
  RegisterClass Accumulator = !if(!eq(dwords, 1), AGPR_32, !cast<RegisterClass>("AReg_" # !mul(dwords, 32)));
}
foreach dwords = [1] # TupleSizes in
  def : ClassesOfSize<dwords>;
def CLASSES_BY_SIZE : GenericTable {
  let FilterClass = "ClassesOfSize";
  let Fields = ["Dwords", "Scalar", "Vector", "Accumulator"];
}

class RegsFor<ValueType type> : Regs<!div(!add(type.Size, 31), 32)>;
