@local = thread_local global i32 0
@resolved = ifunc void (), ptr @guarded

define ptr @guarded() sspstrong {
  ret ptr null
}
