include "isel/prelude.td"

def low : SubRegIndex<16, 0>;
def high : SubRegIndex<16, 16>;
foreach number = 0...3 in
  def H#number : Register<"h" # number> { let HWEncoding = !add(8, number); }
def SHADOW : Register { let Aliases = [H3]; }
def Halves : RegisterClass<"", [i16], 16, (add H3, H0, H1, H2)>;
def Pairs : RegisterClass<"", [i32], 32, (add RegisterTuples<[low, high], [(add H0, H2), (add H1, H3)]>)>;

def H0_H1 : Register;

def MULTIPLY : SubtargetFeature<"mul">;
def DIVIDE : SubtargetFeature<"div", "", "true", "Divides", [MULTIPLY]>;
def : Processor<"small", []>;
def : Processor<"large", [DIVIDE]>;

class Unit<int number> { int Number = number; }
def Adder : Unit<4>;
def Divider : Unit<9>;
def Units : GenericEnum { let FilterClass = "Unit"; let ValueField = "Number"; }

class Timed<string mnemonic, Unit unit, int cycles, list<SubtargetFeature> needs = []> : Instruction {
  let OutOperandList = (outs Halves:$d);
  let InOperandList = (ins Halves:$a, Halves:$b);
  string Mnemonic = mnemonic;
  Unit RunsOn = unit;
  bits<5> Cycles = cycles;
  list<SubtargetFeature> Needs = needs;
  Instruction Opposite = ?;
}
def SUB : Timed<"sub", Adder, 1>;
def ADD : Timed<"add", Adder, 1> { let Opposite = SUB; }
def DIV : Timed<"div", Divider, 20, [DIVIDE]>;

def TIMES : GenericTable {
  let FilterClass = "Timed";
  let Fields = ["NAME", "Mnemonic", "RunsOn", "Cycles", "Needs", "Opposite"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "timing";
}
def by_mnemonic : SearchIndex { let Table = TIMES; let Key = ["Mnemonic"]; }

def limits : GenericConstants {
  int LEAST = -8;
  string TEXT = "a \"quoted\" } word";
  Register FIRST = H0;
}
