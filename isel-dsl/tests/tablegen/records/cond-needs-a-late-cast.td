// llvm-tblgen crashes where the branch taken is a field of another type.
class E<bit wide> {
  int size = 1;
  int large = 7;
  bits<8> op;
  let op{1...0} = !cond(wide: size, true: 0b10);
  bits<2> whole = !cond(wide: size, true: 0b10);
  int number = !cond(wide: large, true: 0b10);
}
def X : E<true>;
def Y : E<false>;
