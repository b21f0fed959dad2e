// The CPUs, and the features that `--mattr` names.

def FMAF : SubtargetFeature<"fmaf">;
// Only llc's other passes heed these.
foreach name = ["HasVertexCache", "R600ALUInst", "cfalubug", "fetch16", "fetch8", "fp64", "localmemorysize32768",
  "localmemorysize65536", "promote-alloca", "wavefrontsize16", "wavefrontsize32", "wavefrontsize64"] in
  def : SubtargetFeature<name>;

// A CPU has one of these, and `--mattr` cannot change it.
class InstructionSet<string name> : SubtargetFeature<name>;
def R600_SET : InstructionSet<"r600">;
def R700_SET : InstructionSet<"r700">;
def EVERGREEN_SET : InstructionSet<"evergreen">;
def NORTHERN_ISLANDS_SET : InstructionSet<"northern-islands">;
def CAYMAN_SET : InstructionSet<"caymanISA">;
def INSTRUCTION_SETS : GenericTable {
  let FilterClass = "InstructionSet";
  let Fields = ["Name"];
}

foreach name = ["r600", "r630", "rs880", "rv670"] in
  def : Processor<name, [R600_SET]>;
foreach name = ["rv710", "rv730", "rv770"] in
  def : Processor<name, [R700_SET]>;
foreach name = ["cedar", "cypress", "juniper", "redwood", "sumo"] in
  def : Processor<name, [EVERGREEN_SET] # !if(!eq(name, "cypress"), [FMAF], []<SubtargetFeature>)>;
foreach name = ["barts", "caicos", "turks"] in
  def : Processor<name, [NORTHERN_ISLANDS_SET]>;
def : Processor<"cayman", [CAYMAN_SET, FMAF]>;
