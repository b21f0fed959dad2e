"""Uses the library through the tinygrad example, from several threads. Any output is a failure."""

from concurrent.futures import ThreadPoolExecutor

from isel_compiler import Compiler

KERNEL = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n store i32 7, ptr addrspace(1) %p\n ret void\n}"

compiler = Compiler("gfx1201")
try:
    compiler.compile(KERNEL.replace("store", "stoer"))
    raise AssertionError("bad IR is taken")
except RuntimeError as error:
    assert "stoer" in str(error) and ":2:" in str(error), error
code = compiler.compile(KERNEL)
assert code.startswith(b"\x7fELF") and b"k.kd" in code
with ThreadPoolExecutor(4) as pool:
    assert set(pool.map(lambda _: Compiler("gfx1201").compile(KERNEL), range(8))) == {code}
