// Surprising, but descriptions get the same from llvm-tblgen.
def Code { code Body = [{ table[{0}}] }]; }
class Hidden<int n> { defvar n = 5; int Outside = n; list<int> Inside = !foreach(it, [0], n); }
def HiddenArgument : Hidden<1>;
class HasField<int value> { int width = 0; int Copy = width; }
foreach width = [7] in def LoopVariableTakesTheField : HasField<width>;
def Posix { list<bit> Matches = [!match("1", "\\d"), !match("\\", "[\\]"), !match("a{", "a{"), !match("]", "[^]]")]; }
