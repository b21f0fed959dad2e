// What the native back end must know of the whole machine. The ABI itself is in Rust, since llc shares it.

// The registers of a bank from `first` to `last` whose number, divided by 8, is odd or even.
class Stripes<string bank, int first, int last, int parity> {
  list<Register> Registers = !foreach(number, !filter(number, !range(first, !add(last, 1)),
                                                      !eq(!and(!srl(number, 3), 1), parity)),
                                      !cast<Register>(bank # number));
}
class Bank<string bank, int first, int last> {
  list<Register> Registers = !foreach(number, !range(first, !add(last, 1)), !cast<Register>(bank # number));
}

// What a call preserves, as the first two of `REGISTER_MASKS`. Of the SGPRs, those are the ones that LLVM 19's
// functions and LLVM 22's both save.
defvar PreservedVGPRs = Stripes<"VGPR", 40, 255, 1>.Registers;
defvar PreservedRegisters = PreservedVGPRs # Bank<"SGPR", 30, 39>.Registers # Stripes<"SGPR", 48, 95, 0>.Registers
    # Bank<"SGPR", 96, 105>.Registers;
def : CallingConv<["ccc", "fastcc", "coldcc"]> { let CalleeSaved = PreservedRegisters; }
def : CallingConv<[]> { let CalleeSaved = PreservedRegisters # Bank<"AGPR", 32, 255>.Registers; }

// That of a kernel with no calls, which can use the registers in their order.
def : CallingConv<["amdgpu_kernel"]>;

// What a function saves, since LLVM 19's callers count on it (AMDGPUUsage, "Non-Kernel Functions").
def : CallingConv<[]> { let CalleeSaved = PreservedVGPRs # Bank<"SGPR", 30, 105>.Registers; }

def : Machine<"amdgcn-amd-amdhsa",
  "p:64:64-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-A5-G1"> {
  let Reserved = [EXEC, M0, FLAT_SCR, SGPR_NULL, SRC_SHARED_BASE, SRC_PRIVATE_BASE, SP_REG, FP_REG, SGPR33]
      # !foreach(number, !range(16), !cast<Register>("TTMP" # number));
  let StackPointer = SGPR32;
  let FramePointer = SGPR33;
  let StackAlignment = 16;
  let FunctionAlignment = 4;
  let Jump = S_BRANCH;
  let ElfMachine = 224;
  let DataRelocations = [DataRelocation<4, 6>, DataRelocation<8, 3>];
}

// A CPU's number in an object's header (AMDGPUUsage, "AMDGPU EF_AMDGPU_MACH Values").
class ElfCpu<string name, int number> {
  string Name = name;
  bits<32> Number = number;
}
def ELF_CPUS : GenericTable {
  let FilterClass = "ElfCpu";
  let Fields = ["Name", "Number"];
}
def : ElfCpu<"gfx942", 0x4c>;
def : ElfCpu<"gfx1100", 0x41>;
def : ElfCpu<"gfx1101", 0x46>;
def : ElfCpu<"gfx1102", 0x47>;
def : ElfCpu<"gfx1103", 0x44>;
def : ElfCpu<"gfx1150", 0x43>;
def : ElfCpu<"gfx1151", 0x4a>;
def : ElfCpu<"gfx1152", 0x55>;
def : ElfCpu<"gfx1200", 0x48>;
def : ElfCpu<"gfx1201", 0x4e>;
def : ElfCpu<"gfx11-generic", 0x54>;
def : ElfCpu<"gfx12-generic", 0x59>;
