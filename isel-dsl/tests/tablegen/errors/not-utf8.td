// Saved as Latin-1: café is harmless here, /* and é here */
#ifdef NEVER
def Skipped { string s = "é"; }
#endif
def A { bit same = !eq("café", "cafè"); }
def B { code c = [{ 'é' }]; }
def C { int unset = é; }
include "é.td"
