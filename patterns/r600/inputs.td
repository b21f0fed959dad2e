// What a kernel is told about its launch.

class Input : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>;

foreach axis = 0...2 in {
  defvar letter = !tolower(Channels[axis]);

  // These arrive in registers.
  def int_r600_read_tidig_#letter : Input;
  def int_r600_read_tgid_#letter : Input;
  foreach pair = [["workitem", "tidig"], ["workgroup", "tgid"]] in {
    def int_amdgcn_#pair[0]#_id_#letter : Input;
    def : Rewrite<Lower, (!cast<Input>("int_amdgcn_" # pair[0] # "_id_" # letter)),
                  (!cast<Input>("int_r600_read_" # pair[1] # "_" # letter))>;
  }

  // These are the nine words before the arguments.
  defvar sizes = ["ngroups", "global_size", "local_size"];
  foreach kind = !range(sizes) in {
    defvar name = "int_r600_read_" # sizes[kind] # "_" # letter;
    def ""#name : Input;
    def : Rewrite<Lower, (!cast<Input>(name)), (parameter_word !add(!mul(kind, 12), !mul(axis, 4)))>;
  }
}

// The address of what follows the arguments.
def int_r600_implicitarg_ptr : Input;
