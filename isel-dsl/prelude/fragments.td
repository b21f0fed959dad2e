// The usual fragments.

def not : PatFrag<(ops node:$a), (xor $a, -1)>;
def vnot : PatFrag<(ops node:$a), (xor $a, immAllOnesV)>;
def ineg : PatFrag<(ops node:$a), (sub 0, $a)>;
def zanyext : PatFrags<(ops node:$a), [(zext $a), (anyext $a)]>;

// seteq, setult, setoge and so on.
foreach name = ["oeq", "ogt", "oge", "olt", "ole", "one", "o", "uo", "ueq", "ugt", "uge", "ult",
                "ule", "une", "eq", "gt", "ge", "lt", "le", "ne"] in
  def "set"#name : PatFrag<(ops node:$a, node:$b),
                           (setcc $a, $b, !cast<CondCode>("SET" # !toupper(name)))>;

class LoadPatFrag<SDPatternOperator base> : PatFrag<(ops node:$address), (base $address)> {
  let IsLoad = true;
}

class StorePatFrag<SDPatternOperator base>
    : PatFrag<(ops node:$value, node:$address), (base $value, $address)> {
  let IsStore = true;
}

// No access updates its address, so these two match any load and any store.
def unindexedload : PatFrag<(ops node:$address), (ld $address)>;
def unindexedstore : PatFrag<(ops node:$value, node:$address), (st $value, $address)>;

def load : LoadPatFrag<ld> { let IsNonExtLoad = true; }
def extload : LoadPatFrag<ld> { let IsAnyExtLoad = true; }
def sextload : LoadPatFrag<ld> { let IsSignExtLoad = true; }
def zextload : LoadPatFrag<ld> { let IsZeroExtLoad = true; }
def store : StorePatFrag<st> { let IsTruncStore = false; }
def truncstore : StorePatFrag<st> { let IsTruncStore = true; }

// extloadi8, sextloadi16, truncstoref16 and so on; with v, as in zextloadvi8, for vectors.
foreach type = [i1, i8, i16, i32, f16, bf16, f32] in {
  foreach base = !if(type.isInteger, [extload, sextload, zextload], [extload]) in {
    def !cast<string>(base)#type : LoadPatFrag<base> { let MemoryVT = type; }
    def !cast<string>(base)#"v"#type : LoadPatFrag<base> { let ScalarMemoryVT = type; }
  }
  def "truncstore"#type : StorePatFrag<truncstore> { let MemoryVT = type; }
  def "truncstorev"#type : StorePatFrag<truncstore> { let ScalarMemoryVT = type; }
}

class AtomicPatFrag<dag operands, dag tree, ValueType type> : PatFrag<operands, tree> {
  let IsAtomic = true;
  let MemoryVT = type;
}

// atomic_load_32, atomic_store_8, atomic_load_add_i64, atomic_cmp_swap_i32 and so on.
foreach type = [i8, i16, i32, i64] in {
  def "atomic_load_"#type.Size : AtomicPatFrag<(ops node:$address), (atomic_load $address), type>;
  def "atomic_store_"#type.Size
      : AtomicPatFrag<(ops node:$value, node:$address), (atomic_store $value, $address), type>;
  def "atomic_cmp_swap_"#type : AtomicPatFrag<(ops node:$address, node:$old, node:$new),
                                              (atomic_cmp_swap $address, $old, $new), type>;
  foreach base = [atomic_swap, atomic_load_add, atomic_load_sub, atomic_load_and, atomic_load_or,
                  atomic_load_xor, atomic_load_nand, atomic_load_min, atomic_load_max,
                  atomic_load_umin, atomic_load_umax, atomic_load_uinc_wrap,
                  atomic_load_udec_wrap] in
    def !cast<string>(base)#"_"#type
        : AtomicPatFrag<(ops node:$address, node:$value), (base $address, $value), type>;
}

foreach type = [f16, f32, f64] in
  foreach base = [atomic_load_fadd, atomic_load_fsub, atomic_load_fmin, atomic_load_fmax] in
    def !cast<string>(base)#"_"#type
        : AtomicPatFrag<(ops node:$address, node:$value), (base $address, $value), type>;
