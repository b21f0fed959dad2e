def Item;
defvar NotAList = !sort(x, 3, x);
defvar NotAKey = !sort(x, [Item], x);
defvar NotAName = !sort("x", [1], 1);
defvar TooFew = !sort(x, [1]);
defvar NoKey = !sort(x, [1, ?], x);
