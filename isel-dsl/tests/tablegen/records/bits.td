class Encoding<bits<4> opcode> {
  bits<3> operand;
  bit flag;
  bits<12> Inst;
  let Inst{11-8} = opcode;
  let Inst{0...2} = operand;
  let Inst{3} = flag;
  let Inst{5, 4} = 0b10;
  let Inst{6} = Inst{11};
}
def Open : Encoding<9>;
def Closed : Encoding<-1> { let operand = 6; let flag = true; }
let Inst<7> = 1 in def Patched : Encoding<{1, 0b01, 0}>;
def Numbers {
  int FromBits = Closed.Inst{11-8};
  bits<4> FromInt = 0xA5{7...4};
  bits<66> Wide = -1;
  int Lowest = -9223372036854775808;
  int Unsigned = 0xFFFFFFFFFFFFFFFF;
}
