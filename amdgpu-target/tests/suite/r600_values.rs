//! Holds the code selected for R600 to the values that its IR asks for.

use crate::r600_machine::{Shader, buffer_word};
use libtest_mimic::{Failed, Trial};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::BFloat;

#[rustfmt::skip]
const INTEGERS: &[u64] = &[
    0, 1, 2, 7, 31, 32, 45, 0xff_ffff, 0x100_0001, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff,
    0x1_0000_0000, 0x1_0000_0101, 0x1234_5678_9abc_def1, 0x8000_0080_0000_0001, 1 << 63,
    0xffff_fff3_0000_0005, u64::MAX - 2, u64::MAX,
];

#[rustfmt::skip]
const FLOATS: &[f32] = &[
    0.0, -0.0, 0.499_999_97, 0.5, 1.0, -1.0, -2.5, 3.5, 37.25, -80.125, 8_388_609.0, 5e9, -7e17,
    f32::INFINITY, f32::NEG_INFINITY, f32::NAN,
];

/// The result for two arguments, unless it is undefined.
type Model = Box<dyn Fn(u64, u64) -> Option<u64>>;

/// Code that makes `%r` from `%a` and `%b`.
struct Case {
    argument: &'static str,
    result: &'static str,
    code: String,
    model: Model,
    /// By how many units in the last place a float may be off.
    tolerance: u64,
}

fn case(
    argument: &'static str,
    result: &'static str,
    code: &str,
    model: impl Fn(u64, u64) -> Option<u64> + 'static,
) -> Case {
    Case { argument, result, code: code.to_owned(), model: Box::new(model), tolerance: 0 }
}

fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

fn of_floats(code: &str, model: impl Fn(f32, f32) -> f32 + 'static) -> Case {
    case("float", "float", code, move |a, b| Some(model(float(a), float(b)).to_bits().into()))
}

fn width(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(32)
}

impl Case {
    fn shader(&self) -> String {
        let (argument, result, code) = (self.argument, self.result, &self.code);
        let [from, to] = [argument, result].map(|ty| format!("<{} x {ty}>", 64 / width(ty)));
        format!(
            "define amdgpu_ps void @f(<4 x i32> inreg %in) {{
               %in.a = shufflevector <4 x i32> %in, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
               %in.b = shufflevector <4 x i32> %in, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
               %all.a = bitcast <2 x i32> %in.a to {from}
               %all.b = bitcast <2 x i32> %in.b to {from}
               %a = extractelement {from} %all.a, i32 0
               %b = extractelement {from} %all.b, i32 0
               {code}
               %all.r = insertelement {to} zeroinitializer, {result} %r, i32 0
               %two = bitcast {to} %all.r to <2 x float>
               %four = shufflevector <2 x float> %two, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 2>
               call void @llvm.r600.store.swizzle(<4 x float> %four, i32 0, i32 0)
               ret void
             }}"
        )
    }

    fn check(&self, cpu: &str) -> Result<(), Failed> {
        let mir = amdgpu_target::select(&self.shader(), &amdgpu_target::Options::new(cpu))?;
        let shader = Shader::parse(&mir);
        let low_bits = |ty, bits: u64| bits & u64::MAX >> (64 - width(ty));
        let samples: Vec<u64> = match self.argument {
            "float" => FLOATS.iter().map(|number| number.to_bits().into()).collect(),
            _ => INTEGERS.to_vec(),
        };
        let seconds = if self.code.contains("%b") { &samples[..] } else { &[0] };
        for (&a, &b) in samples.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            let [left, right] = [a, b].map(|bits| low_bits(self.argument, bits));
            let Some(expected) = (self.model)(left, right) else { continue };
            let expected = low_bits(self.result, expected);
            let [low, high, ..] = shader.run([a, a >> 32, b, b >> 32].map(|bits| bits as u32));
            let actual = u64::from(high) << 32 | u64::from(low);
            let are_nans =
                self.result == "float" && float(actual).is_nan() && float(expected).is_nan();
            if actual.abs_diff(expected) > self.tolerance && !are_nans {
                let code = &self.code;
                return Err(format!(
                    "{code}\ngives {actual:#x}, not {expected:#x}, for {a:#x}, {b:#x}"
                )
                .into());
            }
        }
        Ok(())
    }
}

