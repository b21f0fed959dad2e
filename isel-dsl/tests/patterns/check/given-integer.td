include "isel/widths.td"

def iGiven : GivenInteger<iN>;
def : Rewrite<Expand, (abs iN:$a), (trunc (abs (iGiven (sext $a))))>;
