//! The set of `SubtargetFeature`s that generated code declares.

/// A `SubtargetFeature`. `F` is the generated `Features`.
#[derive(Clone, Copy, Debug)]
pub struct FeatureDesc<F> {
    /// Its name in `--mattr`.
    pub name: &'static str,
    /// What it means.
    pub description: &'static str,
    /// It alone.
    pub itself: F,
    /// It, and all that it implies.
    pub implied: F,
}

/// Declares `Features`, a set of `$words` times 64 bits. Its tables `FEATURES` and `CPUS` are declared apart.
#[doc(hidden)]
#[macro_export]
macro_rules! feature_set {
    ($(#[$attribute:meta])* $words:literal) => {
        /// A set of the file's `SubtargetFeature`s.
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct Features([u64; $words]);

        $(#[$attribute])*
        impl Features {
            /// The set of no feature.
            pub const fn empty() -> Self {
                Self([0; $words])
            }

            /// Whether it has all of `others`.
            #[inline]
            pub fn contains(self, others: Self) -> bool {
                self & others == others
            }

            /// Adds or removes just these features.
            pub fn set(&mut self, features: Self, is_on: bool) {
                *self = if is_on { *self | features } else { *self - features };
            }

            /// The feature with this name in `--mattr`.
            pub fn named(name: &str) -> ::core::option::Option<&'static $crate::FeatureDesc<Self>> {
                Self::FEATURES.iter().find(|feature| feature.name == name)
            }

            /// Does what `+name` or `-name` does: turns a feature on with all that it implies, or off
            /// with all that imply it.
            pub fn turn(&mut self, feature: &$crate::FeatureDesc<Self>, is_on: bool) {
                if is_on {
                    return self.set(feature.implied, true);
                }
                for other in Self::FEATURES.iter().filter(|it| it.implied.contains(feature.itself)) {
                    self.set(other.itself, false);
                }
            }

            /// Turns on and off what a list such as `+this,-that` says. Gives the first item that names no
            /// feature, or has no sign.
            pub fn apply<'a>(&mut self, list: &'a str) -> ::core::option::Option<&'a str> {
                let mut unknown = ::core::option::Option::None;
                for item in list.split(',').filter(|item| !item.is_empty()) {
                    match item.strip_prefix(['+', '-']).and_then(Self::named) {
                        ::core::option::Option::Some(feature) => self.turn(feature, item.starts_with('+')),
                        ::core::option::Option::None => _ = unknown.get_or_insert(item),
                    }
                }
                unknown
            }

            /// The features of the `Processor` with this name.
            pub fn of_cpu(name: &str) -> ::core::option::Option<Self> {
                Self::CPUS.iter().find(|cpu| cpu.0 == name).map(|cpu| cpu.1)
            }
        }

        $crate::feature_set!(@operator BitOr bitor |a, b| a | b);
        $crate::feature_set!(@operator BitAnd bitand |a, b| a & b);
        $crate::feature_set!(@operator Sub sub |a, b| a & !b);
    };
    (@operator $trait:ident $method:ident |$a:ident, $b:ident| $word:expr) => {
        impl ::core::ops::$trait for Features {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(::core::array::from_fn(|at| {
                    let ($a, $b) = (self.0[at], other.0[at]);
                    $word
                }))
            }
        }
    };
}
