// The floating-point environment: rounding, denormals and the exceptions that were raised.

// Some low bits of a hardware register, as s_getreg and s_setreg name them.
class LowBits<int register, int width> { int Field = !or(register, !shl(!sub(width, 1), 11)); }
defvar Rounding = LowBits<1, 4>.Field;
defvar WholeMode = LowBits<1, 23>.Field;
defvar Exceptions = LowBits<3, 5>.Field;

// The hardware has two bits for f32 and two for the rest. C numbers the modes one later, and the
// twelve mixed ones have the numbers from 8 on. A table has a nibble for each mode: its number, less
// 4 for the mixed ones.
class RoundingIndex<int mode> {
  defvar single = !and(mode, 3);
  defvar others = !srl(mode, 2);
  int Index = !if(!eq(single, others), !and(!add(single, 1), 3),
                  !sub(!add(4, !mul(single, 3), others), !gt(others, single)));
}
defvar IndexOfMode = !foldl(0, !range(16), table, mode,
                            !or(table, !shl(RoundingIndex<mode>.Index, !mul(mode, 4))));
defvar ModeOfIndex = !foldl(0, !range(16), table, mode,
                            !or(table, !shl(mode, !mul(RoundingIndex<mode>.Index, 4))));
def nibble : PatFrag<(ops node:$table, node:$index),
                     (and (i32 (trunc (srl (i64 $table), (shl (i32 $index), (i32 2))))), 15)>;

def int_get_rounding : Effect<[llvm_i32_ty], [], []>;
def int_set_rounding : Effect<[], [llvm_i32_ty], []>;
def : Rewrite<Lower, (int_get_rounding),
              (select (i1 (setult (nibble:$index IndexOfMode, (int_amdgcn_s_getreg Rounding)), 4)),
                      $index, (add $index, 4))>;
def : Rewrite<Lower, (int_set_rounding i32:$number),
  (int_amdgcn_s_setreg Rounding, (nibble ModeOfIndex, (umin $number, (add $number, -4))))>;

// The bits of the mode that are about floats.
def int_get_fpmode : Effect<[llvm_anyint_ty], [], []>;
def : Rewrite<Lower, (i32 (int_get_fpmode)), (and (int_amdgcn_s_getreg WholeMode), 0x7f3ff)>,
      Requires<[IsBeforeGFX9]>;
def : Rewrite<Lower, (i32 (int_get_fpmode)),
              (and (int_amdgcn_s_getreg LowBits<1, 24>.Field), 0x87f3ff)>, Requires<[IsGFX9Plus]>;

// The mode, then the exceptions.
def int_get_fpenv : Effect<[llvm_anyint_ty], [], []>;
def int_set_fpenv : Effect<[], [llvm_anyint_ty], []>;
def : Rewrite<Lower, (int_set_fpenv i64:$both),
  (in_order (int_amdgcn_s_setreg WholeMode, (lo $both)), (int_amdgcn_s_setreg Exceptions, (hi $both)))>;
def : Pat<(i64 (int_get_fpenv)),
          (REG_SEQUENCE SReg_64, (i32 (S_GETREG_B32 WholeMode)), sub0,
                        (i32 (S_GETREG_B32 Exceptions)), sub1)>;

foreach direction = ["upward", "downward"] in {
  defvar record = "FPTRUNC_" # !toupper(direction) # "_PSEUDO";
  def record : VectorInst<(outs VGPR_32:$vdst), (ins VGPR_32:$src0)>, Pseudo {
    let Uses = [MODE, EXEC];
    let Predicates = [Has16BitInsts];
  }
  defvar operator = Intrinsic<[llvm_anyfloat_ty], [llvm_anyfloat_ty], [IntrNoMem],
                              "llvm.fptrunc.round.round." # direction>;
  def : Pat<(f16 (operator f32:$a)), (!cast<Instruction>(record) $a)>;
  foreach lanes = [2, 3, 4, 8] in
    def : Rewrite<Lower, (!cast<ValueType>("v" # lanes # "f16")
      (operator !cast<ValueType>("v" # lanes # "f32"):$a)),
      !foldl((build_vector), !range(lanes), tree, lane,
             !con(tree, (build_vector (f16 (operator (f32 (extractelt $a, (i32 lane))))))))>;
}
