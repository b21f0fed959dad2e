define i32 @mix(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %mixed = xor i32 %sum, %b
  ret i32 %mixed
}
