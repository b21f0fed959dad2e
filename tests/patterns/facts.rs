//! The fields of records, registers and features, as Rust sees them.

isel_macros::patterns!("facts.td");

#[test]
fn a_row_has_the_fields_of_its_def() {
    let (sum, quotient) = (timing(Inst::ADD.id()).unwrap(), by_mnemonic("div").unwrap());
    assert_eq!(
        (sum.mnemonic, sum.runs_on, sum.opposite),
        ("add", Units::Adder, Some(Inst::SUB.id()))
    );
    assert_eq!((quotient.id, quotient.cycles, quotient.opposite), (Inst::DIV.id(), 20_u8, None));
    assert_eq!(quotient.needs, Features::DIVIDE | Features::MULTIPLY);
    assert_eq!(TIMES.map(|row| row.mnemonic), ["sub", "add", "div"]);
    assert!(by_mnemonic("mul").is_none());
    assert_eq!(
        Units::ALL.iter().map(|&it| (it.name(), it as i64)).collect::<Vec<_>>(),
        [("Adder", 4), ("Divider", 9)]
    );
    assert_eq!((limits::LEAST, limits::TEXT, limits::FIRST), (-8, "a \"quoted\" } word", reg::H0));
}

#[test]
fn a_feature_goes_with_what_it_implies() {
    let mut features = Features::of_cpu("small").unwrap();
    features.turn(Features::named("div").unwrap(), true);
    assert_eq!(Some(features), Features::of_cpu("large"));
    features.turn(Features::named("mul").unwrap(), false);
    assert_eq!(features, Features::empty());
}

#[test]
fn registers_are_whole() {
    let description = &TABLES.description;
    let members =
        |class: RegClass| description.class(class.into()).members.iter().collect::<Vec<_>>();
    assert_eq!(members(RegClass::Halves), [reg::H3, reg::H0, reg::H1, reg::H2]);
    let [first, second] = members(RegClass::Pairs)[..] else { panic!("there are two pairs") };
    assert_eq!(description.subregister(second, subreg::high), Some(reg::H3));
    assert_eq!(description.class(RegClass::Pairs.into()).bits, 32);
    assert_eq!(
        description.register_name(reg::H0_H1),
        "H0_H1",
        "a def may have the name of a tuple"
    );
    let register = description.register(reg::H2).unwrap();
    assert_eq!((register.asm_name, register.encoding, register.bits), ("h2", 10, Some(16)));
    let overlaps = |it| [first, second, reg::H3].map(|other| description.overlap(it, other));
    assert_eq!(
        (overlaps(reg::H1), overlaps(reg::SHADOW)),
        ([true, false, false], [false, true, true])
    );
}
