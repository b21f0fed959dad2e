// Private memory: each lane's own stack.

// Through the function's scratch buffer. A stack object counts as a vector operand until llc lays
// out the frame.
def PrivateAddress
    : Address<i32, "private_address", (ops i32:$vaddr, v4i32:$srsrc, i32:$soffset, timm:$offset)>;
def PrivateOffset
    : Address<i32, "private_offset", (ops v4i32:$srsrc, i32:$soffset, timm:$offset)>;

let ChosenIf = [Not<UsesFlatScratch>] in {
  def PrivateOffen : ThroughBuffer<"_OFFEN", PrivateAddress, [PrivateSpace], (ins VGPR_32:$vaddr)>;
  let Rank = 10 in
  def PrivateFixed : ThroughBuffer<"_OFFSET", PrivateOffset, [PrivateSpace], (ins)>;
}

def ScratchAddress : Address<i32, "scratch_address", (ops i32:$vaddr, timm:$offset)> {
  let Contract = (add $vaddr, $offset);
}
def ScratchScalarAddress : Address<i32, "scratch_scalar_address", (ops i32:$saddr, timm:$offset)>;
def ScratchMixedAddress
    : Address<i32, "scratch_mixed_address", (ops i32:$vaddr, i32:$saddr, timm:$offset)>;

class HasRegister<dag operands, string name> {
  bit Holds = !not(!empty(!filter(index, !range(!size(operands)), !eq(!getdagname(operands, index), name))));
}

class ScratchMode<string suffix, Address address, dag registers, int rank>
    : Mode<"SCRATCH", suffix, address, [PrivateSpace]> {
  let Predicates = [Has<"FLAT_SCRATCH">];
  let ChosenIf = [UsesFlatScratch];
  let Uses = [EXEC, FLAT_SCR];
  let AfterData = !con(registers, (ins i32imm:$offset));
  let Rank = rank;
  let Formats = FlatFormats<1, HasRegister<registers, "vaddr">.Holds, HasRegister<registers, "saddr">.Holds>.Formats;
}

def Scratch : ScratchMode<"", ScratchAddress, (ins VGPR_32:$vaddr), 0>;
def ScratchSaddr : ScratchMode<"_SADDR", ScratchScalarAddress, (ins SReg_32_XEXEC_HI:$saddr), 20>;
def ScratchMixed
    : ScratchMode<"_SVS", ScratchMixedAddress, (ins VGPR_32:$vaddr, SReg_32_XEXEC_HI:$saddr), 10> {
  let Predicates = [Has<"ARCHITECTED_FLAT_SCRATCH">];
}

defm PRIVATE_OFFEN : LoadsAndStores<PrivateOffen>;
defm PRIVATE_FIXED : LoadsAndStores<PrivateFixed>;
defm SCRATCH : LoadsAndStores<Scratch>;
defm SCRATCH_SADDR : LoadsAndStores<ScratchSaddr>;
defm SCRATCH_SVS : LoadsAndStores<ScratchMixed>;
