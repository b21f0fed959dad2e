// Uses every feature of the pattern language once.

include "isel/prelude.td"
include "machine.td"

def toy_arm : SDNode<"Toy::Arm", SDTNone, [SDNPHasChain, SDNPOutGlue]>;
def toy_fire : SDNode<"Toy::Fire", SDTNone, [SDNPHasChain, SDNPInGlue]>;
def toy_return : SDNode<"Toy::Return", SDTNone, [SDNPHasChain, SDNPVariadic]>;
def toy_round : SDNode<"Toy::Round", SDTypeProfile<1, 2, [SDTCisVT<0, f32>, SDTCisVT<1, f32>, SDTCisVT<2, i32>]>>;
let ImmArgs = [0] in
def toy_send : SDNode<"Toy::Send", SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>, [SDNPHasChain]>;
def int_toy_send : Intrinsic<[], [llvm_i32_ty], [ImmArg<ArgIndex<0>>]>;
def int_toy_lane : Intrinsic<[llvm_i32_ty], [], [IntrNoMem, IntrDivergent]>;

def small : ImmLeaf<i32, [{ fits(imm, subtarget.immediate_bits) }]>;
def power_of_two : ImmLeaf<i32, [{ bits.is_power_of_two() }]>;
def reserved_policy : TImmLeaf<i32, [{ imm > 7 }]>;
def float_two : FPImmLeaf<f32, [{ bits == 0x4000_0000 }]>;
def log2 : SDNodeXForm<imm, [{ bits.trailing_zeros() }]>;
def negated : SDNodeXForm<imm, [{
  if imm == 0 {
    return 0;
  }
  -imm
}]>;
def low_half : SDNodeXForm<imm, [{ bits as u32 }]>;
def high_half : SDNodeXForm<imm, [{ bits >> 32 }]>;
def first_bit : SDNodeXForm<timm, [{ imm & 1 != 0 }]>;
def third_bit : SDNodeXForm<timm, [{ (imm >> 2) & 1 }]>;
def pack : ImmXForm<(ops $first, $third), [{ first << 4 | third }]>;
def divergent_add : PatFrag<(ops node:$a, node:$b), (add $a, $b), [{ dag.is_divergent(node) }]>;
def descending_sub : PatFrag<(ops node:$a, node:$b), (sub $a, $b), [{ operands[0] > operands[1] }]> {
  let PredicateCodeUsesOperands = true;
}
def unused_add : PatFrag<(ops node:$a, node:$b), (atomic_load_add $a, $b)> { let HasNoUse = true; }
def far_load : LoadPatFrag<load> { let AddressSpaces = [3]; let MinAlignment = 4; }

def address : ComplexPattern<i32, 2, "split_address"> {
  let Results = (ops i32:$base, timm:$offset);
  let Contract = (add $base, $offset);
}
def : CustomSelect<ctpop, "count_bits">;

// Constants.
def : Pat<(i32 imm:$k), (MOVI imm:$k)>;
def : Pat<(i32 0), (COPY (i32 ZERO))>;
def : Pat<(f32 fpimm:$k), (MOVF fpimm:$k)>;
def : Pat<(i64 imm:$k), (REG_SEQUENCE Pair, (i32 (MOVI (low_half $k))), low, (i32 (MOVI (high_half $k))), high)>;

// Arithmetic.
multiclass Immediate<SDNode operator, Instruction instruction, SDNodeXForm transform> {
  def : Pat<(operator i32:$a, small:$k), (instruction $a, (transform $k))>;
}
defm : Immediate<sub, ADDI, negated>;
def : Pat<(add i32:$a, small:$k), (ADDI $a, imm:$k)>;
def : Pat<(add i32:$a, i32:$a), (DOUBLE $a)> { let AddedComplexity = 1; }
def : Pat<(divergent_add i32:$a, i32:$b), (VADD $a, $b)>;
def : Pat<(add i64:$a, i64:$b), (ADD_WIDE $a, $b)>;
def : Pat<(descending_sub i32:$a, i32:$b), (SUB $a, $b)>;
def : Pat<(shl i32:$a, (i32 imm:$k)), (SHLI $a, imm:$k)>;
def : Pat<(rotl i32:$a, (i32 imm:$k)), (ROTI $a, imm:$k)>;
def : Pat<(bitreverse i32:$a), (REV $a)>;
def : Pat<(i32 (trunc i64:$a)), (EXTRACT_SUBREG $a, low)>;
def : Pat<(f32 (bitconvert i32:$a)), (f32 Word:$a)>;
def : Pat<(fadd f32:$a, f32:$b), (FADD $a, $b)>;
def : Pat<(fsub f32:$a, f32:$b), (FADD $a, (f32 (FNEG $b)))>;
def : Pat<(int_toy_lane), (LANE)>;

