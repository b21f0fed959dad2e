// Folds negations, absolute values and choices of a half into an instruction's source.
//
// Bit 0 of the modifiers negates, and bit 1 takes the absolute value first. In a pair they negate the low and
// the high lane. Bits 2 and 3 make those lanes read the register's high half.

class Modifiers<list<Yield> alternatives> : OperandFrags<(ops $value, timm:$modifiers), alternatives>;

def negation_modifiers : Modifiers<[Yield<(fneg $x), (ops $x, 1)>, Yield<(Any $x), (ops $x, 0)>]>;

def with_absolute : ImmXForm<(ops $negation), [{ negation | 2 }]>;
def source_modifiers : Modifiers<[
  Yield<(negation_modifiers (fabs (negation_modifiers $x, $_inner)), $outer), (ops $x, (with_absolute $outer))>,
  Yield<(negation_modifiers $x, $negation), (ops $x, $negation)>]>;

def no_modifiers : OperandFrags<(ops $value),
  [Yield<(fneg $_x), ?>, Yield<(fabs $_x), ?>, Yield<(Any $x), (ops $x)>]>;

def uncast : OperandFrags<(ops $value), [Yield<(bitconvert $x), (ops $x)>, Yield<(Any $x), (ops $x)>]>;

// The register that holds a 16-bit value, and whether it holds it in the high half.
def half_of_register : OperandFrags<(ops $register, timm:$is_high),
  !listflatten(!foreach(type, [v2i16, v2f16], !foreach(lane, [0, 1],
    Yield<(uncast (extractelt (type (uncast $x)), lane)), (ops $x, lane)>)))
    # [Yield<(uncast (trunc (i32 (srl (uncast $x), 16)))), (ops $x, 1)>,
       Yield<(uncast (trunc (i32 (uncast $x)))), (ops $x, 0)>,
       Yield<(uncast $x), (ops $x, 0)>]>;

// llc would fold a 32-bit constant into a source as if it were one half.
def no_constant : PatLeaf<(Any srcvalue), [{ dag.as_bits(node).is_none() }]>;

// If both lanes come from one register, they need no packing.
def of_lanes : ImmXForm<(ops $both, $low, $high, $low_half, $high_half),
                        [{ (both * 3) ^ (low | high << 1 | low_half << 2 | high_half << 3) }]>;
def packed_modifiers : Modifiers<[
  Yield<(negation_modifiers (build_vector (negation_modifiers (half_of_register no_constant:$x, $low_half), $low),
    (negation_modifiers (half_of_register $x, $high_half), $high)), $both),
        (ops $x, (of_lanes $both, $low, $high, $low_half, $high_half))>,
  Yield<(negation_modifiers $x, $both), (ops $x, (of_lanes $both, 0, 0, 0, 1))>]>;

// An f32, or with bit 3 an f16 in either half of a register.
def of_half : ImmXForm<(ops $outer, $inner, $half),
                       [{ (if outer & 2 != 0 { outer } else { outer ^ inner }) | half << 2 | 8 }]>;
def mixed_modifiers : Modifiers<[
  Yield<(source_modifiers (fpextend (f16 (source_modifiers (half_of_register no_constant:$x, $half), $inner))),
                          $outer),
        (ops $x, (of_half $outer, $inner, $half))>,
  Yield<(source_modifiers $x, $outer), (ops $x, $outer)>]>;

class Mods<ValueType type> : ComplexFrags<type, !if(type.isVector, packed_modifiers, source_modifiers)>;
foreach type = [f16, f32, f64, v2i16, v2f16] in
  def Mods_#type : Mods<type>;

// The halves of a pair of f32 are its two registers.
def Mods_v2f32 : ComplexPattern<v2f32, 2, "float_pair_modifiers", [], [], 0> {
  let Results = (ops $value, timm:$modifiers);
}

// For the instructions that can negate a source, but not take its absolute value.
def NegMods : ComplexFrags<f32, negation_modifiers>;

// A float that has nothing to fold.
class NoMods<ValueType type> : ComplexFrags<type, no_modifiers>;

def negated : SDNodeXForm<timm, [{ imm ^ 1 }]>;
