class Item<string name, int size> { string Name = name; int Size = size; }
def Pear : Item<"pear", 2>;
def Apple : Item<"apple", 10>;
def Fig : Item<"fig", 2>;

class Sorted<list<Item> items, int sign = 1> {
  // Pear and Fig have equal keys, and keep their order.
  list<Item> BySize = !sort(item, items, !mul(item.Size, sign));
  list<string> Names = !foreach(item, !sort(other, items, other.Name), item.Name);
}
def Rising : Sorted<[Apple, Pear, Fig]>;
def Falling : Sorted<[Pear, Fig, Apple], -1>;

def Values {
  list<int> Numbers = !sort(n, [10, -3, 9, 0], n);
  list<string> Texts = !sort(text, ["b", "B", "10", "9", ""], text);
  list<int> ByBit = !sort(n, [3, 2, 1, 0], !eq(!and(n, 1), 1));
  list<int> Empty = !sort(n, [], n);
  int Offset = 5;
  list<int> ByField = !sort(n, [1, 9, 4], !mul(!sub(n, Offset), !sub(n, Offset)));
}
