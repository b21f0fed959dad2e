// Global and constant memory: read through vertex buffers, and written through a random access
// target, which counts in words.

//===- Loads ---------------------------------------------------------------------------------===//

defvar GlobalBuffer = 1;
defvar DataBuffer = 2;
defvar ParameterBuffer = 3;

def VertexAddress : ComplexPattern<i32, 2, "vertex_address", [], [], 0> {
  let Results = (ops i32:$base, timm:$offset);
  let Contract = (add $base, $offset);
}

class VertexRead<RegisterClass registers> : R600Inst<(outs registers:$dst),
  (ins R600_TReg32_X:$base, i32imm:$offset, i32imm:$buffer)> {
  let mayLoad = true;
}

// The module's own constants have a buffer to themselves.
class FromBuffer<SDPatternOperator operator, int buffer>
    : LoadFrom<operator, [GlobalSpace, ConstantSpace],
               !if(!eq(buffer, DataBuffer), "", "!") # "access::reads_own_data(dag, node)">;

defvar address = (VertexAddress i32:$base, i32:$offset);

multiclass VertexLoads<SDPatternOperator operator, ValueType type, RegisterClass registers> {
  def NAME : VertexRead<registers>;
  foreach buffer = [GlobalBuffer, DataBuffer] in
    def : Pat<(type (FromBuffer<operator, buffer> address)),
              (!cast<VertexRead>(NAME) $base, $offset, buffer)>;
}

