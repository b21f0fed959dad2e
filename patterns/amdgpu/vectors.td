// Putting registers together and taking them apart.

foreach dwords = [1] # TupleSizes in
  foreach to = DwordTypes<dwords>.Types in
    foreach from = DwordTypes<dwords>.Types in
      if !and(!ne(to, from), !eq(to.Size, from.Size)) then
        def : Pat<(to (bitconvert from:$value)), (to (COPY $value))>;

// Each part of a divergent value is moved on its own, so that a constant costs one instruction.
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

// A long vector is indexed through M0, in a loop over the lanes' indices if they differ. llc
// expands the instruction. For short ones, a chain of selects is cheaper.
def dynamic_extract : SDNode<"GCNISD::DYNAMIC_EXTRACT",
    SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisVT<2, i32>]>>;
def uniform_variable : Such<i32, [{ !dag.is_divergent(node) && dag.as_bits(node).is_none() }]>;

foreach dwords = [9, 10, 11, 12, 16, 32] in {
  def SI_INDIRECT_SRC_V#dwords
      : VectorInst<(outs VGPR_32:$vdst),
                   (ins Regs<dwords>.Vector:$src, VSrc_32:$index, OptionalImm:$offset)> {
    let Defs = [M0, EXEC, SCC];
  }
  foreach element = [i32, f32] in {
    defvar vector = !cast<ValueType>("v" # dwords # element);
    def : Rewrite<Legalize, (element (extractelt vector:$whole, uniform_variable:$index)),
                  (dynamic_extract $whole, $index)>;
    def : Pat<(element (dynamic_extract vector:$whole, i32:$index)),
              (!cast<Instruction>("SI_INDIRECT_SRC_V" # dwords) $whole, $index)>;
  }
}
