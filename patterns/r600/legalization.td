// The types that registers hold, and the operations that no pattern selects as they are.

def : LegalTypes<[i1, i32, f32, v2i32, v2f32, v4i32, v4f32]>;

defvar ExpandedIntegers = [
  udiv, sdiv, urem, srem, udivrem, sdivrem, umullohi, smullohi, abs, uaddo, usubo, saddo, ssubo, smulo, umulo,
  uaddo_carry, usubo_carry, uaddsat, usubsat, saddsat, ssubsat, ctlz, cttz, ctlz_zero_undef, cttz_zero_undef,
  rotl, rotr, fshl, bswap, bitreverse, fp_to_bf16];
defvar BitFieldNodes = [ctpop, fshr, sext_inreg];

def : ExpandAction<ExpandedIntegers, [i32]>;
def : ExpandAction<BitFieldNodes, [i32]>, Requires<[IsBeforeEvergreen]>;
def : ExpandAction<[fsub, fdiv, frem, fsqrt, fpow, fexp, fexp10, flog, flog10, fsin, fcos, frint, fnearbyint,
                    fround, fcopysign, fminimum, fmaximum, fldexp, ffrexp, is_fpclass, bf16_to_fp], [f32]>;
def : PromoteAction<ExpandedIntegers # BitFieldNodes
    # [add, sub, mul, mulhu, mulhs, shl, srl, sra, setcc, smin, smax, umin, umax, fp_to_sint,
       fp_to_uint], [i1], i32>;
