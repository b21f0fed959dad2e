include "machine.inc"

class Load : Op<(ins GPR:$a)> { let mayLoad = true; }
foreach name = ["LOAD", "LOCAL_LOAD", "ANY_LOAD", "BYTE_LOAD", "DEFINED", "ALIGNED"] in
  def "" # name : Load;
def STORE : Instruction { let InOperandList = (ins GPR:$value, GPR:$a); let mayStore = true; }

def : Meaning<(LOAD), (memory_load $a, 32)>;
def : Meaning<(STORE), (memory_store $a, $value)>;
def : Meaning<(LOCAL_LOAD), (memory_load $a, 32)> { let AddressSpaces = [3]; }
def : Meaning<(ANY_LOAD), (memory_load $a, 32)> { let AddressSpaces = [0, 3, 5, 6, 7]; }
def : Meaning<(BYTE_LOAD), (bv_zext (memory_load $a, 8), 32)>;

class From<list<int> spaces, SDPatternOperator base = load> : LoadPatFrag<base> { let AddressSpaces = spaces; }
class Plus<int n, dag value, Instruction loader> : Pat<(add (i32 value), n), (ADDI (loader $p), n)>;

// Proved.
def : Plus<1, (From<[0]> i32:$p), LOAD>;
def : Plus<2, (From<[3]> i32:$p), LOCAL_LOAD>;
def : Plus<3, (load i32:$p), ANY_LOAD>;

// Each reaches the wrong memory.
def : Plus<4, (From<[5]> i32:$p), LOAD>;
def : Plus<5, (From<[3, 5]> i32:$p), LOCAL_LOAD>;
def : Plus<6, (load i32:$p), LOAD>;
def store_private : StorePatFrag<store> { let AddressSpaces = [5]; }
def : Pat<(store_private i32:$value, i32:$p), (STORE $value, $p)>;

// A definition holds for its own address space and alignment alone.
def : Pat<(i32 (From<[6]> i32:$p)), (DEFINED $p)>;
def : Pat<(i32 (From<[7]> i32:$p)), (DEFINED $p)>;
def aligned : From<[3]> { let MinAlignment = 4; }
def : Pat<(i32 (aligned i32:$p)), (ALIGNED $p)>;
def : Plus<7, (From<[3]> i32:$p), ALIGNED>;

// The load may extend the sign.
def any_byte : From<[0], unindexedload> { let MemoryVT = i8; }
def : Pat<(i32 (any_byte i32:$p)), (BYTE_LOAD $p)>;

// What is read may be poison.
def : Rewrite<Combine, (select i1:$c, (i32 (load i32:$p)), 0), (and (sext $c), (ld $p))>;

// Only the Rust knows the space.
def in_rust : PatFrag<(ops node:$p), (load $p), [{ is_private(dag, node) }]>;
def : Plus<8, (in_rust i32:$p), ANY_LOAD>;