foreach family = [EvergreenFamily, CaymanFamily] in
  let Predicates = [family.Condition] in {
    defm VTX_READ_32#family.Suffix : VertexLoads<load, i32, R600_TReg32_X>;
    defm VTX_READ_64#family.Suffix : VertexLoads<load, v2i32, R600_Reg64>;
    defm VTX_READ_128#family.Suffix : VertexLoads<load, v4i32, R600_Reg128>;
    def : Pat<(fetch_parameter address),
              (!cast<VertexRead>("VTX_READ_32" # family.Suffix) $base, $offset, ParameterBuffer)>;
    foreach piece = Pieces in {
      defvar name = "VTX_READ_" # piece.Type.Size # family.Suffix;
      defm ""#name : VertexLoads<piece.Unsigned, i32, R600_TReg32_X>;
      def : Pat<(piece.Fetch address, timm:$buffer), (!cast<VertexRead>(name) $base, $offset, $buffer)>;
    }
  }

foreach piece = Pieces in
  foreach buffer = [GlobalBuffer, DataBuffer] in
    def : Rewrite<Late, (i32 (FromBuffer<piece.Signed, buffer> i32:$address)),
                  (sext_inreg (piece.Fetch $address, buffer), piece.Type)>;

//===- Stores --------------------------------------------------------------------------------===//

// Of a value and the number of its first word.
def store_words : Node<"STORE_WORDS", SDTypeProfile<0, 2, [SDTCisVT<1, i32>]>, SDNPsStore>;
// The same for the bits of one word: the new ones in channel X, and their mask in W.
def store_masked : Node<"STORE_MASKED",
                        SDTypeProfile<0, 2, [SDTCisVT<0, v4i32>, SDTCisVT<1, i32>]>, SDNPsStore>;

class RatWrite<RegisterClass registers, dag more = (ins)> : R600Inst<(outs),
  !con((ins registers:$value, R600_TReg32_X:$index), more)> {
  let mayStore = true;
}

multiclass WordStores<ValueType type, RegisterClass registers> {
  def : Rewrite<Legalize, (StoreTo<store, GlobalSpace> type:$value, i32:$address),
                (store_words $value, (word_number $address))>;
  let Pattern = [(store_words type:$value, i32:$index)] in {
    let Predicates = [IsEvergreen] in
    def RAT_WRITE_CACHELESS_#NAME#_eg : RatWrite<registers, (ins Off:$end_of_program)>;
    let Predicates = [IsCayman] in
    def RAT_STORE_DWORD#NAME : RatWrite<registers>;
  }
}
defm "32" : WordStores<i32, R600_TReg32_X>;
defm "64" : WordStores<v2i32, R600_Reg64>;
defm "128" : WordStores<v4i32, R600_Reg128>;

foreach piece = Pieces in
  def : Rewrite<Legalize, (StoreTo<piece.Store, GlobalSpace> i32:$value, i32:$address),
    (store_masked (build_vector (shl (and $value, piece.Mask), (first_bit $address)), (i32 0), (i32 0),
                                (shl (i32 piece.Mask), (first_bit $address))),
                  (word_number $address))>;
def RAT_MSKOR : RatWrite<R600_Reg128> {
  let Pattern = [(store_masked v4i32:$value, i32:$index)];
  let Predicates = [IsEvergreenPlus];
}

// Of a texel, its coordinates and the target.
def int_r600_rat_store_typed
    : Intrinsic<[], [llvm_v4i32_ty, llvm_v4i32_ty, llvm_i32_ty], [ImmArg<ArgIndex<2>>]>;
def : Limit<int_r600_rat_store_typed, 2, "the random access target", 0, 15>;

foreach family = [EvergreenFamily, CaymanFamily] in
  def RAT_STORE_TYPED#family.Suffix : R600Inst<(outs),
    (ins R600_Reg128:$value, R600_Reg128:$index, i32imm:$target, Off:$end_of_program)> {
    let Pattern = [(int_r600_rat_store_typed v4i32:$value, v4i32:$index, timm:$target)];
    let Predicates = [family.Condition];
    let hasSideEffects = true;
  }

//===- Atomics -------------------------------------------------------------------------------===//

// The old value would come back through a buffer of its own, which no driver sets up for llc's code.
class Unread<SDPatternOperator operator, int count = 2> : AtomicIn<operator, GlobalSpace, count> {
  let HasNoUse = true;
}

multiclass GlobalAtomic<dag source, dag value, Predicate condition = IsEvergreenPlus> {
  defvar atomic = Node<"ATOMIC_" # NAME,
    SDTypeProfile<1, 2, [SDTCisVT<0, v4i32>, SDTCisVT<1, v4i32>, SDTCisVT<2, i32>]>,
    SDNPsEffect # [SDNPMayStore]>;
  let Predicates = [condition] in {
    def : Rewrite<Legalize, source, (Lane<0> (atomic value, (word_number $address)))>;
    def RAT_ATOMIC_#NAME#_NORET
        : R600Inst<(outs R600_Reg128:$dst), (ins R600_Reg128:$value, R600_TReg32_X:$index)> {
      let Pattern = [(set v4i32:$dst, (atomic v4i32:$value, i32:$index))];
      let Constraints = "$dst = $value";
      let mayStore = true;
      let hasSideEffects = true;
    }
  }
}

defvar unset = (i32 (undef));

// A word is stored at once, and past the cache.
def : Rewrite<Legalize, (AtomicIn<atomic_store, GlobalSpace> i32:$value, i32:$address),
              (store_words $value, (word_number $address))>;

multiclass GlobalUpdate<SDNode operator> {
  defm NAME : GlobalAtomic<(i32 (Unread<operator> i32:$address, i32:$value)),
                           (build_vector $value, unset, unset, unset)>;
}
defm XCHG_INT : GlobalUpdate<atomic_swap>;
defm ADD : GlobalUpdate<atomic_load_add>;
defm SUB : GlobalUpdate<atomic_load_sub>;
defm MIN_INT : GlobalUpdate<atomic_load_min>;
defm MIN_UINT : GlobalUpdate<atomic_load_umin>;
defm MAX_INT : GlobalUpdate<atomic_load_max>;
defm MAX_UINT : GlobalUpdate<atomic_load_umax>;
defm AND : GlobalUpdate<atomic_load_and>;
defm OR : GlobalUpdate<atomic_load_or>;
defm XOR : GlobalUpdate<atomic_load_xor>;
defm CMPXCHG_INT : GlobalAtomic<(i32 (Unread<atomic_cmp_swap, 3> i32:$address, i32:$old, i32:$value)),
                                (build_vector $value, unset, unset, $old), IsEvergreen>;
