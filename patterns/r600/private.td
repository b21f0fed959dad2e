// Private memory is channel X of a run of registers, one for each word.

// Of a register's number, and for a write first the value.
def read_register : Node<"READ_REGISTER", AllOfType<i32, 1, 1>, SDNPsLoad>;
def write_register : Node<"WRITE_REGISTER", AllOfType<i32, 0, 2>, SDNPsStore>;
// The same, to change a part. They name no memory, or llc would take the word's other parts for safe.
def reread_register : Node<"REREAD_REGISTER", AllOfType<i32, 1, 1>, [SDNPHasChain, SDNPMayLoad]>;
def rewrite_register : Node<"REWRITE_REGISTER", AllOfType<i32, 0, 2>, [SDNPHasChain, SDNPMayStore]>;

defm : WordLoads<PrivateSpace, (read_register (word_number $address))>;

def : Rewrite<Legalize, (StoreTo<store, PrivateSpace> i32:$value, i32:$address),
              (write_register $value, (word_number $address))>;
foreach piece = Pieces in
  def : Rewrite<Legalize, (StoreTo<piece.Store, PrivateSpace> i32:$value, i32:$address),
    (rewrite_register (blend (shl piece.Mask, (first_bit $address)), (shl $value, (first_bit $address)),
                             (reread_register (word_number $address))),
                      (word_number $address))>;

defvar Indirect = (ins R600_Reg32:$index, i32imm:$first, Off:$channel);
def R600_RegisterLoad : R600Inst<(outs R600_Reg32:$dst), Indirect> { let mayLoad = true; }
def R600_RegisterStore : R600Inst<(outs), !con((ins R600_Reg32:$value), Indirect)> {
  let mayStore = true;
}

def register_number : ImmLeaf<i32, [{ bits < 128 }]>;

foreach read = [read_register, reread_register] in {
  def : Pat<(read i32:$index), (R600_RegisterLoad $index, 0)>;
  def : Pat<(read register_number:$number), (R600_RegisterLoad (i32 INDIRECT_BASE_ADDR), $number)>;
}
foreach write = [write_register, rewrite_register] in {
  def : Pat<(write i32:$value, i32:$index), (R600_RegisterStore $value, $index, 0)>;
  def : Pat<(write i32:$value, register_number:$number),
            (R600_RegisterStore $value, (i32 INDIRECT_BASE_ADDR), $number)>;
}
