/* Uses the library as a C program does. Any output is a failure. */
#include <amdgpu_isel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(test) ((test) ? (void)0 : (printf("line %d: %s\n", __LINE__, #test), exit(1)))

static const char KERNEL[] = "@shared = addrspace(3) global [8 x i32] poison\n"
                             "define amdgpu_kernel void @k(i32 %x) {\n"
                             "  store volatile i32 %x, ptr addrspace(3) @shared\n"
                             "  ret void\n"
                             "}\n";

static void fails(amdgpu_isel_session *session, const char *ir, int format, int status, const char *words) {
  const amdgpu_isel_result *result = amdgpu_isel_compile(session, ir, ir ? strlen(ir) : 0, format);
  CHECK(result->status == status);
  CHECK(strstr(result->message, words) != NULL);
  CHECK(result->size == 0 && result->kernel_count == 0);
}

int main(void) {
  amdgpu_isel_session *session = amdgpu_isel_session_new("gfx1100", "+wavefrontsize64");
  fails(session, "\ndefine \xff", AMDGPU_ISEL_HSACO, AMDGPU_ISEL_BAD_IR, ":2:");
  fails(session, "define amdgpu_ps void @s() { ret void }", AMDGPU_ISEL_HSACO, AMDGPU_ISEL_UNSUPPORTED, "`@s`");
  fails(session, KERNEL, 9, AMDGPU_ISEL_BAD_ARGUMENT, "9 is no format");
  fails(session, NULL, AMDGPU_ISEL_HSACO, AMDGPU_ISEL_BAD_ARGUMENT, "NULL");
  fails(NULL, KERNEL, AMDGPU_ISEL_HSACO, AMDGPU_ISEL_BAD_ARGUMENT, "NULL");

  const amdgpu_isel_result *result = amdgpu_isel_compile(session, KERNEL, strlen(KERNEL), AMDGPU_ISEL_HSACO);
  CHECK(result->status == AMDGPU_ISEL_OK && result->message[0] == 0);
  CHECK(result->size > 64 && memcmp(result->bytes, "\177ELF", 4) == 0);
  CHECK(result->kernel_count == 1 && strcmp(result->kernels->name, "k") == 0);
  CHECK(result->kernels->vgprs > 0 && result->kernels->sgprs > 0 && result->kernels->argument_bytes >= 4);
  CHECK(result->kernels->lds_bytes == 32 && result->kernels->wave_size == 64);
  CHECK(result->kernels->scratch_bytes == 0 && !result->kernels->has_dynamic_stack);
  amdgpu_isel_session_free(session);

  session = amdgpu_isel_session_new("gfx110", NULL);
  fails(session, KERNEL, AMDGPU_ISEL_HSACO, AMDGPU_ISEL_BAD_ARGUMENT, "gfx110");
  amdgpu_isel_session_free(session);
  amdgpu_isel_session_free(NULL);
  return 0;
}