fn integers(ty: &'static str) -> Vec<Case> {
    let bits = width(ty);
    let signed = move |x: u64| i128::from((x << (64 - bits)) as i64 >> (64 - bits));
    let unsigned = |x: u64| i128::from(x);
    let mut cases = Vec::new();
    let mut add = |code: String, extend: bool, model: fn(i128, i128, u32) -> Option<i128>| {
        let extend = move |x| if extend { signed(x) } else { unsigned(x) };
        let model = move |a, b| model(extend(a), extend(b), bits).map(|x| x as u64);
        cases.push(case(ty, ty, &format!("%r = {code}"), model));
    };
    let binary = |name| format!("{name} {ty} %a, %b");
    let call = |name, more: &str| format!("call {ty} @llvm.{name}.{ty}({ty} %a{more})");
    let (with_b, twice) = (&format!(", {ty} %b"), &format!(", {ty} %a, {ty} %b"));
    add(binary("add"), false, |a, b, _| Some(a + b));
    add(binary("sub"), false, |a, b, _| Some(a - b));
    add(binary("mul"), true, |a, b, _| Some(a * b));
    add(binary("udiv"), false, |a, b, _| a.checked_div(b));
    add(binary("urem"), false, |a, b, _| a.checked_rem(b));
    add(binary("sdiv"), true, |a, b, n| a.checked_div(b).filter(|&q| q < 1 << (n - 1)));
    add(binary("srem"), true, |a, b, _| a.checked_rem(b));
    add(format!("udiv {ty} %a, 7"), false, |a, _, _| Some(a / 7));
    add(format!("sdiv {ty} %a, -7"), true, |a, _, _| Some(a / -7));
    add(binary("shl"), false, |a, b, n| (b < n.into()).then(|| a << b));
    add(binary("ashr"), true, |a, b, n| (0..n.into()).contains(&b).then(|| a >> b));
    add(call("abs", ", i1 false"), true, |a, _, _| Some(a.abs()));
    add(call("smin", with_b), true, |a, b, _| Some(a.min(b)));
    add(call("uadd.sat", with_b), false, |a, b, n| Some((a + b).min((1 << n) - 1)));
    add(call("ctpop", ""), false, |a, _, _| Some(a.count_ones().into()));
    add(call("ctlz", ", i1 false"), false, |a, _, n| Some((a.leading_zeros() + n - 128).into()));
    add(call("cttz", ", i1 false"), false, |a, _, n| Some(a.trailing_zeros().min(n).into()));
    add(call("bswap", ""), false, |a, _, n| Some(a.swap_bytes() >> (128 - n)));
    add(call("bitreverse", ""), false, |a, _, n| Some(a.reverse_bits() >> (128 - n)));
    add(call("fshr", twice), false, |a, b, n| Some((a << n | a) >> (b as u32 % n)));
    add(call("fshl", twice), false, |a, b, n| Some((a << n | a) << (b as u32 % n) >> n));
    add(call("fshl", &format!(", {ty} %b, {ty} 5")), false, |a, b, n| Some(a << 5 | b >> (n - 5)));
    cases
}

