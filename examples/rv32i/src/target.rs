//! What the back end asks of a target, beyond its records.

use crate::{Bound, Features, TABLES};
use isel_codegen::ir::{Function, Module};
use isel_codegen::legalize::Actions;
use isel_codegen::{Error, ErrorKind, Options, Target};
use isel_runtime::{Refusal, RegisterModel, Tables};

/// The state of one thread's work.
#[derive(Default)]
pub struct Rv32i {
    /// The current function's, as is `actions`.
    pub features: Features,
    actions: Option<Actions>,
    /// The attribute that they come from. It is long, and most functions have the same.
    listed: String,
    options: Options,
}

impl Rv32i {
    pub fn new(options: &Options) -> Result<Bound<Self>, Error> {
        let wrong = |message| Error::of(ErrorKind::Options, message);
        Features::of_cpu(&options.cpu)
            .ok_or_else(|| wrong(format!("there is no CPU `{}`", options.cpu)))?;
        if let Some(item) = Features::empty().apply(&options.features) {
            return Err(wrong(format!("`{item}` turns no feature on or off")));
        }
        Ok(Bound(Self { options: options.clone(), ..Self::default() }))
    }
}

impl RegisterModel for Bound<Rv32i> {}

impl Target for Bound<Rv32i> {
    fn tables(&self) -> &'static Tables<'static> {
        &TABLES
    }

    fn cpu(&self) -> &str {
        &self.0.options.cpu
    }

    fn actions(&self) -> &Actions {
        self.0.actions.as_ref().expect("a function has begun")
    }

    /// A function has the CPU's features, then its own, and then those of `--mattr`.
    fn begin_function(&mut self, _: &Module, function: &Function) -> Result<bool, Refusal> {
        let own = function.signature.attributes.text("target-features").unwrap_or_default();
        if self.0.actions.is_some() && self.0.listed == own {
            return Ok(false);
        }
        // The features that the patterns do not name only offer more instructions, but for these.
        if own.contains("+reserve-") || own.split(',').any(|it| it == "+e") {
            return Err(Refusal::new("a feature that takes registers away is not supported"));
        }
        let mut features = Features::of_cpu(self.cpu()).unwrap_or_default();
        features.apply(own);
        features.apply(&self.0.options.features);
        (self.0.features, self.0.listed) = (features, own.to_owned());
        self.0.actions = Some(Actions::stated(&TABLES, self).or_derived(&TABLES));
        Ok(true)
    }
}
