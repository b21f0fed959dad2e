include "isel/prelude.td"

def W : Register;
def Words : RegisterClass<"", [i32, i1], 32, (add W)>;
foreach name = ["MAX", "MIN", "SUB"] in
  def "" # name : Instruction {
    let OutOperandList = (outs Words:$d);
    let InOperandList = (ins Words:$a, Words:$b);
  }

def : LegalTypes<[i1, i32]>;
def : ExpandAction<[smax, abs], [i32]>;

// Only the last is never reached.
def : Rewrite<Expand, (abs i32:$a), (smax $a, (sub 0, $a))>;
def : Rewrite<Expand, (fneg f32:$a), (fsub 0x80000000, $a)>;
def : Rewrite<Expand, (ctpop i32:$a), (ctlz $a)>;

// An action takes the first, and a rewrite the second.
def : Pat<(smax i32:$a, i32:$b), (MAX $a, $b)>;
def : Rewrite<Legalize, (umin i32:$a, i32:$b), (sub $a, (usubsat $a, $b))>;
def : Pat<(umin i32:$a, i32:$b), (MIN $a, $b)>;
def : Pat<(sub i32:$a, i32:$b), (SUB $a, $b)>;
