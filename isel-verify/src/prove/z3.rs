//! Runs z3, once for each question.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use num_bigint::BigUint;

const MEMORY_MEGABYTES: u32 = 2048;

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    /// It can hold, with these values of the variables that were asked for.
    Sat(Vec<BigUint>),
    Unsat,
    /// z3 ran out of time or memory, or gave up.
    Unknown,
}

pub fn is_installed() -> bool {
    Command::new("z3").arg("-version").output().is_ok_and(|output| output.status.success())
}

/// Runs a script that ends in a check, and asks for the variables with these numbers.
pub fn ask(script: &str, variables: &[u32], limit: Duration) -> io::Result<Answer> {
    // z3 reads a limit of 0 as none. Some of its steps heed only the second, coarser limit.
    let millis = limit.as_millis().clamp(1, i32::MAX as u128);
    let mut child = Command::new("z3")
        .args(["-in", &format!("-t:{millis}"), &format!("-T:{}", millis / 1000 + 1)])
        .arg(format!("-memory:{MEMORY_MEGABYTES}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let names: String = variables.iter().map(|number| format!(" v{number}")).collect();
    let request = if names.is_empty() { names } else { format!("(get-value ({names}))\n") };
    // z3 may stop reading when its time is up, and its output then says so.
    let _ = child
        .stdin
        .take()
        .map(|mut input| input.write_all((script.to_owned() + &request).as_bytes()));
    let output = child.wait_with_output()?;
    let output = String::from_utf8_lossy(&output.stdout);
    let (first, rest) = output.split_once('\n').unwrap_or((&output, ""));
    let values: Vec<_> = rest.split([' ', '\n', ')']).filter_map(literal).collect();
    Ok(match first.trim() {
        "unsat" => Answer::Unsat,
        "sat" if values.len() == variables.len() => Answer::Sat(values),
        error if error.starts_with("(error \"line") => {
            return Err(io::Error::other(format!("z3 rejected a query: {error}")));
        }
        _ => Answer::Unknown,
    })
}

fn literal(word: &str) -> Option<BigUint> {
    match word.split_at_checked(2)? {
        ("#x", digits) => BigUint::parse_bytes(digits.as_bytes(), 16),
        ("#b", digits) => BigUint::parse_bytes(digits.as_bytes(), 2),
        _ => None,
    }
}
