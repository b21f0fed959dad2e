class Inst;
def ADD : Inst;
multiclass Alias<string stem> { def _alias { Inst Of = !cast<Inst>(stem); } }
multiclass Outer<string stem> { defm _x : Alias<stem>; }
foreach stem = ["ADD", "ADC", "SUB"] in
  defm stem : Outer<stem>;
