//! Machines of other shapes than 32 bits compute what the host does.

mod interpreter;

use isel_codegen::{Options, Session, Target};
use isel_runtime::MachineFunction;

/// Makes a target of the tables in this module. Its one argument is an address.
macro_rules! target {
    ($bits:literal, $register:ident, $class:ident, $actions:expr) => {
        use isel_codegen::Context;
        use isel_codegen::legalize::Actions;
        use isel_runtime::{NodeSpec, Refusal, Tables, Value, ValueType};

        pub struct Machine(Actions);
        impl Hooks for Machine {}
        impl isel_runtime::RegisterModel for Bound<Machine> {}

        pub fn target() -> Bound<Machine> {
            Bound(Machine($actions(&Bound(Machine(Actions::default())))))
        }

        impl isel_codegen::Target for Bound<Machine> {
            fn tables(&self) -> &'static Tables<'static> {
                &TABLES
            }
            fn default_triple(&self) -> &'static str {
                "toy"
            }
            fn data_layout(&self) -> &'static str {
                concat!("e-p:", $bits, ":", $bits)
            }
            fn cpu(&self) -> &str {
                "toy"
            }
            fn actions(&self) -> &Actions {
                &self.0.0
            }

            fn lower_arguments(
                &mut self,
                context: &mut Context<'_>,
            ) -> Result<Vec<Value>, Refusal> {
                let copy = context.machine.live_in(reg::$register, RegClass::$class);
                Ok(vec![context.dag.copy_from_reg(ValueType::int($bits), copy, false)])
            }

            fn lower_return(
                &mut self,
                context: &mut Context<'_>,
                _: &[Value],
            ) -> Result<(), Refusal> {
                context.chain =
                    context.dag.build(NodeSpec::new(node::ret, &[], &[]).chain(context.chain));
                Ok(())
            }
        }
    };
}

mod narrow {
    isel_macros::patterns!("narrow.td");
    target!(16, R16, Regs16, |it| Actions::stated(&TABLES, it).or_derived(&TABLES));
}

mod wide {
    isel_macros::patterns!("wide.td");
    target!(64, R64, Regs64, |it| Actions::stated(&TABLES, it).or_derived(&TABLES));
}

mod mixed {
    isel_macros::patterns!("mixed.td");
    target!(64, R64, Regs64, |_| Actions::for_integers(&TABLES));
}

#[cfg(has_llvm_headers)]
mod over_llvm {
    isel_macros::patterns!("over_llvm.td", include = ["/usr/include/llvm-19"]);
    target!(64, R64, Regs64, |it| Actions::stated(&TABLES, it).or_derived(&TABLES));
}

/// `body` makes `%r` of `%a` and `%b`, which are at the addresses 0 and 16. `%r` goes to 32.
fn select(target: impl Target, bits: u32, body: &str) -> Result<MachineFunction, String> {
    let source = format!(
        "define void @f(ptr %p) {{
        start:
          %q = getelementptr i8, ptr %p, i16 16
          %out = getelementptr i8, ptr %p, i16 32
          %a = load T, ptr %p, align 16
          %b = load T, ptr %q, align 16
          {body}
          store T %r, ptr %out, align 16
          ret void
        }}"
    );
    let source = source.replace('T', &format!("i{bits}"));
    let mut session = Session::new(target, &Options::new("toy"));
    let module = isel_codegen::llvm::read(&source, session.data_layout());
    let selected = module.and_then(|module| session.select(module));
    selected.map(|mut all| all.remove(0)).map_err(|error| format!("{error} in\n{source}"))
}

/// An integer of some width.
#[derive(Clone, Copy)]
struct Int(u128, u32);

impl Int {
    fn signed(self) -> i128 {
        (self.0 << (128 - self.1)) as i128 >> (128 - self.1)
    }
    fn most(self) -> u128 {
        u128::MAX >> (128 - self.1)
    }
}

/// The host's value, or nothing for poison.
type Host = fn(Int, Int) -> Option<u128>;

