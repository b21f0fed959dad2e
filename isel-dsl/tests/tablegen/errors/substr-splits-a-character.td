def A { string whole = !substr("été", 0, 2); string half = !substr("été", 0, 1); }
