// Conditions on the subtarget.

def : Subtarget<"Subtarget">;

class Not<Predicate condition> : Predicate<"!(" # condition.CondString # ")">;

// Takes the name of a constant of `Features`.
class Has<string feature> : Predicate<"subtarget.has(Features::" # feature # ")">;
class Lacks<string feature> : Not<Has<feature>>;

// IsGFX7, IsGFX9Plus, IsBeforeGFX10 and so on.
foreach number = 6...12 in {
  defvar generation = "Generation::Gfx" # number;
  def IsGFX#number : Predicate<"subtarget.generation == " # generation>;
  if !gt(number, 6) then {
    def IsGFX#number#Plus : Predicate<"subtarget.generation >= " # generation>;
    def IsBeforeGFX#number : Predicate<"subtarget.generation < " # generation>;
  }
}

def IsWave32 : Has<"WAVE32">;
def IsWave64 : Has<"WAVE64">;

def HasGFX90AInsts : Has<"GFX90A_INSTS">;
def LacksGFX90AInsts : Not<HasGFX90AInsts>;
def HasGFX940Insts : Has<"GFX940_INSTS">;
def Has16BitInsts : Has<"INSTS_16_BIT">;
def HasPackedInsts : Has<"VOP3P">;
def HasUnpackedD16 : Has<"UNPACKED_D16">;
def HasPackedD16 : Lacks<"UNPACKED_D16">;
def HasDwordx3 : Has<"CI_INSTS">;
def HasScalarDwordx3 : Has<"SCALAR_DWORDX3_LOADS">;
def HasRestrictedSOffset : Has<"RESTRICTED_SOFFSET">;
def HasUnrestrictedSOffset : Lacks<"RESTRICTED_SOFFSET">;

def IsEntryPoint : Predicate<"subtarget.is_entry">;
def UsesAddr64 : Predicate<"subtarget.uses_addr64()">;
def UsesFlatScratch : Predicate<"subtarget.uses_flat_scratch()">;

// llc-19 finishes the code. A pattern with this predicate only avoids a shape that llc compiles wrongly.
def LlcFinishes : Predicate<"subtarget.llc_finishes">;

// The function's float mode.
def IsIEEEMode : Predicate<"subtarget.mode.ieee">;
// Denormals are all kept or all flushed, and the function says which. In any other mode, a pattern
// that keeps them must also be right where the hardware flushes.
def HasPlainDenormalMode : Predicate<"!subtarget.mode.dynamic_denormals">;
def KeepsF32Denormals : Predicate<"subtarget.mode.f32_denormals">;
def FlushesF32Denormals : Not<KeepsF32Denormals>;
def KeepsF16Denormals : Predicate<"subtarget.mode.f64_f16_denormals">;
def FlushesF16Denormals : Not<KeepsF16Denormals>;
