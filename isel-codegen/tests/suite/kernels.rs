//! Writes random kernels as a front end does before it optimizes: every variable is in memory.
//!
//! A kernel takes a lane's number, a number that all lanes share, and a pointer to the device's memory. It has
//! private arrays, shared memory, calls, switches and any loops. It ends because each backward branch uses up fuel.

use fastrand::Rng;
use std::fmt::Write;

const PRIVATE: &str = "ptr addrspace(5)";

/// No pointer goes further than this from the start of a lane's memory.
pub const LANE_BYTES: usize = 64;

/// How lanes use the shared memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Lanes {
    /// Each has its own copy, so addresses are constants.
    Alone,
    /// Each has the part that is as far in as its part of the device's memory.
    Apart,
}

pub fn module(rng: &mut Rng, lanes: Lanes) -> String {
    let mut text = "@shared = addrspace(3) global [64 x i32] poison, align 16\n".to_owned();
    let count = rng.usize(..3);
    for number in 0..=count {
        let is_kernel = number == count;
        let inlined = if !is_kernel && rng.u8(..4) > 0 { "alwaysinline" } else { "" };
        let (name, more) =
            if is_kernel { ("kernel".into(), "") } else { (format!("f{number}"), ", ptr %given") };
        let body =
            Writer { rng, lanes, text: String::new(), count: 0, callees: number, is_kernel }.body();
        let parameters = format!("i32 %lane, i32 %same, ptr addrspace(1) align 16 %device{more}");
        writeln!(text, "define i32 @{name}({parameters}) {inlined} {{\n{body}}}").unwrap();
    }
    text
}

