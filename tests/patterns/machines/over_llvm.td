// The machine of 64 bits over LLVM's prelude, with what that lacks.

include "llvm/Target/Target.td"
include "isel/rewrites.td"

defvar Types = [i64];
defvar Condition = i64;
defvar Amount = OtherVT;
include "machine.td"

def ToyInstructions : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstructions; }

def : LegalTypes<[i64]>;

def SWAP : Format<(outs Regs64:$d), (ins Regs64:$a)>;
def : Pat<(bswap i64:$a), (SWAP $a)>;
def : Rewrite<Lower, (abs i64:$a), (smax $a, (sub 0, $a))>;
def : Refuse<Lower, (bitreverse i64:$_a), "this machine cannot reverse bits">;
