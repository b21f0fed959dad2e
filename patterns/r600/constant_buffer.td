// Constant buffers. An instruction can name a word at a fixed address as its source, and any other
// is fetched with the three beside it.

// Of an address and a buffer: the word around the address, and the row of four words.
let ImmArgs = [1] in {
  def buffer_word : Node<"BUFFER_WORD", AllOfType<i32, 1, 2>>;
  def buffer_row : Node<"BUFFER_ROW",
    SDTypeProfile<1, 2, [SDTCisVT<0, v4i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;
}

foreach buffer = 0...15 in {
  defvar space = !add(ConstantBufferSpace, buffer);
  defvar row = (buffer_row (srl $address, (i32 4)), buffer);
  defm : WordLoads<space, (buffer_word $address, buffer)>;
  def : Rewrite<Legalize, (v4i32 (LoadFrom<load, [space]> i32:$address)), row>;
}

// A buffer has 4096 rows, and the numbers of the first buffer's start at 512.
def in_buffer : ImmLeaf<i32, [{ bits < 4096 * 16 }]>;
def word_selector : ImmXForm<(ops $address, $buffer), [{ (512 + 4096 * buffer) * 4 + address / 4 }]>;

def : Rewrite<Late, (buffer_word in_buffer:$address, timm:$buffer),
              (buffer_constant (word_selector $address, $buffer))>;

class Lane<int index> : PatFrag<(ops node:$row), (i32 (extractelt (v4i32 $row), (i32 index)))>;
class LacksBit<int mask> : PatFrag<(ops node:$address), (i1 (seteq (and (i32 $address), mask), 0))>;

def : Rewrite<Late, (buffer_word i32:$address, timm:$buffer),
  (select (LacksBit<8> $address),
          (select (LacksBit<4> $address),
                  (Lane<0> (buffer_row:$row (srl $address, (i32 4)), $buffer)), (Lane<1> $row)),
          (select (LacksBit<4> $address), (Lane<2> $row), (Lane<3> $row)))>;

def TEX_VTX_CONSTBUF : R600Inst<(outs R600_Reg128:$dst),
                                (ins R600_TReg32_X:$row, Off:$offset, i32imm:$buffer)> {
  let Pattern = [(set v4i32:$dst, (buffer_row i32:$row, timm:$buffer))];
}

// A kernel's parameters are constant buffer 0, and also a vertex buffer.
def parameter_word : Node<"PARAMETER_WORD", AllOfType<i32, 1, 1>>;
def fetch_parameter : Node<"FETCH_PARAMETER", AllOfType<i32, 1, 1>>;

defm : WordLoads<ParameterSpace, (parameter_word $address)>;
def : Rewrite<Late, (parameter_word in_buffer:$address), (buffer_word $address, 0)>;
def : Rewrite<Late, (parameter_word i32:$address), (fetch_parameter (and $address, -4))>;
