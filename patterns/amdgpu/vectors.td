// Putting registers together and taking them apart.

foreach dwords = [1] # TupleSizes in
  foreach to = DwordTypes<dwords>.Types in
    foreach from = DwordTypes<dwords>.Types in
      if !and(!ne(to, from), !eq(to.Size, from.Size)) then
        def : Pat<(to (bitconvert from:$value)), (to (COPY $value))>;

// Each part of a divergent value is moved on its own, so that a constant costs one instruction.
// Joins<build_pair, i64, i32, 2> selects (build_pair i32:$x0, i32:$x1) as
//   (REG_SEQUENCE SReg_64, $x0, sub0, $x1, sub1) if it is uniform, and else as
//   (REG_SEQUENCE VReg_64, (InVGPR $x0), sub0, (InVGPR $x1), sub1)
multiclass Joins<SDNode operator, ValueType whole, ValueType part, int count> {
  defvar names = !foreach(index, !range(count), "x" # index);
  defvar parts = !listsplat(part, count);
  def : Pat<(whole !dag(Uniform<operator, count>, parts, names)),
            !foldl((REG_SEQUENCE Regs<count>.Scalar), !range(count), tree, index,
                   !con(tree, !dag(REG_SEQUENCE, [part], [names[index]]),
                        (REG_SEQUENCE Sub<index>.Index)))>;
  def : Pat<(whole !dag(operator, parts, names)),
            !foldl((REG_SEQUENCE Regs<count>.Vector), !range(count), tree, index,
                   !con(tree, (REG_SEQUENCE (part !dag(InVGPR, [part], [names[index]])),
                                            Sub<index>.Index)))>;
}

foreach dwords = TupleSizes in
  foreach element = [i32, f32] in {
    defvar vector = !cast<ValueType>("v" # dwords # element);
    defm : Joins<build_vector, vector, element, dwords>;
    foreach index = !range(dwords) in
      def : Pat<(element (extractelt vector:$whole, (i32 index))),
                (element (EXTRACT_SUBREG $whole, Sub<index>.Index))>;
  }

defm : Joins<build_pair, i64, i32, 2>;

def Lo : OutPatFrag<(ops node:$whole), (i32 (EXTRACT_SUBREG $whole, sub0))>;
def Hi : OutPatFrag<(ops node:$whole), (i32 (EXTRACT_SUBREG $whole, sub1))>;
def : Pat<(lo i64:$whole), (Lo $whole)>;
def : Pat<(hi i64:$whole), (Hi $whole)>;

// A long vector takes a uniform index through M0. Otherwise a chain of selects is cheaper.
def dynamic_extract : SDNode<"GCNISD::DYNAMIC_EXTRACT",
                             SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisVT<2, i32>]>>;
def dynamic_insert : SDNode<"GCNISD::DYNAMIC_INSERT",
  SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisEltOfVec<2, 1>, SDTCisVT<3, i32>]>>;
def uniform_variable : Such<i32, [{ !dag.is_divergent(node) && dag.as_bits(node).is_none() }]>;

foreach dwords = [9, 10, 11, 12, 16, 32] in {
  def SI_INDIRECT_SRC_V#dwords
      : VectorInst<(outs VGPR_32:$vdst),
                   (ins Regs<dwords>.Vector:$src, SReg_32:$index, i32imm:$offset)>, Pseudo {
    let Defs = [M0, EXEC, SCC];
  }
  def SI_INDIRECT_DST_V#dwords
      : VectorInst<(outs Regs<dwords>.Vector:$vdst),
                   (ins Regs<dwords>.Vector:$src, SReg_32:$index, i32imm:$offset, VGPR_32:$new)>,
        Pseudo {
    let Defs = [M0, EXEC, SCC];
    let Constraints = "$vdst = $src";
  }
  defvar in_range = PatLeaf<(i32 uniform_variable), "known_bits(dag, node).max_unsigned(dag.ty(node)) < " # dwords>;
  foreach element = [i32, f32] in {
    defvar vector = !cast<ValueType>("v" # dwords # element);
    // An index past the end only makes the result poison. It must not write other registers.
    def : Rewrite<Legalize, (insertelt vector:$whole, element:$new, uniform_variable:$index),
                  (dynamic_insert $whole, $new, (umin $index, !sub(dwords, 1)))>;
    let AddedComplexity = 1 in
    def : Rewrite<Legalize, (insertelt vector:$whole, element:$new, in_range:$index),
                  (dynamic_insert $whole, $new, $index)>;
    def : Pat<(dynamic_insert vector:$whole, element:$new, i32:$index),
              (!cast<Instruction>("SI_INDIRECT_DST_V" # dwords) $whole, $index, 0, $new)>;
    def : Rewrite<Legalize, (element (extractelt vector:$whole, uniform_variable:$index)),
                  (dynamic_extract $whole, $index)>;
    def : Pat<(element (dynamic_extract vector:$whole, i32:$index)),
              (!cast<Instruction>("SI_INDIRECT_SRC_V" # dwords) $whole, $index, 0)>;
    // A constant part picks the register that M0 counts from, so the rest must not be negative.
    defvar sum = (Flagged<add, "NO_UNSIGNED_WRAP"> i32:$index,
                                                   ImmLeaf<i32, "bits < " # dwords>:$first);
    def : Pat<(element (dynamic_extract vector:$whole, sum)),
              (!cast<Instruction>("SI_INDIRECT_SRC_V" # dwords) $whole, $index, $first)>;
    def : Pat<(dynamic_insert vector:$whole, element:$new, sum),
              (!cast<Instruction>("SI_INDIRECT_DST_V" # dwords) $whole, $index, $first, $new)>;
  }
}
