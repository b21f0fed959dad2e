// The memory that a work-group shares. Its instructions run in an arithmetic unit.

def NoSelector : Preset<-1>;

// With one source, the inputs are
//   (ins R600_Reg32:$src0, Off:$src0_rel, NoSelector:$src0_sel,
//        On:$last, Unpredicated:$pred_sel, Off:$bank_swizzle)
class LdsInst<dag results, int sources> : R600Inst<results,
  !con(!foldl((ins), !range(sources), all, index,
              !con(all, !dag(ins, [R600_Reg32, Off, NoSelector],
                             !foreach(part, ["", "_rel", "_sel"], "src" # index # part)))),
       (ins On:$last, Unpredicated:$pred_sel, Off:$bank_swizzle))> {
  let Predicates = [IsEvergreenPlus];
}

class LdsRead<SDPatternOperator operator> : LdsInst<(outs R600_Reg32:$dst), 1> {
  let Pattern = [(set i32:$dst, (LoadFrom<operator, [LocalSpace]> i32:$src0))];
  let mayLoad = true;
}
def LDS_READ_RET : LdsRead<load>;
def LDS_BYTE_READ_RET : LdsRead<Byte.Signed>;
def LDS_UBYTE_READ_RET : LdsRead<Byte.Unsigned>;
def LDS_SHORT_READ_RET : LdsRead<Short.Signed>;
def LDS_USHORT_READ_RET : LdsRead<Short.Unsigned>;

class LdsWrite<SDPatternOperator operator> : LdsInst<(outs), 2> {
  let Pattern = [(StoreTo<operator, LocalSpace> i32:$src1, i32:$src0)];
  let mayStore = true;
}
def LDS_WRITE : LdsWrite<store>;
def LDS_BYTE_WRITE : LdsWrite<Byte.Store>;
def LDS_SHORT_WRITE : LdsWrite<Short.Store>;

def : Pat<(i32 (AtomicIn<atomic_load, LocalSpace, 1> i32:$address)), (LDS_READ_RET $address)>;
def : Pat<(AtomicIn<atomic_store, LocalSpace> i32:$value, i32:$address), (LDS_WRITE $address, $value)>;

// llc picks the form with no result where it can.
// Its pattern is (set i32:$dst, (AtomicIn<operator, LocalSpace, 2> i32:$src0, i32:$src1)).
class LdsAtomic<SDNode operator, int count = 2> : LdsInst<(outs R600_Reg32:$dst), count> {
  let Pattern = [(set i32:$dst, !dag(AtomicIn<operator, LocalSpace, count>, !listsplat(i32, count),
                                     !foreach(index, !range(count), "src" # index)))];
  let mayLoad = true;
  let mayStore = true;
}
def LDS_WRXCHG_RET : LdsAtomic<atomic_swap>;
def LDS_ADD_RET : LdsAtomic<atomic_load_add>;
def LDS_SUB_RET : LdsAtomic<atomic_load_sub>;
def LDS_MIN_INT_RET : LdsAtomic<atomic_load_min>;
def LDS_MIN_UINT_RET : LdsAtomic<atomic_load_umin>;
def LDS_MAX_INT_RET : LdsAtomic<atomic_load_max>;
def LDS_MAX_UINT_RET : LdsAtomic<atomic_load_umax>;
def LDS_AND_RET : LdsAtomic<atomic_load_and>;
def LDS_OR_RET : LdsAtomic<atomic_load_or>;
def LDS_XOR_RET : LdsAtomic<atomic_load_xor>;
def LDS_CMPST_RET : LdsAtomic<atomic_cmp_swap, 3>;
