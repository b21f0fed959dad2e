// Loads through the scalar cache, of memory that no lane can have changed.

class Scalar<SDPatternOperator operator>
    : WithOperands<operator, 1, [{ access::is_scalar_load(dag, node) }]>;

// A load that faults part way is run again, and must still have its address then.
def ReplaysLoads : Predicate<"subtarget.may_replay_loads()">;
class MayFaultPartWay<SDPatternOperator operator> : WithOperands<operator, 1, [{
  dag.memory(node).is_some_and(|memory| memory.align() < memory.ty.bytes())
}]>;

class ScalarMode<string suffix, Address address, dag operands, list<Predicate> predicates, int rank>
    : Mode<"S", suffix, address, []> {
  let AfterData = operands;
  let Predicates = predicates;
  let Rank = !add(rank, 100);
}

def ScalarImmediate : ScalarMode<"_IMM",
                                 Address<i64, "scalar_address", (ops i64:$sbase, timm:$offset)>,
                                 (ins SReg_64:$sbase, i32imm:$offset), [], 0> {
  let Formats = SMEM<false>.Formats;
}
def ScalarRegister : ScalarMode<"_SGPR",
  Address<i64, "scalar_register_address", (ops i64:$sbase, i32:$soffset)>,
  (ins SReg_64:$sbase, SReg_32:$soffset), [IsBeforeGFX12], 10> {
  let ChosenIf = [IsBeforeGFX9];
}
def ScalarLiteral : ScalarMode<"_IMM_ci",
  Address<i64, "scalar_literal_address", (ops i64:$sbase, timm:$offset)>,
  (ins SReg_64:$sbase, i32imm:$offset), [IsGFX7], 20>;
def ScalarBoth : ScalarMode<"_SGPR_IMM",
  Address<i64, "scalar_sum_address", (ops i64:$sbase, i32:$soffset, timm:$offset)>,
  (ins SReg_64:$sbase, SReg_32:$soffset, i32imm:$offset), [IsGFX9Plus], 10> {
  let Formats = SMEM<true>.Formats;
}

class ScalarLoad<Mode mode, string name, int dwords>
    : ScalarInst<(outs Regs<dwords>.Loaded:$sdst), !con(mode.OfLoad, (ins OptionalImm:$cpol))> {
  let MirName = "S_LOAD_" # name # mode.Suffix;
  let mayLoad = true;
  let TSFlags = traits.SMEM;
  let Operation = "S_LOAD_" # name;
  let Formats = mode.Formats;
  let Predicates = mode.Predicates # !if(!eq(dwords, 3), [HasScalarDwordx3], []<Predicate>);
}

foreach mode = [ScalarImmediate, ScalarRegister, ScalarLiteral, ScalarBoth] in {
  defvar arguments = Arguments<mode.OfLoad>.Tree;
  foreach dwords = [1, 2, 3, 4, 8, 16] in {
    defvar name = !if(!eq(dwords, 1), "DWORD", "DWORDX" # dwords);
    defvar record = "S_LOAD_" # name # mode.Suffix;
    defvar type = DwordTypes<dwords>.Int;
    // Three dwords came after the two oldest modes had gone.
    defvar exists = !or(!ne(dwords, 3), !eq(mode, ScalarImmediate), !eq(mode, ScalarBoth));
    if exists then {
      def record : ScalarLoad<mode, name, dwords>;
      def : Pat<(type (Scalar<load> mode.Matched)),
                !setdagop(arguments, !cast<Instruction>(record))>, InMode<mode>;
    }
    if !and(exists, !gt(dwords, 1), !ne(mode, ScalarLiteral)) then {
      def record#_ec : ScalarLoad<mode, name, dwords> {
        let MirName = record # "_ec";
        let Constraints = "@earlyclobber $sdst";
      }
      def : Pat<(type (MayFaultPartWay<Scalar<load>> mode.Matched)),
                !setdagop(arguments, !cast<Instruction>(record # "_ec"))>,
            InMode<mode, 5, [ReplaysLoads]>;
    }
  }

  foreach suffix = !if(!eq(mode, ScalarLiteral), [""], ["", "_ec"]) in {
    defvar four = !cast<Instruction>("S_LOAD_DWORDX4" # mode.Suffix # suffix);
    let Predicates = mode.ChosenIf # [Not<HasScalarDwordx3>]
        # !if(!empty(suffix), []<Predicate>, [ReplaysLoads]),
        AddedComplexity = !add(mode.Rank, !size(suffix)) in
    def : Pat<(v3i32 (Scalar<load> mode.Matched)),
              (v3i32 (EXTRACT_SUBREG (v4i32 !setdagop(arguments, four)), sub0_sub1_sub2))>;
  }

  // A byte or a short at the start of a dword is part of that dword.
  defvar dword = (i32 !setdagop(arguments, !cast<Instruction>("S_LOAD_DWORD" # mode.Suffix)));
  foreach type = [i8, i16] in
    let Predicates = mode.ChosenIf, AddedComplexity = mode.Rank in {
      def : Pat<(i32 (Scalar<!cast<PatFrag>("extload" # type)> mode.Matched)), dword>;
      if !eq(type, i16) then
        def : Pat<(i16 (trunc (i32 (Scalar<zextloadi16> mode.Matched)))), (i16 (COPY dword))>;
      def : Pat<(i32 (Scalar<!cast<PatFrag>("zextload" # type)> mode.Matched)),
                (S_AND_B32 dword, (Const !sub(!shl(1, type.Size), 1)))>;
      def : Pat<(i32 (Scalar<!cast<PatFrag>("sextload" # type)> mode.Matched)),
                (!cast<SALU>("S_SEXT_I32_I" # type.Size) dword)>;
    }
}

// gfx12 also reads those that lie anywhere else.
def ScalarShortAddress : Address<i64, "scalar_short_address", (ops i64:$sbase, timm:$offset), [SDNPWantParent]>;
def ScalarShortSumAddress
    : Address<i64, "scalar_short_sum_address", (ops i64:$sbase, i32:$soffset, timm:$offset), [SDNPWantParent]>;
def ScalarShort : ScalarMode<"_IMM", ScalarShortAddress, ScalarImmediate.AfterData, [IsGFX12], -20> {
  let Formats = SMEM<false>.Formats;
}
def ScalarShortBoth : ScalarMode<"_SGPR_IMM", ScalarShortSumAddress, ScalarBoth.AfterData, [IsGFX12], -10> {
  let Formats = ScalarBoth.Formats;
}
class ScalarShortLoad<string extension, ValueType type>
    : WithOperands<InSpaces<!cast<PatFrag>(extension # type), 1, [ConstantSpace, Constant32Space], "load">, 1,
                   [{ access::is_scalar_short_load(dag, node) }]>;
foreach mode = [ScalarShort, ScalarShortBoth] in
  foreach type = [i8, i16] in
    foreach sign = ["I", "U"] in {
      defvar record = "S_LOAD_" # sign # type.Size # mode.Suffix;
      def record : ScalarLoad<mode, sign # type.Size, 1>;
      foreach extension = !if(!eq(sign, "I"), ["sextload"], ["zextload", "extload"]) in
        def : Pat<(i32 (ScalarShortLoad<extension, type> mode.Matched)),
                  !setdagop(Arguments<mode.OfLoad>.Tree, !cast<Instruction>(record))>, InMode<mode>;
    }
