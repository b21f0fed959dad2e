// Branches, calls and returns.

def branch_target : Operand<OtherVT>, FromEnd;

class Branch<list<Register> reads> : ScalarInst<(outs), (ins branch_target:$target)> {
  let isTerminator = true;
  let isBranch = true;
  let Uses = reads;
  let Formats = [SOPPBranch];
  let TSFlags = !or(traits.SALU, traits.CONTROL);
}
def S_BRANCH : Branch<[]>;
def S_CBRANCH_SCC0 : Branch<[SCC]>;
def S_CBRANCH_SCC1 : Branch<[SCC]>;
def S_CBRANCH_VCCZ : Branch<[VCC]>;
def S_CBRANCH_VCCNZ : Branch<[VCC]>;

def branch_after_ballot : WithOperands<brcond, 2, [{ condition::follows_ballot(dag, node) }]>;

// All active lanes agree on these conditions.
def : Pat<(br bb:$target), (S_BRANCH $target)>;
def : Pat<(brcond scalar_comparison:$c, bb:$target), (S_CBRANCH_SCC1 $target, (in_reg SCC, $c))>;
let AddedComplexity = 1 in
def : Pat<(brcond (not scalar_comparison:$c), bb:$target), (S_CBRANCH_SCC0 $target, (in_reg SCC, $c))>;
// A mask's bits mean nothing in the lanes that are off. llc knows this form, and shortens it.
foreach wave = Waves in {
  defvar lanes = wave.Lanes;
  defvar active = (i1 !if(!eq(wave, Wave32), EXEC_LO, EXEC));
  defvar condition = !if(!eq(wave, Wave32), VCC_LO, VCC);
  def : Pat<(brcond i1:$c, bb:$target),
    (S_CBRANCH_VCCNZ $target,
                     (in_reg condition, (i1 (!cast<Instruction>("S_AND_MASK" # lanes) active, $c))))>;
  def : Pat<(brcond (OneUse<not, 1> i1:$c), bb:$target),
    (S_CBRANCH_VCCNZ $target,
      (in_reg condition, (i1 (!cast<Instruction>("S_ANDN2_MASK" # lanes) active, $c))))>;

  // Whether any lane says yes, or none does.
  defvar ballot = (wave.Mask (OneUse<int_amdgcn_ballot, 1> i1:$c));
  defvar votes = (in_reg condition, (i1 (!cast<Instruction>("S_AND_MASK" # lanes) active, $c)));
  let AddedComplexity = 5 in
  foreach test = [setne, seteq] in {
    defvar taken = !if(!eq(test, setne), S_CBRANCH_VCCNZ, S_CBRANCH_VCCZ);
    defvar opposite = !if(!eq(test, setne), S_CBRANCH_VCCZ, S_CBRANCH_VCCNZ);
    def : Pat<(branch_after_ballot (i1 (test ballot, 0)), bb:$target), (taken $target, votes)>;
    def : Pat<(branch_after_ballot (not (i1 (test ballot, 0))), bb:$target), (opposite $target, votes)>;
  }
}

//===- Divergent control flow ----------------------------------------------------------------===//

// llc has marked where lanes part and meet. The masks that these pass on are lanes to turn on again.
// A mask is uniform, so only these intrinsics themselves can say that their branches are not.
def int_amdgcn_if : Intrinsic<[llvm_i1_ty, llvm_anyint_ty], [llvm_i1_ty], [IntrDivergent]>;
def int_amdgcn_else : Intrinsic<[llvm_i1_ty, llvm_anyint_ty], [llvm_anyint_ty], [IntrDivergent]>;
def int_amdgcn_loop : Intrinsic<[llvm_i1_ty], [llvm_anyint_ty], [IntrDivergent]>;
def int_amdgcn_end_cf : Intrinsic<[], [llvm_anyint_ty]>;
def int_amdgcn_if_break : Intrinsic<[llvm_anyint_ty], [llvm_i1_ty, LLVMMatchType<0>],
                                    [IntrNoMem, IntrUniform]>;
def int_amdgcn_unreachable : Intrinsic<[]>;

// The first three with their branch, which they take when no lane goes the other way.
class MaskBranch<string name, int results> : SDNode<"GCNISD::" # name,
  SDTypeProfile<results, 2, [SDTCisVT<!add(results, 1), OtherVT>]>, [SDNPHasChain, SDNPUniform]>;
def branch_if : MaskBranch<"IF", 1>;
def branch_else : MaskBranch<"ELSE", 1>;
def branch_loop : MaskBranch<"LOOP", 0>;

class MaskInst<string name, dag results, dag inputs> : ScalarInst<results, inputs> {
  let MirName = name;
  let Uses = [EXEC];
  let Defs = [EXEC, SCC];
  let hasSideEffects = true;
}

foreach wave = Waves in {
  defvar mask = wave.Mask;
  defvar masks = RegsFor<mask>.Scalar;
  let Predicates = [wave.Condition], isPseudo = true in {
    let isTerminator = true in {
      def SI_IF#wave.Lanes : MaskInst<"SI_IF", (outs masks:$others), (ins LaneMask:$c, branch_target:$target)> {
        let Pattern = [(set mask:$others, (branch_if i1:$c, bb:$target))];
      }
      def SI_ELSE#wave.Lanes : MaskInst<"SI_ELSE", (outs masks:$done), (ins masks:$others, branch_target:$target)> {
        let Pattern = [(set mask:$done, (branch_else mask:$others, bb:$target))];
      }
      def SI_LOOP#wave.Lanes : MaskInst<"SI_LOOP", (outs), (ins masks:$done, branch_target:$target)> {
        let Pattern = [(branch_loop mask:$done, bb:$target)];
      }
    }
    def SI_END_CF#wave.Lanes : MaskInst<"SI_END_CF", (outs), (ins masks:$waiting)> {
      let Pattern = [(int_amdgcn_end_cf mask:$waiting)];
      let mayLoad = true;
      let mayStore = true;
    }
    def SI_IF_BREAK#wave.Lanes : ScalarInst<(outs masks:$now), (ins LaneMask:$c, masks:$done)> {
      let MirName = "SI_IF_BREAK";
      let Defs = [SCC];
      let Pattern = [(set mask:$now, (int_amdgcn_if_break i1:$c, mask:$done))];
    }
  }
}

def SI_MASKED_UNREACHABLE : ScalarInst<(outs), (ins)>, Pseudo {
  let Pattern = [(int_amdgcn_unreachable)];
  let hasSideEffects = true;
}

//===- Calls ---------------------------------------------------------------------------------===//

// A call takes the address, the function or 0, the registers preserved, then those with arguments.
// Glue keeps the copies of its results right after it.
def call_start : SDNode<"GCNISD::CALL_START", SDTNone, [SDNPHasChain]>;
def call_function : SDNode<"GCNISD::CALL", SDTypeProfile<0, 2, [SDTCisVT<0, i64>, SDTCisVT<1, i32>]>,
                           [SDNPHasChain, SDNPOutGlue, SDNPVariadic]>;
// It takes the bytes of the arguments on the stack.
let ImmArgs = [0] in
def call_end : SDNode<"GCNISD::CALL_END", SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>,
                      [SDNPHasChain, SDNPInGlue, SDNPOutGlue]>;

let hasSideEffects = true, Defs = [SCC], isPseudo = true in {
  def ADJCALLSTACKUP : ScalarInst<(outs), (ins i32imm:$first, i32imm:$second)>;
  def ADJCALLSTACKDOWN : ScalarInst<(outs), (ins i32imm:$first, i32imm:$second)>;
}
let isCall = true in
def SI_CALL_ISEL : ScalarInst<(outs), (ins SSrc_64:$address, i32imm:$callee, variable_ops)>, Pseudo;

def : Pat<(call_start), (ADJCALLSTACKUP 0, 0)>;
def : Pat<(call_function i64:$address, tglobaladdr:$callee), (SI_CALL_ISEL $address, $callee)>;
def : Pat<(call_function i64:$address, 0), (SI_CALL_ISEL $address, 0)>;
def : Pat<(call_end timm:$bytes), (ADJCALLSTACKDOWN 0, $bytes)>;

// A call in the place of a return. It has a call's operands.
multiclass TailCall<string instruction, RegisterClass addresses> {
  def NAME : SDNode<"GCNISD::" # NAME, call_function.TypeProfile, [SDNPHasChain, SDNPVariadic]>;
  let isCall = true, isTerminator = true, isReturn = true, MirName = instruction in
  def _jump : ScalarInst<(outs), (ins addresses:$src0, i32imm:$callee, i32imm:$distance, variable_ops)>,
      Encoded<SOP1, "S_SETPC_B64">;
  defvar jump = !cast<Instruction>(NAME # "_jump");
  def : Pat<(!cast<SDNode>(NAME) i64:$address, tglobaladdr:$callee), (jump $address, $callee, 0)>;
  def : Pat<(!cast<SDNode>(NAME) i64:$address, 0), (jump $address, 0, 0)>;
}
defm tail_call : TailCall<"SI_TCRETURN", CCR_SGPR_64>;
defm graphics_tail_call : TailCall<"SI_TCRETURN_GFX", Gfx_CCR_SGPR_64>;

// A jump that ends a compute shader. It takes the address, the function or 0, the lanes to turn on, then
// the registers with arguments.
def int_amdgcn_cs_chain : Intrinsic<[], [llvm_anyptr_ty, llvm_anyint_ty, llvm_any_ty, llvm_any_ty, llvm_i32_ty]>;
def chain_to : SDNode<"GCNISD::CHAIN_TO", SDTypeProfile<0, 3, [SDTCisVT<0, i64>, SDTCisVT<1, i32>, SDTCisInt<2>]>,
                      [SDNPHasChain, SDNPVariadic]>;
foreach wave = Waves in {
  defvar mask = wave.Mask;
  defvar record = "SI_CS_CHAIN_TC_W" # wave.Lanes;
  let isCall = true, isTerminator = true, isReturn = true in
  def record : ScalarInst<(outs), (ins CCR_SGPR_64:$address, i32imm:$callee, i32imm:$distance,
                                       !if(!eq(mask, i64), SSrc_64, SSrc_32):$lanes, variable_ops)>,
      Pseudo, Requires<[wave.Condition, IsGFX10Plus]>;
  defvar jump = !cast<Instruction>(record);
  def : Pat<(chain_to i64:$address, tglobaladdr:$callee, mask:$lanes), (jump $address, $callee, 0, $lanes)>;
  def : Pat<(chain_to i64:$address, 0, mask:$lanes), (jump $address, 0, 0, $lanes)>;
}

//===- Returns -------------------------------------------------------------------------------===//

// The operands are the registers that hold the results.
class Exit<string name> : SDNode<"GCNISD::" # name, SDTNone, [SDNPHasChain, SDNPVariadic]>;
def end_program : Exit<"END_PROGRAM">;
def return_to_epilog : Exit<"RETURN_TO_EPILOG">;
def return_to_caller : Exit<"RETURN_TO_CALLER">;

let isTerminator = true, isReturn = true in {
  def S_ENDPGM : ScalarInst<(outs), (ins OptionalImm:$simm16)>,
      Encoded<SOPP<Printed<i16, [{ syntax::unless_zero(imm, &format!(" {imm}")) }]>, "$simm16">>;
  def SI_RETURN_TO_EPILOG : ScalarInst<(outs), (ins variable_ops)>, Pseudo;
  def SI_RETURN : ScalarInst<(outs), (ins variable_ops)>, Pseudo;
}

def : Pat<(end_program), (S_ENDPGM)>;
def : Pat<(return_to_epilog), (SI_RETURN_TO_EPILOG)>;
def : Pat<(return_to_caller), (SI_RETURN)>;

// The operand of an intrinsic that is a mask of lanes, and the node that takes its branch too.
class MaskUse<Intrinsic operator, int operand, SDNode branch> {
  Intrinsic Operator = operator;
  int Operand = operand;
  SDNode Branch = branch;
}
def : MaskUse<int_amdgcn_if, ?, branch_if>;
def : MaskUse<int_amdgcn_else, 0, branch_else>;
def : MaskUse<int_amdgcn_loop, 0, branch_loop>;
def : MaskUse<int_amdgcn_end_cf, 0, ?>;
def : MaskUse<int_amdgcn_if_break, 1, ?>;
def MASK_USES : GenericTable {
  let FilterClass = "MaskUse";
  let Fields = ["Operator", "Operand", "Branch"];
  let PrimaryKey = ["Operator"];
  let PrimaryKeyName = "mask_use";
}
