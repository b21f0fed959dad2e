; What clang does not write for this target. Each side of a call is compiled by us and by llc in turn.

declare void @report(i64)

define i128 @wide(i32 %a, i128 %b, i48 %c) {
  %d = zext i48 %c to i128
  %e = shl i128 %d, 70
  %f = xor i128 %b, %e
  ret i128 %f
}

define { i32, i8, i64 } @members({ i16, i64 } %a, ptr byval([7 x i16]) align 2 %b) {
  %first = extractvalue { i16, i64 } %a, 0
  %second = extractvalue { i16, i64 } %a, 1
  %at = getelementptr i16, ptr %b, i32 6
  %last = load i16, ptr %at
  store i16 0, ptr %at
  %sum = add i16 %first, %last
  %word = sext i16 %sum to i32
  %r0 = insertvalue { i32, i8, i64 } { i32 0, i8 -3, i64 0 }, i32 %word, 0
  %r1 = insertvalue { i32, i8, i64 } %r0, i64 %second, 2
  ret { i32, i8, i64 } %r1
}

define i32 @listed(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  %r = sub i32 %a, %b
  ret i32 %r
}

; ---

declare void @report(i64)
declare i128 @wide(i32, i128, i48)
declare { i32, i8, i64 } @members({ i16, i64 }, ptr byval([7 x i16]) align 2)
declare i32 @listed(i32, ...)

@"a name; with $igns" = global [7 x i16] [i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 -70]
@0 = private constant <4 x i16> <i16 1, i16 2, i16 3, i16 4>
@bits = constant <8 x i1> <i1 1, i1 0, i1 0, i1 1, i1 0, i1 0, i1 0, i1 1>
@shared = common global i64 0
@five = global i32 5
; An optimizer counts on the preferred alignment of a variable that states none.
@odd = global i8 1
@large = global [17 x i8] c"seventeen bytes.."
@pair = global { i8, i8 } { i8 1, i8 2 }

define i32 @main() {
  %w = call i128 @wide(i32 1, i128 12345678901234567890123456789, i48 -5)
  %high = lshr i128 %w, 60
  %h = trunc i128 %high to i64
  call void @report(i64 %h)
  %m = call { i32, i8, i64 } @members({ i16, i64 } { i16 9, i64 -81985529216486895 }, ptr byval([7 x i16]) align 2 @"a name; with $igns")
  %m0 = extractvalue { i32, i8, i64 } %m, 0
  %m2 = extractvalue { i32, i8, i64 } %m, 2
  %x = sext i32 %m0 to i64
  call void @report(i64 %x)
  call void @report(i64 %m2)
  %kept = load i64, ptr getelementptr (i8, ptr @"a name; with $igns", i32 6), align 2
  call void @report(i64 %kept)
  %l = call i32 (i32, ...) @listed(i32 2, i32 50, i32 8)
  %y = zext i32 %l to i64
  call void @report(i64 %y)
  %lanes = load volatile i64, ptr @0
  call void @report(i64 %lanes)
  %byte = load volatile i8, ptr @bits
  %zero = load volatile i64, ptr @shared
  %z = zext i8 %byte to i64
  %both = or i64 %z, %zero
  call void @report(i64 %both)
  %size = load volatile i32, ptr @five
  call void @llvm.memcpy.inline.p0.p0.i32(ptr @shared, ptr @0, i32 %size, i1 false)
  %copied = load volatile i64, ptr @shared
  call void @report(i64 %copied)
  %longer = sext i128 %w to i160
  %quotient = sdiv i160 %longer, -1000000007
  %upper = lshr i160 %quotient, 40
  %cut = trunc i160 %upper to i64
  call void @report(i64 %cut)
  %address = ptrtoint ptr @large to i64
  %misalignment = and i64 %address, 15
  call void @report(i64 %misalignment)
  %pair = ptrtoint ptr @pair to i64
  %rest = and i64 %pair, 7
  call void @report(i64 %rest)
  switch i128 %w, label %other [ i128 0, label %same
                                 i128 -1, label %same ]
same:
  ret i32 1
other:
  ret i32 0
}