fn check<T: Target>(target: fn() -> T, widths: &[u32], cases: &[(&str, Host)]) {
    let mut random = fastrand::Rng::with_seed(1);
    for (&bits, (body, host)) in
        widths.iter().flat_map(|bits| cases.iter().map(move |case| (bits, case)))
    {
        let function = select(target(), bits, body).unwrap_or_else(|why| panic!("{why}"));
        let (mask, mut compared) = (Int(0, bits).most(), 0);
        for _ in 0..60 {
            let [a, b] = [(); 2].map(|()| {
                let all = [
                    random.u128(..),
                    random.u128(..u128::from(bits)),
                    mask,
                    mask / 2,
                    mask / 2 + 1,
                    0,
                ];
                Int(all[random.usize(..all.len())] & mask, bits)
            });
            let Some(wanted) = host(a, b) else { continue };
            let mut memory = [a.0, b.0, 0, 0].map(u128::to_le_bytes).concat();
            interpreter::run(&target().tables().description, &function, &mut memory);
            let got = u128::from_le_bytes(memory[32..48].try_into().unwrap());
            assert_eq!(
                got & mask,
                wanted & mask,
                "i{bits} {:#x}, {:#x}: {body}\n{function}",
                a.0,
                b.0
            );
            compared += 1;
        }
        assert!(compared > 0, "{body}");
    }
}

