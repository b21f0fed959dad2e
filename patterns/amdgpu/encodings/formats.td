// The layouts of instructions (RDNA 3 and RDNA 4, chapter 15, and CDNA 3, chapter 13, "Microcode Formats").

// Each unit has a table of opcodes in each generation. Two formats differ on gfx942 only in the bits above
// their opcode, so those are part of its number.
class Space<string unit, Predicate generation> : OpcodeSpace<[generation]> {
  defvar is_gfx942 = !eq(generation, HasGFX940Insts);
  string Unit = unit;
  int Prefix = !cond(!eq(unit, "VOP3"): !shl(!if(is_gfx942, 0b110100, 0b110101), 10),
                     !eq(unit, "VOP3P"): !shl(!if(is_gfx942, 0b110100111, 0b110011000), 7), true: 0);
}
class Row<Space space, string operation, int number, string mnemonic>
    : OpcodeNumber<space, operation, !or(space.Prefix, number), mnemonic>;

defvar Rdna = [IsGFX11, IsGFX12];
defvar OnlyGfx942 = [HasGFX940Insts];
class Format<string unit, string syntax, list<Predicate> generations = Rdna # OnlyGfx942>
    : EncodingFormat<!foreach(generation, generations, Space<unit, generation>), "$mnemonic" # syntax>;

// A row of those tables: the numbers and the names on gfx11 and on gfx12.
defvar Absent = -1;
multiclass Op<string unit, string operation, int old, int new = old, string mnemonic = !tolower(operation),
              string renamed = mnemonic> {
  if !ne(old, Absent) then
    def : Row<Space<unit, IsGFX11>, operation, old, mnemonic>;
  if !ne(new, Absent) then
    def : Row<Space<unit, IsGFX12>, operation, new, renamed>;
}

//===- Scalar unit ---------------------------------------------------------------------------===//

class ScalarFormat<string unit, string syntax> : Format<unit, syntax> {
  bits<7> sdst;
  bits<8> src0;
  bits<8> src1;
  let LiteralSize = 4;
}

def SOP2 : ScalarFormat<"SOP2", " $sdst, $src0, $src1"> {
  bits<7> opcode;
  bits<32> Inst = {0b10, opcode, sdst, src1, src0};
}

class SOP1Format<string syntax> : ScalarFormat<"SOP1", syntax> {
  bits<8> opcode;
  bits<32> Inst = {0b101111101, sdst, opcode, src0};
  // A call names its callee only for LLVM.
  let Omitted = ["callee", "distance"];
}
def SOP1 : SOP1Format<" $sdst, $src0">;
def SOP1OfM0 : SOP1Format<" $sdst, m0"> { let src0 = M0.HWEncoding{7...0}; }
def SOP1Message : SOP1Format<" $sdst, $src0"> {
  let Operands = (ins Printed<i32, [{ format!("sendmsg({imm}, 0, 0)") }]>:$src0);
}

def SOPC : ScalarFormat<"SOPC", " $src0, $src1"> {
  bits<7> opcode;
  bits<32> Inst = {0b101111110, opcode, src1, src0};
}

class SOPK<Operand type, string syntax = " $sdst, $simm16"> : ScalarFormat<"SOPK", syntax> {
  bits<5> opcode;
  bits<16> simm16;
  bits<32> Inst = {0b1011, opcode, sdst, simm16};
  let Operands = (ins type:$simm16);
}
def hardware_field : Printed<i16, "syntax::hardware_field(imm)">;

class SOPP<Operand type = number16, string syntax = " $simm16"> : Format<"SOPP", syntax> {
  bits<7> opcode;
  bits<16> simm16;
  bits<32> Inst = {0b101111111, opcode, simm16};
  let Operands = (ins type:$simm16);
}

// It counts dwords.
def SOPPBranch : Format<"SOPP", " $target"> {
  bits<7> opcode;
  bits<18> target;
  bits<32> Inst = {0b101111111, opcode, target{17...2}};
}

//===- Vector unit ---------------------------------------------------------------------------===//

class VectorFormat<string unit, string syntax, list<Predicate> generations = Rdna # OnlyGfx942>
    : Format<unit, syntax, generations> {
  bits<8> vdst;
  bits<9> src0;
  bits<9> src1;
  let LiteralSize = 4;
}