fn conversions() -> Vec<Case> {
    let bits = |x: f32| Some(x.to_bits().into());
    let whole = |a, low: f32, high: f32| Some(float(a)).filter(|x| (low..high).contains(x));
    vec![
        case("i64", "float", "%r = uitofp i64 %a to float", move |a, _| bits(a as f32)),
        case("i64", "float", "%r = sitofp i64 %a to float", move |a, _| bits(a as i64 as f32)),
        case("i16", "float", "%r = sitofp i16 %a to float", move |a, _| bits((a as i16).into())),
        case("i32", "float", "%c = trunc i32 %a to i1\n%r = sitofp i1 %c to float", move |a, _| {
            bits(-(a as i32 & 1) as f32)
        }),
        case(
            "i32",
            "i64",
            "%x = sext i32 %a to i64\n%y = sext i32 %b to i64\n%r = mul i64 %x, %y",
            |a, b| Some((i64::from(a as i32) * i64::from(b as i32)) as u64),
        ),
        case(
            "i64",
            "float",
            "%x = zext i64 %a to i128\n%y = shl i128 %x, 40\n%r = uitofp i128 %y to float",
            move |a, _| bits((u128::from(a) << 40) as f32),
        ),
        case(
            "i64",
            "i16",
            "%x = sitofp i64 %a to bfloat\n%r = bitcast bfloat %x to i16",
            |a, _| Some(BFloat::from_i128((a as i64).into()).value.to_bits() as u64),
        ),
        case(
            "float",
            "i64",
            "%x = call i96 @llvm.fptosi.sat(float %a)\n%r = trunc i96 %x to i64",
            |a, _| Some((float(a) as i128).clamp(-1 << 95, (1 << 95) - 1) as u64),
        ),
        case("float", "i64", "%r = fptoui float %a to i64", move |a, _| {
            whole(a, 0.0, 1e19).map(|x| x as u64)
        }),
        case("float", "i64", "%r = fptosi float %a to i64", move |a, _| {
            whole(a, -9e18, 9e18).map(|x| x as i64 as u64)
        }),
    ]
}

/// Each condition against a variable and against zero, for each kind of choice.
fn choices() -> Vec<Case> {
    // The bits of a position in this list stand for equal, greater, less and unordered.
    let floats = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
    let floats = floats.split(' ').zip(0..).map(|(name, bits)| ("float", "fcmp", name, bits));
    let integers = "eq sgt sge slt sle ne eq ugt uge ult ule ne".split(' ').zip((1..7).cycle());
    let mut cases = Vec::new();
    for (ty, compare, name, holds) in
        floats.chain(integers.map(|(x, bits)| ("i32", "icmp", x, bits)))
    {
        let order = move |a: u64, b: u64| match ty {
            "float" => float(a).partial_cmp(&float(b)),
            _ if name.starts_with('s') => Some((a as i32).cmp(&(b as i32))),
            _ => Some(a.cmp(&b)),
        };
        let test =
            move |a, b| holds & order(a, b).map_or(8, |x| [4, 1, 2][(x as i8 + 1) as usize]) != 0;
        let (one, one_bits) = if ty == "float" { ("1.0", 0x3f80_0000) } else { ("-1", u64::MAX) };
        for (right, choice) in [("%b", 0), ("%b", 1), ("%b", 2), ("zeroinitializer", 0)] {
            let [then, otherwise] = [["%a", "%b"], ["%b", "%a"], [one, "zeroinitializer"]][choice];
            let code = format!(
                "%c = {compare} {name} {ty} %a, {right}
                 %r = select i1 %c, {ty} {then}, {ty} {otherwise}"
            );
            cases.push(case(ty, ty, &code, move |a, b| {
                let [then, otherwise] = [[a, b], [b, a], [one_bits, 0]][choice];
                Some(if test(a, if right == "%b" { b } else { 0 }) { then } else { otherwise })
            }));
        }
    }
    cases
}

