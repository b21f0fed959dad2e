class A<int x> { int X = x; }
def MissingSemicolon : A<1>

def MissingComma : A<1 2>;
def InBody {
  int a = ;
  int b = "second mistake in one body"
  string c = "never closed;
}
let X = 1 in {
  def Equals = A<1>;
  def BadEscape : A<1> { string s = "\q"; }
}
def Operator { int a = !ad(1, 2); }
def Huge { int a = 99999999999999999999; }
def in;
dfe Misspelled;
def Extra { };
// These only follow from the mistakes above.
def Uses { A a = MissingComma; A b = Equals; }
def Unclosed {
def After : A<2>;
