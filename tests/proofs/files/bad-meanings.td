include "machine.inc"

def : Meaning<(ADD), (bv_or $a, $b)>;
def : Meaning<(XOR $a), (bv_not $a)>;
def : Meaning<(MYSTERY), (bv_and $a, $c)>;

def : Pat<(and i32:$a, i32:$b), (MYSTERY $a, $b)>;

def : Meaning<(bswap $a), (bv_reverse $a, 8)> { let AddressSpaces = []; }
def twice : SDNode<"TWICE", SDTIntBinOp>;
def : Meaning<(twice $a, $a), (bv_add $a, $a)>;
def flagged : SDNode<"FLAGGED", SDTIntUnaryOp>;
def : UnaryMeaning<flagged, (poison_if (has_flag "EXAKT"), $a)>;
def : Rewrite<Combine, (flagged i32:$a), (i32 $a)>;
