// Casts between address spaces.
//
// A flat address of local or private memory has its aperture in the high half. The null pointer of
// those two spaces is -1, and that of the others is 0.

// The high half of the flat addresses of a space.
let ImmArgs = [0] in
def aperture : SDNode<"GCNISD::APERTURE", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>>;
def high_bits : SDNodeXForm<timm, [{ subtarget.address_high_bits }]>;

// Vectors of pointers are cut into lanes only by the legalizer.
foreach phase = [Lower, Legalize] in {
  def : Rewrite<phase, (i64 (addrspacecast i64:$a, timm, timm)), (i64 $a)>;
  def : Rewrite<phase, (i32 (addrspacecast i64:$a, timm, Constant32Space)), (lo $a)>;
  def : Rewrite<phase, (i64 (addrspacecast i32:$a, Constant32Space, timm:$to)),
                (pair $a, (high_bits $to))>;

  foreach space = [LocalSpace, PrivateSpace] in {
    def : Rewrite<phase, (i32 (addrspacecast i64:$a, FlatSpace, space)),
                  (select (i1 (setne $a, 0)), (lo $a), -1)>;
    def : Rewrite<phase, (i64 (addrspacecast i32:$a, space, FlatSpace)),
                  (select (i1 (setne $a, -1)), (pair $a, (aperture space)), 0)>;
  }
}
def : Rewrite<Lower, (i64 (addrspacecast (i32 frameindex:$a), PrivateSpace, FlatSpace)),
              (pair $a, (aperture PrivateSpace))>;

multiclass Aperture<int space, Register base> {
  def : Pat<(aperture space), (Hi (i64 (S_MOV_B64 (i64 base))))>, Requires<[Has<"APERTURE_REGS">]>;

  defvar name = "llvm.amdgcn.";
  defvar to_flat = Intrinsic<[llvm_i64_ty], [llvm_i32_ty], [IntrNoMem],
                             name # "addrspacecast.nonnull.p0.p" # space>;
  defvar from_flat = Intrinsic<[llvm_i32_ty], [llvm_i64_ty], [IntrNoMem],
                               name # "addrspacecast.nonnull.p" # space # ".p0">;
  defvar is_in = Intrinsic<[llvm_i1_ty], [llvm_i64_ty], [IntrNoMem], name # "is." # NAME>;
  def : Rewrite<Lower, (to_flat $a), (pair $a, (aperture space))>;
  def : Rewrite<Lower, (from_flat $a), (lo $a)>;
  def : Rewrite<Lower, (is_in $a), (seteq (hi $a), (aperture space))>;
}
defm shared : Aperture<LocalSpace, SRC_SHARED_BASE>;
defm private : Aperture<PrivateSpace, SRC_PRIVATE_BASE>;
