define double @second(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, i16
  %r = va_arg ptr %list, double
  call void @llvm.va_end.p0(ptr %list)
  ret double %r
}

define double @caller() {
  %r = call double (i32, ...) @second(i32 2, i16 1, double 2.0)
  ret double %r
}
