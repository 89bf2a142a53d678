//! Reads calls as tokens, makes them, and reports each as a line of JSON on descriptor 3.

mod common;
mod decode;
mod encode;

use decode::{Decode, Mismatch, Token};
use encode::Encode;
use std::fs::File;
use std::future::Future;
use std::io::{Read, Write};
use std::os::unix::io::FromRawFd;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};

/// What models use without importing it. A program gets these only if it fails without them.
pub mod prelude {
    pub use std::borrow::Cow;
    pub use std::cell::{Cell, RefCell};
    pub use std::cmp::{max, min, Ordering, Reverse};
    pub use std::collections::hash_map::Entry;
    pub use std::collections::*;
    pub use std::error::Error;
    pub use std::f64::consts::PI;
    pub use std::fmt::{Debug, Display, Formatter, Write};
    pub use std::hash::{Hash, Hasher};
    pub use std::iter::{once, repeat, zip, Peekable, Product, Sum};
    pub use std::mem::{replace, swap, take};
    pub use std::num::{ParseFloatError, ParseIntError, Wrapping};
    pub use std::ops::{Add, AddAssign, Div, Index, Mul, MulAssign, Neg, Range, Rem, Sub, SubAssign};
    pub use std::rc::Rc;
    pub use std::str::{Chars, FromStr};
    pub use std::sync::{Arc, Mutex};
    pub use std::{cmp, collections, fmt, io, iter, mem, ops};
}

pub type Entry = fn(&mut Call);

pub struct Call {
    arguments: Vec<Token>,
    returned: String,
    changed: Option<String>,
}

impl Call {
    pub fn argument<T: Decode>(&self, index: usize) -> T {
        T::decode(&self.arguments[index])
    }

    pub fn returned<T: Encode>(&mut self, value: T) {
        value.encode(&mut self.returned);
        std::mem::forget(value); // dropping it would be more code to compile
    }

    pub fn changed<T: Encode + ?Sized>(&mut self, first_argument: &T) {
        first_argument.encode(self.changed.insert(String::new()));
    }
}

pub fn finish<F: Future>(future: F) -> F::Output {
    struct Busy;
    impl Wake for Busy {
        fn wake(self: Arc<Self>) {}
    }
    let (waker, mut future) = (Waker::from(Arc::new(Busy)), Box::pin(future));
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return value;
        }
    }
}

/// The standard library seeds `HashMap` from this, and a verdict must not depend on chance.
#[no_mangle]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    buffer.write_bytes(1, length);
    length as isize
}

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

pub fn serve(entry: Result<Entry, String>) {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).expect("the calls could not be read");
    let mut results = unsafe { File::from_raw_fd(3) };
    panic::set_hook(Box::new(|panic| {
        let message = panic.payload().downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| panic.payload().downcast_ref::<&str>().copied());
        let place = panic.location().filter(|place| place.file() == "solution.rs");
        let place = place.map(|place| format!(" (line {})", place.line())).unwrap_or_default();
        *LAST_PANIC.lock().unwrap() = format!("{}{place}", message.unwrap_or("panic"));
    }));
    for call in Token::read(&mut &input[..]).into_items() {
        let line = match &entry {
            Ok(entry) => report(*entry, call.into_items().remove(2).into_items()),
            Err(cause) => fault("compile", cause),
        };
        results.write_all(line.as_bytes()).expect("the grader has gone");
    }
}

/// A first argument that was lent mutably comes back in a list of one.
fn report(entry: Entry, arguments: Vec<Token>) -> String {
    let mut call = Call { arguments, returned: String::new(), changed: None };
    match panic::catch_unwind(AssertUnwindSafe(|| entry(&mut call))) {
        Ok(()) => format!("[\"ok\",{},[{}]]\n", call.returned, call.changed.unwrap_or_default()),
        Err(cause) => match cause.downcast_ref::<Mismatch>() {
            Some(Mismatch(details)) => fault("mismatch", details),
            None => fault("error", &LAST_PANIC.lock().unwrap()),
        },
    }
}

fn fault(kind: &str, details: &str) -> String {
    let mut line = String::new();
    [kind, details].encode(&mut line);
    line + "\n"
}
