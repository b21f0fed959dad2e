// Intersecting a ray with a node of a bounding volume hierarchy.

// The node's address, the ray's length, origin, direction and inverse direction, and a descriptor.
def int_amdgcn_image_bvh_intersect_ray : Intrinsic<[llvm_v4i32_ty],
  [llvm_anyint_ty, llvm_float_ty, llvm_v3f32_ty, llvm_anyvector_ty, LLVMMatchType<1>, llvm_v4i32_ty],
  [IntrReadMem], "", [SDNPMemOperand]>;

// Lane<f32, "v", 2>.Tree is (f32 (extractelt $v, (i32 2))), and Dwords<"v">.All has lanes 0 to 2 of
// that kind, each as (i32 (bitconvert lane)).
class Lane<ValueType type, string vector, int index> {
  dag Tree = (type !con(!dag(extractelt, [?]<ValueType>, [vector]), (extractelt (i32 index))));
}
class Dwords<string vector> {
  dag All = !dag(ops, !foreach(index, !range(3), (i32 (bitconvert Lane<f32, vector, index>.Tree))), ?);
}
class Halves<string low, int low_index, string high, int high_index> {
  dag Dword = (i32 (bitconvert (v2f16 (build_vector Lane<f16, low, low_index>.Tree,
                                                    Lane<f16, high, high_index>.Tree))));
}

class RayInst<dag address> : VectorInst<(outs VReg_128:$vdata), !con(address, (ins SGPR_128:$rsrc, i32imm:$a16))> {
  let mayLoad = true;
  let TSFlags = !or(traits.IMAGE, traits.RAY, traits.NSA);
}

class RayNode<string name, int operands> : SDNode<"GCNISD::" # name,
  SDTypeProfile<1, operands, [SDTCisVT<0, v4i32>]>, SDNPsLoad>;

multiclass RayIntersection<ValueType pointer, bit halves> {
  defvar direction = !if(halves, v3f16, v3f32);
  defvar call = (int_amdgcn_image_bvh_intersect_ray pointer:$node, f32:$length, v3f32:$origin,
    direction:$direction, direction:$inverse, v4i32:$rsrc);

  // gfx10 takes a list of dwords.
  defvar dwords = !con(
    !if(!eq(pointer, i64), (ops (i32 (lo $node)), (i32 (hi $node))), (ops $node)),
    (ops (i32 (bitconvert $length))), Dwords<"origin">.All,
    !if(halves, (ops Halves<"direction", 0, "direction", 1>.Dword, Halves<"direction", 2, "inverse", 0>.Dword,
                     Halves<"inverse", 1, "inverse", 2>.Dword),
        !con(Dwords<"direction">.All, Dwords<"inverse">.All)));
  defvar count = !size(dwords);
  def _listed : RayNode<NAME # "_LISTED", 2>;
  defvar listed = !cast<SDNode>(NAME # "_listed");
  def : Rewrite<Lower, call, (listed (DwordTypes<count>.Int !setdagop(dwords, image_address)), $rsrc)>,
        Requires<[IsGFX10, Has<"GFX10_A_ENCODING">]>;
  foreach separate = [false, true] in {
    defvar address = ImageAddress<count, !if(separate, count, 1)>;
    defvar opcode = NAME # !if(separate, "_nsa_gfx10", "_sa_gfx10");
    def ""#opcode : RayInst<address.Operands>,
        Requires<[IsGFX10, Has<"GFX10_A_ENCODING">]
                   # !if(separate, [HasNSA, Has<"GFX10_3_INSTS">], []<Predicate>)>;
    def : Pat<!setdagop(!con(address.Source, (ops v4i32:$rsrc)), listed),
      !setdagop(!con(address.Inputs, (ops $rsrc, !if(halves, 1, 0))), !cast<Instruction>(opcode))>;
  }

  // Later ones take each part whole. Half directions pair up with their inverses, lane by lane.
  def _paired : RayNode<NAME # "_PAIRED", 5>;
  defvar paired = !cast<SDNode>(NAME # "_paired");
  if halves then
    def : Rewrite<Lower, call, (paired $node, $length, $origin,
      (v3i32 !dag(build_vector, !foreach(index, !range(3), Halves<"direction", index, "inverse", index>.Dword), ?)),
      $rsrc)>, Requires<[IsGFX11Plus]>;
  foreach is_gfx12 = [false, true] in {
    defvar opcode = NAME # !if(is_gfx12, "_gfx12", "_nsa_gfx11");
    def ""#opcode : RayInst<!con(
      (ins RegsFor<pointer>.Vector:$vaddr0, VGPR_32:$vaddr1, VReg_96:$vaddr2, VReg_96:$vaddr3),
      !if(halves, (ins), (ins VReg_96:$vaddr4)))>, Encoded<!if(is_gfx12, Ray12, Ray11), !subst("_a16", "", NAME)>,
        Requires<[!if(is_gfx12, IsGFX12Plus, IsGFX11)]>;
    defvar instruction = !cast<Instruction>(opcode);
    if halves then
      def : Pat<(paired pointer:$node, f32:$length, v3f32:$origin, v3i32:$both, v4i32:$rsrc),
                (instruction $node, $length, $origin, $both, $rsrc, 1)>;
    else
      def : Pat<call, (instruction $node, $length, $origin, $direction, $inverse, $rsrc, 0)>;
  }
}

defm IMAGE_BVH_INTERSECT_RAY : RayIntersection<i32, false>;
defm IMAGE_BVH_INTERSECT_RAY_a16 : RayIntersection<i32, true>;
defm IMAGE_BVH64_INTERSECT_RAY : RayIntersection<i64, false>;
defm IMAGE_BVH64_INTERSECT_RAY_a16 : RayIntersection<i64, true>;