class VOP1Format<string syntax> : VectorFormat<"VOP1", syntax> {
  bits<8> opcode;
  bits<32> Inst = {0b0111111, vdst, opcode, src0};
}
def VOP1 : VOP1Format<"_e32 $vdst, $src0">;
// Of an instruction that has no other form.
def VOP1Alone : VOP1Format<" $vdst, $src0">;
def VOP1ToScalar : VOP1Format<" $sdst, $src0"> {
  bits<8> sdst;
  let vdst = sdst;
}

class VOP2<string syntax = "_e32 $vdst, $src0, $src1", list<Predicate> generations = Rdna # OnlyGfx942>
    : VectorFormat<"VOP2", syntax, generations> {
  bits<6> opcode;
  bits<32> Inst = {0, opcode, vdst, src1{7...0}, src0};
}

class VOPC<string syntax, list<Predicate> generations = Rdna> : VectorFormat<"VOPC", syntax, generations> {
  bits<8> opcode;
  bits<32> Inst = {0b0111110, opcode, src1{7...0}, src0};
}

// Assembly names the part of VCC that the wave has.
class WithWave<Predicate wave> { list<Predicate> Generations = !if(!eq(wave, IsWave32), Rdna, Rdna # OnlyGfx942); }
class VOP2WithVcc<string syntax, Predicate wave, string vcc>
    : VOP2<!subst("VCC", vcc, syntax), WithWave<wave>.Generations> {
  let Predicates = [wave];
}
class VOPCToVcc<Predicate wave, string vcc> : VOPC<"_e32 " # vcc # ", $src0, $src1", WithWave<wave>.Generations> {
  let Predicates = [wave];
}
class WithVcc<string syntax> {
  list<EncodingFormat> Formats = [VOP2WithVcc<syntax, IsWave32, "vcc_lo">, VOP2WithVcc<syntax, IsWave64, "vcc">];
}

class LongFormat<string unit, string syntax> : VectorFormat<unit, syntax> {
  bits<16> opcode;
  bits<9> src2;
  bits<4> src0_modifiers;
  bits<4> src1_modifiers;
  bits<4> src2_modifiers;
  bits<1> clamp;
  bits<64> Inst;
  let Inst{7...0} = vdst;
  let Inst{10...8} = {src2_modifiers{1}, src1_modifiers{1}, src0_modifiers{1}};
  let Inst{13...11} = {src2_modifiers{2}, src1_modifiers{2}, src0_modifiers{2}};
  let Inst{15} = clamp;
  let Inst{31...16} = opcode;
  let Inst{58...32} = {src2, src1, src0};
  let Inst{63...61} = {src2_modifiers{0}, src1_modifiers{0}, src0_modifiers{0}};
}

class VOP3Format<string operands = "$vdst, $src0, $src1, $src2", Operand halves = ModifierBits<"op_sel", 2, true>>
    : LongFormat<"VOP3", " " # operands # "$op_sel$clamp$omod"> {
  bits<2> omod;
  // The first source's modifiers also choose the result's half.
  let Inst{14} = src0_modifiers{3};
  let Inst{60...59} = omod;
  let Operands = (ins halves:$op_sel, Switch<"clamp">:$clamp,
    Printed<i32, [{ ["", " mul:2", " mul:4", " div:2"][imm as usize & 3].to_owned() }]>:$omod);
}
def VOP3 : VOP3Format;
def VOP3Accumulating : VOP3Format<"$vdst, $src0, $src1"> { let Inst{58...50} = 0; }
def VOP3ToExec : VOP3Format<"$src0, $src1"> { let vdst = EXEC_LO.HWEncoding{7...0}; }
def VOP3ToScalar : VOP3Format<"$sdst, $src0, $src1"> {
  bits<8> sdst;
  let vdst = sdst;
}
def VOP3SD : VOP3Format<"$vdst, $sdst, $src0, $src1, $src2"> {
  bits<7> sdst;
  let Inst{14...8} = sdst;
}
// The choices of the first two halves are flags.
def VOP3Permuting : VOP3Format<halves = Printed<i32, "syntax::permutation_flags(site)">>;

class VOP3WithByte<string operands> : VOP3Format<operands # "$byte"> {
  bits<2> byte;
  let Operands = (ins Named<"byte_sel">:$byte);
}
def VOP3FromByte : VOP3WithByte<"$vdst, $src0"> { let Inst{12...11} = {byte{0}, byte{1}}; }
def VOP3ToByte : VOP3WithByte<"$vdst, $src0, $src1"> { let Inst{14...13} = byte; }

