class Inst<string text> { string Text = text; int Size = 4; }
class Short { int Size = 2; }
multiclass Forms<string stem, list<int> widths = [8]> {
  def _plain : Inst<stem>;
  def Wrapped # NAME : Inst<NAME>;
  foreach width = widths in
    if !eq(width, 8) then
      def _byte : Inst<!cast<Inst>(NAME # "_plain").Text # ".b">;
    else {
      defvar suffix = "." # width;
      let Size = width in def _ # width : Inst<stem # suffix>;
    }
  assert !not(!empty(stem)), "a stem is needed";
}
multiclass Both<string stem> : Forms<stem> { defm _wide : Forms<stem, [16]>, Short; }

defset list<Inst> Made = {
  defm ADD : Both<"add">;
  foreach n = {2-1} in def R # n : Inst<"r" # n>;
}
def Summary { int Count = !size(Made); }

// A base multiclass gets its arguments as they are, not converted.
multiclass Shows<int value> { def "" { string Shown = !repr(value); } }
multiclass Passes : Shows<0b11>;
defm Unconverted : Passes;
