define i32 @square(i32 %a) {
  %product = mul i32 %a, %a
  ret i32 %product
}