defvar PackedOperands = (ins ModifierBits<"op_sel", 2>:$op_sel, ModifierBits<"op_sel_hi", 3>:$op_sel_hi,
                             ModifierBits<"neg_lo", 0>:$neg_lo, ModifierBits<"neg_hi", 1>:$neg_hi,
                             Switch<"clamp">:$clamp);
class VOP3PFormat<string last = "$src2">
    : LongFormat<"VOP3P", " $vdst, $src0, $src1, " # last # "$op_sel$op_sel_hi$neg_lo$neg_hi$clamp"> {
  let Inst{14} = src2_modifiers{3};
  let Inst{60...59} = {src1_modifiers{3}, src0_modifiers{3}};
  let Operands = PackedOperands;
}
def VOP3P : VOP3PFormat;
def VOP3POfTwo : VOP3PFormat { let Inst{14} = 1; }

// These have no choice of halves, and the bits for the high ones are set.
def signs_only : Operand<i32> { let EncoderMethod = "Some(imm & !8)"; }
class VOP3PWhole<string last = "$src2"> : VOP3PFormat<last> {
  let Inst{14} = 1;
  let Inst{60...59} = 3;
  let Operands = !con(PackedOperands, (ins signs_only:$src0_modifiers, signs_only:$src1_modifiers,
                                           signs_only:$src2_modifiers, Named<"index_key">:$key));
}
def VOP3PSparse : VOP3PWhole<"$index$key"> {
  bits<9> index;
  bits<2> key;
  let Inst{58...50} = index;
  let Inst{12...11} = key;
}

// The operands that choose a result's byte have other names than usual.
def VOP3Dithering : VOP3Format<"$vdst, $src0, $src1", Printed<i32, "syntax::dithered_byte(site)">> {
  bits<4> old_modifiers;
  let Inst{13} = old_modifiers{2};
}

// gfx942's products of matrices. `third` is the sum, or a sparse factor's index.
class MatrixFormat<string third, bit accumulates_apart = false, Operand pattern = Named<"blgp">>
    : Format<"VOP3P", " $vdst, $a, $b, $" # third # "$cbsz$abid$blgp", OnlyGfx942> {
  bits<16> opcode;
  bits<8> vdst;
  bits<9> a;
  bits<9> b;
  bits<9> sum;
  bits<9> index;
  bits<3> cbsz;
  bits<4> abid;
  bits<3> blgp;
  bits<9> Third = !if(!eq(third, "sum"), sum, index);
  bits<64> Inst = {blgp, 0b00, Third, b, a, opcode, accumulates_apart, abid, cbsz, vdst};
  let Operands = (ins Named<"cbsz">:$cbsz, Named<"abid">:$abid, pattern:$blgp);
}
// A product of doubles negates its operands by those bits.
def negated_matrices : Printed<i32, "syntax::negated_matrices(imm)">;
def AccumulatorMove : Format<"VOP3P", " $vdst, $src0", OnlyGfx942> {
  bits<16> opcode;
  bits<8> vdst;
  bits<9> src0;
  bits<64> Inst;
  let Inst{40...0} = {src0, opcode, 0b01000000, vdst};
  let Inst{63...41} = !shl(3, 18);
}

// A byte or a half of the source. The operand that chooses it has the name that op_sel has elsewhere.
def VOP1WithSdwa : Format<"VOP1", "_sdwa $vdst, $src0$op_sel", OnlyGfx942> {
  bits<8> opcode;
  bits<8> vdst;
  bits<8> src0;
  bits<3> op_sel;
  bits<64> Inst;
  let Inst{50...0} = {op_sel, 0b00000110, src0, 0b0111111, vdst, opcode, 0b011111001};
  let Inst{63...51} = 0;
  let Operands = (ins Printed<i32, "syntax::source_part(imm)">:$op_sel);
}

