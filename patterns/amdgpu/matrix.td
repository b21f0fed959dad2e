// Products of matrices that a whole wave holds. Their operands and results are dwords by now.

// The intrinsic of an instruction. `immediates` are the positions of its constant operands.
class MatrixIntrinsic<string name, int count, list<int> immediates>
    : Intrinsic<[llvm_any_ty], !listsplat(llvm_any_ty, count),
                [IntrNoMem, IntrDivergent] # ImmArgsAt<immediates>.Properties,
                "llvm.amdgcn." # name>;

def MATRIX_PRODUCTS : GenericTable {
  let FilterClass = "MatrixIntrinsic";
  let RowName = "MatrixProduct";
  let Fields = ["NAME"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "matrix_product";
}

class MatrixName<string name> { string Mir = "V_" # !toupper(!subst(".", "_", name)); }

//===- The matrix cores of gfx908 to gfx942 --------------------------------------------------===//

// Products of doubles, of floats, and of narrower types run on units with their own timing.
class MatrixUnitKind;
foreach name = ["Doubles", "Singles", "Narrow"] in
  def name : MatrixUnitKind;
def MatrixUnit : GenericEnum { let FilterClass = "MatrixUnitKind"; }

// A pass is four cycles on gfx942 (CDNA 3, 7.1.2 and 7.4).
class OnMatrixCore<MatrixUnitKind unit, int passes> {
  MatrixUnitKind Unit = unit;
  bits<8> Passes = passes;
}
def MATRIX_TIMINGS : GenericTable {
  let FilterClass = "OnMatrixCore";
  let RowName = "MatrixTiming";
  let Fields = ["NAME", "Unit", "Passes"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "matrix_timing";
}

// The dwords of each factor and of the sum, and the subtargets that have the product.
class Mfma<string name, int factor, int sum, int passes, list<Predicate> exists, MatrixUnitKind unit = Narrow> {
  string Name = "mfma." # name;
  // MIR joins the shape and the type of the factors, except for the newest types.
  string Mir = !subst("_XF32", "XF32", !subst("_I8", "I8", MatrixName<Name>.Mir));
  int Factor = factor;
  int Sum = sum;
  int Passes = passes;
  MatrixUnitKind Unit = unit;
  list<Predicate> Exists = exists;
}

defvar AnyCore = [Has<"MAI">];
defvar OldCores = [Has<"MAI">, Not<HasGFX940Insts>];
defvar Fp8Pairs = ["bf8.bf8", "bf8.fp8", "fp8.bf8", "fp8.fp8"];

// A type has up to five shapes, with k terms in the first three, 2k in the next and 4k in the last.
class Shapes<string result, string type, int k, int factor, list<Predicate> exists,
             list<Predicate> deep_exist = exists> {
  defvar is_single = !eq(type, "f32");
  defvar unit = !if(is_single, Singles, Narrow);
  list<Mfma> All = [
    Mfma<result # ".4x4x" # k # type, factor, 4, 2, exists, unit>,
    Mfma<result # ".16x16x" # k # type, factor, 16, 8, exists, unit>,
    Mfma<result # ".32x32x" # k # type, factor, 32, 16, exists, unit>,
    Mfma<result # ".32x32x" # !mul(k, 2) # type, factor, 16, !shl(8, is_single), deep_exist, unit>,
    Mfma<result # ".16x16x" # !mul(k, 4) # type, factor, 4, !shl(4, is_single), deep_exist, unit>];
}

defvar Mfmas = Shapes<"f32", "f32", 1, 1, AnyCore>.All # Shapes<"f32", "f16", 4, 2, AnyCore>.All
    # Shapes<"i32", "i8", 4, 1, AnyCore, OldCores>.All # Shapes<"f32", "bf16", 2, 1, OldCores>.All
    # Shapes<"f32", "bf16.1k", 4, 2, [HasGFX90AInsts]>.All
    # [Mfma<"f64.4x4x4f64", 2, 2, 4, [HasGFX90AInsts], Doubles>,
       Mfma<"f64.16x16x4f64", 2, 8, 8, [HasGFX90AInsts], Doubles>]
    # !foreach(name, ["i32.16x16x32.i8", "f32.16x16x8.xf32"]
                 # !foreach(types, Fp8Pairs, "f32.16x16x32." # types),
               Mfma<name, 2, 4, 4, [HasGFX940Insts]>)
    # !foreach(name, ["i32.32x32x16.i8", "f32.32x32x4.xf32"]
                 # !foreach(types, Fp8Pairs, "f32.32x32x16." # types),
               Mfma<name, 2, 16, 8, [HasGFX940Insts]>);

def AccumulatesApart : Predicate<"!subtarget.has(Features::GFX90A_INSTS) || !subtarget.is_entry">;

class ConstantMatrix<ValueType type> : ComplexPattern<type, 1, "matrix_constant", [], [], 0> {
  let Results = (ops timm:$value);
}

// `is_apart` has the sum and the result in accumulation registers.
class MfmaInst<Mfma mfma, bit is_apart, bit has_constant = false> : VectorInst<(outs), (ins)>,
    OnMatrixCore<mfma.Unit, mfma.Passes> {
  defvar sums = !if(is_apart, ClassesOfSize<mfma.Sum>.Accumulator, Regs<mfma.Sum>.Vector);
  let OutOperandList = (outs sums:$vdst);
  let InOperandList = !con((ins Regs<mfma.Factor>.Vector:$a, Regs<mfma.Factor>.Vector:$b),
                           !if(has_constant, (ins inline_imm:$sum), (ins sums:$sum)),
                           (ins i32imm:$cbsz, i32imm:$abid, i32imm:$blgp));
  let Uses = [MODE, EXEC];
  let Constraints = !if(!gt(mfma.Sum, 4), "@earlyclobber $vdst", "");
  let TSFlags = !or(traits.VALU, traits.MFMA);
  let Operation = mfma.Mir;
  let Formats = [MatrixFormat<"sum", is_apart, !if(!eq(mfma.Unit, Doubles), negated_matrices, Named<"blgp">)>];
}

// The same product with its sum in accumulation registers.
class Apart<string name> {
  Instruction Id = !cast<Instruction>(name);
  Instruction Other = !cast<Instruction>(name # "_apart");
}
def APART_PRODUCTS : GenericTable {
  let FilterClass = "Apart";
  let Fields = ["Id", "Other"];
  let PrimaryKey = ["Id"];
  let PrimaryKeyName = "apart_product";
}

// A form for the native back end, with its sum in either bank. It takes the place of the result in a loop.
multiclass NativeMfma<Mfma mfma, bit has_constant> {
  defvar is_tied = !and(!gt(mfma.Sum, 4), !not(has_constant));
  foreach is_apart = [false, true] in
    def NAME#!if(is_apart, "_apart", "") : MfmaInst<mfma, is_apart, has_constant>, NativeOnly,
        Requires<mfma.Exists # [HasGFX90AInsts]> {
      let MirName = mfma.Mir # !if(is_tied, "_mac", "") # !if(is_apart, "_e64", "_vgprcd_e64");
      let Constraints = !cond(is_tied: "@earlyclobber $vdst, $vdst = $sum", !gt(mfma.Sum, 4): "@earlyclobber $vdst",
                              true: "");
    }
  def : Apart<NAME>;
}

foreach mfma = Mfmas in {
  defvar factor = DwordTypes<mfma.Factor>.Int;
  defvar sum = DwordTypes<mfma.Sum>.Int;
  defvar operator = MatrixIntrinsic<mfma.Name, 6, [3, 4, 5]>;
  defvar source = (sum (operator factor:$a, factor:$b, sum:$sum, (i32 timm:$cbsz), (i32 timm:$abid),
                                 (i32 timm:$blgp)));
  defvar arguments = (ops $a, $b, $sum, $cbsz, $abid, $blgp);

  def mfma.Mir#_vgprcd_e64 : MfmaInst<mfma, false>,
      Requires<mfma.Exists # [HasGFX90AInsts]>;
  // A function may have only 64 vector registers, which the largest sum and its result would fill.
  defvar is_largest = !eq(mfma.Sum, 32);
  def : Pat<source, !setdagop(arguments, !cast<Instruction>(mfma.Mir # "_vgprcd_e64"))>,
        Requires<!if(is_largest, [IsEntryPoint], []<Predicate>)>;

  // gfx908 keeps sums in its accumulation registers only.
  if !or(is_largest, !eq(!head(mfma.Exists), Has<"MAI">)) then {
    def mfma.Mir#_e64 : MfmaInst<mfma, true>,
        Requires<mfma.Exists>;
    def : Pat<source, (COPY_TO_REGCLASS
      (sum !setdagop(arguments, !cast<Instruction>(mfma.Mir # "_e64"))),
      Regs<mfma.Sum>.Vector)>,
          Requires<[!if(is_largest, AccumulatesApart, LacksGFX90AInsts)]>;
  }

  defm mfma.Mir#_native : NativeMfma<mfma, false>;
  let AddedComplexity = 5 in
  def : Pat<source, !setdagop(arguments, !cast<Instruction>(mfma.Mir # "_native"))>, Requires<[Not<LlcFinishes>]>;
  // A double's inline constants are not those of its halves.
  if !ne(mfma.Unit, Doubles) then {
    defm mfma.Mir#_fresh : NativeMfma<mfma, true>;
    let AddedComplexity = 10 in
    def : Pat<(sum (operator factor:$a, factor:$b, (ConstantMatrix<sum> i32:$sum), (i32 timm:$cbsz),
                             (i32 timm:$abid), (i32 timm:$blgp))),
              !setdagop(arguments, !cast<Instruction>(mfma.Mir # "_fresh"))>, Requires<[Not<LlcFinishes>]>;
  }
}

// The first factor is sparse: an index tells where its elements are.
class SparseMfmaInst<string operation, int dwords, int passes, bit is_apart> : VectorInst<(outs), (ins)>,
    OnMatrixCore<Narrow, passes>, Encoded<MatrixFormat<"index", is_apart>, operation> {
  defvar sums = !if(is_apart, ClassesOfSize<dwords>.Accumulator, Regs<dwords>.Vector);
  let MirName = operation # "_e64";
  let OutOperandList = (outs sums:$vdst);
  let InOperandList = (ins VReg_64:$a, VReg_128:$b, VGPR_32:$index, i32imm:$cbsz, i32imm:$abid, sums:$sum);
  let TSFlags = !or(traits.VALU, traits.MFMA);
  let Uses = [MODE, EXEC];
  let Constraints = "$vdst = $sum";
  let Predicates = [HasGFX940Insts];
}

foreach side = [16, 32] in {
  defvar shape = side # "x" # side # "x";
  defvar dwords = !if(!eq(side, 16), 4, 16);
  defvar sum = DwordTypes<dwords>.Int;
  defvar of_shorts = "f32." # shape # !div(512, side) # ".";
  defvar of_bytes = shape # !div(1024, side) # ".";
  foreach name = [of_shorts # "f16", of_shorts # "bf16", "i32." # of_bytes # "i8"]
      # !foreach(types, Fp8Pairs, "f32." # of_bytes # types) in {
    defvar operation = MatrixName<"smfmac." # name>.Mir;
    defvar record = operation # "_e64";
    def record : SparseMfmaInst<operation, dwords, !div(side, 4), false>;
    def record#_apart : SparseMfmaInst<operation, dwords, !div(side, 4), true>, NativeOnly;
    def : Apart<record>;
    def : Pat<(sum (MatrixIntrinsic<"smfmac." # name, 6, [4, 5]> v2i32:$a, v4i32:$b, sum:$sum,
      i32:$index, (i32 timm:$cbsz), (i32 timm:$abid))),
              (!cast<Instruction>(record) $a, $b, $index, $cbsz, $abid, $sum)>;
  }
}

//===- gfx11 and gfx12 -----------------------------------------------------------------------===//

// Picks the half of each register that holds a 16-bit sum.
def sum_half : SDNodeXForm<timm, [{ 8 | bits << 2 }]>;

// So many immediates of 0 follow the inputs. Only the product with all four chooses halves.
class WaveInst<int dwords, dag inputs, int controls> : VectorInst<(outs Regs<dwords>.Vector:$vdst),
  !con(inputs, !dag(ins, !listsplat(OptionalImm, controls),
                    !if(!eq(controls, 4), !tail(PackedControls),
                        !foreach(index, !range(controls), ["neg_lo", "neg_hi"][index]))))> {
  defvar is_sparse = !eq(!find(NAME, "V_SWMMAC"), 0);
  let Operation = !substr(!subst("_TIED", "", NAME), 0,
                          !find(!subst("_twoaddr_w", "_w", !subst("_TIED", "", NAME)), "_w"));
  let Formats = !cond(is_sparse: [VOP3PSparse], !eq(controls, 4): [VOP3P], true: [VOP3PWhole<>]);
  let TSFlags = !or(traits.VALU, traits.PACKED, traits.WMMA, !if(is_sparse, traits.SPARSE, 0));
}

// `source` and `arguments` are the two sides of the pattern; `inputs` the instruction's operands,
// which `controls` immediates of 0 follow.
// With a `source` of (ops v4i32:$a, v4i32:$b, v8i32:$sum), `arguments` of (ops $a, $b, $sum) and 8
// dwords, the pattern is
//   Pat<(v8i32 (operator v4i32:$a, v4i32:$b, v8i32:$sum)), (NAME $a, $b, $sum)>
multiclass WaveProduct<Intrinsic operator, int dwords, dag source, dag inputs, dag arguments,
                       int controls> {
  def NAME : WaveInst<dwords, inputs, controls> {
    let Constraints = "@earlyclobber $vdst, $vdst = $src2";
  }
  def : Pat<(DwordTypes<dwords>.Int !setdagop(source, operator)),
            !setdagop(arguments, !cast<Instruction>(NAME))>;
}

class Modified<ValueType type, string method> : ComplexPattern<type, 2, method, [], [], 0> {
  let Results = (ops $value, timm:$modifiers);
}

// A product with a sum that is one constant throughout, which needs no registers.
// Its source is (operator factors..., (ConstantMatrix<sum> i32:$sum), more...).
multiclass FreshProduct<Intrinsic operator, int dwords, dag factors, dag more, dag inputs,
                        dag arguments, int controls> {
  defvar sum = DwordTypes<dwords>.Int;
  let Constraints = "@earlyclobber $vdst" in
  def NAME : WaveInst<dwords, inputs, controls>;
  let AddedComplexity = 10 in
  def : Pat<(sum !setdagop(!con(factors, (ops (ConstantMatrix<sum> i32:$sum)), more), operator)),
            !setdagop(arguments, !cast<Instruction>(NAME))>;
}

// The operands that hold matrices, by their dwords, with and without modifiers.
class Matrices<int a, int b, int sum> {
  dag A = (ops DwordTypes<a>.Int:$a);
  dag B = (ops DwordTypes<b>.Int:$b);
  dag Sum = (ops DwordTypes<sum>.Int:$sum);
  dag Plain = !con(A, B, Sum);
  dag Signed = !con((ops (i1 timm:$sa)), A, (ops (i1 timm:$sb)), B, Sum);
  // gfx12 folds changes of sign.
  dag Negated = (ops (Modified<DwordTypes<a>.Int, "matrix_factor"> DwordTypes<a>.Int:$a, i32:$ma),
                     (Modified<DwordTypes<b>.Int, "matrix_factor"> DwordTypes<b>.Int:$b, i32:$mb));
  dag HalfSum = (ops (Modified<DwordTypes<sum>.Int, "matrix_half_sum">
    DwordTypes<sum>.Int:$sum, i32:$msum));
  dag FloatSum = (ops (Modified<DwordTypes<sum>.Int, "matrix_float_sum">
    DwordTypes<sum>.Int:$sum, i32:$msum));
  dag Bare = (ins Regs<a>.Vector:$src0, Regs<b>.Vector:$src1);
  dag Factors = (ins i32imm:$src0_modifiers, Regs<a>.Vector:$src0, i32imm:$src1_modifiers, Regs<b>.Vector:$src1);
  dag BareSum = (ins Regs<sum>.Vector:$src2);
  dag ModifiedSum = !con((ins i32imm:$src2_modifiers), BareSum);
}

defvar plain_factors = (ops Unchanged, $a, Unchanged, $b);
defvar signed_factors = (ops (signedness $sa), $a, (signedness $sb), $b);
defvar plain_sum = (ops Unchanged, $sum);
defvar folded_sum = (ops $msum, $sum);
defvar constant_sum = (ins i32imm:$src2_modifiers, inline_imm:$src2);
defvar clamp_flag = (ops (i1 timm:$clamp));

foreach wave = Waves in
  foreach generation = [IsGFX11, IsGFX12] in
    let Predicates = [wave.Condition, generation] in {
      defvar is_new = !eq(generation, IsGFX12);
      defvar suffix = !if(is_new, "_w" # wave.Lanes # "_twoaddr", "_twoaddr_w" # wave.Lanes);
      defvar fresh = "_w" # wave.Lanes # "_threeaddr";
      // The dwords of 16 by 16 elements of 32 bits, and of a factor of 16 bits. gfx11 repeats the
      // factors in each 16 lanes.
      defvar full = !div(256, wave.Lanes);
      defvar shorts = !if(is_new, !div(full, 2), 8);

      foreach type = ["f16", "bf16"] in {
        defvar wide = "wmma.f32.16x16x16." # type;
        defvar m = Matrices<shorts, shorts, full>;
        defvar folds = !and(is_new, !eq(type, "f16"));
        defvar sources = !if(folds, m.Negated, !con(m.A, m.B));
        defvar factors = !if(folds, (ops $ma, $a, $mb, $b), plain_factors);
        defm MatrixName<wide>.Mir#suffix : WaveProduct<MatrixIntrinsic<wide, 3, []>, full,
          !con(sources, !if(is_new, m.FloatSum, m.Sum)), !con(m.Factors, m.ModifiedSum),
          !con(factors, !if(is_new, folded_sum, plain_sum)), 2>;
        if is_new then
          defm MatrixName<wide>.Mir#fresh : FreshProduct<MatrixIntrinsic<wide, 3, []>, full, sources,
            (ops), !con(m.Factors, constant_sum), !con(factors, plain_sum), 2>;

        defvar dwords = !if(is_new, shorts, full);
        defvar n = Matrices<shorts, shorts, dwords>;
        foreach tied = !if(is_new, [""], ["", ".tied"]) in {
          defvar narrow = "wmma." # type # ".16x16x16." # type # tied;
          defm MatrixName<narrow>.Mir#suffix : WaveProduct<MatrixIntrinsic<narrow, 4, [3]>, dwords,
            !con(sources, !if(folds, n.HalfSum, n.Sum), !if(is_new, (ops (i1 0)), (ops (i1 timm:$half)))),
            !con(n.Factors, n.ModifiedSum),
            !con(factors, !cond(folds: folded_sum, is_new: plain_sum,
                                true: (ops (sum_half $half), $sum))),
            !if(is_new, 2, 4)>;
        }
      }

      foreach shape = [[16, 8], [16, 4]] # !if(is_new, [[32, 4]], []<list<int>>) in {
        defvar name = "wmma.i32.16x16x" # shape[0] # ".iu" # shape[1];
        defvar dwords = !div(!add(!mul(shorts, shape[0], shape[1]), 255), 256);
        defvar m = Matrices<dwords, dwords, full>;
        defm MatrixName<name>.Mir#suffix : WaveProduct<MatrixIntrinsic<name, 6, [0, 2, 5]>, full,
          !con(m.Signed, clamp_flag),
          !con(m.Factors, !if(is_new, m.BareSum, m.ModifiedSum), (ins i1imm:$clamp)),
          !con(signed_factors, !if(is_new, (ops $sum), plain_sum), (ops $clamp)), !if(is_new, 1, 2)>;
        if is_new then
          defm MatrixName<name>.Mir#fresh : FreshProduct<MatrixIntrinsic<name, 6, [0, 2, 5]>, full,
            !con((ops (i1 timm:$sa)), m.A, (ops (i1 timm:$sb)), m.B), clamp_flag,
            !con(m.Factors, (ins inline_imm:$src2, i1imm:$clamp)), !con(signed_factors, (ops $sum, $clamp)), 1>;
      }

      if is_new then {
        defvar bytes = !div(shorts, 2);
        // A key says which part of its register an index is.
        defvar short_index = (ops (Modified<i32, "matrix_short_index"> i32:$index, i32:$key));
        defvar index = !if(!eq(wave, Wave32), short_index,
                           (ops (Modified<i32, "matrix_byte_index"> i32:$index, i32:$key)));
        defvar index_input = (ins VGPR_32:$index, i32imm:$key);

        foreach types = Fp8Pairs in {
          defvar dense = "wmma.f32.16x16x16." # types;
          defvar m = Matrices<bytes, bytes, full>;
          defm MatrixName<dense>.Mir#suffix : WaveProduct<MatrixIntrinsic<dense, 3, []>, full,
            !con(m.A, m.B, m.FloatSum), !con(m.Bare, m.ModifiedSum), !con((ops $a, $b), folded_sum), 2>;
          defm MatrixName<dense>.Mir#fresh : FreshProduct<MatrixIntrinsic<dense, 3, []>, full,
            !con(m.A, m.B), (ops), !con(m.Bare, constant_sum), !con((ops $a, $b), plain_sum), 2>;

          defvar sparse = "swmmac.f32.16x16x32." # types;
          defvar n = Matrices<bytes, shorts, full>;
          defm MatrixName<sparse>.Mir#suffix : WaveProduct<MatrixIntrinsic<sparse, 4, []>, full,
            !con(n.Plain, index), !con(n.Bare, n.BareSum, index_input),
            (ops $a, $b, $sum, $index, $key), 0>;
        }

        foreach type = ["f16", "bf16"] in
          foreach result = ["f32", type] in {
            defvar name = "swmmac." # result # ".16x16x32." # type;
            defvar dwords = !if(!eq(result, "f32"), full, shorts);
            defvar m = Matrices<shorts, full, dwords>;
            defm MatrixName<name>.Mir#suffix : WaveProduct<MatrixIntrinsic<name, 4, []>, dwords,
              !con(!if(!eq(type, "f16"), !con(m.Negated, m.Sum), m.Plain), index),
              !con(m.Factors, m.BareSum, index_input),
              !con(!if(!eq(type, "f16"), (ops $ma, $a, $mb, $b), plain_factors),
                   (ops $sum, $index, $key)), 2>;
          }

        foreach shape = [[32, 8], [32, 4], [64, 4]] in {
          defvar name = "swmmac.i32.16x16x" # shape[0] # ".iu" # shape[1];
          defvar dense = !div(!mul(shorts, shape[0], shape[1]), 256);
          defvar m = Matrices<!div(!add(dense, 1), 2), dense, full>;
          // An index that fills its register needs no key to say which part of it to read.
          defvar has_key = !or(!ne(shape[0], 64), !eq(wave, Wave64));
          defm MatrixName<name>.Mir#suffix : WaveProduct<MatrixIntrinsic<name, 7, [0, 2, 6]>, full,
            !con(m.Signed, !cond(!not(has_key): (ops i32:$index), !eq(shape[1], 4): short_index,
                                 true: index), clamp_flag),
            !con(m.Factors, m.BareSum, !if(has_key, index_input, (ins VGPR_32:$index)),
                 (ins i1imm:$clamp)),
            !con(signed_factors, (ops $sum, $index), !if(has_key, (ops $key), (ops)), (ops $clamp)), 1>;
        }
      }
    }