fn floats() -> Vec<Case> {
    let call = |name| format!("%r = call float @llvm.{name}.f32(float %a)");
    // The hardware flushes what is too small to be normal.
    let approximate = |name, model: fn(f64) -> f64| Case {
        tolerance: 3,
        ..case("float", "float", &call(name), move |a, _| {
            let result = model(float(a).into()) as f32;
            (!result.is_subnormal()).then_some(result.to_bits().into())
        })
    };
    vec![
        of_floats(&call("round"), |a, _| a.round()),
        of_floats(&call("rint"), |a, _| a.round_ties_even()),
        of_floats("%r = call float @llvm.copysign.f32(float %a, float %b)", f32::copysign),
        of_floats("%r = fsub float -0.0, %a", |a, _| -a),
        of_floats("%r = fsub float 0.0, %a", |a, _| 0.0 - a),
        of_floats("%r = fmul float %a, -0.0", |a, _| a * -0.0),
        of_floats("%p = fmul float %a, 3.0\n%r = fadd float %p, 5.0", |a, _| a * 3.0 + 5.0),
        of_floats("%p = fmul float %a, -0.5\n%r = fsub float %b, %p", |a, b| b - a * -0.5),
        of_floats(
            "%n = fneg float %a\n%m = call float @llvm.fabs.f32(float %n)
             %d = fsub float %b, %m\n%p = fmul float %m, %d\n%r = fadd float %p, %n",
            |a, b| a.abs() * (b - a.abs()) - a,
        ),
        of_floats("%r = frem float %a, %b", |a, b| a % b),
        of_floats("%r = call float @llvm.minimum(float %a, float %b)", |a, b| {
            if a.is_nan() || b.is_nan() { f32::NAN } else { std::cmp::min_by(a, b, f32::total_cmp) }
        }),
        of_floats("%r = call float @llvm.ldexp(float %a, i16 -20)", |a, _| a / 1_048_576.0),
        Case {
            tolerance: 4,
            ..of_floats("%r = call float @llvm.pow(float -2.0, float %a)", |a, _| (-2f32).powf(a))
        },
        case(
            "float",
            "i32",
            "%c = call i1 @llvm.is.fpclass(float %a, i32 294)\n%r = zext i1 %c to i32",
            |a, _| {
                let x = float(a);
                Some(
                    (x.is_nan()
                        || x == f32::NEG_INFINITY
                        || a == 1 << 31
                        || x.is_normal() && x > 0.0)
                        .into(),
                )
            },
        ),
        approximate("exp", f64::exp),
        approximate("exp10", |a| 10f64.powf(a)),
        approximate("log", f64::ln),
        approximate("log10", f64::log10),
    ]
}

fn memory() -> Vec<Case> {
    let word = |buffer: u32, at: u64| u64::from(buffer_word(4 * (512 + 4096 * buffer) + at as u32));
    let at = |buffer, offset| {
        format!("ptr addrspace({0}) inttoptr (i32 {offset} to ptr addrspace({0}))", 8 + buffer)
    };
    vec![
        // Three halves of rows are one more than an instruction can read.
        case(
            "i32",
            "i32",
            &format!(
                "%x = load i32, {}\n%y = load i32, {}\n%z = load i32, {}
                 %c = icmp sgt i32 %x, 0\n%r = select i1 %c, i32 %y, i32 %z",
                at(0, 4),
                at(0, 8),
                at(3, 100)
            ),
            move |_, _| Some(if word(0, 1) as i32 > 0 { word(0, 2) } else { word(3, 25) }),
        ),
        case(
            "i16",
            "i16",
            "%i = zext i16 %a to i32\n%p = getelementptr i8, ptr addrspace(9) null, i32 %i
             %x = load i8, ptr addrspace(9) %p\n%r = sext i8 %x to i16",
            move |a, _| Some((word(1, a / 4) >> (a % 4 * 8)) as i8 as u64),
        ),
        case(
            "i64",
            "i64",
            "%s = alloca i64, addrspace(5)\nstore i64 %a, ptr addrspace(5) %s
             %x = trunc i64 %b to i32\n%i = and i32 %x, 3
             %p = getelementptr i8, ptr addrspace(5) %s, i32 %i
             store i32 %x, ptr addrspace(5) %p, align 1\n%r = load i64, ptr addrspace(5) %s",
            |a, b| Some(a & !(0xffff_ffff << (b % 4 * 8)) | (b & 0xffff_ffff) << (b % 4 * 8)),
        ),
    ]
}

pub fn trials() -> Vec<Trial> {
    type Family = fn() -> Vec<Case>;
    let families: [(&str, Family); 7] = [
        ("i16", || integers("i16")),
        ("i32", || integers("i32")),
        ("i64", || integers("i64")),
        ("conversions", conversions),
        ("choices", choices),
        ("floats", floats),
        ("memory", memory),
    ];
    let on = |cpu| {
        families.map(|(name, cases)| {
            let run = move || cases().iter().try_for_each(|case| case.check(cpu));
            Trial::test(format!("r600_values::{name}::{cpu}"), run)
        })
    };
    ["rv770", "cayman"].into_iter().flat_map(on).collect()
}
