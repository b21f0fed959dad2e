// How operands are held in bits and written in assembly. The Rust is in native/constants.rs and native/syntax.rs.

//===- Sources -------------------------------------------------------------------------------===//

// What an instruction makes of a constant, which decides the numbers that need no literal.
class SourceKind<string name, string suffix> {
  string Name = name;
  string Suffix = suffix;
}
def Bits32 : SourceKind<"B32", "32">;
def Bits64 : SourceKind<"B64", "64">;
def Float64 : SourceKind<"F64", "f64">;
def Bits16 : SourceKind<"B16", "16">;
def Float16 : SourceKind<"F16", "f16">;
def PairOfBits16 : SourceKind<"V2B16", "v2i16">;
def PairOfFloat16 : SourceKind<"V2F16", "v2f16">;
// It takes only the small integers, as where modifiers choose its format.
def SmallInteger : SourceKind<"Small", "small">;
def Source : GenericEnum {
  let FilterClass = "SourceKind";
  let NameField = "Name";
}

class KindOf<ValueType type> {
  SourceKind Kind = !cond(!eq(type, f64): Float64, !eq(type.Size, 64): Bits64, !eq(type, f16): Float16,
                          !eq(type, i16): Bits16, !eq(type, v2f16): PairOfFloat16,
                          !eq(type, v2i16): PairOfBits16, true: Bits32);
}

// In the order of `RELOCATIONS`, after the plain address (AMDGPUUsage, "Relocation Records").
class LiteralFixup<int relocation, string variant> : Fixup<relocation, "$name" # variant # "$offset"> {
  let IsAtOperand = true;
}
defvar LiteralFixups = [
  LiteralFixup<6, "">, LiteralFixup<10, "@rel32@lo">, LiteralFixup<11, "@rel32@hi">,
  LiteralFixup<8, "@gotpcrel32@lo">, LiteralFixup<9, "@gotpcrel32@hi">, LiteralFixup<1, "@abs32@lo">,
  LiteralFixup<2, "@abs32@hi">];

class Literal<SourceKind kind> : TakesLiteral<255, "Source::" # kind.Name # ".literal(imm)">;

// A register or a constant.
class SourceOperand<RegisterClass registers, SourceKind kind>
    : RegisterOperand<registers>, Literal<kind>, Relocated<LiteralFixups> {
  let EncoderMethod = "Source::" # kind.Name # ".code(subtarget, site)";
  let PrintMethod = "syntax::source(Source::" # kind.Name # ", site, text)";
}

def SSrc_32 : SourceOperand<SReg_32, Bits32>;
def SSrc_64 : SourceOperand<SReg_64, Bits64>;
def SSrc_f16 : SourceOperand<SReg_32, Float16>;
foreach kind = [Bits64, Float64] in
  def VSrc_#kind.Suffix : SourceOperand<VS_64, kind>;
foreach kind = [Bits32, Bits16, Float16, PairOfBits16, PairOfFloat16, SmallInteger] in
  def VSrc_#kind.Suffix : SourceOperand<VS_32, kind>;
// In a short form, bit 7 of a 16-bit operand's register number chooses the high half.
foreach kind = [Bits32, Bits16, Float16] in
  def VSrcLow_#kind.Suffix : SourceOperand<VS_32_Lo128, kind>;

// A source that is never a register, and has no literal.
def inline_imm : Operand<i32> {
  let EncoderMethod = "Source::B32.code(subtarget, site)";
  let PrintMethod = "syntax::source(Source::B32, site, text)";
}
// One that is always the literal.
def literal_imm : Operand<i32>, TakesLiteral<0, "Source::B32.literal(imm)"> {
  let EncoderMethod = "None";
  let PrintMethod = [{ format!("{:#x}", imm as u32) }];
}

//===- Immediates ----------------------------------------------------------------------------===//

class Printed<ValueType type, code method> : Operand<type> { let PrintMethod = method; }
// A word that is written if the bit is set.
class Switch<string word> : Printed<i1, "syntax::unless_zero(imm, \" " # word # "\")">;
// ` name:n`, unless that is 0.
class Named<string name, ValueType type = i32>
    : Printed<type, "syntax::unless_zero(imm, &format!(\" " # name # ":{imm}\"))">;
class SignedOffset : Named<"offset">, Signed;

def hex16 : Printed<i16, [{ format!("{:#x}", imm as u16) }]>;
def signed_hex16 : Printed<i32, hex16.PrintMethod>, Signed;
def unsigned_hex16 : Printed<i32, hex16.PrintMethod>;
def number16 : Printed<i16, "syntax::number(imm)">;
def cache_policy : Printed<i32, "syntax::cache_policy(subtarget, site)">;
// An intrinsic may ask for dlc, which means nothing to gfx942.
def policy_without_dlc : Printed<i32, cache_policy.PrintMethod> { let EncoderMethod = "Some(imm & !4)"; }

// The operands that stand for one bit of each source's modifiers are always 0, and only give the text a place.
class ModifierBits<string name, int number, bit with_result = false>
    : Printed<i32, "syntax::modifier_bits(site, \"" # name # "\", " # number # ", "
                # !if(with_result, "true", "false") # ")">;
