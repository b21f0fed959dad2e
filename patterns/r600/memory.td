// What the kinds of memory share.
//
// The legalizer has already cut every load and store down to aligned words, shorts and bytes.

defvar FlatSpace = 0;
defvar GlobalSpace = 1;
defvar LocalSpace = 3;
defvar ConstantSpace = 4;
defvar PrivateSpace = 5;
defvar ParameterSpace = 7;
// The first of 16.
defvar ConstantBufferSpace = 8;

def address_space : GenericConstants {
  bits<32> GLOBAL = GlobalSpace;
  bits<32> LOCAL = LocalSpace;
  bits<32> CONSTANT = ConstantSpace;
  bits<32> PRIVATE = PrivateSpace;
  bits<32> PARAMETERS = ParameterSpace;
  bits<32> FIRST_BUFFER = ConstantBufferSpace;
  bits<32> LAST_BUFFER = !add(ConstantBufferSpace, 15);
}

class LoadFrom<SDPatternOperator operator, list<int> spaces, code predicate = [{}]>
    : WithOperands<operator, 1, predicate> {
  let IsLoad = true;
  let AddressSpaces = spaces;
}
class StoreTo<SDPatternOperator operator, int space> : WithOperands<operator, 2> {
  let IsStore = true;
  let AddressSpaces = [space];
}
class AtomicIn<SDPatternOperator operator, int space, int count = 2>
    : WithOperands<operator, count> {
  let IsAtomic = true;
  let AddressSpaces = [space];
}

// Of an address and a vertex buffer.
let ImmArgs = [1] in {
  def fetch_byte : Node<"FETCH_BYTE", AllOfType<i32, 1, 2>, SDNPsLoad>;
  def fetch_short : Node<"FETCH_SHORT", AllOfType<i32, 1, 2>, SDNPsLoad>;
}

// An access to less than a word.
class Piece<ValueType type, SDNode fetch> {
  ValueType Type = type;
  int Mask = !sub(!shl(1, type.Size), 1);
  SDPatternOperator Unsigned = PatFrags<(ops node:$address),
    !foreach(kind, ["zextload", "extload"], (!cast<PatFrag>(kind # type) $address))>;
  SDPatternOperator Signed = !cast<PatFrag>("sextload" # type);
  SDPatternOperator Store = !cast<PatFrag>("truncstore" # type);
  SDNode Fetch = fetch;
}
def Byte : Piece<i8, fetch_byte>;
def Short : Piece<i16, fetch_short>;
defvar Pieces = [Byte, Short];

// Of a byte's address: the number of its word, and its first bit there.
def word_number : PatFrag<(ops node:$address), (srl (i32 $address), (i32 2))>;
def first_bit : PatFrag<(ops node:$address), (shl (and (i32 $address), 3), (i32 3))>;

// Loads from a memory that can only give the whole `word` around `$address`.
multiclass WordLoads<int space, dag word> {
  def : Rewrite<Legalize, (i32 (LoadFrom<load, [space]> i32:$address)), word>;
  foreach piece = Pieces in {
    defvar shifted = (srl word, (first_bit $address));
    def : Rewrite<Legalize, (i32 (LoadFrom<piece.Unsigned, [space]> i32:$address)),
                  (and shifted, piece.Mask)>;
    def : Rewrite<Legalize, (i32 (LoadFrom<piece.Signed, [space]> i32:$address)),
                  (sext_inreg shifted, piece.Type)>;
  }
}

// A flat pointer is a global one. A constant one may be for another buffer, and so stays constant.
foreach pair = [[FlatSpace, GlobalSpace], [GlobalSpace, FlatSpace], [FlatSpace, ConstantSpace],
                [GlobalSpace, ConstantSpace]] in
  def : Rewrite<Legalize, (i32 (addrspacecast i32:$pointer, pair[0], pair[1])), (i32 $pointer)>;
// Address 0 is in use in local and private memory, so there the null pointer is -1.
foreach space = [LocalSpace, PrivateSpace] in
  def : Rewrite<Lower, (i32 (addrspacecast (i32 0), FlatSpace, space)), (i32 -1)>;
def : Refuse<Late, (i32 (addrspacecast i32:$pointer, timm:$from, timm:$to)),
             "a pointer cannot be cast between these address spaces">;
def : Refuse<Late, (atomic_fence (i32 timm:$ordering), (i32 timm:$scope)), "there are no fences">;