def dpp_pattern : Printed<i32, "syntax::dpp_pattern(subtarget, imm).unwrap_or_default()"> {
  let EncoderMethod = "syntax::dpp_pattern(subtarget, imm).map(|_| imm)";
}
// The intrinsics take any number, of which four bits count.
def dpp_mask : Printed<i32, [{ format!("{:#x}", imm & 15) }]> { let EncoderMethod = "Some(imm & 15)"; }
def VOP1WithDpp : Format<"VOP1", "_dpp $vdst, $src0 $pattern row_mask:$rows bank_mask:$banks$bound"> {
  bits<8> opcode;
  bits<8> vdst;
  bits<8> src0;
  bits<9> pattern;
  bits<4> rows;
  bits<4> banks;
  bits<1> bound;
  bits<64> Inst = {rows, banks, 0b0000, bound, 0b00, pattern, src0, 0b0111111, vdst, opcode, 0b011111010};
  let Operands = (ins dpp_pattern:$pattern, dpp_mask:$rows, dpp_mask:$banks,
                      Switch<"bound_ctrl:1">:$bound);
}
// The place of the first source says whether inactive lanes are read.
def VOP1WithDpp8 : Format<"VOP1", "_dpp $vdst, $src0 $pattern$fetch_inactive", Rdna> {
  bits<8> opcode;
  bits<8> vdst;
  bits<8> src0;
  bits<24> pattern;
  bits<9> fetch_inactive;
  bits<64> Inst = {pattern, src0, 0b0111111, vdst, opcode, fetch_inactive};
  let Operands = (ins Printed<i32, "syntax::dpp8_pattern(imm)">:$pattern,
                      Printed<i32, [{ syntax::unless_zero(imm - 0xe9, " fi:1") }]>:$fetch_inactive);
}

// The second result's number has the low bit that the first's has not.
def second_result : RegisterOperand<VGPR_32> {
  let EncoderMethod = "syntax::is_other_parity(site).then_some(imm >> 1 & 0x7f)";
  let PrintMethod = VGPR_32.PrintMethod;
}
def VOPD : Format<"VOPD", "", Rdna> {
  bits<9> opcode;
  bits<8> vdstX;
  bits<7> vdstY;
  bits<9> src0X;
  bits<9> src0Y;
  bits<8> src1X;
  bits<8> src1Y;
  bits<64> Inst = {vdstX, vdstY, src1Y, src0Y, 0b110010, opcode, src1X, src0X};
  let Operands = (ins second_result:$vdstY);
  let LiteralSize = 4;
}

//===- Scalar memory -------------------------------------------------------------------------===//

class ScalarOffset<string before> : Printed<i32, "syntax::signed_hex(\"" # before # "\", imm)">, Signed;
class SMEMFormat<Predicate generation, bit has_register, string syntax>
    : Format<"SMEM", syntax, [generation]> {
  bits<8> opcode;
  bits<7> sdst;
  bits<7> sbase;
  bits<7> soffset;
  bits<24> offset;
  bits<5> cpol;
  bits<64> Inst;
  let Inst{12...0} = {sdst, sbase{6...1}};
  let Inst{31...26} = 0b111101;
  let Inst{63...57} = !if(has_register, soffset, SGPR_NULL.HWEncoding{6...0});
  let Operands = (ins cache_policy:$cpol, ScalarOffset<!if(has_register, " offset:", ", ")>:$offset);
}
defvar ScalarLoadSyntax = " $sdst, $sbase, $soffset$offset$cpol";
class SMEM11<bit has_register> : SMEMFormat<IsGFX11, has_register, ScalarLoadSyntax> {
  let Inst{25...13} = {opcode, 0b000, cpol{0}, cpol{2}};
  let Inst{56...32} = {0b0000, offset{20...0}};
}
class SMEM12<bit has_register, string syntax = ScalarLoadSyntax> : SMEMFormat<IsGFX12, has_register, syntax> {
  let Inst{25...13} = {0, cpol{1...0}, cpol{4...3}, 0b00, opcode{5...0}};
  let Inst{56...32} = {0, offset};
}
class SMEM9<bit has_register, bit has_offset = true> : SMEMFormat<HasGFX940Insts, has_register, ScalarLoadSyntax> {
  let Inst{31...13} = {0b110000, opcode, has_offset, cpol{0}, 0, has_register, 0};
  let Inst{56...32} = {0b0000, offset{20...0}};
  let Inst{63...57} = soffset;
  let Operands = (ins policy_without_dlc:$cpol, ScalarOffset<!if(has_register, " offset:", ", ")>:$offset);
}
class SMEM<bit has_register> {
  list<EncodingFormat> Formats = [SMEM11<has_register>, SMEM12<has_register>, SMEM9<has_register>];
}
def SMEMAlone9 : SMEM9<false, false>;
let soffset = 0 in {
  def SMEMCacheControl11 : SMEM11<true>;
  def SMEMCacheControl12 : SMEM12<true>;
}
def SMEMPrefetch : SMEM12<true, " $sbase$offset, $soffset, $more_lines"> {
  bits<7> more_lines;
  let sdst = more_lines;
  let Operands = (ins ScalarOffset<", ">:$offset, number16:$more_lines);
}

