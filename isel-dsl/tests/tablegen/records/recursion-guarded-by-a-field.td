// llvm-tblgen recurses without end on these.
class Down<int n> {
  int next = !sub(n, 1);
  int depth = !if(!lt(next, 0), 0, !add(1, Down<!sub(n, 1)>.depth));
  assert !ge(n, 0), "went too far";
}
class Sum<list<int> items> {
  bit done = !empty(items);
  int total = !cond(done: 0, true: !add(!head(items), Sum<!tail(items)>.total));
}
class Gcd<int a, int b> {
  int value = !cond(!eq(b, 0): a, true: Gcd<b, !sub(a, !mul(!div(a, b), b))>.value);
}
def D : Down<3>;
def Zero : Down<0>;
def S : Sum<[4, 5]>;
def G : Gcd<12, 8>;
