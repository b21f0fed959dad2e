// A machine of the integers `Types`, the last of which holds addresses. Conditions are of type `Condition`,
// and shift amounts of `Amount` or, if that is OtherVT, of the shifted value's.

defvar Address = Types[!sub(!size(Types), 1)];

class Format<dag results, dag inputs> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
}

foreach type = Types in {
  def R#type.Size : Register<"">;
  def Regs#type.Size : RegisterClass<"Toy", [type] # !if(!and(!eq(type, i32), !eq(Condition, i1)), [i1], []<ValueType>),
                                     8, (add !cast<Register>("R" # type.Size))>;
}
class For<ValueType type> { RegisterClass Regs = !cast<RegisterClass>("Regs" # !if(!eq(type, i1), 32, type.Size)); }
defvar Addresses = For<Address>.Regs;
defvar Conditions = For<Condition>.Regs;

foreach type = Types in {
  defvar regs = For<type>.Regs;
  defvar suffix = "_" # type.Size;

  def MOVI#suffix : Format<(outs regs:$d), (ins Operand<type>:$k)>;
  def : Pat<(type imm:$k), (!cast<Instruction>("MOVI" # suffix) imm:$k)>;

  foreach operator = [add, sub, mul, udiv, and, or, xor, shl, srl, sra] in {
    defvar name = !toupper(!cast<string>(operator)) # suffix;
    defvar is_shift = !or(!eq(operator, shl), !eq(operator, srl), !eq(operator, sra));
    defvar right = !if(!and(is_shift, !ne(Amount, OtherVT)), Amount, type);
    def "" # name : Format<(outs regs:$d), (ins regs:$a, For<right>.Regs:$b)>;
    def : Pat<(operator type:$a, right:$b), (!cast<Instruction>(name) $a, $b)>;
  }

  foreach test = ["EQ", "NE", "LT", "LE", "GT", "GE", "ULT", "ULE", "UGT", "UGE"] in {
    defvar name = "IS" # test # suffix;
    def "" # name : Format<(outs Conditions:$d), (ins regs:$a, regs:$b)>;
    def : Pat<(Condition (setcc type:$a, type:$b, !cast<CondCode>("SET" # test))), (!cast<Instruction>(name) $a, $b)>;
  }

  foreach size = !filter(size, [8, 16, 32, 64], !le(size, type.Size)) in {
    defvar is_whole = !eq(size, type.Size);
    def LOAD#size#suffix : Format<(outs regs:$d), (ins Addresses:$p)> { let mayLoad = true; }
    def STORE#size#suffix : Format<(outs), (ins regs:$a, Addresses:$p)> { let mayStore = true; }
    defvar read = !cast<PatFrag>(!if(is_whole, "load", "zextloadi" # size));
    defvar write = !cast<PatFrag>(!if(is_whole, "store", "truncstorei" # size));
    def : Pat<(type (read Address:$p)), (!cast<Instruction>("LOAD" # size # suffix) $p)>;
    def : Pat<(write type:$a, Address:$p), (!cast<Instruction>("STORE" # size # suffix) $a, $p)>;
  }
}

def ret : SDNode<"Toy::RET", SDTypeProfile<0, 0, []>, [SDNPHasChain]>;
let isTerminator = true in {
  def JUMP : Format<(outs), (ins Operand<OtherVT>:$to)>;
  def JUMPIF : Format<(outs), (ins Conditions:$c, Operand<OtherVT>:$to)>;
  def RETURN : Format<(outs), (ins)>;
}
def : Pat<(br bb:$to), (JUMP bb:$to)>;
def : Pat<(brcond Condition:$c, bb:$to), (JUMPIF $c, bb:$to)>;
def : Pat<(ret), (RETURN)>;