//===- The data share ------------------------------------------------------------------------===//

// gfx942 has the opcode and the bit for the global data share one place lower.
class DSFormat<string offsets, list<Predicate> generations>
    : Format<"DS", " $vdst, $addr, $data, $data1" # offsets # "$gds", generations> {
  bits<8> opcode;
  bits<8> vdst;
  bits<8> addr;
  bits<8> data;
  bits<8> data1;
  bits<16> offset;
  bits<1> gds;
  bits<10> Choice = !if(!eq(generations[0], HasGFX940Insts), {0, opcode, gds}, {opcode, gds, 0});
  bits<64> Inst = {vdst, data1, data, addr, 0b110110, Choice, offset};
  let Operands = (ins Named<"offset">:$offset, Named<"offset0">:$offset0, Named<"offset1">:$offset1,
                      Switch<"gds">:$gds);
}
class DSPairFormat<list<Predicate> generations> : DSFormat<"$offset0$offset1", generations> {
  bits<8> offset0;
  bits<8> offset1;
  let offset = {offset1, offset0};
}
defvar DSOneAddress = [DSFormat<"$offset", Rdna>, DSFormat<"$offset", OnlyGfx942>];
defvar DSTwoAddresses = [DSPairFormat<Rdna>, DSPairFormat<OnlyGfx942>];

// What only the global data share does. Most of it has its one source in the field for addresses.
class GDSFormat<Predicate generation, bit is_address, string registers>
    : Format<"DS", registers # "$offset gds", [generation]> {
  bits<8> opcode;
  bits<8> vdst;
  bits<8> data;
  bits<16> offset;
  bits<8> None = 0;
  bits<16> Sources = !if(is_address, {None, data}, {data, None});
  bits<10> Choice = !if(!eq(generation, HasGFX940Insts), {0, opcode, 1}, {opcode, 1, 0});
  bits<64> Inst = {vdst, None, Sources, 0b110110, Choice, offset};
  let Operands = (ins Named<"offset">:$offset);
}
class GDSFormats<bit is_address, string registers = " $vdst, $data"> {
  list<EncodingFormat> Formats = !foreach(it, [IsGFX11, HasGFX940Insts], GDSFormat<it, is_address, registers>);
}
defvar GDSWithAddress = GDSFormats<true>.Formats;
defvar GDSWithData = GDSFormats<false>.Formats;
defvar GDSAlone = GDSFormats<true, "">.Formats;

//===- Flat, global and scratch memory -------------------------------------------------------===//

