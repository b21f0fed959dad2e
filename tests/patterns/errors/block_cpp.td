include "machine.td"

def low_bit : SDNodeXForm<timm, [{
  return CurDAG->getTargetConstant(N->getZExtValue() & 1, SDLoc(N), MVT::i1);
}]>;
def doubled : SDNodeXForm<timm, [{
  let two = 2;
  imm.wrapping_mul(two,, 1)
}]>;
