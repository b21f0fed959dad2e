@greeting = constant [14 x i8] c"Hello, RISC-V\0A"

define void @write(ptr %text, i32 %length) {
  %address = ptrtoint ptr %text to i32
  call void @llvm.rv32i.ecall(i32 64, i32 1, i32 %address, i32 %length)
  ret void
}

define void @_start() {
  call void @write(ptr @greeting, i32 14)
  call void @llvm.rv32i.ecall(i32 93, i32 0, i32 0, i32 0)
  call void @llvm.trap()
  unreachable
}
