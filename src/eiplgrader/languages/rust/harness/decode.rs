//! Tokens to the types that a function declares. What it borrows is leaked, and so lives on.

use std::borrow::Cow;
use std::collections::*;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

pub enum Token {
    Null,
    Truth(bool),
    Whole(String),
    Fraction(String),
    Letters(String),
    Items(Vec<Token>),
    /// Each is a list of a key and its value.
    Pairs(Vec<Token>),
}

pub struct Mismatch(pub String);

impl Token {
    pub fn read(input: &mut &[u8]) -> Token {
        let end = input.iter().position(|&byte| byte == b' ').expect("a token ends with a space");
        let (kind, word) = (input[0], String::from_utf8_lossy(&input[1..end]).into_owned());
        *input = &input[end + 1..];
        let size = || word.parse::<usize>().expect("a size");
        match kind {
            b'n' => Token::Null,
            b't' | b'f' => Token::Truth(kind == b't'),
            b'i' => Token::Whole(word),
            b'd' => Token::Fraction(word),
            b's' => {
                let letters = String::from_utf8_lossy(&input[..size()]).into_owned();
                *input = &input[size() + 1..];
                Token::Letters(letters)
            }
            b'l' => Token::Items((0..size()).map(|_| Token::read(input)).collect()),
            _ => {
                let pair = |_| Token::Items(vec![Token::read(input), Token::read(input)]);
                Token::Pairs((0..size()).map(pair).collect())
            }
        }
    }

    pub fn into_items(self) -> Vec<Token> {
        match self {
            Token::Items(items) => items,
            other => other.refuse("a list"),
        }
    }

    fn refuse(&self, wanted: &str) -> ! {
        let found = match self {
            Token::Null => "null".to_string(),
            Token::Truth(truth) => truth.to_string(),
            Token::Whole(digits) | Token::Fraction(digits) => digits.clone(),
            Token::Letters(_) => "a string".to_string(),
            Token::Items(items) => format!("a list of {}", items.len()),
            Token::Pairs(_) => "a map".to_string(),
        };
        std::panic::resume_unwind(Box::new(Mismatch(format!("{found} does not fit {wanted}"))))
    }
}

pub trait Decode: Sized {
    fn decode(token: &Token) -> Self;
}

macro_rules! numbers {
    ($digits:ident: $pattern:pat => $($name:ty)*) => {$(
        impl Decode for $name {
            fn decode(token: &Token) -> Self {
                let number = match token {
                    $pattern => $digits.parse().ok(),
                    _ => None,
                };
                number.unwrap_or_else(|| token.refuse(stringify!($name)))
            }
        }
    )*};
}
numbers!(digits: Token::Whole(digits) => i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!(digits: Token::Whole(digits) | Token::Fraction(digits) => f32 f64);

impl Decode for () {
    fn decode(token: &Token) {
        if !matches!(token, Token::Null) {
            token.refuse("()")
        }
    }
}

impl Decode for bool {
    fn decode(token: &Token) -> bool {
        match token {
            Token::Truth(truth) => *truth,
            _ => token.refuse("bool"),
        }
    }
}

impl Decode for char {
    fn decode(token: &Token) -> char {
        match token {
            Token::Letters(letters) => letters.parse().unwrap_or_else(|_| token.refuse("char")),
            _ => token.refuse("char"),
        }
    }
}

impl Decode for String {
    fn decode(token: &Token) -> String {
        match token {
            Token::Letters(letters) => letters.clone(),
            _ => token.refuse("a string"),
        }
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(token: &Token) -> Self {
        match token {
            Token::Null => None,
            _ => Some(T::decode(token)),
        }
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(token: &Token) -> Self {
        let items = match token {
            Token::Items(items) => items,
            _ => token.refuse("a list"),
        };
        // A plain loop is far less code to compile than `collect`.
        let mut decoded = Vec::new();
        for item in items {
            decoded.push(T::decode(item));
        }
        decoded
    }
}

impl<T: Decode, const N: usize> Decode for [T; N] {
    fn decode(token: &Token) -> Self {
        let array = Vec::decode(token).try_into();
        array.unwrap_or_else(|_| token.refuse(&format!("an array of {N}")))
    }
}

macro_rules! collections {
    ($($name:ident: [$($bound:tt)*])*) => {$(
        impl<T: Decode + $($bound)*> Decode for $name<T> {
            fn decode(token: &Token) -> Self {
                Vec::<T>::decode(token).into_iter().collect()
            }
        }
    )*};
}
collections!(VecDeque: [] LinkedList: [] BinaryHeap: [Ord] BTreeSet: [Ord] HashSet: [Eq + Hash]);

macro_rules! maps {
    ($($name:ident: [$($bound:tt)*])*) => {$(
        impl<K: Decode + $($bound)*, V: Decode> Decode for $name<K, V> {
            fn decode(token: &Token) -> Self {
                match token {
                    Token::Pairs(pairs) => pairs.iter().map(<(K, V)>::decode).collect(),
                    _ => token.refuse("a map"),
                }
            }
        }
    )*};
}
maps!(BTreeMap: [Ord] HashMap: [Eq + Hash]);

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Decode, $($rest: Decode),*> Decode for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn decode(token: &Token) -> Self {
                if let Token::Items(items) = token {
                    if let [$first, $($rest),*] = &items[..] {
                        return ($first::decode($first), $($rest::decode($rest)),*);
                    }
                }
                token.refuse("the function's tuple")
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H);

impl<T: Decode> Decode for Box<T> {
    fn decode(token: &Token) -> Self {
        Box::new(T::decode(token))
    }
}

macro_rules! conversions {
    ($([$($generics:tt)*] $name:ty = $source:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Decode for $name {
            fn decode(token: &Token) -> Self {
                $convert(<$source>::decode(token))
            }
        }
    )*};
}
conversions! {
    [] Box<str> = String, String::into_boxed_str;
    [] Cow<'_, str> = String, Cow::Owned;
    [T: Decode] Box<[T]> = Vec<T>, Vec::into_boxed_slice;
    [T: Decode] std::vec::IntoIter<T> = Vec<T>, Vec::into_iter;
    [T: Decode] Rc<T> = T, Rc::new;
    [T: Decode] Arc<T> = T, Arc::new;
    [] &str = Box<str>, Box::leak;
    [] &mut str = Box<str>, Box::leak;
    [T: Decode] &[T] = Vec<T>, Vec::leak;
    [T: Decode] &mut [T] = Vec<T>, Vec::leak;
    [T: Decode] &T = Box<T>, Box::leak;
    [T: Decode] &mut T = Box<T>, Box::leak;
}