const ANY_WIDTH: &[(&str, Host)] = &[
    ("%r = add T %a, %b", |a, b| Some(a.0.wrapping_add(b.0))),
    ("%r = sub T %a, %b", |a, b| Some(a.0.wrapping_sub(b.0))),
    ("%r = mul T %a, %b", |a, b| Some(a.0.wrapping_mul(b.0))),
    ("%r = xor T %a, -3", |a, _| Some(a.0 ^ !2)),
    ("%r = shl T %a, %b", |a, b| (b.0 < a.1.into()).then(|| a.0 << b.0)),
    ("%r = lshr T %a, %b", |a, b| (b.0 < a.1.into()).then(|| a.0 >> b.0)),
    ("%r = ashr T %a, %b", |a, b| (b.0 < a.1.into()).then(|| (a.signed() >> b.0) as u128)),
    ("%r = ashr T %a, 5", |a, _| Some((a.signed() >> 5) as u128)),
    ("%c = icmp slt T %a, %b\n%r = sext i1 %c to T", |a, b| Some(u128::from(a.signed() < b.signed()).wrapping_neg())),
    ("%c = icmp uge T %a, %b\n%d = icmp ne T %a, 0\n%e = xor i1 %c, %d\n%r = select i1 %e, T %a, T %b", |a, b| {
        Some(if (a.0 >= b.0) != (a.0 != 0) { a.0 } else { b.0 })
    }),
    ("%r = call T @llvm.smax.T(T %a, T %b)", |a, b| Some(a.signed().max(b.signed()) as u128)),
    ("%r = call T @llvm.abs.T(T %a, i1 false)", |a, _| Some(a.signed().unsigned_abs())),
    ("%r = call T @llvm.uadd.sat.T(T %a, T %b)", |a, b| Some(a.0.saturating_add(b.0).min(a.most()))),
    ("%r = call T @llvm.ssub.sat.T(T %a, T %b)", |a, b| {
        let most = (a.most() / 2) as i128;
        Some(a.signed().saturating_sub(b.signed()).clamp(!most, most) as u128)
    }),
    ("%s = call {T, i1} @llvm.umul.with.overflow.T(T %a, T %b)\n%c = extractvalue {T, i1} %s, 1\n%r = zext i1 %c to T", |a, b| {
        Some(a.0.checked_mul(b.0).is_none_or(|it| it > a.most()).into())
    }),
    ("%r = call T @llvm.fshl.T(T %a, T %b, T 3)", |a, b| Some(a.0 << 3 | b.0 >> (a.1 - 3))),
    // A condition and a value pass between blocks, round a loop.
    ("%c = icmp ult T %a, %b\nbr label %loop\nloop:\n%n = phi i8 [3, %start], [%m, %loop]\n%s = phi T [%a, %start], [%t, %loop]
      %t = add T %s, %b\n%m = add i8 %n, -1\n%done = icmp eq i8 %m, 0\nbr i1 %done, label %end, label %loop\nend:
      %r = select i1 %c, T %t, T %s", |a, b| Some(a.0.wrapping_add(b.0.wrapping_mul(2 + u128::from(a.0 < b.0))))),
];

const DIVISIONS: &[(&str, Host)] = &[
    ("%r = udiv T %a, %b", |a, b| a.0.checked_div(b.0)),
    ("%r = urem T %a, %b", |a, b| a.0.checked_rem(b.0)),
];
const SIGNED_DIVISIONS: &[(&str, Host)] = &[
    ("%r = sdiv T %a, %b", |a, b| Some(a.signed().checked_div(b.signed())? as u128)),
    ("%r = srem T %a, %b", |a, b| Some(a.signed().checked_rem(b.signed())? as u128)),
];

/// Their parts have types of their own.
const OF_64_BITS: &[(&str, Host)] = &[
    ("%t = trunc T %a to i8\nstore i8 %t, ptr %q\n%r = load T, ptr %q", |a, b| Some(b.0 & !0xff | a.0 & 0xff)),
    ("%t = load i8, ptr %q\n%r = sext i8 %t to T", |_, b| Some(b.0 as i8 as u128)),
    ("call void @llvm.memcpy.p0.p0.i16(ptr align 8 %q, ptr align 8 %p, i16 7, i1 false)\n%r = load T, ptr %q", |a, b| {
        Some(b.0 >> 56 << 56 | a.0 & u128::from(u64::MAX >> 8))
    }),
    ("%t = trunc T %a to i8\ncall void @llvm.memset.p0.i16(ptr align 8 %q, i8 %t, i16 8, i1 false)
      %r = load T, ptr %q\ncall void @llvm.lifetime.end.p0(i64 8, ptr %q)", |a, _| Some((a.0 & 0xff) * 0x0101_0101_0101_0101)),
    ("%v = bitcast T %a to <4 x i16>\n%w = add <4 x i16> %v, <i16 1, i16 0, i16 0, i16 0>\n%r = bitcast <4 x i16> %w to T", |a, _| {
        Some(a.0 & !0xffff | (a.0 + 1) & 0xffff)
    }),
];

fn check_all<T: Target>(target: fn() -> T, word: u32) {
    let widths = [8, 16, 24, 32, 64, 128];
    check(target, &widths, ANY_WIDTH);
    check(target, &[64], OF_64_BITS);
    let held: Vec<_> = widths.into_iter().filter(|&bits| bits <= word).collect();
    check(target, &held, DIVISIONS);
    check(target, &held, SIGNED_DIVISIONS);
}

fn names(target: impl Target, bits: u32, body: &str) -> Vec<&'static str> {
    let description = &target.tables().description;
    let function = select(target, bits, body).unwrap();
    function.instructions().map(|it| description.instruction(it.opcode).name).collect()
}

#[test]
fn a_machine_of_16_bits() {
    check_all(narrow::target, 16);
}

#[test]
fn a_machine_of_64_bits() {
    check_all(wide::target, 64);
}

#[test]
fn a_machine_of_two_sizes() {
    check_all(mixed::target, 64);
}

#[test]
fn a_legal_integer_is_loaded_whole() {
    for names in [
        names(wide::target(), 64, "%r = shl T %a, %b"),
        names(mixed::target(), 64, "%r = add T %a, %b"),
    ] {
        assert_eq!(
            names.iter().filter(|it| it.starts_with("LOAD")).collect::<Vec<_>>(),
            [&"LOAD64_64"; 2]
        );
        assert!(!names.contains(&"AND_64"), "{names:?}");
    }
}

#[test]
fn a_carry_stays_in_its_register() {
    let names = names(narrow::target(), 64, "%r = add T %a, %b");
    assert_eq!(names.iter().filter(|&&it| it == "ADDC").count(), 3);
    assert!(!names[1..].contains(&"COPY") && !names.contains(&"AND_16"), "{names:?}");
}

#[test]
#[cfg_attr(not(any(has_llvm_headers, in_ci)), ignore = "LLVM 19's headers are not installed")]
fn a_machine_over_llvms_prelude() {
    #[cfg(not(has_llvm_headers))]
    panic!("LLVM 19's headers are not installed");
    #[cfg(has_llvm_headers)]
    {
        check_all(over_llvm::target, 64);
        let swap: Host = |a, _| Some(a.0.swap_bytes() >> (128 - a.1));
        check(over_llvm::target, &[16, 32, 64, 128], &[("%r = call T @llvm.bswap.T(T %a)", swap)]);
        let why =
            select(over_llvm::target(), 64, "%r = call T @llvm.bitreverse.T(T %a)").unwrap_err();
        assert!(why.contains("this machine cannot reverse bits"), "{why}");
    }
}
