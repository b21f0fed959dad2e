@"a\0A.byte 1" = global i32 0
