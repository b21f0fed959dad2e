#[path = "limits/wide.rs"]
mod limits;
mod narrow;
#[cfg(feature = "tuned")]
#[path = "old/limits.rs"]
mod tuned;

use limits::LIMIT as BOUND;
use narrow::*;
use other_crate::SMALL;

isel_macros::patterns!("patterns.td");
