//! The techniques, with their names and their numbers on the scale of Sudoku Explainer 1.2.1.

use std::fmt;
use std::str::FromStr;

macro_rules! techniques {
    ($($(#[$doc:meta])* $variant:ident $name:literal $tenths:literal,)*) => {
        /// A kind of deduction. Techniques sort from easy to hard, and each prints as its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Technique {
            $($(#[$doc])* $variant,)*
        }

        impl Technique {
            /// Every technique, the easiest first.
            pub const ALL: &[Technique] = &[$(Technique::$variant),*];

            /// The name that `explain` and `rate --full` write, such as `x-wing`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Technique::$variant => $name,)*
                }
            }

            /// The lowest rating of its steps, in tenths.
            pub const fn tenths(self) -> u8 {
                match self {
                    $(Technique::$variant => $tenths,)*
                }
            }
        }
    };
}

// Users store a technique's place in this list, so a new one goes at the end.
techniques! {
    /// The last open cell of a unit.
    LastCell "last-cell" 10,
    /// A digit has one place left in a box.
    HiddenSingleInBox "hidden-single-in-box" 12,
    /// A digit has one place left in a row or a column.
    HiddenSingleInLine "hidden-single-in-line" 15,
    /// Pointing that leaves a hidden single in another box.
    DirectPointing "direct-pointing" 17,
    /// A hidden pair that leaves a hidden single in its unit.
    DirectHiddenPair "direct-hidden-pair" 20,
    /// A cell has one digit left.
    NakedSingle "naked-single" 23,
    /// A hidden triple that leaves a hidden single in its unit.
    DirectHiddenTriple "direct-hidden-triple" 25,
    /// A digit's places in a box all lie in one line.
    Pointing "pointing" 26,
    /// A digit's places in a line all lie in one box.
    Claiming "claiming" 28,
    /// Two cells of a unit have only two digits between them.
    NakedPair "naked-pair" 30,
    /// A digit's places in two rows lie in two columns, or the other way round.
    XWing "x-wing" 32,
    /// Two digits have only two cells of a unit between them.
    HiddenPair "hidden-pair" 34,
    /// As a naked pair, with three.
    NakedTriple "naked-triple" 36,
    /// As an X-wing, with three.
    Swordfish "swordfish" 38,
    /// As a hidden pair, with three.
    HiddenTriple "hidden-triple" 40,
    /// A cell with the digits XY sees one with XZ and one with YZ.
    XyWing "xy-wing" 42,
    /// A cell with the digits XYZ sees one with XZ and one with YZ.
    XyzWing "xyz-wing" 44,
    /// Four cells must not be left with two digits that could swap.
    UniqueRectangle "unique-rectangle" 45,
    /// As a unique rectangle, with six cells or more.
    UniqueLoop "unique-loop" 46,
    /// As a naked pair, with four.
    NakedQuad "naked-quad" 50,
    /// As an X-wing, with four.
    Jellyfish "jellyfish" 52,
    /// As a hidden pair, with four.
    HiddenQuad "hidden-quad" 54,
    /// Bivalue universal grave: the grid must not be left with two options everywhere.
    Bug "bug" 56,
    /// Some choices for two cells would empty a cell that sees both.
    AlignedPair "aligned-pair" 62,
    /// A closed chain on one digit.
    XCycle "x-cycle" 65,
    /// A closed chain through cells with two digits.
    YCycle "y-cycle" 65,
    /// A chain on one digit.
    XChain "x-chain" 66,
    /// Any other closed chain.
    Cycle "cycle" 70,
    /// Any other chain that does not branch.
    ForcingChain "forcing-chain" 70,
    /// As an aligned pair, with three cells.
    AlignedTriple "aligned-triple" 75,
    /// An assumption leaves its own digit no place in some unit.
    Nishio "nishio" 75,
    /// A chain from each of three or more options, all with the same end.
    MultipleChains "multiple-chains" 80,
    /// Chains whose links may rest on several earlier ones.
    DynamicChains "dynamic-chains" 85,
    /// Dynamic chains that also use pointing, claiming, pairs and X-wings.
    DynamicPlus "dynamic-plus" 90,
    /// Dynamic chains that also use forcing chains.
    NestedChains "nested-chains" 95,
    /// Dynamic chains that also use multiple chains.
    NestedMultiple "nested-multiple" 100,
    /// Dynamic chains that also use dynamic chains.
    NestedDynamic "nested-dynamic" 105,
    /// Dynamic chains that also use `dynamic-plus`.
    NestedPlus "nested-plus" 110,
}

impl Technique {
    /// Its place in [`Technique::ALL`], which stands for it in arrays.
    pub const fn code(self) -> u8 {
        self as u8
    }

    /// Whether it argues that the puzzle has just one solution.
    pub const fn needs_uniqueness(self) -> bool {
        matches!(self, Technique::UniqueRectangle | Technique::UniqueLoop | Technique::Bug)
    }

    /// The highest rating of its steps, in tenths, or 255 for a chain with inner steps, which may have any length.
    pub(crate) fn highest_tenths(self) -> u8 {
        match self {
            Technique::UniqueRectangle => 48,
            Technique::UniqueLoop => 53,
            Technique::Bug => 62,
            _ if self < Technique::XCycle || self == Technique::AlignedTriple => self.tenths(),
            // Nine chains through all the candidates would not add more.
            _ if self <= Technique::DynamicChains => self.tenths() + 25,
            _ => u8::MAX,
        }
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that names no [`Technique`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a technique; they are {names}", names = Vec::from_iter(Technique::ALL.iter().map(|it| it.name())).join(", "))]
pub struct TechniqueError(String);

/// Takes the name in any case, with spaces or underscores for its hyphens.
impl FromStr for Technique {
    type Err = TechniqueError;

    fn from_str(word: &str) -> Result<Technique, TechniqueError> {
        let name = word.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        Technique::ALL.iter().copied().find(|it| it.name() == name).ok_or_else(|| TechniqueError(word.into()))
    }
}
