define i128 @f(i128 %x) {
  %shift = udiv i128 %x, 18446744073709551616
  %negated = sdiv i128 %shift, -8
  %small = urem i128 %negated, 10
  %loop = udiv i128 %small, -8
  ret i128 %loop
}
