// Every value has 16 bits, and a carry is in a flag register.

include "isel/prelude.td"

defvar Types = [i16];
defvar Condition = i16;
defvar Amount = i16;
include "machine.td"

def : LegalTypes<[i16]>;
def : ShiftAmountType<i16>;
def : ComparisonType<i16>;

def CARRY : Register;
def Flags : RegisterClass<"Toy", [i16], 8, (add CARRY)> { let isAllocatable = false; }
let Defs = [CARRY] in {
  def ADDS : Format<(outs Regs16:$d), (ins Regs16:$a, Regs16:$b)>;
  let Uses = [CARRY] in
  def ADDC : Format<(outs Regs16:$d), (ins Regs16:$a, Regs16:$b)>;
}
def : Pat<(uaddo i16:$a, i16:$b), (ADDS $a, $b)>;
def : Pat<(uaddo_carry i16:$a, i16:$b, i16:$carry), (ADDC $a, $b, (in_reg CARRY, $carry))>;
