//! Functions of about so many instructions, each of which strains one part of the back end.

type Shape = (&'static str, fn(usize) -> String);

pub const ALL: [Shape; 8] = [
    ("one long block", long_block),
    ("many blocks with calls", many_blocks),
    ("all values live at once", live_at_once),
    ("many values live across many blocks", live_across_blocks),
    ("a loop that rotates many `phi`s", rotation),
    ("a sparse `switch` into one `phi`", |size| switch(size, 1000)),
    ("a dense `switch` into one `phi`", |size| switch(size, 1)),
    ("nested loops", nested_loops),
];

fn function(body: String) -> String {
    format!("declare i32 @g(i32)\ndefine i32 @f(ptr %p, i32 %v0) {{\nentry:\n{body}}}\n")
}

fn each(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| line(n, n + 1) + "\n").collect()
}

fn long_block(size: usize) -> String {
    let count = size / 3;
    let step = |n, next| {
        format!(
            "%l{n} = load volatile i32, ptr %p\n%m{n} = mul i32 %v{n}, %l{n}\n%v{next} = xor i32 %m{n}, {n}"
        )
    };
    function(format!("{}ret i32 %v{count}\n", each(count, step)))
}

fn many_blocks(size: usize) -> String {
    let count = size / 5;
    let diamond = |n, next| {
        format!(
            "%c{n} = icmp ult i32 %v{n}, {next}\nbr i1 %c{n}, label %t{n}, label %b{next}\nt{n}:\n%r{n} = call i32 @g(i32 %v{n})\n\
             br label %b{next}\nb{next}:\n%v{next} = phi i32 [%v{n}, %b{n}], [%r{n}, %t{n}]"
        )
    };
    function(format!("br label %b0\nb0:\n{}ret i32 %v{count}\n", each(count, diamond)))
}

fn loads(count: usize) -> String {
    each(count, |n, _| format!("%l{n} = load volatile i32, ptr %p"))
}

fn stores(count: usize) -> String {
    each(count, |n, _| format!("store volatile i32 %l{n}, ptr %p"))
}

fn live_at_once(size: usize) -> String {
    function(format!("{}{}ret i32 0\n", loads(size / 2), stores(size / 2)))
}

fn live_across_blocks(size: usize) -> String {
    let count = size / 6;
    let diamond = |n, next| {
        format!(
            "%c{n} = icmp eq i32 %l{n}, 0\nbr i1 %c{n}, label %t{n}, label %b{next}\nt{n}:\nstore volatile i32 %v0, ptr %p\nbr label %b{next}\nb{next}:"
        )
    };
    function(format!("{}{}{}ret i32 0\n", loads(count), each(count, diamond), stores(count)))
}

fn rotation(size: usize) -> String {
    let count = size / 2;
    let phis = each(count, |n, next| {
        format!("%l{n} = phi i32 [%v0, %entry], [%l{}, %loop]", next % count)
    });
    let turn = "%x = load volatile i32, ptr %p\n%c = icmp eq i32 %x, 0\nbr i1 %c, label %loop, label %exit";
    function(format!("br label %loop\nloop:\n{phis}{turn}\nexit:\n{}ret i32 0\n", stores(count)))
}

fn switch(size: usize, step: usize) -> String {
    let count = size / 4;
    let cases = each(count, |n, _| format!("i32 {}, label %b{n}", n * step));
    let arms =
        each(count, |n, _| format!("b{n}:\n%l{n} = load volatile i32, ptr %p\nbr label %exit"));
    let inputs = each(count, |n, _| format!(", [%l{n}, %b{n}]"));
    function(format!(
        "switch i32 %v0, label %exit [{cases}]\n{arms}exit:\n%r = phi i32 [0, %entry]{inputs}ret i32 %r\n"
    ))
}

fn nested_loops(size: usize) -> String {
    let count = size / 5;
    let heads = each(count, |n, next| {
        format!("br label %h{next}\nh{next}:\n%i{n} = phi i32 [0, %h{n}], [%j{n}, %e{n}]")
    });
    let ends = each(count, |step, _| {
        let (n, next) = (count - 1 - step, count - step);
        format!(
            "e{n}:\n%j{n} = add i32 %i{n}, 1\n%c{n} = icmp ult i32 %j{n}, %v0\nbr i1 %c{n}, label %h{next}, label %e{}",
            n as i64 - 1
        )
    });
    function(format!("br label %h0\nh0:\n{heads}br label %e{}\n{ends}e-1:\nret i32 0\n", count - 1))
}
