include "in-include.inc"
