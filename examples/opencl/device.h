// The few built-in functions that these kernels need, so that they link without a device library.

static inline uint local_id(uint axis) {
  return axis == 0 ? __builtin_amdgcn_workitem_id_x() : __builtin_amdgcn_workitem_id_y();
}

static inline uint group_id(uint axis) {
  return axis == 0 ? __builtin_amdgcn_workgroup_id_x() : __builtin_amdgcn_workgroup_id_y();
}

static inline uint group_size(void) { return __builtin_amdgcn_workgroup_size_x(); }

static inline uint global_id(void) { return group_id(0) * group_size() + local_id(0); }

static inline void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
