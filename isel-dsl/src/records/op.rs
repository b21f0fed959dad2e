//! The kinds of node.

macro_rules! ops {
    ($($(#[$doc:meta])* $plain:ident,)* ; $($bang:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Op {
            $($(#[$doc])* $plain,)*
            $($bang,)*
        }

        impl Op {
            pub const BANG_NAMES: &[&str] = &[$($name),*];

            /// The operator that is spelled `name`.
            pub fn from_bang(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$bang),)*
                    _ => None,
                }
            }

            /// How a bang operator is spelled; empty for other nodes.
            pub fn bang(self) -> &'static str {
                match self {
                    $(Self::$bang => $name,)*
                    _ => "",
                }
            }
        }
    };
}

// A bang operator's operands are as written, with a variable as its name. `!isa` and `!exists` have
// the type they test for last; `!cond` has conditions and values in turn.
ops! {
    /// An integer in three parts of 24 bits, the highest first.
    WideInt,
    /// The lowest bit first.
    Bits,
    List,
    /// The operator and the arguments, then a name or `?` for each of those.
    Dag,
    /// A name.
    Var,
    /// The number in `anonymous_N`, which may change until the record is complete.
    AnonymousName,
    /// A value and the index of one of its bits.
    BitOf,
    /// A record and the name of one of its fields.
    FieldOf,
    /// A class, then a key (position or name) and a value for each argument.
    Instance,
    /// `list[index]`.
    Element,
    /// `list[indices]`.
    Slice,
    /// `first...last`.
    Through,
    ;
    Add = "!add", And = "!and", Cast = "!cast", Con = "!con", Cond = "!cond", MakeDag = "!dag",
    Div = "!div", Empty = "!empty", Eq = "!eq", Exists = "!exists", Filter = "!filter",
    Find = "!find", Foldl = "!foldl", Foreach = "!foreach", Ge = "!ge", GetDagArg = "!getdagarg",
    GetDagName = "!getdagname", GetDagOperator = "!getdagop", GetDagOpName = "!getdagopname", Gt = "!gt",
    Head = "!head", If = "!if", Initialized = "!initialized", Instances = "!instances",
    Interleave = "!interleave", IsA = "!isa", Le = "!le", ListConcat = "!listconcat",
    ListFlatten = "!listflatten", ListRemove = "!listremove", ListSplat = "!listsplat",
    LogTwo = "!logtwo", Lt = "!lt", Match = "!match", Mul = "!mul", Ne = "!ne", Not = "!not",
    Or = "!or", Range = "!range", Repr = "!repr", SetDagArg = "!setdagarg",
    SetDagName = "!setdagname", SetDagOperator = "!setdagop", SetDagOpName = "!setdagopname",
    Shl = "!shl", Size = "!size", Sort = "!sort", Sra = "!sra", Srl = "!srl", StrConcat = "!strconcat",
    Sub = "!sub", Subst = "!subst", Substr = "!substr", Tail = "!tail", ToLower = "!tolower",
    ToUpper = "!toupper", Xor = "!xor",
}

impl Op {
    /// Whether a node of this kind is a final value once its operands are.
    pub fn is_data(self) -> bool {
        matches!(self, Self::WideInt | Self::Bits | Self::List | Self::Dag)
    }
}
