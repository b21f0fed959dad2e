// Global, constant and flat memory, through the vector units.

defvar GlobalSpaces = [GlobalSpace, ConstantSpace, Constant32Space];

def FlatAddress : Address<i64, "flat_address", (ops i64:$vaddr, timm:$offset)> {
  let Contract = (add $vaddr, $offset);
}
def GlobalAddress : Address<i64, "global_address", (ops i64:$vaddr, timm:$offset)> {
  let Contract = (add $vaddr, $offset);
}
def ScalarBaseAddress
    : Address<i64, "scalar_base_address", (ops i64:$saddr, i32:$vaddr, timm:$offset)>;
def Addr64Address
    : Address<i64, "addr64_address", (ops i64:$vaddr, v4i32:$srsrc, i32:$soffset, timm:$offset)>;
def ResourceAddress
    : Address<i64, "resource_address", (ops v4i32:$srsrc, i32:$soffset, timm:$offset)>;

class FlatMode<list<int> spaces> : Mode<"FLAT", "", FlatAddress, spaces> {
  let Uses = [EXEC, FLAT_SCR];
  let BeforeData = (ins VReg_64:$vaddr);
  let AfterData = (ins i32imm:$offset);
}

// Flat instructions reach global memory too, which is all that gfx8 has.
def Flat : FlatMode<[FlatSpace] # GlobalSpaces> {
  let Predicates = [Has<"FLAT">];
  let Formats = FlatFormats<0, true, false>.Formats;
}

let Predicates = [Has<"FLAT_GLOBAL">] in {
  def Global : Mode<"GLOBAL", "", GlobalAddress, GlobalSpaces> {
    let Rank = 10;
    let Formats = FlatFormats<2, true, false>.Formats;
    let BeforeData = (ins VReg_64:$vaddr);
    let AfterData = (ins i32imm:$offset);
  }
  // A uniform base, and 32 unsigned bits for each lane.
  def GlobalSaddr : Mode<"GLOBAL", "_SADDR", ScalarBaseAddress, GlobalSpaces> {
    let Rank = 20;
    let Formats = FlatFormats<2, true, true>.Formats;
    let OfLoad = (ins SReg_64:$saddr, VGPR_32:$vaddr, i32imm:$offset);
    let BeforeData = (ins VGPR_32:$vaddr);
    let AfterData = (ins SReg_64:$saddr, i32imm:$offset);
  }
}

class ThroughBuffer<string suffix, Address address, list<int> spaces, dag vector_part>
    : Mode<"BUFFER", suffix, address, spaces> {
  let AfterData = !con(vector_part, (ins SGPR_128:$srsrc, SSrc_32:$soffset, i32imm:$offset));
  let Controls = (ins i32imm:$cpol, OptionalBit:$swz);
  let Predicates = [IsBeforeGFX12];
}

// A descriptor of two halves, each of which one instruction can copy.
def descriptor_of : SDNode<"GCNISD::DESCRIPTOR_OF",
  SDTypeProfile<1, 2, [SDTCisVT<0, v4i32>, SDTCisVT<1, i64>, SDTCisVT<2, i64>]>>;
def : Pat<(descriptor_of $base, $rest), (REG_SEQUENCE SGPR_128, $base, sub0_sub1, $rest, sub2_sub3)>;

// gfx6 and gfx7 go through a buffer without bounds, which starts at the uniform part of the address.
let ChosenIf = [UsesAddr64] in {
  let Rank = 10, Predicates = [IsBeforeGFX8] in
  def GlobalAddr64 : ThroughBuffer<"_ADDR64", Addr64Address, GlobalSpaces, (ins VReg_64:$vaddr)>;
  let Rank = 20 in
  def GlobalBuffer : ThroughBuffer<"_OFFSET", ResourceAddress, GlobalSpaces, (ins)>;
}

defm FLAT : LoadsAndStores<Flat>;
defm GLOBAL : LoadsAndStores<Global>;
defm GLOBAL_SADDR : LoadsAndStores<GlobalSaddr>;
defm GLOBAL_ADDR64 : LoadsAndStores<GlobalAddr64>;
defm GLOBAL_BUFFER : LoadsAndStores<GlobalBuffer>;
