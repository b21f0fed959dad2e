// Putting registers together and taking them apart.

foreach pair = [[i32, f32], [v2i32, v2f32], [v4i32, v4f32]] in {
  def : Pat<(pair[0] (bitconvert pair[1]:$value)), (pair[0] (COPY $value))>;
  def : Pat<(pair[1] (bitconvert pair[0]:$value)), (pair[1] (COPY $value))>;
}

foreach lane = [i32, f32] in {
  defvar two = !cast<ValueType>("v2" # lane);
  defvar four = !cast<ValueType>("v4" # lane);
  def : Pat<(two (build_vector lane:$x, lane:$y)), (REG_SEQUENCE R600_Reg64, $x, sub0, $y, sub1)>;
  def : Pat<(four (build_vector lane:$x, lane:$y, lane:$z, lane:$w)),
            (REG_SEQUENCE R600_Reg128, $x, sub0, $y, sub1, $z, sub2, $w, sub3)>;
  foreach vector = [two, four] in
    foreach index = !range(!div(vector.Size, 32)) in
      def : Pat<(lane (extractelt vector:$whole, (i32 index))),
                (lane (EXTRACT_SUBREG $whole, Subs[index]))>;
}

// A vector that an instruction reads through four selectors, which spare it the constants 0.0 and
// 1.0, repeated lanes, and moves from one channel to another.
class Swizzled<ValueType type> : ComplexPattern<type, 5, "swizzle", [], [], 0> {
  let Results = (ops $vector, timm:$x, timm:$y, timm:$z, timm:$w);
}
