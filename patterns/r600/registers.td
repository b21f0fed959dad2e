// The registers that selected code names, and the classes of its virtual ones.

foreach index = 0...3 in
  def sub#index : SubRegIndex<32, !mul(index, 32)>;
defvar Subs = [sub0, sub1, sub2, sub3];
defvar Channels = ["X", "Y", "Z", "W"];

// Of the 128 registers, those that can hold a shader's inputs.
defvar LastInput = 32;
foreach index = 0...LastInput in
  foreach channel = Channels in
    def T#index#_#channel : Register;
foreach index = 0...LastInput in {
  defvar parts = !foreach(channel, Channels, !cast<Register>("T" # index # "_" # channel));
  def T#index#_XYZW : RegisterWithSubRegs<"", parts> { let SubRegIndices = Subs; }
}
def T0_XY : RegisterWithSubRegs<"", [T0_X, T0_Y]> { let SubRegIndices = [sub0, sub1]; }

// Sources that are no registers: constants, the instruction's literal, and a constant buffer.
foreach name = ["ZERO", "HALF", "ONE", "ONE_INT", "ALU_LITERAL_X", "ALU_CONST"] in
  def ""#name : Register;
// An index into the registers that is always 0.
def INDIRECT_BASE_ADDR : Register;
def PRED_SEL_OFF : Register;

// An i1 is 0 or -1.
defvar Scalars = [i32, f32, i1];

def R600_Reg32 : RegisterClass<"R600", Scalars, 32,
  (add !foldl((add), Channels, all, channel,
              !con(all, (add (sequence "T%u_" # channel, 0, LastInput)))),
       ZERO, HALF, ONE, ONE_INT, ALU_LITERAL_X, ALU_CONST, INDIRECT_BASE_ADDR)>;
foreach channel = Channels in
  def R600_TReg32_#channel
      : RegisterClass<"R600", Scalars, 32, (sequence "T%u_" # channel, 0, LastInput)>;
def R600_Reg64 : RegisterClass<"R600", [v2i32, v2f32], 64, (add T0_XY)>;
def R600_Reg128 : RegisterClass<"R600", [v4i32, v4f32], 128, (sequence "T%u_XYZW", 0, LastInput)>;
