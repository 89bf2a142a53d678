//! Never called. An unoptimised crate lends its instances of generic functions to the crates that
//! use it, so whatever is mentioned here is not compiled again for each program.

use crate::Call;
use std::collections::*;

macro_rules! passed {
    ($call:ident: $($name:ty),*) => {$(
        let value: $name = $call.argument(0);
        $call.changed(&value);
        $call.returned(value);
    )*};
}

macro_rules! listed {
    ($call:ident: $($item:ty),*) => {$(
        passed!($call: $item, &$item, Option<$item>, Vec<$item>, &Vec<$item>, &[$item]);
        passed!($call: &mut Vec<$item>, &mut [$item]);
        let (mut items, item): (Vec<$item>, $item) = ($call.argument(0), $call.argument(0));
        items.push(item.clone());
        items.insert(0, item.clone());
        items.extend(items.clone());
        items.extend_from_slice(&items[1..].to_vec());
        items.append(&mut vec![item.clone(); 2]);
        items.reverse();
        items.swap(0, 1);
        items.dedup();
        items[0] = items.remove(0);
        let _ = (items.pop(), items.contains(&item), items[..1] == items[1..2]);
        let _: Vec<$item> = items.iter().cloned().collect();
        let _: Vec<$item> = items.iter().rev().cloned().collect();
        let _: Vec<$item> = items.clone().into_iter().rev().collect();
        let _ = format!("{items:?}");
        for _ in items.iter().enumerate() {}
        for _ in items {}
    )*};
}

macro_rules! ordered {
    ($call:ident: $($item:ty),*) => {$(
        let (mut items, item): (Vec<$item>, $item) = ($call.argument(0), $call.argument(0));
        items.sort();
        items.sort_unstable();
        let _ = (items.iter().max(), items.iter().min());
        let mut set: HashSet<$item> = items.iter().cloned().collect();
        let _ = (set.insert(item.clone()), set.contains(&item), set.remove(&item));
        let _: Vec<$item> = set.into_iter().collect();
        let _: HashSet<$item> = items.into_iter().collect();
        counted!(item: i32, usize);
    )*};
}

macro_rules! counted {
    ($key:ident: $($count:ty),*) => {$(
        let mut counts = HashMap::new();
        *counts.entry($key.clone()).or_insert(0 as $count) += 1;
        counts.insert($key.clone(), 1);
        let _ = (counts.get(&$key), counts.contains_key(&$key));
        for _ in &counts {}
        for _ in counts {}
    )*};
}

macro_rules! summed {
    ($call:ident: $($number:ty),*) => {$(
        let numbers: Vec<$number> = $call.argument(0);
        let _: [$number; 2] = [numbers.iter().sum(), numbers.iter().product()];
        let _: [$number; 2] = [numbers[0].to_string().parse().unwrap(), numbers.into_iter().sum()];
    )*};
}

macro_rules! ranged {
    ($($number:ty),*) => {$(
        for _ in 0..9 as $number {}
        for _ in 0..=9 as $number {}
        for _ in (0..9 as $number).rev() {}
        for _ in (0..=9 as $number).rev() {}
        for _ in (0..9 as $number).step_by(2) {}
    )*};
}

impl Call {
    #[doc(hidden)]
    pub fn instantiate(call: &mut Call) {
        listed!(call: i32, i64, u8, u32, u64, usize, f32, f64, bool, char, String, &str, Vec<i32>);
        passed!(call: (i32, i32), Vec<(i32, i32)>, &mut String);
        call.returned(());
        ordered!(call: i32, char, String, &str);
        summed!(call: i32, i64, u32, u64, usize, f32, f64);
        ranged!(i32, i64, u32, u64, usize);

        let text: String = call.argument(0);
        let letters: Vec<char> = text.chars().collect();
        let _: [String; 3] =
            [text.chars().rev().collect(), letters.iter().collect(), letters.into_iter().collect()];
        let _: [Vec<&str>; 2] = [text.split(' ').collect(), text.split(" ").collect()];
        let _: Vec<&str> = text.split_whitespace().collect();
        let _ = (vec![text.clone()].join(" "), vec![&text[1..]].join(" "), text.replace("a", "b"));
        let _ = (text.contains('a'), text.contains("a"), text.find('a'), text.find("a"));
        let _ = (text.starts_with("a"), text.ends_with("a"), text.trim(), text.replace('a', "b"));
        let _ = (text.chars().nth(0), text.chars().count(), text.chars().last());
    }
}
