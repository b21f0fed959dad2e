// Conditions on the subtarget.

def : Subtarget<"Subtarget">;

def IsR600 : Predicate<"subtarget.generation == Generation::R600">;
def IsR700Plus : Predicate<"subtarget.generation >= Generation::R700">;
def IsBeforeEvergreen : Predicate<"subtarget.generation < Generation::Evergreen">;
def IsEvergreen : Predicate<"subtarget.generation == Generation::Evergreen">;
def IsEvergreenPlus : Predicate<"subtarget.generation >= Generation::Evergreen">;
def IsCayman : Predicate<"subtarget.generation == Generation::Cayman">;
def HasFMA : Predicate<"subtarget.has_fma">;
def LacksFMA : Predicate<"!subtarget.has_fma">;

// The CPUs that share an encoding, and what it adds to an instruction's name.
class Family<string suffix, Predicate condition> {
  string Suffix = suffix;
  Predicate Condition = condition;
}

def OldFamily : Family<"_r600", IsBeforeEvergreen>;
def NewFamily : Family<"_eg", IsEvergreenPlus>;
def EvergreenFamily : Family<"_eg", IsEvergreen>;
def CaymanFamily : Family<"_cm", IsCayman>;

defvar Families = [OldFamily, NewFamily];
// Cayman has no transcendental unit, and spreads such an instruction over the other four.
defvar TranscendentalFamilies = [OldFamily, EvergreenFamily, CaymanFamily];
