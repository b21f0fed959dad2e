// Loads and stores of one half of a register, from gfx9 on.

// A stored lane is looked for in the high half of an i32. The other lane may be poison.
def : Rewrite<Late, (i32 (anyext (i16 (extractelt v2i16:$pair, (i32 1))))),
              (srl (i32 (bitconvert (freeze $pair))), (i32 16))>;
def : Rewrite<Late, (i32 (anyext (i16 (bitconvert (f16 (extractelt v2f16:$pair, (i32 1))))))),
              (srl (i32 (bitconvert (freeze $pair))), (i32 16))>;

def PreservesOtherHalf : Predicate<"subtarget.d16_preserves_other_half()">;

// The instructions of one mode, and patterns such as
//   (truncstorei16 (srl i32:$data, 16), (GlobalAddress $vaddr, $offset))
//   => (GLOBAL_STORE_SHORT_HI $vaddr, $data, $offset, 0)
multiclass HighHalves<Mode mode> {
  defvar is_lds = !eq(mode.Unit, "DS");
  defvar suffix = "_D16_HI" # !if(is_lds, "", mode.Suffix);
  defvar operands = !con(mode.BeforeData, (ins VGPR_32:$data), mode.AfterData);
  defvar controls = !if(!eq(mode.Unit, "BUFFER"), (ins i32imm:$cpol, i1imm:$swz), mode.Controls);
  defvar zeros = !dag(ops, !listsplat(0, !size(controls)), ?);

  foreach access = Stores[0...1] in {
    defvar name = !if(is_lds, access.LdsName, access.Name);
    let MirName = mode.Unit # "_" # name # suffix, mayStore = true in
    def _#name#_HI : MemoryInst<mode, name # "_D16_HI", (outs), !con(operands, controls), [IsGFX9Plus]>;
    def : Pat<(InSpaces<access.Forms[0].Operator, 2, mode.Spaces, "store">
      (srl i32:$data, (i32 16)), mode.Matched),
              !setdagop(!con(Arguments<operands>.Tree, zeros),
                        !cast<Instruction>(NAME # "_" # name # "_HI"))>, InMode<mode>;
  }

  // A load fills one half, and keeps the other.
  foreach access = [Loads[0], Loads[1], Loads[2]] in
    foreach half = ["_D16", "_D16_HI"] in {
      defvar name = !if(is_lds, access.LdsName, !subst("USHORT", "SHORT", access.Name)) # half;
      let MirName = mode.Unit # "_" # name # !if(is_lds, "", mode.Suffix), mayLoad = true,
          Constraints = "$vdst = $old" in
      def _#name : MemoryInst<mode, name, (outs VGPR_32:$vdst),
                              !con(mode.OfLoad, controls, (ins VGPR_32:$old)), [IsGFX9Plus]>;
      defvar short = (i16 (OneUse<trunc, 1>
        (i32 (InSpaces<access.Forms[0].Operator, 1, mode.Spaces, "load"> mode.Matched))));
      defvar loaded = !setdagop(!con(Arguments<mode.OfLoad>.Tree, zeros, (ops $old)),
                                !cast<Instruction>(NAME # "_" # name));
      foreach pair = !if(!eq(access, Loads[2]), [v2i16, v2f16], [v2i16]) in {
        defvar element = !if(pair.isFP, f16, i16);
        defvar new = !if(pair.isFP, (f16 (OneUse<bitconvert, 1> short)), short);
        def : Pat<(pair !if(!eq(half, "_D16"),
                            (build_vector new, (element (extractelt pair:$old, (i32 1)))),
                            (build_vector element:$old, new))), loaded>,
              InMode<mode, 0, [PreservesOtherHalf]>;
      }
      // Lanes of bf16 are packed as integers. Only in global memory and before gfx12 can this load
      // follow that of the low half with no wait.
      if !and(!eq(access, Loads[2]), !eq(half, "_D16_HI"), !eq(mode.Unit, "GLOBAL")) then
        foreach form = access.Forms[0...1] in {
          defvar high = (i32 (OneUse<InSpaces<form.Operator, 1, mode.Spaces, "load">, 1> mode.Matched));
          def : Pat<(i32 (Divergent<or> FitsUnsigned<i32, 16>:$old, (OneUse<shl> high, (i32 16)))), loaded>,
                InMode<mode, 0, [PreservesOtherHalf, IsBeforeGFX12]>;
        }
    }
}

defm FLAT : HighHalves<Flat>;
defm GLOBAL : HighHalves<Global>;
defm GLOBAL_SADDR : HighHalves<GlobalSaddr>;
defm PRIVATE_OFFEN : HighHalves<PrivateOffen>;
defm SCRATCH : HighHalves<Scratch>;
defm SCRATCH_SADDR : HighHalves<ScratchSaddr>;
defm DS : HighHalves<Lds>;