// These take HasMultiply from their instructions.
def : Pat<(mul i32:$a, i32:$b), (MUL $a, $b)>;
def : Pat<(add (mul i32:$a, i32:$b), i32:$sum), (MAC $a, $b, $sum)>;

// Several results, and fixed registers.
def Carries : SDTypeProfile<2, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i1>, SDTCisVT<2, i32>, SDTCisVT<3, i32>]>;
def toy_add_carry : SDNode<"Toy::AddCarry", Carries>;
def : Pat<(toy_add_carry $a, $b), (ADDC $a, $b)>;
def : Pat<(i32 (zext (result 1, (toy_add_carry $a, $b)))), (result 1, (i32 (ADDC $a, $b)))>;
def : Pat<(udivrem i32:$a, i32:$b), (results (DIV $a, $b), (REM $a, $b))>;
def : Pat<(i1 (seteq i32:$a, i32:$b)), (CMP $a, $b)>;
def : Pat<(select i1:$c, i32:$a, i32:$b), (PICK $a, $b, (in_reg FLAG, $c))>;
def : Pat<(toy_round $a, MODE), (ROUND $a)>;

// Memory, and other effects.
def : Pat<(i32 (load (address $base, $offset))), (LOAD $base, $offset)>;
def : Pat<(i32 (far_load address:$address)), (LOAD address:$address, 1)> { let AddedComplexity = 1; }
def : Pat<(i32 (zextloadi8 address:$address)), (LOADB address:$address)>;
def : Pat<(store i32:$value, address:$address), (STORE $value, address:$address)>;
def : Pat<(add i32:$a, (load i32:$address)), (ADDM $a, $address)>;
def : Pat<(store (i32 (add (load i32:$address), 1)), i32:$address), (INCM $address)>;
def : Pat<(atomic_load_add i32:$address, i32:$value), (XADD $address, $value)>;
def : Pat<(unused_add i32:$address, i32:$value), (XADD_NORET $address, $value)>;
def : Pat<(toy_send timm:$policy), (SEND (pack (first_bit $policy), (third_bit $policy)))>;
def : Pat<(toy_arm), (ARM)>;
def : Pat<(toy_fire), (FIRE)>;
def : Pat<(toy_return), (RET)>;

// Rewrites.
def : Rewrite<Lower, (int_toy_send timm:$policy), (toy_send $policy)>;
def : Refuse<Lower, (int_toy_send reserved_policy), "a policy has only three bits">;
def : Rewrite<Combine, (add i32:$a, 0), (i32 $a)>;
def : Rewrite<Combine, (and i32:$unused, 0), (i32 0)>;
def : Rewrite<Combine, (mul i32:$a, power_of_two:$k), (shl $a, (i32 (log2 $k)))>;
def : Rewrite<Combine, (fmul f32:$a, float_two), (fadd $a, $a)>;
def : Rewrite<Combine, (and (i32 (zextloadi8:$byte i32:$address)), 255), (i32 $byte)>;
def : Rewrite<Combine, (xor v2i32:$a, v2i32:$a), (v2i32 0)>;
let Predicates = [NoMultiply] in
def : Rewrite<Combine, (mul i32:$a, 5), (add (add (add:$twice $a, $a), $twice), $a)>;
def : Rewrite<Expand, (urem i32:$a, i32:$b), (result 1, (udivrem $a, $b))>;
def : Rewrite<Expand, (sdivrem i32:$a, i32:$b), (results (sdiv:$q $a, $b), (sub $a, (mul $q, $b)))>;

#ifdef CIRCULAR
def Circular : RewritePhase;
def : Rewrite<Circular, (smin i32:$a, i32:$b), (smax $a, $b)>;
def : Rewrite<Circular, (smax i32:$a, i32:$b), (smin $a, $b)>;
#endif
