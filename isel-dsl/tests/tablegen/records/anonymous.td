class Box<int value> { int Value = value; }
def Shared { list<Box> Boxes = [Box<1>, Box<2>, Box<1>]; }
foreach n = [3, 4] in def : Box<n>;
multiclass Two { def _named : Box<5>; def : Box<6>; }
defm : Two;
// Both branches are made while the condition is open.
class Picks { bit First = true; int Picked = !if(First, Box<7>.Value, Box<8>.Value); }
