class Divides<int by> { int Quotient = !div(8, by); }
def a : Divides<0>;
class Picks<list<int> items> { int First = !head(items); }
def b : Picks<[]>;
def c { defvar items = [1]; int n = items[3]; }
def d { int unset; int n = !add(unset, 1); }
def e { int n = !cond(false: 1); }
def f { int n = !shl(1, 64); }
def g { string s = !subst("", "a", "b"); }
def h { int a = 1; int b = a; let a = b; }
class Even<int n> { assert !eq(!and(n, 1), 0), n # " is odd"; }
def i : Even<3>;
class Fits<bit wide> { int size = 7; bits<2> op = !cond(wide: size, true: 0b10); }
def j : Fits<true>;
