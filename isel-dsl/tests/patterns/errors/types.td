include "machine.td"
def : Pat<(fadd f32:$a, i32:$b), (ADD $a, $b)>;
def : Pat<(i64 (mul GPR:$a, 2)), (ADD $a, $a)>;
def : Pat<(shl i64:$a, (i32 1)), (ADD $a, $a)>;
def : Pat<(i64 (zext i32:$a)), (ADDI $a, 0)>;
def : Rewrite<Combine, (i16 (zext i32:$a)), (i16 0)>;
def : Pat<(i32 (load $p)), (COPY $p)>;
def : Rewrite<Combine, (mul i32:$a, 8), (shl $a, 3)>;
def : Rewrite<Combine, (add i8:$a, 256), (i8 $a)>;
// One message, for all three.
multiclass Family<ValueType type> {
  def : Pat<(abs type:$a), (ADDI $a, 0)>;
}
foreach type = [i8, i16, i64] in
  defm : Family<type>;