// The three share their opcodes with buffers.
defvar SegmentNames = ["flat", "scratch", "global"];
class FlatFormat<Predicate generation, int segment, bit has_vector, bit has_scalar>
    : EncodingFormat<[Space<"VMEM", generation>], !strconcat(SegmentNames[segment], "_") # "$mnemonic $vdst, "
        # !if(has_vector, "$vaddr", "off") # ", $data"
        # !cond(has_scalar: ", $saddr", !ne(segment, 0): ", off", true: "") # "$offset$cpol"> {
  bits<8> opcode;
  bits<8> vdst;
  bits<8> vaddr;
  bits<8> data;
  bits<7> saddr;
  bits<24> offset;
  bits<5> cpol;
  bits<2> Segment = segment;
  bits<7> Base = !if(has_scalar, saddr, SGPR_NULL.HWEncoding{6...0});
  bit AddsVector = !and(!eq(segment, 1), has_vector);
  let Operands = (ins SignedOffset<>:$offset, cache_policy:$cpol);
}
class Flat11<int segment, bit has_vector, bit has_scalar> : FlatFormat<IsGFX11, segment, has_vector, has_scalar> {
  bits<64> Inst = {vdst, AddsVector, Base, data, vaddr, 0b1101110, opcode{6...0}, Segment, cpol{1}, cpol{0},
                   cpol{2}, offset{12...0}};
}
class Flat12<int segment, bit has_vector, bit has_scalar> : FlatFormat<IsGFX12, segment, has_vector, has_scalar> {
  bits<96> Inst = {offset, vaddr, 0, data, cpol{2...0}, cpol{4...3}, AddsVector, 0b000000000, vdst, 0b111011,
                   Segment, 0b00, opcode, 0b0000000, Base};
}
// `is_apart` has the data in accumulation registers.
class Flat9<int segment, bit has_vector, bit has_scalar, bit is_apart = false>
    : FlatFormat<HasGFX940Insts, segment, has_vector, has_scalar> {
  bits<7> NoBase = !if(segment, 0x7f, 0);
  let Base = !if(has_scalar, saddr, NoBase);
  bits<64> Inst = {vdst, is_apart, Base, data, vaddr, 0b110111, cpol{4}, opcode{6...0}, cpol{1...0}, Segment,
                   AddsVector, offset{12...0}};
  let Operands = (ins SignedOffset<>:$offset, policy_without_dlc:$cpol);
}
class FlatFormats<int segment, bit has_vector, bit has_scalar> {
  list<EncodingFormat> Formats = [Flat11<segment, has_vector, has_scalar>, Flat12<segment, has_vector, has_scalar>,
                                  Flat9<segment, has_vector, has_scalar>];
}
def GlobalCacheControl : Flat12<2, false, false> { let AsmString = "global_$mnemonic$cpol"; }

//===- Buffers -------------------------------------------------------------------------------===//

// An atomic's data is its input.
class BufferFormat<Predicate generation, bit typed, bit atomic, bit indexed, bit in_register, bit status>
    : EncodingFormat<[Space<!if(typed, "MTBUF", "VMEM"), generation>],
      !if(typed, "t", "") # "buffer_$mnemonic " # !if(atomic, "$vdata_in, ", "$vdata, ")
        # !if(!or(indexed, in_register), "$vaddr", "off") # ", $srsrc, $soffset$format"
        # !if(indexed, " idxen", "") # !if(in_register, " offen", "") # "$offset$cpol" # !if(status, " tfe", "")> {
  bits<8> opcode;
  bits<8> vdata;
  bits<8> vdata_in;
  bits<8> vaddr;
  bits<9> srsrc;
  bits<8> soffset;
  bits<23> offset;
  bits<7> format;
  bits<5> cpol;
  bits<8> Data = !if(atomic, vdata_in, vdata);
  let Operands = (ins Named<"offset">:$offset, cache_policy:$cpol,
                      Printed<i32, [{ format!(" format:{imm}") }]>:$format);
  // It only tells LLVM not to join accesses.
  let Omitted = ["swz"];
}
class Buffer11<bit typed, bit atomic, bit indexed, bit in_register, bit status>
    : BufferFormat<IsGFX11, typed, atomic, indexed, in_register, status> {
  bits<64> Inst;
  let Inst{14...0} = {cpol{0}, cpol{2}, cpol{1}, offset{11...0}};
  let Inst{31...15} = !if(typed, {0b111010, format, opcode{3...0}}, {0b111000, opcode, 0b000});
  let Inst{63...32} = {soffset, indexed, in_register, status, srsrc{6...2}, Data, vaddr};
}
// An access with no format of its own has 1 there, as LLVM writes it.
class Buffer12<bit typed, bit atomic, bit indexed, bit in_register, bit status>
    : BufferFormat<IsGFX12, typed, atomic, indexed, in_register, status> {
  bits<96> Inst;
  let Inst{31...0} = {0b110001000, status, opcode, 0b0000000, soffset{6...0}};
  let Inst{54...32} = {cpol{2...0}, cpol{4...3}, srsrc, 0, Data};
  let Inst{61...55} = !if(typed, format, 0b0000001);
  let Inst{95...62} = {0, offset, vaddr, indexed, in_register};
}
def BufferCacheControl : Buffer11<false, false, false, false, false> { let AsmString = "buffer_$mnemonic"; }

