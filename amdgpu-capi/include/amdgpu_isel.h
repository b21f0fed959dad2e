/* Compiles LLVM IR text for AMD GPUs, with no LLVM. No function here prints, exits or unwinds. */
#ifndef AMDGPU_ISEL_H
#define AMDGPU_ISEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  AMDGPU_ISEL_OK = 0,
  /* The text is not valid IR. */
  AMDGPU_ISEL_BAD_IR = 1,
  /* The IR is valid, but has something that cannot be compiled. */
  AMDGPU_ISEL_UNSUPPORTED = 2,
  /* A CPU, a feature or another argument is wrong. */
  AMDGPU_ISEL_BAD_ARGUMENT = 3,
  /* A bug in the compiler. The session stays usable. */
  AMDGPU_ISEL_INTERNAL = 4
};

enum { AMDGPU_ISEL_HSACO = 0, AMDGPU_ISEL_OBJECT = 1, AMDGPU_ISEL_ASSEMBLY = 2 };

/* What a launch must know of a kernel. The counts include all that it may call. */
typedef struct amdgpu_isel_kernel {
  const char *name;
  uint32_t vgprs;
  uint32_t sgprs;
  /* Of each workgroup, without any that the launch adds. */
  uint32_t lds_bytes;
  /* Of each lane. */
  uint32_t scratch_bytes;
  /* Not 0 if recursion, an unknown function or a variable alloca may need more scratch. */
  uint32_t has_dynamic_stack;
  /* With the hidden arguments. */
  uint32_t argument_bytes;
  uint32_t wave_size;
} amdgpu_isel_kernel;

typedef struct amdgpu_isel_result {
  int32_t status;
  /* The errors with their lines or, with AMDGPU_ISEL_OK, any warnings. It is never NULL. */
  const char *message;
  const uint8_t *bytes;
  size_t size;
  const amdgpu_isel_kernel *kernels;
  size_t kernel_count;
} amdgpu_isel_result;

/* A session keeps its tables between compiles. One thread at a time may use it. */
typedef struct amdgpu_isel_session amdgpu_isel_session;

/* `cpu` is a name such as "gfx1100". `features` is NULL or a list such as "+cumode,+wavefrontsize64".
 * The result is never NULL: each compile reports what is wrong with them. */
amdgpu_isel_session *amdgpu_isel_session_new(const char *cpu, const char *features);

/* The result and all that it points to last until the session's next compile, or its end. */
const amdgpu_isel_result *amdgpu_isel_compile(amdgpu_isel_session *session, const char *ir, size_t size,
                                              int32_t format);

/* NULL is allowed. */
void amdgpu_isel_session_free(amdgpu_isel_session *session);

#ifdef __cplusplus
}
#endif

#endif
