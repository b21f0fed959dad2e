// Barriers, waits, messages, timers and hardware registers.

class Effect<list<LLVMType> results, list<LLVMType> parameters, list<int> immediates>
    : Intrinsic<results, parameters,
                [IntrNoMem, IntrHasSideEffects] # ImmArgsAt<immediates>.Properties>;

class SystemInst<dag results, dag inputs> : ScalarInst<results, inputs> {
  let hasSideEffects = true;
}

// It has the format SOPP.
class Control<EncodingFormat format = SOPP<>, int kind = 0> {
  list<EncodingFormat> Formats = [format];
  bits<64> TSFlags = !or(traits.SALU, traits.CONTROL, kind);
}

// An intrinsic whose operands are all immediates, and the instruction of the same name.
class Command<string name, list<ValueType> operands = [], list<Predicate> exists = [], Control kind = Control<>> {
  list<EncodingFormat> Formats = kind.Formats;
  bits<64> Traits = kind.TSFlags;
  string Name = name;
  list<ValueType> Operands = operands;
  list<Predicate> Exists = exists;
  bit IsHint = false;
}
// It only tells the scheduler something.
class Hint<string name, list<ValueType> operands = []> : Command<name, operands> { let IsHint = true; }

def OfScalarCache : Control {
  let Formats = [SMEMCacheControl11, SMEMCacheControl12, SMEMAlone9];
  let TSFlags = traits.SMEM;
}
defvar AtBarrier = Control<kind = traits.BARRIER>;

defvar Commands = [
  Hint<"wave_barrier">, Hint<"sched_barrier", [i32]>, Hint<"iglp_opt", [i32]>,
  Hint<"sched_group_barrier", [i32, i32, i32]>,
  Command<"s_barrier", [], [IsBeforeGFX12], AtBarrier>, Command<"s_barrier_wait", [i16], [IsGFX12], AtBarrier>,
  Command<"s_nop", [i16]>, Command<"s_sleep", [i32]>, Command<"s_setprio", [i16]>,
  Command<"s_sethalt", [i32]>, Command<"s_incperflevel", [i32]>, Command<"s_decperflevel", [i32]>,
  Command<"s_ttracedata_imm", [i16], [IsGFX10Plus], Control<SOPP<hex16>>>,
  Command<"s_waitcnt", [i32], [], Control<SOPP<Printed<i16, "syntax::counts(subtarget, imm)">>, traits.WAIT>>,
  Command<"s_dcache_inv", kind = OfScalarCache>,
  Command<"s_dcache_inv_vol", [], [IsGFX7Plus, IsBeforeGFX10], OfScalarCache>,
  Command<"s_dcache_wb", [], [IsGFX8Plus, Lacks<"GFX10_3_INSTS">], OfScalarCache>,
  Command<"s_dcache_wb_vol", [], [IsGFX8Plus, IsBeforeGFX10], OfScalarCache>]
    # !foreach(counter, ["load", "store", "sample", "bvh", "exp", "ds", "km"],
      Command<"s_wait_" # counter # "cnt", [i16], [IsGFX12], Control<SOPP<hex16>, traits.WAIT>>);

