include "machine.td"

def address : ComplexPattern<i32, 2, "split_address"> {
  let Results = (ops i32:$base, timm:$offset);
}
