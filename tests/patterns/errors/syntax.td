include "machine.td"

def : Pat<(add i32:$a, i32:$b), (ADD $a, $b)>
def : Pat<(or i32:$a, i32:$b), (ADD $a, $b)>;
