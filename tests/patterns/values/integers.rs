//! Intrinsics on integers that no single node stands for.

use super::{case, signed};

#[test]
fn fixed_point_results_round_down_and_saturate() {
    for (width, scale) in [(8, 3), (16, 15), (32, 0), (32, 17), (48, 9), (64, 31)] {
        for name in ["smul", "umul", "sdiv", "udiv"] {
            if name.ends_with("div") && width + scale >= 64 {
                continue;
            }
            for suffix in ["", ".sat"] {
                let int = &format!("i{width}");
                let code =
                    format!("call {int} @llvm.{name}.fix{suffix}({int} %a, {int} %b, i32 {scale})");
                let is_signed = name.starts_with('s');
                let number = |x| if is_signed { signed(x, width) } else { x as i128 };
                let most = (1 << (width - u32::from(is_signed))) - 1;
                let least = if is_signed { !most } else { 0 };
                case([int; 2], int, &code).random(24).check(|[a, b]| {
                    let (x, y) = (number(a), number(b));
                    let exact = match name {
                        "umul" => ((a * b) >> scale) as i128,
                        "smul" => (x * y) >> scale,
                        _ => ((x << scale) * y.signum()).checked_div_euclid(y.abs())?,
                    };
                    let nearest = exact.clamp(least, most);
                    (nearest == exact || suffix == ".sat").then_some(nearest as u128)
                });
            }
        }
    }
}

#[test]
fn a_narrow_mask_leaves_a_pointer_its_high_bits() {
    let code = "%p = inttoptr i64 %a to ptr\n%q = call ptr @llvm.ptrmask(ptr %p, i32 %b)
                %r = ptrtoint ptr %q to i64";
    case(["i64", "i32"], "i64", code).random(12).check(|[a, b]| Some(a & (b | u128::MAX << 32)));
}

#[test]
fn a_vector_length_is_the_lesser() {
    let code = "call i32 @llvm.experimental.get.vector.length(i64 %a, i32 6, i1 false)";
    case(["i64"], "i32", code).random(12).on([[1 << 32], [5]]).check(|[a]| Some(a.min(6)));
}

#[test]
fn a_wide_mask_is_cut_to_the_pointer() {
    let code = "%p = inttoptr i32 %a to ptr addrspace(3)
                %q = call ptr addrspace(3) @llvm.ptrmask(ptr addrspace(3) %p, i64 %b)
                %r = ptrtoint ptr addrspace(3) %q to i32";
    case(["i32", "i64"], "i32", code).random(12).check(|[a, b]| Some(a & b));
}

#[test]
fn wide_integers_divide_by_some_constants() {
    for width in [72, 128] {
        let (int, mask) = (&format!("i{width}"), u128::MAX >> (128 - width));
        let least = -1_i128 << (width - 1);
        let divide = |operation: &str, divisor: i128| {
            case([int], int, &format!("{operation} {int} %a, {divisor}"))
                .random(8)
                .on([[mask], [least as u128 & mask]])
        };
        for divisor in [1, 8, 1 << 70, -4, least] {
            divide("sdiv", divisor).check(|[a]| Some((signed(a, width) / divisor) as u128));
            divide("srem", divisor).check(|[a]| Some((signed(a, width) % divisor) as u128));
        }
        divide("udiv", 1 << 66).check(|[a]| Some(a >> 66));
        for divisor in [1 << 66, 10, 65535] {
            divide("urem", divisor).check(|[a]| Some(a % divisor as u128));
        }
    }
}

#[test]
fn a_funnel_shift_takes_its_amount_modulo_an_odd_width() {
    for width in [40, 96] {
        let int = &format!("i{width}");
        case([int; 2], int, &format!("call {int} @llvm.fshl({int} %a, {int} %a, {int} %b)"))
            .random(16)
            .check(|[a, b]| Some(a << (b % width) | a >> (width - b % width)));
    }
}