foreach command = Commands in {
  defvar types = command.Operands;
  defvar names = !foreach(index, !range(types), !if(command.IsHint, "x" # index, "simm16"));
  defvar record = !toupper(command.Name);
  def int_amdgcn_#command.Name
      : Effect<[], !foreach(type, types, !cast<LLVMType>("llvm_" # type # "_ty")), !range(types)>;
  let Predicates = command.Exists, isPseudo = command.IsHint, Formats = command.Formats,
      TSFlags = command.Traits in
  def record : SystemInst<(outs),
    !dag(ins, !foreach(type, types, !cast<Operand>(!cast<string>(type) # "imm")), names)>;
  def : Pat<!dag(!cast<Intrinsic>("int_amdgcn_" # command.Name), !listsplat(timm, !size(types)), names),
            !dag(!cast<Instruction>(record), types, names)>;
}

// A prefetch brings one more line of 128 bytes into the scalar cache than the sum of its two counts.
def int_amdgcn_s_prefetch_data : Effect<[], [llvm_anyptr_ty, llvm_i32_ty], []>;
def int_amdgcn_s_buffer_prefetch_data : Effect<[], [llvm_i128_ty, llvm_i32_ty, llvm_i32_ty], [1]>;
class Prefetch<RegisterClass base>
    : SystemInst<(outs), (ins base:$sbase, i32imm:$offset, SReg_32:$soffset, i32imm:$more_lines)>,
      Requires<[IsGFX12]> {
  let Formats = [SMEMPrefetch];
  let TSFlags = traits.SMEM;
}
def S_PREFETCH_DATA : Prefetch<SReg_64>;
def S_BUFFER_PREFETCH_DATA : Prefetch<SGPR_128>;
def : Pat<(int_amdgcn_s_prefetch_data i64:$address, i32:$lines),
          (S_PREFETCH_DATA $address, 0, $lines, 0)>;
let ImmArgs = [1] in
def buffer_prefetch : SDNode<"GCNISD::BUFFER_PREFETCH",
  SDTypeProfile<0, 3, [SDTCisVT<0, v4i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>,
  [SDNPHasChain, SDNPSideEffect]>;
def : Rewrite<Lower, (int_amdgcn_s_buffer_prefetch_data i128:$descriptor, timm:$offset, i32:$lines),
              (buffer_prefetch (bitconvert $descriptor), $offset, $lines)>;
def prefetch_offset : TImmLeaf<i32, [{ bits < 1 << 23 }]>;
def : Pat<(buffer_prefetch v4i32:$descriptor, prefetch_offset:$offset, i32:$lines),
          (S_BUFFER_PREFETCH_DATA $descriptor, $offset, $lines, 0)>;

// gfx12 signals a barrier and waits for it in two steps.
def int_amdgcn_s_barrier_signal : Effect<[], [llvm_i32_ty], [0]>;
def S_BARRIER_SIGNAL_IMM : SystemInst<(outs), (ins inline_imm:$src0)>, Encoded<SOP1, "S_BARRIER_SIGNAL">,
    Requires<[IsGFX12]> {
  let TSFlags = !or(traits.SALU, traits.BARRIER);
}
def : Pat<(int_amdgcn_s_barrier_signal timm:$barrier), (S_BARRIER_SIGNAL_IMM $barrier)>;
defvar WorkgroupBarrier = -1;
def : Rewrite<Lower, (int_amdgcn_s_barrier), (in_order (int_amdgcn_s_barrier_signal WorkgroupBarrier),
                                                       (int_amdgcn_s_barrier_wait WorkgroupBarrier))>,
      Requires<[IsGFX12]>;

// A wave has nothing to wait for if it is alone in its workgroup.
let AddedComplexity = 1 in
def : Rewrite<Lower, (int_amdgcn_s_barrier), (int_amdgcn_wave_barrier)>,
      Requires<[Predicate<"subtarget.is_one_wave">]>;

// A barrier's number is an inline constant, or else in M0.
def barrier_number : ImmLeaf<i32, [{ (-16..=64).contains(&imm) }]>;
multiclass OnBarrier<Intrinsic operator, dag results = (outs), list<Register> flags = []> {
  let Defs = flags, Predicates = [IsGFX12], TSFlags = !or(traits.SALU, traits.BARRIER, traits.MESSAGE) in {
    def _IMM : SystemInst<results, (ins inline_imm:$src0)>, Encoded<SOP1, NAME>;
    def _M0 : SystemInst<results, (ins)>, Encoded<SOP1OfM0, NAME> { let Uses = [M0]; }
  }
  def : Pat<(operator barrier_number:$barrier), (!cast<Instruction>(NAME # "_IMM") $barrier)>;
  def : Pat<(operator i32:$barrier), (!cast<Instruction>(NAME # "_M0") (in_reg M0, $barrier))>;
}
foreach name = ["barrier_join", "wakeup_barrier", "barrier_signal_var"] in
  def int_amdgcn_s_#name : Effect<[], [llvm_i32_ty], []>;
def int_amdgcn_s_get_barrier_state : Effect<[llvm_i32_ty], [llvm_i32_ty], []>;
def int_amdgcn_s_barrier_signal_isfirst : Effect<[llvm_i1_ty], [llvm_i32_ty], [0]>;
def int_amdgcn_s_barrier_signal_isfirst_var : Effect<[llvm_i1_ty], [llvm_i32_ty], []>;
def int_amdgcn_s_barrier_leave : Effect<[llvm_i1_ty], [], []>;
def int_amdgcn_s_barrier_init : Effect<[], [llvm_i32_ty, llvm_i32_ty], []>;
defm S_BARRIER_JOIN : OnBarrier<int_amdgcn_s_barrier_join>;
defm S_WAKEUP_BARRIER : OnBarrier<int_amdgcn_s_wakeup_barrier>;
defm S_GET_BARRIER_STATE : OnBarrier<int_amdgcn_s_get_barrier_state, (outs SReg_32:$sdst)>;
defm S_BARRIER_SIGNAL_ISFIRST : OnBarrier<int_amdgcn_s_barrier_signal_isfirst_var, (outs), [SCC]>;
def S_BARRIER_LEAVE : SystemInst<(outs), (ins)>, Requires<[IsGFX12]> { let Defs = [SCC]; }
let Uses = [M0], Predicates = [IsGFX12] in {
  def S_BARRIER_SIGNAL_M0 : SystemInst<(outs), (ins)>, Encoded<SOP1OfM0, "S_BARRIER_SIGNAL"> {
    let TSFlags = S_BARRIER_SIGNAL_IMM.TSFlags;
  }
  def S_BARRIER_INIT_IMM : SystemInst<(outs), (ins i32imm:$barrier)>;
  def S_BARRIER_INIT_M0 : SystemInst<(outs), (ins)>;
}
def : Pat<(int_amdgcn_s_barrier_signal_isfirst timm:$barrier),
          (S_BARRIER_SIGNAL_ISFIRST_IMM $barrier)>;
def : Pat<(int_amdgcn_s_barrier_signal_var i32:$barrier),
          (S_BARRIER_SIGNAL_M0 (in_reg M0, $barrier))>;
def : Pat<(int_amdgcn_s_barrier_leave), (S_BARRIER_LEAVE)>;
// The number of members is in the upper half of M0.
defvar members = (i32 (S_LSHL_B32 $count, (Const 16)));
def : Pat<(int_amdgcn_s_barrier_init barrier_number:$barrier, i32:$count),
          (S_BARRIER_INIT_IMM $barrier, (in_reg M0, members))>;
def : Pat<(int_amdgcn_s_barrier_init i32:$barrier, i32:$count),
          (S_BARRIER_INIT_M0 (in_reg M0, (i32 (S_OR_B32 $barrier, members))))>;

// RDNA 4's manual has no named barriers.
foreach call = [(int_amdgcn_s_barrier_init i32:$_barrier, i32:$_count), (int_amdgcn_s_barrier_join i32:$_barrier),
                (int_amdgcn_s_wakeup_barrier i32:$_barrier), (i1 (int_amdgcn_s_barrier_leave)),
                (i32 (int_amdgcn_s_get_barrier_state i32:$_barrier))] in
  def : Refuse<Lower, call, "the native back end has no named barriers; `--backend llc` has llc-19 finish the code">,
        Requires<[IsGFX12, Predicate<"!subtarget.llc_finishes">]>;

def int_amdgcn_s_sleep_var : Effect<[], [llvm_i32_ty], []>;
def S_SLEEP_VAR : SystemInst<(outs), (ins SSrc_32:$src0)>, Encoded<SOP1>, Requires<[IsGFX12]>;
def : Pat<(int_amdgcn_s_sleep_var i32:$duration), (S_SLEEP_VAR $duration)>;

def int_amdgcn_s_wait_event_export_ready : Effect<[], [], []>;
def S_WAIT_EVENT : SystemInst<(outs), (ins i16imm:$simm16)>, Control<SOPP<hex16>>, Requires<[IsGFX11Plus]>;
def : Pat<(int_amdgcn_s_wait_event_export_ready), (S_WAIT_EVENT 0)>, Requires<[IsGFX11]>;
def : Pat<(int_amdgcn_s_wait_event_export_ready), (S_WAIT_EVENT 2)>, Requires<[IsGFX12]>;

def int_amdgcn_s_get_waveid_in_workgroup : Effect<[llvm_i32_ty], [], []>;
def S_GET_WAVEID_IN_WORKGROUP : SystemInst<(outs SReg_32_XM0_XEXEC:$sdst), (ins)>,
    Requires<[IsGFX10, Lacks<"GFX10_3_INSTS">]>;
def : Pat<(int_amdgcn_s_get_waveid_in_workgroup), (S_GET_WAVEID_IN_WORKGROUP)>;

def int_amdgcn_pops_exiting_wave_id : Effect<[llvm_i32_ty], [], []>;
def S_MOV_B32_sideeffects : SystemInst<(outs SReg_32:$sdst), (ins unknown:$source)>;
def : Pat<(int_amdgcn_pops_exiting_wave_id), (S_MOV_B32_sideeffects (i32 SRC_POPS_EXITING_WAVE_ID))>,
      Requires<[IsGFX9Plus, IsBeforeGFX11]>;

// These invalidate the vector unit's first cache.
foreach command = [Command<"buffer_wbinvl1", [], [IsBeforeGFX10, Not<HasGFX940Insts>]>,
  Command<"buffer_wbinvl1_sc", [], [IsGFX6]>,
  Command<"buffer_wbinvl1_vol", [], [IsGFX7Plus, IsBeforeGFX10, Not<HasGFX940Insts>]>] in {
  defvar record = !toupper(command.Name);
  def int_amdgcn_#command.Name : Intrinsic<[]>;
  def record : VectorInst<(outs), (ins)>, Requires<command.Exists> { let hasSideEffects = true; }
  def : Pat<(!cast<Intrinsic>("int_amdgcn_" # command.Name)), (!cast<Instruction>(record))>;
}

// The registers that llvm.read_register and write_register can name. Both stay among the effects.
let MirName = "COPY", isPseudo = true in {
  def S_MOV_B32_read : SystemInst<(outs SReg_32:$sdst), (ins unknown:$source)>;
  def S_MOV_B64_read : SystemInst<(outs SReg_64:$sdst), (ins unknown:$source)>;
}
// It reads the register, which keeps the copy before it, and is no code.
let MirName = "WAVE_BARRIER", isPseudo = true in
def WAVE_BARRIER_written : SystemInst<(outs), (ins)>;

multiclass Readable<Register source, ValueType type, list<Predicate> exists = []> {
  defvar value = [!cast<LLVMType>("llvm_" # type # "_ty")];
  defvar effects = [IntrNoMem, IntrHasSideEffects];
  foreach read = ["llvm.read_register.", "llvm.read_volatile_register."] in
    def : Pat<(Intrinsic<value, [], effects, read # NAME>),
              (!cast<Instruction>("S_MOV_B" # type.Size # "_read") (type source))>, Requires<exists>;

  def write_#NAME : SDNode<"GCNISD::WRITE_" # !toupper(NAME), SDTypeProfile<0, 1, [SDTCisVT<0, type>]>,
                           SDNPsEffect>;
  defvar write = !cast<SDNode>("write_" # NAME);
  def : Rewrite<Lower, (Intrinsic<[], value, effects, "llvm.write_register." # NAME> $a),
                (write $a)>;
  def : Pat<(write $a), (WAVE_BARRIER_written (in_reg source, $a))>, Requires<exists>;
}
defm m0 : Readable<M0, i32>;
defm exec : Readable<EXEC, i64>;
defm exec_lo : Readable<EXEC_LO, i32>;
defm exec_hi : Readable<EXEC_HI, i32>;
defvar HasFlatScratchRegister = [Has<"FLAT">, IsBeforeGFX10];
defm flat_scratch : Readable<FLAT_SCR, i64, HasFlatScratchRegister>;
defm flat_scratch_lo : Readable<FLAT_SCR_LO, i32, HasFlatScratchRegister>;
defm flat_scratch_hi : Readable<FLAT_SCR_HI, i32, HasFlatScratchRegister>;

foreach name = ["s_sendmsg", "s_sendmsghalt"] in {
  defvar record = !toupper(name);
  def int_amdgcn_#name : Effect<[], [llvm_i32_ty, llvm_i32_ty], [0]>;
  def record : SystemInst<(outs), (ins i32imm:$simm16)>,
      Control<SOPP<Printed<i16, "syntax::message(subtarget, imm)">>, traits.MESSAGE> { let Uses = [EXEC, M0]; }
  def : Pat<(!cast<Intrinsic>("int_amdgcn_" # name) timm:$message, i32:$data),
            (!cast<Instruction>(record) $message, (in_reg M0, $data))>;
}

def int_amdgcn_s_sendmsg_rtn : Effect<[llvm_anyint_ty], [llvm_i32_ty], [0]>;
foreach type = [i32, i64] in {
  defvar record = "S_SENDMSG_RTN_B" # type.Size;
  def record : SystemInst<(outs RegsFor<type>.Scalar:$sdst), (ins i32imm:$src0)>, Encoded<SOP1Message>,
      Requires<[IsGFX11Plus]> {
    let TSFlags = !or(traits.SALU, traits.MESSAGE);
  }
  def : Pat<(type (int_amdgcn_s_sendmsg_rtn timm:$message)), (!cast<Instruction>(record) $message)>;
}

def int_amdgcn_s_ttracedata : Effect<[], [llvm_i32_ty], []>;
def S_TTRACEDATA : SystemInst<(outs), (ins)>, Control { let Uses = [M0]; }
def : Pat<(int_amdgcn_s_ttracedata i32:$data), (S_TTRACEDATA (in_reg M0, $data))>;

def as_short : SDNodeXForm<timm, [{ imm as i16 }]>;
def int_amdgcn_s_getreg : Effect<[llvm_i32_ty], [llvm_i32_ty], [0]>;
def int_amdgcn_s_setreg : Effect<[], [llvm_i32_ty, llvm_i32_ty], [0]>;
def : Pat<(int_amdgcn_s_getreg timm:$field), (S_GETREG_B32 $field)>;
def : Pat<(int_amdgcn_s_setreg timm:$field, i32:$value), (S_SETREG_B32 $value, (as_short $field))>;

def int_amdgcn_s_memtime : Effect<[llvm_i64_ty], [], []>;
def int_amdgcn_s_memrealtime : Effect<[llvm_i64_ty], [], []>;
foreach name = ["S_MEMTIME", "S_MEMREALTIME"] in
  def name : SystemInst<(outs SReg_64_XEXEC:$sdst), (ins)>, Encoded<SMEMAlone9>, Requires<[Has<name>]> {
    let TSFlags = traits.SMEM;
  }
foreach operator = [int_amdgcn_s_memtime, readcyclecounter] in
  def : Pat<(i64 (operator)), (S_MEMTIME)>;
foreach operator = [int_amdgcn_s_memrealtime, readsteadycounter] in
  def : Pat<(i64 (operator)), (S_MEMREALTIME)>;

// A field of a hardware register: its number, and its width less one from bit 11 on.
defvar ShaderCycles = !or(29, !shl(19, 11));
defvar GetRealTime = 0x83;
let Predicates = [IsGFX11] in
def : Pat<(i64 (readcyclecounter)),
          (REG_SEQUENCE SReg_64, (i32 (S_GETREG_B32 ShaderCycles)), sub0, (Const 0), sub1)>;
def GET_SHADERCYCLESHILO : SystemInst<(outs SReg_64:$sdst), (ins)>, Pseudo {
  let Defs = [SCC];
  let Predicates = [Has<"SHADER_CYCLES_HI_LO">];
}
def : Pat<(i64 (readcyclecounter)), (GET_SHADERCYCLESHILO)>;
def : Pat<(i64 (readsteadycounter)), (S_SENDMSG_RTN_B64 GetRealTime)>;
// The IR asks for 0 where there is no such counter.
def : Rewrite<Lower, (i64 (readsteadycounter)), (i64 0)>, Requires<[IsBeforeGFX8]>;

def int_amdgcn_s_getpc : Intrinsic<[llvm_i64_ty], [], [IntrNoMem]>;
def S_GETPC_B64_pseudo : ScalarInst<(outs SReg_64:$sdst), (ins)>;
def : Pat<(int_amdgcn_s_getpc), (S_GETPC_B64_pseudo)>;

//===- Traps ---------------------------------------------------------------------------------===//

def HasTrapHandler : Predicate<"subtarget.has_trap_handler()">;
def S_TRAP : SystemInst<(outs), (ins i16imm:$simm16)>, Control;
// llc makes a block for each of these.
def ENDPGM_TRAP : SystemInst<(outs), (ins)>, Pseudo;
def SIMULATED_TRAP : SystemInst<(outs), (ins)>, Pseudo;

def int_amdgcn_endpgm : Effect<[], [], []>;
def : Pat<(int_amdgcn_endpgm), (ENDPGM_TRAP)>;

defvar AbortReason = 2;
defvar BreakpointReason = 3;

let Predicates = [Not<HasTrapHandler>] in {
  def : Pat<(trap), (ENDPGM_TRAP)>;
  // With nothing to stop in, a breakpoint assembles to nothing.
  def : Pat<(debugtrap), (WAVE_BARRIER)>;
}
def : Pat<(debugtrap), (S_TRAP BreakpointReason)>, Requires<[HasTrapHandler]>;
def : Pat<(trap), (S_TRAP AbortReason)>,
      Requires<[HasTrapHandler, IsGFX9Plus, Lacks<"PRIV_ENABLED_TRAP2_NOP_BUG">]>;
def : Pat<(trap), (SIMULATED_TRAP)>, Requires<[HasTrapHandler, Has<"PRIV_ENABLED_TRAP2_NOP_BUG">]>;

// Before gfx9, the handler cannot find the queue by itself.
def SGPR0_SGPR1 : RegisterWithSubRegs<"", [SGPR0, SGPR1]> { let SubRegIndices = [sub0, sub1]; }
def trap_on_queue : SDNode<"GCNISD::TRAP", SDTypeProfile<0, 1, [SDTCisVT<0, i64>]>, SDNPsEffect>;
def : Rewrite<Lower, (trap), (trap_on_queue (int_amdgcn_queue_ptr))>,
      Requires<[HasTrapHandler, IsBeforeGFX9]>;
def : Pat<(trap_on_queue i64:$queue), (S_TRAP AbortReason, (in_reg SGPR0_SGPR1, $queue))>;
