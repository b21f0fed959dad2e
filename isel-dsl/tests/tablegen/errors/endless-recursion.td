class Up<int n> { int value = Up<!add(n, 1)>.value; }
def : Up<0>;
