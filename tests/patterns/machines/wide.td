// Every value has 64 bits, conditions and shift amounts too.

include "isel/prelude.td"

defvar Types = [i64];
defvar Condition = i64;
defvar Amount = OtherVT;
include "machine.td"

def : LegalTypes<[i64]>;
