//! Runs z3, once for each question.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use num_bigint::BigUint;

const MEMORY_MEGABYTES: u32 = 2048;
/// z3's exit status when it reaches that limit.
const OUT_OF_MEMORY: i32 = 101;

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    /// It can hold, with these values of the variables that were asked for.
    Sat(Vec<BigUint>),
    Unsat,
    /// z3 ran out of time or memory, or gave up.
    Unknown,
}

/// The error is a message for the user.
pub fn check_installed() -> Result<(), String> {
    match Command::new("z3").arg("-version").output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("z3 failed: `z3 -version` ended with {}", output.status)),
        Err(_) => Err("proofs need the program z3, which was not found; on Debian, run \
                       `apt-get install z3`"
            .into()),
    }
}

/// Runs a script that ends in a check, and asks for the variables with these numbers. A crash is an error.
pub fn ask(script: &str, variables: &[u32], limit: Duration) -> io::Result<Answer> {
    // z3 reads a limit of 0 as none. Some of its steps heed only the second, coarser limit.
    let millis = limit.as_millis().clamp(1, i32::MAX as u128);
    let mut child = Command::new("z3")
        .args(["-in", &format!("-t:{millis}"), &format!("-T:{}", millis / 1000 + 1)])
        .arg(format!("-memory:{MEMORY_MEGABYTES}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let names: String = variables.iter().map(|number| format!(" v{number}")).collect();
    let request = if names.is_empty() { names } else { format!("(get-value ({names}))\n") };
    // z3 may stop reading when its time is up, and its output then says so.
    let _ = child
        .stdin
        .take()
        .map(|mut input| input.write_all((script.to_owned() + &request).as_bytes()));
    let output = child.wait_with_output()?;
    let [text, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let values: Vec<_> = rest.split([' ', '\n', ')']).filter_map(literal).collect();
    // The status is 1 if there were no values to give.
    Ok(match (first.trim(), output.status.code()) {
        ("unsat", Some(0 | 1)) => Answer::Unsat,
        ("sat", Some(0)) if values.len() == variables.len() => Answer::Sat(values),
        ("unknown" | "timeout", Some(0 | 1)) => Answer::Unknown,
        // A step that the time limit interrupts may report that as an error.
        (said, Some(0 | 1)) if said.starts_with("(error") && said.ends_with("canceled\")") => {
            Answer::Unknown
        }
        ("sat", Some(0)) if rest.trim_end().ends_with("timeout") => Answer::Unknown,
        (_, Some(OUT_OF_MEMORY)) if (text.clone() + &*errors).contains("out of memory") => {
            Answer::Unknown
        }
        _ => {
            let said = text.lines().chain(errors.lines()).take(3).collect::<Vec<_>>().join(" ");
            let said = if said.is_empty() { "no answer".into() } else { format!("`{said}`") };
            return Err(io::Error::other(format!(
                "it gave {said}, and ended with {}",
                output.status
            )));
        }
    })
}

fn literal(word: &str) -> Option<BigUint> {
    match word.split_at_checked(2)? {
        ("#x", digits) => BigUint::parse_bytes(digits.as_bytes(), 16),
        ("#b", digits) => BigUint::parse_bytes(digits.as_bytes(), 2),
        _ => None,
    }
}
