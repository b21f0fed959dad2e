multiclass Halves<int first> {
  foreach width = [first, 3] in
    def _#!div(width, 2);
}
defm Narrow : Halves<2>;

foreach row = [1, 11] in
  foreach column = [11, 1] in
    def Cell#row#column;
