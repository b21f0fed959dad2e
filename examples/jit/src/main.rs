//! Compiles a loop that sums the squares in an array, shows its code, and runs it.

use isel_runtime::CondCode;
use jit::Expression::{Binary, Call, Load, Number, Variable};
use jit::Statement::{Assign, While};
use jit::{Expression, Function, Jit, Operator};

extern "C" fn report(sum: i64) -> i64 {
    println!("so far: {sum}");
    sum
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    Binary(operator, [left, right].into())
}

fn program() -> [Function; 2] {
    let result = binary(Operator::Multiply, Variable(0), Variable(0));
    let square = Function { name: "square", parameters: 1, variables: 1, body: vec![], result };

    let [array, count, index, sum] = [0, 1, 2, 3];
    let term = Call("square", vec![Load([Variable(array), Variable(index)].into())]);
    let turn = vec![
        Assign(sum, Call("report", vec![binary(Operator::Add, Variable(sum), term)])),
        Assign(index, binary(Operator::Add, Variable(index), Number(1))),
    ];
    let body = vec![While(
        binary(Operator::Compare(CondCode::LT), Variable(index), Variable(count)),
        turn,
    )];
    [
        square,
        Function { name: "sum_squares", parameters: 2, variables: 4, body, result: Variable(sum) },
    ]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut jit, program) = (Jit::default(), program());
    println!("{}", jit.assembly(&program)?);
    let compiled = jit.compile(&program, &[("report", report)])?;
    println!("{} bytes of code", compiled.code().len());
    #[cfg(all(target_arch = "x86_64", unix))]
    {
        let numbers = [1i64, 2, 3, 4];
        // SAFETY: the function reads just so many numbers.
        let sum = unsafe {
            compiled.call("sum_squares", [numbers.as_ptr() as i64, numbers.len() as i64])
        };
        println!("the sum is {}", sum.ok_or("there is no such function")?);
    }
    Ok(())
}
