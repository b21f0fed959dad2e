class Item<int weight> { int Weight = weight; }
def item10 : Item<3>;
def item9 : Item<4>;
def op;
def other;
deftype Ints = list<int>;

def Numbers {
  Ints Arithmetic = [!add(1, 2, 3), !sub(1, 2), !mul(2, 3, 4), !div(-7, 2), !logtwo(9), !not(5)];
  Ints Bitwise = [!and(6, 3), !or(4, 1), !xor(7, 2), !shl(1, 40), !sra(-8, 1), !srl(-1, 60)];
  list<bit> Order = [!eq(1, 0b1), !ne("a", "b"), !lt("a", "b"), !le(2, 1), !gt(2, 1), !ge(2, 2), !eq(op, other)];
}
def Strings {
  string Joined = !strconcat("a", "b" "c") # 1 # op;
  code StaysCode = [{x}] # "y";
  string Escapes = "\"\'\\";
  list<string> Parts = [!substr("abcdef", 2, 3), !subst("a", "xx", "banana"), !toupper("a"), !tolower("B")];
  string Woven = !interleave([1, 2], "+");
  Ints Found = [!find("abcabc", "b", 2), !find("a", "z"), !size("abc"), !empty("")];
  bit Matches = !match("r12", "^r[[:digit:]]+$");
  string Shown = !repr([item9]);
}
def Lists {
  Ints Range = !range(10, 0, -3) # !range(["a", "b"]);
  Ints Sliced = Range[3...1, 0];
  Ints One = Range[1,];
  Ints Mapped = !foreach(it, !filter(it, Range, !gt(it, 3)), !mul(it, it));
  int Sum = !foldl(0, [item9, item10], total, it, !add(total, it.Weight));
  Ints Rest = !listconcat(!tail([1, 2]), !listsplat(!head([7]), 2), !listremove([1, 2, 1], [1]));
  Ints Flat = !listflatten([[1], [2, 3]]);
}
def Dags {
  defvar sample = (op:$root 1:$a, "b", $c);
  dag Joined = !con(sample, (? item9));
  dag Built = !dag(other, [1, 2], ["x", ?]);
  dag Changed = !setdagname(!setdagarg(!setdagop(sample, other), "a", 5), 1, "b");
  dag Renamed = !setdagopname(sample, "top");
  dag Mapped = !foreach(it, (op op, (other op)), !subst(op, item9, it));
  list<string> Names = [!getdagname(sample, 2), !getdagopname(sample), !getdagarg<string>(sample, 1)];
  Item Operator = !getdagop<Item>((item9));
}
def Records {
  Item Cast = !cast<Item>("item" # 9);
  Ints Tests = [!isa<Item>(op), !isa<Item>(Cast), !exists<Item>("item9"), !exists<Item>("no"), !initialized(?)];
  list<Item> All = !instances<Item>("^item");
  string Chosen = !cond(!lt(Cast.Weight, 0): "light", true: !if(Cast.Weight, "heavy", "none"));
}
