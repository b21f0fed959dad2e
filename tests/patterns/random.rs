//! Random pattern sets, each held to the plain matcher on DAGs made from it.

use fastrand::Rng;
use isel_dsl::source::{Input, Options};

use crate::differential::compare;

const HEADER: &str = r##"
include "isel/prelude.td"
def R0 : Register;
def Narrow : RegisterClass<"", [i32, i1], 32, (add R0)>;
def Wide : RegisterClass<"", [i64], 64, (add R0)>;
foreach count = 0...8 in foreach effects = 0...1 in {
  defvar inputs = !dag(ins, !listsplat(unknown, count), !foreach(n, !range(count), "x"#n));
  let InOperandList = inputs, mayLoad = effects, mayStore = effects, hasSideEffects = effects in {
    def Ii32_#count#_#effects : Instruction { let OutOperandList = (outs Narrow:$d); }
    def Ii64_#count#_#effects : Instruction { let OutOperandList = (outs Wide:$d); }
    def Inone_#count#_#effects : Instruction;
  }
}
foreach n = 0...2 in def P#n : Predicate<"p"#n#"()">;
foreach type = [i32, i64] in {
  def small_#type : ImmLeaf<type, [{ imm < 16 }]>;
  def split_#type : ComplexPattern<type, 2, "split", [add]>;
  def near_#type : ComplexPattern<type, 1, "near", [], [SDNPWantParent, SDNPWantRoot]>;
}
def odd_add : PatFrag<(ops node:$a, node:$b), (add $a, $b), [{ odd(node) }]>;
def odd_sub : PatFrag<(ops node:$a, node:$b), (sub $a, $b), [{ odd(operands[1]) }]> {
  let PredicateCodeUsesOperands = true;
}
def sole_mul : PatFrag<(ops node:$a, node:$b), (mul $a, $b)> { let HasOneUse = true; }
def load_far : LoadPatFrag<load> { let AddressSpaces = [1, 4]; }
def load_aligned : LoadPatFrag<load> { let MinAlignment = 4; }
"##;

struct Source<'a> {
    rng: &'a mut Rng,
    /// Each name that the result may use, with its type; none for what a complex pattern yields.
    names: Vec<(String, Option<&'static str>)>,
    has_effects: bool,
}

impl Source<'_> {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn name(&mut self, ty: Option<&'static str>) -> String {
        self.names.push((format!("$n{}", self.names.len()), ty));
        self.names[self.names.len() - 1].0.clone()
    }

    fn leaf(&mut self, ty: &'static str) -> String {
        let earlier =
            self.names.iter().find(|(_, its)| *its == Some(ty)).map(|(name, _)| name.clone());
        match (self.rng.u32(..12), earlier) {
            (0 | 1, _) => format!("({ty} {})", self.pick(&[0i64, 1, -1, 255, 0x8000_0000])),
            (2, _) => format!("({ty} imm)"),
            (3, _) => format!("small_{ty}"),
            (4, _) => format!("(split_{ty} {ty}:{}, {ty}:{})", self.name(None), self.name(None)),
            (5, _) => format!("(near_{ty} {ty}:{})", self.name(None)),
            (6, Some(name)) => format!("{ty}:{name}"),
            _ => format!("{ty}:{}", self.name(Some(ty))),
        }
    }

    fn value(&mut self, ty: &'static str, depth: u32) -> String {
        if depth == 0 || self.rng.bool() { self.leaf(ty) } else { self.node(ty, depth - 1, false) }
    }

    fn node(&mut self, ty: &'static str, depth: u32, is_root: bool) -> String {
        let other = self.pick(&["i32", "i64"]);
        let tree = match self.rng.u32(..12) {
            0..3 => {
                self.has_effects = true;
                let load = self.pick(&[
                    "load",
                    "load",
                    "load_far",
                    "load_aligned",
                    "zextloadi8",
                    "sextloadi8",
                    "extloadi16",
                ]);
                format!("({load} {})", self.value(other, depth))
            }
            3 => format!("(shl {}, {})", self.value(ty, depth), self.value(other, depth)),
            4 if ty == "i32" => format!("(trunc {})", self.value("i64", depth)),
            4 => format!("({} {})", self.pick(&["zext", "zanyext"]), self.value("i32", depth)),
            5 => format!("(sext_inreg {}, {})", self.value(ty, depth), self.pick(&["i8", "i16"])),
            6 => {
                let compare = self.pick(&["seteq", "setne", "setult"]);
                format!("({compare} {}, {})", self.value(other, depth), self.value(other, depth))
            }
            7 if !is_root => format!(
                "(result {}, (udivrem {}, {}))",
                self.rng.u32(..2),
                self.value(ty, depth),
                self.value(ty, depth)
            ),
            _ => {
                let operator = self.pick(&["add", "add", "sub", "odd_add", "odd_sub", "sole_mul"]);
                format!("({operator} {}, {})", self.value(ty, depth), self.value(ty, depth))
            }
        };
        format!("({ty} {tree})")
    }
}

fn pattern(rng: &mut Rng) -> String {
    let mut source = Source { rng, names: Vec::new(), has_effects: false };
    let (mut ty, depth) = (source.pick(&["i32", "i32", "i64"]), source.rng.u32(..3));
    let mut tree = source.node(ty, depth, true);
    if source.rng.u32(..6) == 0 {
        tree = format!("(store {tree}, {})", source.leaf("i64"));
        (ty, source.has_effects) = ("none", true);
    }
    let Source { rng, mut names, has_effects } = source;
    rng.shuffle(&mut names);
    let of_its_type = names.iter().find(|(_, its)| *its == Some(ty)).map(|(name, _)| name);
    let record = match (rng.u32(..8), of_its_type) {
        (0, _) => format!("Refuse<Combine, {tree}, \"refusal {}\">", rng.u16(..)),
        (1 | 2, Some(name)) => format!("Rewrite<Combine, {tree}, (xor {name}, {})>", rng.i8(..)),
        _ if names.len() > 8 => return String::new(),
        _ => {
            let operands: Vec<_> = names.iter().map(|(name, _)| &**name).collect();
            format!(
                "Pat<{tree}, (I{ty}_{}_{} {})>",
                names.len(),
                u8::from(has_effects),
                operands.join(", ")
            )
        }
    };
    let predicates = ["", "", "P0", "P1", "P0, P2"][rng.usize(..5)];
    format!(
        "let Predicates = [{predicates}]<Predicate>, AddedComplexity = {} in def : {record};\n",
        rng.i32(-2..=2).pow(3)
    )
}

#[test]
fn tables_agree_with_the_plain_matcher() {
    let (mut dags, mut matched) = (0, 0);
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let patterns: String = (0..rng.usize(1..100)).map(|_| pattern(&mut rng)).collect();
        let input = Input::Text { name: "random.td".into(), text: format!("{HEADER}{patterns}") };
        let tally = compare(&input, &Options::default(), 8)
            .unwrap_or_else(|why| panic!("seed {seed}:\n{patterns}\n{why}"));
        assert!(tally.winners * 2 >= tally.patterns, "most patterns should win somewhere");
        (dags, matched) = (dags + tally.dags, matched + tally.matched);
    }
    assert!(matched * 4 > dags && matched * 10 < dags * 9, "{matched} of {dags} DAGs matched");
}
