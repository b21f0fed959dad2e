// Right patterns, for the kinds of mutant that the tutorial has no use for.

include "machine.inc"

def : Rewrite<Late, (select i1:$c, i1:$a, 0), (and $c, (freeze $a))>;

def : Rewrite<Late, (fadd (fmul f16:$a, f16:$b), f16:$c), (fmad $a, $b, $c)> {
  let DroppedFlags = ["NO_INFS"];
}

def by_nonzero : PatFrag<(ops node:$a, node:$b), (sub $a, $b), [{ dag.payload(dag.operand(node, 1)) != 0 }]>;
def : Rewrite<Late, (by_nonzero i32:$a, ImmLeaf<i32, [{ 64 % bits == 0 }]>:$k), (add $a, (sub 0, $k))>;

def LOAD : Op<(ins GPR:$a)> { let mayLoad = true; }
def : Meaning<(LOAD), (memory_load $a, 32)>;
def : Pat<(i32 (load i32:$p)), (LOAD $p)>;

def R1 : Register;
def low : SubRegIndex<32, 0>;
def high : SubRegIndex<32, 32>;
def Halves : RegisterClass<"", [i32], 32, (add R0, R1)>;
def Pairs : RegisterClass<"", [i64], 64, (add RegisterTuples<[low, high], [(add R0), (add R1)]>)>;
def : Pat<(i32 (trunc i64:$a)), (EXTRACT_SUBREG $a, low)>;