class Buffer9<bit typed, bit atomic, bit indexed, bit in_register, bit to_lds = false>
    : BufferFormat<HasGFX940Insts, typed, atomic, indexed, in_register, false> {
  bits<64> Inst;
  let Inst{14...0} = {cpol{0}, indexed, in_register, offset{11...0}};
  let Inst{31...15} = !if(typed, {0b111010, format, opcode{3...0}}, {0b111000, opcode, cpol{1}, to_lds, cpol{4}});
  let Inst{52...32} = {srsrc{6...2}, Data, vaddr};
  let Inst{54...53} = !if(typed, {cpol{1}, cpol{4}}, 0b00);
  let Inst{63...55} = {soffset, 0};
  let Operands = (ins Named<"offset">:$offset, policy_without_dlc:$cpol,
                      Printed<i32, [{ format!(" format:{imm}") }]>:$format);
}
class BufferToLds9<bit indexed, bit in_register> : Buffer9<false, false, indexed, in_register, true> {
  let AsmString = "buffer_$mnemonic " # !if(!or(indexed, in_register), "$vaddr", "off") # ", $srsrc, $soffset"
      # !if(indexed, " idxen", "") # !if(in_register, " offen", "") # "$offset$cpol lds";
}
def BufferCacheControl9 : Buffer9<false, false, false, false> { let AsmString = "buffer_$mnemonic$cpol"; }

//===- Images --------------------------------------------------------------------------------===//

// `data` is the operand that holds it. An address in several operands is a list.
class ImageFormat<string unit, Predicate generation, string data, bit is_list>
    : Format<unit, " " # data # ", " # !if(is_list, "[$vaddr0, $vaddr1, $vaddr2, $vaddr3, $vaddr4]", "$vaddr0")
               # ", $rsrc, $sampler$dmask$dim$unorm$cpol$r128$a16$tfe$lwe$d16", [generation]> {
  bits<8> opcode;
  bits<8> vdata;
  bits<8> vdata_in;
  bits<8> vaddr0;
  bits<8> vaddr1;
  bits<8> vaddr2;
  bits<8> vaddr3;
  bits<8> vaddr4;
  bits<9> rsrc;
  bits<9> sampler;
  bits<4> dmask;
  bits<3> dim;
  bits<5> cpol;
  bits<1> unorm;
  bits<1> r128;
  bits<1> a16;
  bits<1> tfe;
  bits<1> lwe;
  bits<1> d16;
  bits<8> Data = !if(!eq(data, "$vdata_in"), vdata_in, vdata);
  let Operands = (ins Printed<i32, [{ syntax::unless_zero(imm, &format!(" dmask:{imm:#x}")) }]>:$dmask,
    Printed<i32, "syntax::dimension(imm)">:$dim, cache_policy:$cpol, Switch<"unorm">:$unorm,
    Switch<"r128">:$r128, Switch<"a16">:$a16, Switch<"tfe">:$tfe, Switch<"lwe">:$lwe,
    Switch<"d16">:$d16);
}
class MIMG<string data, bit is_list> : ImageFormat<"MIMG", IsGFX11, data, is_list> {
  bits<96> Inst = {vaddr4, vaddr3, vaddr2, vaddr1, 0, sampler{6...2}, 0b000, lwe, tfe, rsrc{6...2}, Data, vaddr0,
    0b111100, opcode, d16, a16, r128, cpol{0}, cpol{2}, cpol{1}, dmask, unorm, 0b00, dim, 0, is_list};
  int Size = !if(is_list, 12, 8);
}
class VIMAGE<string data, bit is_list> : ImageFormat<"MIMG", IsGFX12, data, is_list> {
  bits<96> Inst = {vaddr3, vaddr2, vaddr1, vaddr0, vaddr4, tfe, cpol{2...0}, cpol{4...3}, rsrc, 0, Data,
                   0b110100, dmask, opcode, 0b0000000, a16, d16, r128, 0, dim};
}
class VSAMPLE<string data, bit is_list> : ImageFormat<"MIMG", IsGFX12, data, is_list> {
  bits<96> Inst = {vaddr3, vaddr2, vaddr1, vaddr0, sampler, cpol{2...0}, cpol{4...3}, rsrc, lwe, Data,
                   0b111001, dmask, opcode, unorm, 0b000000, a16, d16, r128, tfe, dim};
}
let dmask = 0xf, unorm = 1, r128 = 1 in {
  def Ray11 : MIMG<"$vdata", true>;
  def Ray12 : VIMAGE<"$vdata", true>;
}
