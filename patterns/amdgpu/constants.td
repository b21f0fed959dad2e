// Constants. Each starts in a scalar register, and llc folds it into the instructions that can hold it.

let isReMaterializable = true in {
  def S_MOV_B32 : SALU<i32, [i32], []>;
  def S_MOV_B64 : SALU<i64, [i64], []>;
  def S_MOV_B64_IMM_PSEUDO : ScalarInst<(outs SReg_64:$sdst), (ins i64imm:$value)>, Pseudo;
  def V_MOV_B32_e32 : VectorInst<(outs VGPR_32:$vdst), (ins VSrc_32:$src0)>, Encoded<VOP1, "V_MOV_B32">;
}

def InVGPR : OutPatFrag<(ops node:$value), (COPY_TO_REGCLASS $value, VGPR_32)>;
def Const : OutPatFrag<(ops node:$value), (i32 (S_MOV_B32 (i32 $value)))>;

def as_signed : SDNodeXForm<imm, [{ imm }]>;
def low_dword : SDNodeXForm<imm, [{ bits as u32 }]>;
def high_dword : SDNodeXForm<imm, [{ bits >> 32 }]>;
def float_bits : SDNodeXForm<fpimm, [{ bits }]>;
def float_low_dword : SDNodeXForm<fpimm, [{ bits as u32 }]>;
def float_high_dword : SDNodeXForm<fpimm, [{ bits >> 32 }]>;

foreach type = [i16, i32] in
  def : Pat<(type imm:$value), (S_MOV_B32 (i32 (as_signed $value)))>;
foreach type = [f16, f32] in
  def : Pat<(type fpimm:$value), (S_MOV_B32 (i32 (float_bits $value)))>;

// A 64-bit operand holds an inline constant, or 32 bits: an integer's low ones, a float's high ones.
def inline_i64 : ImmLeaf<i64, [{ (-16..=64).contains(&imm) }]>;
def literal_i64 : ImmLeaf<i64, [{ (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&imm) }]>;
def inline_f64 : FPImmLeaf<f64, [{
  bits == 0 || [0.5, 1.0, 2.0, 4.0].contains(&f64::from_bits(bits).abs())
}]>;
def literal_f64 : FPImmLeaf<f64, [{ bits as u32 == 0 }]>;

let AddedComplexity = 1 in {
  def : Pat<(i64 inline_i64:$value), (S_MOV_B64 (i64 (as_signed $value)))>;
  def : Pat<(f64 inline_f64:$value), (S_MOV_B64 (i64 (float_bits $value)))>;
}
def : Pat<(i64 literal_i64:$value), (S_MOV_B64_IMM_PSEUDO (as_signed $value))>;
def : Pat<(f64 literal_f64:$value), (S_MOV_B64_IMM_PSEUDO (float_bits $value))>;
def : Pat<(i64 imm:$value), (REG_SEQUENCE SReg_64, (Const (low_dword $value)), sub0,
                                          (Const (high_dword $value)), sub1)>;
def : Pat<(f64 fpimm:$value), (REG_SEQUENCE SReg_64, (Const (float_low_dword $value)), sub0,
                                            (Const (float_high_dword $value)), sub1)>;

// What depends on the width of a lane mask.
class Wave<Predicate condition, int lanes> {
  Predicate Condition = condition;
  int Lanes = lanes;
  ValueType Mask = !cast<ValueType>("i" # lanes);
}
def Wave32 : Wave<IsWave32, 32>;
def Wave64 : Wave<IsWave64, 64>;
defvar Waves = [Wave32, Wave64];

foreach wave = Waves in {
  def S_MOV_MASK#wave.Lanes : ScalarInst<(outs LaneMask:$sdst), (ins inline_imm:$src0)>,
      Encoded<SOP1, "S_MOV_B" # wave.Lanes> {
    let MirName = "S_MOV_B" # wave.Lanes;
    let Predicates = [wave.Condition];
  }
  def : Pat<(i1 imm:$value), (!cast<Instruction>("S_MOV_MASK" # wave.Lanes) (as_signed $value))>;
}

// The address of a stack object. llc works it out once the frame is laid out.
def StackObject : ComplexPattern<i32, 1, "stack_object", [frameindex]>;
def : Pat<(i32 (StackObject i32:$object)), (S_MOV_B32 $object)>;
