// The example with some floats in software.

include "../../rv32i.td"

def : LibraryCall<fadd, f64, "__adddf3">;
def : LibraryCall<sint_to_fp, f32, "__floatsisf", i32>;
def : LibraryCall<sint_to_fp, f32, "__floatdisf", i64>;
def : LibraryCall<sint_to_fp, f32, "from_signed_byte", i8>, Signed;
def : LibraryCall<uint_to_fp, f32, "from_unsigned_byte", i8>;

// A comparison has a condition among its operands, so it first becomes a node of its own.
def order : SDNode<"rv32i::ORDER", SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisSameAs<1, 2>]>>;
def : Rewrite<Lower, (i1 (setolt f32:$a, f32:$b)), (setlt (order $a, $b), (i32 0))>;
def : LibraryCall<order, i32, "__ltsf2", f32>;

def : LibraryCall<setcc, i1, "compare", f64>;
