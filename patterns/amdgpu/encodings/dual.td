// Two short instructions that issue as one, in a wave of 32 lanes (RDNA 3, 7.6, "Dual Issue VALU").

// `inputs` are the names of its inputs, in order. The third source is its result.
class DualHalf<Instruction alone, int number, string mnemonic, list<string> inputs = ["src0", "src1"],
               string renamed = mnemonic> {
  Instruction Alone = alone;
  int Number = number;
  list<string> Mnemonics = [mnemonic, renamed];
  list<string> Inputs = inputs;
  bit Accumulates = !ne(alone.Constraints, "");
}

defvar EitherHalf = [
  DualHalf<V_FMAC_F32_e32, 0, "fmac_f32", ["src0", "src1", "src2"]>,
  DualHalf<V_FMAAK_F32, 1, "fmaak_f32", ["src0", "src1", "imm"]>,
  DualHalf<V_FMAMK_F32, 2, "fmamk_f32", ["src0", "imm", "src1"]>,
  DualHalf<V_MUL_F32_e32, 3, "mul_f32">, DualHalf<V_ADD_F32_e32, 4, "add_f32">,
  DualHalf<V_SUB_F32_e32, 5, "sub_f32">, DualHalf<V_SUBREV_F32_e32, 6, "subrev_f32">,
  DualHalf<V_MUL_LEGACY_F32_e32, 7, "mul_dx9_zero_f32">, DualHalf<V_MOV_B32_e32, 8, "mov_b32", ["src0"]>,
  DualHalf<V_CNDMASK_B32_e32, 9, "cndmask_b32">,
  DualHalf<V_MAX_F32_e32, 10, "max_f32", renamed = "max_num_f32">,
  DualHalf<V_MIN_F32_e32, 11, "min_f32", renamed = "min_num_f32">];
defvar SecondHalves = EitherHalf # [DualHalf<V_ADD_U32_e32, 16, "add_nc_u32">,
  DualHalf<V_LSHLREV_B32_e32, 17, "lshlrev_b32">, DualHalf<V_AND_B32_e32, 18, "and_b32">];

// A half's operands and text, with the letter of its side after each name.
class OnSide<DualHalf half, string side, bit is_gfx12> {
  dag Inputs = !dag(ins, !foreach(name, half.Inputs, !cond(!eq(name, "src0"): VSrc_32, !eq(name, "imm"): literal_imm,
                                                           true: VGPR_32)),
                    !foreach(name, half.Inputs, name # side));
  list<string> Tie = !if(half.Accumulates, ["$vdst" # side # " = $src2" # side], []<string>);
  string Text = !foldl("v_dual_" # half.Mnemonics[!if(is_gfx12, 1, 0)] # " $vdst" # side,
    !filter(name, half.Inputs, !ne(name, "src2")), text, name, text # ", $" # name # side);
}

class Dual<DualHalf x, DualHalf y, bit is_gfx12>
    : VectorInst<(outs VGPR_32:$vdstX, VGPR_32:$vdstY),
                 !con(OnSide<x, "X", is_gfx12>.Inputs, OnSide<y, "Y", is_gfx12>.Inputs)>, NativeOnly {
  let Constraints = !interleave(OnSide<x, "X", is_gfx12>.Tie # OnSide<y, "Y", is_gfx12>.Tie, ", ");
  let Uses = x.Alone.Uses # !listremove(y.Alone.Uses, x.Alone.Uses);
  let Predicates = [IsWave32, !if(is_gfx12, IsGFX12, IsGFX11)];
  let TSFlags = !or(traits.VALU, traits.DUAL);
  let Formats = [VOPD];
  Instruction X = x.Alone;
  Instruction Y = y.Alone;
  bit IsGfx12 = is_gfx12;
}
def DUALS : GenericTable {
  let FilterClass = "Dual";
  let Fields = ["NAME", "X", "Y", "IsGfx12"];
  let PrimaryKey = ["X", "Y", "IsGfx12"];
  let PrimaryKeyName = "dual";
}

foreach is_gfx12 = [false, true] in
  foreach x = EitherHalf in
    foreach y = SecondHalves in {
      defvar name = "V_DUAL" # !substr(!cast<string>(x.Alone), 1) # "_X" # !substr(!cast<string>(y.Alone), 1)
          # !if(is_gfx12, "_gfx12", "_gfx11");
      def name : Dual<x, y, is_gfx12>;
      def : OpcodeNumber<Space<"VOPD", !if(is_gfx12, IsGFX12, IsGFX11)>, name, !or(!shl(x.Number, 5), y.Number),
                         OnSide<x, "X", is_gfx12>.Text # " :: " # OnSide<y, "Y", is_gfx12>.Text>;
    }
