/* nested /* comment */ */
#define A
#ifdef A
def Taken;
#ifndef A
no "syntax [{ here
#else // comment
def 3dName { string Paste = "a"
  #"b"; }
#endif
#else
def Skipped;
#endif