// Each thread scales one value, and prints it if it has become too large.
// These declarations stand in for HIP's headers, so that only the device libraries are needed.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
extern "C" __device__ int printf(const char *format, ...);

extern "C" __global__ void report(float *values, float *total, unsigned count, float limit) {
  unsigned index = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() +
                   __builtin_amdgcn_workitem_id_x();
  if (index >= count)
    return;
  float scaled = __builtin_expf(values[index]);
  values[index] = scaled;
  __hip_atomic_fetch_add(total, scaled, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  if (scaled > limit)
    printf("value %u is %f\n", index, scaled);
}
