// The cache policy operand of buffer intrinsics, and how its bits reach an instruction.
//
//   bit   gfx6 to gfx11   gfx940   gfx12
//   0     glc             sc0      th
//   1     slc             nt       th
//   2     dlc                      th
//   3     swz             swz      scope
//   4     scc             sc1      scope
//   6                              swz

def extract_glc : SDNodeXForm<timm, [{ imm & 1 }]>;
def extract_slc : SDNodeXForm<timm, [{ (imm >> 1) & 1 }]>;
def extract_dlc : SDNodeXForm<timm, [{ (imm >> 2) & 1 }]>;
def extract_swz : SDNodeXForm<timm, [{
  (imm >> if subtarget.generation >= Generation::Gfx12 { 6 } else { 3 }) & 1
}]>;
// The other bits that `cpol` holds, in their places.
def extract_cpol : SDNodeXForm<timm, [{
  imm & if subtarget.generation >= Generation::Gfx12 { 0b11000 } else { 0b10000 }
}]>;

def pack_cpol : ImmXForm<(ops $glc, $slc, $dlc, $others), [{ glc | slc << 1 | dlc << 2 | others }]>;

def VectorPolicy : OutPatFrag<(ops node:$policy),
  (pack_cpol (extract_glc $policy), (extract_slc $policy), (extract_dlc $policy),
             (extract_cpol $policy))>;
// On an atomic, glc asks for the old value.
def ReturningPolicy : OutPatFrag<(ops node:$policy),
  (pack_cpol 1, (extract_slc $policy), (extract_dlc $policy), (extract_cpol $policy))>;
// Before gfx12, a scalar load has neither slc nor the other bits.
def ScalarPolicy : OutPatFrag<(ops node:$policy),
                              (pack_cpol (extract_glc $policy), 0, (extract_dlc $policy), 0)>;

class PolicyWith<int number> : TImmLeaf<i32, "bits & (1 << " # number # ") != 0">;
def policy_without_glc : TImmLeaf<i32, [{ imm & 1 == 0 }]>;
