class Sized<int size, string unit = "B"> { bits<2> Small = 0; }
def a : Sized;
def b : Sized<1, "B", 2>;
def c : Sized<"1">;
def d : Sized<1, size = 2>;
def e : Sized<1> { let Small = 4; }
def f : Sized<1> { let Small{2} = 1; }
def g { list<int> l = [1, "2"]; }
def h { int n = !if(true, 1, "2"); }
def i { int n = !size(1); }
def j { int n = !sub(1); }
def k : Sized<1>, Sized<2>;
class Cyclic : Cyclic;
defvar empty = [];
multiclass Wide<bits<4> op> { def "" { bits<4> Op = op; } }
multiclass Narrow<bits<2> op> : Wide<op>;
