// Branches, the end of a program, and killing a pixel. llc makes the branches structured.

def branch_target : Operand<OtherVT>;
def end_program : Node<"END_PROGRAM", SDTNone, [SDNPHasChain]>;

let isTerminator = true in {
  let isBranch = true in {
    def BRANCH : R600Inst<(outs), (ins branch_target:$target)>;
    def BRANCH_COND_i32 : R600Inst<(outs), (ins branch_target:$target, R600_Reg32:$condition)>;
  }
  def RETURN : R600Inst<(outs), (ins)> { let isReturn = true; }
}

def : Pat<(br bb:$target), (BRANCH $target)>;
def : Pat<(brcond i1:$c, bb:$target), (BRANCH_COND_i32 $target, $c)>;
def : Pat<(brcond (i1 (setne i32:$a, 0)), bb:$target), (BRANCH_COND_i32 $target, $a)>;
def : Pat<(end_program), (RETURN)>;

// It kills the pixel if its operand is negative.
def int_r600_kill : Intrinsic<[], [llvm_f32_ty]>;
def KILLGT : Alu2<Off> { let hasSideEffects = true; }
def : Pat<(int_r600_kill Float:$a), (KILLGT (f32 ZERO), 0, 0, 0, -1, $a)>;

def int_r600_group_barrier : Intrinsic<[]>;
def GROUP_BARRIER : R600Inst<(outs), (ins)> {
  let Pattern = [(int_r600_group_barrier)];
  let Predicates = [IsEvergreenPlus];
  let hasSideEffects = true;
}
