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
