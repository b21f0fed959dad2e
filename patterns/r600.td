// AMD's VLIW GPUs, from R600 to Cayman.

include "isel/prelude.td"

include "r600/cpus.td"
include "r600/predicates.td"
include "r600/registers.td"
include "r600/formats.td"
include "r600/legalization.td"
include "gpu/combine.td"
include "r600/alu.td"
include "r600/constants.td"
include "r600/vectors.td"
include "r600/bitwise.td"
include "r600/integer.td"
include "r600/compare.td"
include "r600/float.td"
include "r600/transcendental.td"
include "r600/convert.td"
include "r600/divide.td"
include "r600/control.td"
include "r600/texture.td"
include "r600/export.td"
include "r600/memory.td"
include "r600/constant_buffer.td"
include "r600/global.td"
include "r600/lds.td"
include "r600/private.td"
include "r600/inputs.td"

#ifdef ISEL_VERIFY
include "r600/meanings.td"
#endif
