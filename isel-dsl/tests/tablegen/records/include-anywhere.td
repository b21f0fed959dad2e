def Listed { list<int> Items = [
include "included.inc"
]; }
