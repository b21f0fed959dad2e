#endif
#ifdef
#else extra
#else
#endif
include "absent.td"
#ifndef GUARD
def A;