// Sums, products and extremes of integers.

def ADD_INT : Op2<add, Int>;
def SUB_INT : Op2<sub, Int>;
def MIN_INT : Op2<smin, Int>;
def MAX_INT : Op2<smax, Int>;
def MIN_UINT : Op2<umin, Int>;
def MAX_UINT : Op2<umax, Int>;

def : Rewrite<Expand, (abs i32:$a), (smax $a, (sub 0, $a))>;

// A true condition is -1 as it is.
def : Rewrite<Combine, (add i32:$a, (zext i1:$c)), (sub $a, (sext $c))>;
def : Rewrite<Combine, (sub i32:$a, (zext i1:$c)), (add $a, (sext $c))>;

defm MULLO_INT : Op2In<TranscendentalFamilies, mul, Int>;
defm MULHI_INT : Op2In<TranscendentalFamilies, mulhs, Int>;
defm MULHI_UINT : Op2In<TranscendentalFamilies, mulhu, Int>;

def : Rewrite<Lower, (i64 (mul (sext i32:$a), (sext i32:$b))),
              (i64 (build_pair (mul $a, $b), (mulhs $a, $b)))>;

// Any unit can multiply factors of 24 bits.
multiclass ShortProduct<Family family, SDNode product, code fits> {
  defvar factor = Such<i32, fits>;
  let Predicates = [family.Condition] in {
    def : Rewrite<Late, (mul factor:$a, factor:$b), (product $a, $b)>;
    def MUL_#NAME#family.Suffix : Op2<product, Int>;
    def MULADD_#NAME#family.Suffix : Alu3 {
      let Pattern = [(set i32:$dst, (add (OneUse<product> NarrowInt:$src0, NarrowInt:$src1),
                                         NarrowInt:$src2))];
    }
  }
}

def mul_u24 : Node<"MUL_U24", AllOfType<i32, 1, 2>>;
def mul_i24 : Node<"MUL_I24", AllOfType<i32, 1, 2>>;
defm UINT24 : ShortProduct<NewFamily, mul_u24,
                           [{ known_bits(dag, node).max_unsigned(dag.ty(node)) < 1 << 24 }]>;
defm INT24 : ShortProduct<CaymanFamily, mul_i24, [{ sign_bits(dag, node) > 8 }]>;
