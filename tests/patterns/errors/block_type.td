include "machine.td"

def small : ImmLeaf<i32, [{ imm + 1 }]>, Allow<["unused_fragment"]>;
def half : SDNodeXForm<imm, [{ imm as f64 / 2.0 }]>;
def Fast : Predicate<"subtarget.is_fast()">;
def shifted : SDNodeXForm<imm, [{
  let amount: u32 = imm;
  bits << amount // The last line may end in a comment. }]>;
