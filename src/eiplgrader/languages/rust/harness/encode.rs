//! Results to JSON, each by its own type.

use std::borrow::Cow;
use std::collections::*;
use std::fmt::{Debug, Write};
use std::rc::Rc;
use std::sync::Arc;

pub trait Encode {
    fn encode(&self, out: &mut String);
}

macro_rules! displayed {
    ($($name:ty)*) => {$(
        impl Encode for $name {
            fn encode(&self, out: &mut String) {
                let _ = write!(out, "{self}");
            }
        }
    )*};
}
displayed!(bool i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl Encode for f64 {
    fn encode(&self, out: &mut String) {
        // Debug gives the shortest digits that read back as the same number.
        out.push_str(&format!("{self:?}").replace("inf", "Infinity"));
    }
}

impl Encode for f32 {
    fn encode(&self, out: &mut String) {
        out.push_str("{\"f32\":");
        f64::from(*self).encode(out);
        out.push('}');
    }
}

impl Encode for () {
    fn encode(&self, out: &mut String) {
        out.push_str("null");
    }
}

impl Encode for str {
    fn encode(&self, out: &mut String) {
        out.push('"');
        for letter in self.chars() {
            match letter {
                '"' | '\\' | '\0'..='\x1f' => out.push_str(&format!("\\u{:04x}", letter as u32)),
                _ => out.push(letter),
            }
        }
        out.push('"');
    }
}

impl Encode for char {
    fn encode(&self, out: &mut String) {
        self.to_string().encode(out);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, out: &mut String) {
        match self {
            Some(value) => value.encode(out),
            None => ().encode(out),
        }
    }
}

impl<T: Encode, E: Debug> Encode for Result<T, E> {
    fn encode(&self, out: &mut String) {
        match self {
            Ok(value) => value.encode(out),
            Err(error) => panic!("Err({error:?})"),
        }
    }
}

macro_rules! pointers {
    ($([$($generics:tt)*] $name:ty;)*) => {$(
        impl<$($generics)*> Encode for $name {
            fn encode(&self, out: &mut String) {
                (**self).encode(out);
            }
        }
    )*};
}
pointers! {
    [] String;
    [T: Encode] Vec<T>;
    [T: Encode + ?Sized] &T;
    [T: Encode + ?Sized] &mut T;
    [T: Encode + ?Sized] Box<T>;
    [T: Encode + ?Sized] Rc<T>;
    [T: Encode + ?Sized] Arc<T>;
    [T: Encode + ?Sized + ToOwned] Cow<'_, T>;
}

fn close(out: &mut String, end: &str) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push_str(end);
}

macro_rules! collections {
    ($([$($generics:tt)*] $name:ty, $start:literal, $end:literal;)*) => {$(
        impl<$($generics)*> Encode for $name {
            fn encode(&self, out: &mut String) {
                out.push_str($start);
                for item in self {
                    item.encode(out);
                    out.push(',');
                }
                close(out, $end);
            }
        }
    )*};
}
collections! {
    [T: Encode] [T], "[", "]";
    [T: Encode, const N: usize] [T; N], "[", "]";
    [T: Encode] VecDeque<T>, "[", "]";
    [T: Encode] LinkedList<T>, "[", "]";
    [T: Encode] BTreeSet<T>, "{\"set\":[", "]}";
    [T: Encode, S] HashSet<T, S>, "{\"set\":[", "]}";
    [K: Encode, V: Encode] BTreeMap<K, V>, "{\"map\":[", "]}";
    [K: Encode, V: Encode, S] HashMap<K, V, S>, "{\"map\":[", "]}";
}

impl<T: Encode + Ord> Encode for BinaryHeap<T> {
    fn encode(&self, out: &mut String) {
        let mut items: Vec<&T> = self.iter().collect();
        items.sort_by(|one, other| other.cmp(one));
        items.encode(out);
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Encode, $($rest: Encode),*> Encode for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn encode(&self, out: &mut String) {
                let ($first, $($rest),*) = self;
                out.push_str("{\"tuple\":[");
                $first.encode(out);
                $(
                    out.push(',');
                    $rest.encode(out);
                )*
                out.push_str("]}");
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H);
