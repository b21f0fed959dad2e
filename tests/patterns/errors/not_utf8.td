include "machine.td"

def : Refuse<Lower, (abs i32:$a), "désolé">;
