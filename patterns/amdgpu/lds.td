// The local data share.

// llc hoists and merges these.
let Defs = [M0] in
def SI_INIT_M0 : ScalarInst<(outs), (ins SSrc_32:$src)>, Pseudo;

def LdsAddress : Address<i32, "lds_address", (ops i32:$addr, timm:$offset)> {
  let Contract = (add $addr, $offset);
}

class LdsMode<string suffix, dag limit> : Mode<"DS", suffix, LdsAddress, [LocalSpace]> {
  let BeforeData = (ins VGPR_32:$addr);
  let AfterData = (ins i32imm:$offset);
  let Controls = (ins i1imm:$gds);
  let Plain = !con((ops 0), limit);
  let Returning = Plain;
}

// Before gfx9, M0 holds the limit of the addresses. It is set to allow all of them.
def LdsLimited : LdsMode<"", (ops (in_reg M0, (SI_INIT_M0 (i32 -1))))> {
  let Predicates = [IsBeforeGFX9];
  let Uses = [M0, EXEC];
}
def Lds : LdsMode<"_gfx9", (ops)> {
  let Predicates = [IsGFX9Plus];
  let Formats = DSOneAddress;
}

// An instruction of the data share that is no access in one of these modes.
class SharedInst<dag results, dag inputs> : VectorInst<results, inputs> {
  let TSFlags = traits.LDS;
  let Formats = DSOneAddress;
}

// The global data share has atomics only. On every CPU, M0 holds the size of the function's part.
def Gds : Mode<"DS", "", Address<i32, "gds_address", (ops i32:$addr, timm:$offset, timm:$size)>,
               [RegionSpace]> {
  let Predicates = [Has<"GDS">];
  let Uses = [M0, EXEC];
  let Formats = DSOneAddress;
  let Controls = (ins i1imm:$gds);
  let Plain = (ops 1, (in_reg M0, (SI_INIT_M0 (i32 $size))));
}

defm DS_LIMITED : LoadsAndStores<LdsLimited>;
defm DS : LoadsAndStores<Lds>;

// An access that is aligned only to half its size is two adjacent ones in one instruction.
class HalfAligned<SDPatternOperator operator, int count>
    : WithOperands<operator, count, [{
  dag.memory(node).is_some_and(|memory| memory.align() == memory.ty.bytes() / 2)
}]>;

class PairInst<Mode mode, string name, dag results, dag data>
    : MemoryInst<mode, name, results,
      !con((ins VGPR_32:$addr), data, (ins i32imm:$offset0, i32imm:$offset1, i1imm:$gds))> {
  let Formats = !if(!empty(mode.Formats), mode.Formats, DSTwoAddresses);
}
class PairLoad<Mode mode, string name, int dwords>
    : PairInst<mode, name, (outs Regs<!mul(dwords, 2)>.Vector:$vdst), (ins)> { let mayLoad = true; }
class PairStore<Mode mode, string name, int dwords>
    : PairInst<mode, name, (outs), (ins Regs<dwords>.Vector:$data, Regs<dwords>.Vector:$data1)> {
  let mayStore = true;
}

multiclass Pairs<Mode mode, int dwords, SubRegIndex first, SubRegIndex second> {
  defvar part = DwordTypes<dwords>.Int;
  defvar whole = DwordTypes<!mul(dwords, 2)>.Int;
  defvar width = "_B" # !mul(dwords, 32);
  defvar address = (Address<i32, "lds_pair_address", (ops i32:$addr, timm:$offset0, timm:$offset1),
                            [SDNPWantParent]> $addr, $offset0, $offset1);

  def _READ2#width : PairLoad<mode, "READ2" # width, dwords>;
  def _WRITE2#width : PairStore<mode, "WRITE2" # width, dwords>;

  let AddedComplexity = 10 in {
    def : Pat<(whole (HalfAligned<InSpaces<load, 1, mode.Spaces, "load">, 1> address)),
              !setdagop(!con((ops $addr, $offset0, $offset1), mode.Plain),
                        !cast<Instruction>(NAME # "_READ2" # width))>;
    def : Pat<(HalfAligned<InSpaces<store, 2, mode.Spaces, "store">, 2> whole:$data, address),
              !setdagop(!con((ops $addr, (part (EXTRACT_SUBREG $data, first)),
                                  (part (EXTRACT_SUBREG $data, second)), $offset0, $offset1),
                             mode.Plain),
                        !cast<Instruction>(NAME # "_WRITE2" # width))>;
  }
}
defm DS_LIMITED : Pairs<LdsLimited, 1, sub0, sub1>;
defm DS_LIMITED : Pairs<LdsLimited, 2, sub0_sub1, sub2_sub3>;
defm DS : Pairs<Lds, 1, sub0, sub1>;
defm DS : Pairs<Lds, 2, sub0_sub1, sub2_sub3>;
