class Base<int width = 8, int bytes = !div(width, 8)> {
  int Width = width;
  int Bytes = bytes;
  string Name = NAME;
  // Bound late: it follows a later `let` of Width.
  int Doubled = !mul(Width, 2);
}
class Left : Base<16>;
class Right : Base<32> { int Missing; field int Loose = Missing; }
class Later;
class Holder<Later held> { Later Held = held; }
class Later { int Size = 1; }

def Defaults : Base;
def Named : Base<bytes = 3>;
def Overridden : Base<64> { let Width = 5; }
def Diamond : Left, Right;
let Width = 1 in def UnderLet : Base<64>;
def Itself : Later, Holder<Itself>;

// A default sees the def, not the argument that it is the default of.
def store : Later;
class Stores<Later store = store> { Later Store = store; }
def UsesDefault : Stores;
