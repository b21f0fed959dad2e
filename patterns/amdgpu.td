// AMD's GCN and RDNA GPUs, from gfx600 to gfx1201.

include "isel/prelude.td"

include "amdgpu/predicates.td"
include "amdgpu/registers.td"
include "amdgpu/formats.td"
