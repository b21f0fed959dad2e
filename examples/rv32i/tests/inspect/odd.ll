define i32 @"a\22]; <b> & {c|d}"(i32 %a) {
"é\\":
  ret i32 %a
}
