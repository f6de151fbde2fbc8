//! Enums whose values have a name in text, such as a status or a symmetry.

/// Declares such an enum from one table. It gets `ALL`, a method that gives the name, and `Display`.
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$enum_attribute:meta])*
        pub enum $type:ident {
            $($(#[$attribute:meta])* $variant:ident = $name:literal,)*
        }
        $(#[$method_attribute:meta])*
        pub const fn $method:ident;
    ) => {
        $(#[$enum_attribute])*
        #[non_exhaustive]
        pub enum $type {
            $($(#[$attribute])* $variant,)*
        }

        impl $type {
            /// Every value, in order of declaration.
            #[doc(hidden)]
            pub const ALL: [$type; [$($name),*].len()] = [$($type::$variant),*];

            $(#[$method_attribute])*
            pub const fn $method(self) -> &'static str {
                match self {
                    $($type::$variant => $name,)*
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.$method())
            }
        }
    };
}
