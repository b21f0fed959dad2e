// It has two sizes of register, and says nothing of legalization.

include "isel/prelude.td"

defvar Types = [i32, i64];
defvar Condition = i1;
defvar Amount = i32;
include "machine.td"

def MOVE_32 : Format<(outs Regs32:$d), (ins Regs64:$a)>;
def MOVE_64 : Format<(outs Regs64:$d), (ins Regs32:$a)>;
def : Pat<(i32 (trunc i64:$a)), (MOVE_32 $a)>;
def : Pat<(i64 (zanyext i32:$a)), (MOVE_64 $a)>;
def : Pat<(i64 (sext i32:$a)), (SRA_64 (SHL_64 (MOVE_64 $a), (MOVI_32 32)), (MOVI_32 32))>;

// An i1 is 0 or 1.
def : Pat<(i1 0), (MOVI_32 0)>;
def : Pat<(i1 -1), (MOVI_32 1)>;
def : Pat<(i1 (trunc i32:$a)), (AND_32 $a, (MOVI_32 1))>;
def : Pat<(i1 (trunc i64:$a)), (AND_32 (MOVE_32 $a), (MOVI_32 1))>;
def : Pat<(i32 (zanyext i1:$c)), (i32 $c)>;
def : Pat<(i64 (zanyext i1:$c)), (MOVE_64 $c)>;
def : Pat<(i32 (sext i1:$c)), (SUB_32 (MOVI_32 0), $c)>;
def : Pat<(i64 (sext i1:$c)), (SUB_64 (MOVI_64 0), (MOVE_64 $c))>;
foreach operator = [and, or, xor] in
  def : Pat<(operator i1:$a, i1:$b), (!cast<Instruction>(!toupper(!cast<string>(operator)) # "_32") $a, $b)>;
def : Pat<(select i1:$c, i1:$a, i1:$b), (XOR_32 (AND_32 (XOR_32 $a, $b), $c), $b)>;
