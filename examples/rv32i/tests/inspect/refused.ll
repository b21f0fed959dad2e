define ghccc void @convention() {
  ret void
}

define void @vector(<2 x i32> %a) {
  ret void
}

define float @float(float %a) {
  %b = fadd float %a, %a
  ret float %b
}

define void @tail() {
  musttail call void @tail()
  ret void
}

define void @assembly() {
  call void asm "nop", ""()
  ret void
}

define void @huge() {
  %a = alloca [3000000000 x i8]
  store volatile i8 0, ptr %a
  ret void
}

define void @reserves() "target-features"="+reserve-x5" {
  ret void
}