struct Writer<'a> {
    rng: &'a mut Rng,
    lanes: Lanes,
    text: String,
    count: usize,
    callees: usize,
    is_kernel: bool,
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn value(&mut self, instruction: &str) -> String {
        self.count += 1;
        self.line(&format!("%t{} = {instruction}", self.count));
        format!("%t{}", self.count)
    }

    fn body(mut self) -> String {
        for (name, ty) in [("v0", "i32"), ("v1", "i32"), ("v2", "i32"), ("fuel", "i32")] {
            self.line(&format!("%{name} = alloca {ty}, align 4, addrspace(5)"));
            let first = self.rng.u8(2..6);
            self.line(&format!("store i32 {first}, {PRIVATE} %{name}, align 4"));
        }
        for (name, ty) in [("a0", "[4 x i32]"), ("a1", "{ i32, [2 x i32], i32 }")] {
            self.line(&format!("%{name} = alloca {ty}, align 16, addrspace(5)"));
            self.line(&format!(
                "call void @llvm.memset({PRIVATE} %{name}, i8 3, i32 16, i1 false)"
            ));
        }
        let address = self.value("ptrtoint ptr addrspace(1) %device to i32");
        let offset = self.value(&format!("and i32 {address}, {}", 3 * LANE_BYTES));
        self.line(&format!("%part = getelementptr i8, ptr addrspace(3) @shared, i32 {offset}"));
        let blocks = self.rng.usize(1..if self.is_kernel { 8 } else { 4 });
        self.line("br label %b0");
        for block in 0..blocks {
            writeln!(self.text, "b{block}:").unwrap();
            (0..self.rng.usize(..6)).for_each(|_| self.statement());
            self.terminator(block, blocks);
        }
        writeln!(self.text, "b{blocks}:").unwrap();
        let result = self.number(2);
        self.line(&format!("ret i32 {result}"));
        self.text
    }

    fn terminator(&mut self, block: usize, last: usize) {
        let (next, later) = (block + 1, self.rng.usize(block + 1..=last));
        let (earlier, number) = (self.rng.usize(..=block), self.number(1));
        let test = match self.rng.u8(..8) {
            0 => self.rng.bool().to_string(),
            _ => {
                let other = self.number(1);
                self.value(&format!("icmp ult i32 {number}, {other}"))
            }
        };
        match self.rng.u8(..6) {
            0 => self.line(&format!("br label %b{next}")),
            1 => self.line(&format!("switch i32 {number}, label %b{next} [i32 1, label %b{later} i32 3, label %b{last} i32 4, label %b{later}]")),
            2 | 3 => self.line(&format!("br i1 {test}, label %b{later}, label %b{next}")),
            _ => {
                let fuel = self.value(&format!("load i32, {PRIVATE} %fuel, align 4"));
                let less = self.value(&format!("add nsw i32 {fuel}, -1"));
                self.line(&format!("store i32 {less}, {PRIVATE} %fuel, align 4"));
                let has_fuel = self.value(&format!("icmp sgt i32 {less}, 0"));
                let again = self.value(&format!("and i1 {has_fuel}, {test}"));
                self.line(&format!("br i1 {again}, label %b{earlier}, label %b{next}"));
            }
        }
    }

    fn statement(&mut self) {
        match self.rng.u8(..12) {
            0 if self.callees > 0 => {
                let (lane, same, pointer) = (self.number(1), self.number(0), self.pointer(0));
                let (callee, given) = (self.rng.usize(..self.callees), self.flat(&pointer));
                let arguments =
                    format!("i32 {lane}, i32 {same}, ptr addrspace(1) %device, {given}");
                let result = self.value(&format!("call i32 @f{callee}({arguments})"));
                self.line(&format!("store i32 {result}, {PRIVATE} %v0, align 4"));
            }
            1 => {
                let (to, from, size) = (self.pointer(1), self.pointer(1), 4 << self.rng.u8(..2));
                self.line(&format!("call void @llvm.memmove({to}, {from}, i32 {size}, i1 false)"));
            }
            // Neighbours, in any order, with other accesses between them.
            2..5 => {
                let (to, from) = (self.pointer(3), self.pointer(3));
                let mut places = [0, 1, 2, 3];
                self.rng.shuffle(&mut places);
                for place in &places[..self.rng.usize(2..=4)] {
                    let (to, from) =
                        (self.step(&to, &place.to_string()), self.step(&from, &place.to_string()));
                    let value = self.value(&format!("load i32, {from}, align 4"));
                    self.line(&format!("store i32 {value}, {to}, align 4"));
                    if self.rng.u8(..6) == 0 {
                        self.store();
                    }
                }
            }
            5..8 => {
                let (variable, value) = (self.rng.u8(..3), self.number(2));
                self.line(&format!("store i32 {value}, {PRIVATE} %v{variable}, align 4"));
            }
            _ => self.store(),
        }
    }

    fn store(&mut self) {
        let (value, pointer) = (self.number(2), self.pointer(0));
        if self.rng.u8(..6) > 0 {
            return self.line(&format!("store i32 {value}, {pointer}, align 4"));
        }
        let (short, pointer) =
            (self.value(&format!("trunc i32 {value} to i16")), self.half_of(&pointer));
        self.line(&format!("store i16 {short}, {pointer}, align 2"));
    }

    fn number(&mut self, depth: u8) -> String {
        match self.rng.u8(..if depth == 0 { 6 } else { 14 }) {
            0 => "%lane".into(),
            1 => "%same".into(),
            2 => self.rng.u8(..6).to_string(),
            3..6 => {
                let variable = self.rng.u8(..3);
                self.value(&format!("load i32, {PRIVATE} %v{variable}, align 4"))
            }
            6..9 => {
                let pointer = self.pointer(0);
                self.value(&format!("load i32, {pointer}, align 4"))
            }
            9 => {
                let pointer = self.pointer(0);
                let pointer = self.half_of(&pointer);
                let short = self.value(&format!("load i16, {pointer}, align 2"));
                self.value(&format!("sext i16 {short} to i32"))
            }
            _ => {
                let (a, b) = (self.number(depth - 1), self.number(depth - 1));
                let op = self.rng.choice(["add", "sub", "xor", "mul", "and"]).unwrap();
                self.value(&format!("{op} i32 {a}, {b}"))
            }
        }
    }

    /// A pointer with its type. It has a word, and `room` more after that.
    fn pointer(&mut self, room: u8) -> String {
        let (base, last) = match self.rng.u8(..12) {
            0 if !self.is_kernel && room == 0 => return "ptr %given".into(),
            1 => {
                let [a, b] = [(); 2].map(|()| {
                    let pointer = self.pointer(room);
                    self.flat(&pointer)
                });
                let test = self.value("icmp ult i32 %lane, %same");
                return format!("ptr {}", self.value(&format!("select i1 {test}, {a}, {b}")));
            }
            2..6 => (format!("{PRIVATE} %a{}", self.rng.u8(..2)), 3 - room),
            6..9 if self.lanes == Lanes::Apart => ("ptr addrspace(3) %part".into(), 9),
            6 => ("ptr addrspacecast (ptr addrspace(3) @shared to ptr)".into(), 9),
            7 | 8 => ("ptr addrspace(3) @shared".into(), 9),
            _ => ("ptr addrspace(1) %device".into(), 9),
        };
        let base = if self.rng.u8(..5) == 0 { self.flat(&base) } else { base };
        let constant = self.rng.u8(..=last);
        if last < 3 || self.rng.bool() {
            return self.step(&base, &constant.to_string());
        }
        let number = self.number(0);
        let mut index = self.value(&format!("and i32 {number}, 3"));
        if last > 3 {
            let flag = self.rng.choice(["", "nsw", "nuw"]).unwrap();
            index = self.value(&format!("add {flag} i32 {index}, {constant}"));
        }
        self.step(&base, &index)
    }

    fn step(&mut self, pointer: &str, index: &str) -> String {
        let next = self.value(&format!("getelementptr inbounds i32, {pointer}, i32 {index}"));
        format!("{} {next}", type_of(pointer))
    }

    fn half_of(&mut self, pointer: &str) -> String {
        let half = self.rng.u8(..2);
        let next = self.value(&format!("getelementptr i16, {pointer}, i32 {half}"));
        format!("{} {next}", type_of(pointer))
    }

    fn flat(&mut self, pointer: &str) -> String {
        match type_of(pointer) {
            "ptr" => pointer.to_owned(),
            _ => format!("ptr {}", self.value(&format!("addrspacecast {pointer} to ptr"))),
        }
    }
}

fn type_of(pointer: &str) -> &str {
    if pointer.starts_with("ptr addrspace(") { &pointer[..PRIVATE.len()] } else { "ptr" }
}
