//! Turns the engine's types into the stored ones, and back.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::marker::PhantomData;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub trait Convert<To> {
    fn convert(&self) -> To;
}

/// For `#[serde(with)]`, on a field that goes into files as an `F`.
pub struct StoredAs<F>(PhantomData<F>);

impl<F: Serialize + for<'de> Deserialize<'de>> StoredAs<F> {
    pub fn serialize<S: Serializer>(value: &impl Convert<F>, serializer: S) -> Result<S::Ok, S::Error> {
        value.convert().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T>(deserializer: D) -> Result<T, D::Error>
    where
        F: Convert<T>,
    {
        F::deserialize(deserializer).map(|stored| stored.convert())
    }
}

macro_rules! stored_as_they_are {
    ($($type:ty),*) => {$(
        impl Convert<$type> for $type {
            fn convert(&self) -> Self {
                Clone::clone(self)
            }
        }
    )*};
}

stored_as_they_are!(bool, u8, u16, u32, u64, u128, usize, f32, f64, [i32; 2], String, Arc<str>);
stored_as_they_are!(Vec2, Vec3, Vec4, Quat, [f32; 2], [Vec3; 2], [Quat; 2], BTreeSet<Arc<str>>, VecDeque<u32>);

macro_rules! containers {
    ($($container:ident: |$it:ident| $converted:expr,)*) => {$(
        impl<A: Convert<B>, B> Convert<$container<B>> for $container<A> {
            fn convert(&self) -> $container<B> {
                let $it = self;
                $converted
            }
        }
    )*};
}

containers! {
    Option: |it| it.as_ref().map(A::convert),
    Vec: |it| it.iter().map(A::convert).collect(),
    Box: |it| Box::new(A::convert(it)),
    Arc: |it| Arc::new(A::convert(it)),
}

impl<K: Clone + Ord, A: Convert<B>, B> Convert<BTreeMap<K, B>> for BTreeMap<K, A> {
    fn convert(&self) -> BTreeMap<K, B> {
        self.iter().map(|(key, value)| (key.clone(), value.convert())).collect()
    }
}

impl<A: Convert<C>, B: Convert<D>, C, D> Convert<(C, D)> for (A, B) {
    fn convert(&self) -> (C, D) {
        (self.0.convert(), self.1.convert())
    }
}

/// Declares stored structs, each for one of the engine's. A field is `name_in_files = name_in_the_engine: Type`, or just
/// `name: Type` where the two agree. It does not compile while the engine's struct has a field that is not listed.
macro_rules! structs {
    ($($(#[$derive:meta])? $name:ident = $engine:ty {
        $($(#[$meta:meta])* $field:ident $(= $own:ident)?: $type:ty,)*
    })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$derive])?
        pub struct $name {
            $($(#[$meta])* $field: $type,)*
        }

        const _: () = {
            type Engine = $engine;

            impl Convert<$name> for Engine {
                fn convert(&self) -> $name {
                    let Self { $($($own:)? $field,)* } = self;
                    $name { $($field: $field.convert(),)* }
                }
            }

            impl Convert<Engine> for $name {
                fn convert(&self) -> Engine {
                    $(let $field = self.$field.convert();)*
                    Engine { $($($own:)? $field,)* }
                }
            }
        };
    )*};
}

/// The same for enums. A variant is bare, has one value, or has named fields.
macro_rules! enums {
    ($($name:ident = $engine:ty {
        $($variant:ident $(($(#[$meta:meta])* $value:ident: $inner:ty))? $({ $($field:ident: $type:ty),* })?,)*
    })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($variant $(($(#[$meta])* $inner))? $({ $($field: $type),* })?,)*
        }

        enums!(@convert $name, $engine, $($variant $(($value))? $({ $($field),* })?,)*);
        enums!(@convert $engine, $name, $($variant $(($value))? $({ $($field),* })?,)*);
    )*};
    (@convert $from:ty, $to:ty, $($variant:ident $(($value:ident))? $({ $($field:ident),* })?,)*) => {
        impl Convert<$to> for $from {
            fn convert(&self) -> $to {
                type To = $to;
                match self {
                    $(Self::$variant $(($value))? $({ $($field),* })? => {
                        To::$variant $(($value.convert()))? $({ $($field: $field.convert()),* })?
                    })*
                }
            }
        }
    };
}

/// The same for a type that is stored as a plainer one.
macro_rules! wrappers {
    ($($engine:ty as $stored:ty: $store:expr, $load:expr;)*) => {$(
        impl Convert<$stored> for $engine {
            fn convert(&self) -> $stored {
                ($store as fn(&Self) -> $stored)(self)
            }
        }

        impl Convert<$engine> for $stored {
            fn convert(&self) -> $engine {
                ($load as fn(&Self) -> $engine)(self)
            }
        }
    )*};
}

pub(super) use {enums, structs, wrappers};
