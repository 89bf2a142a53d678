//! Loads one compiled program and hands it to the harness.

use std::ffi::CStr;
use std::os::raw::{c_char, c_int, c_void};

#[link(name = "dl")]
extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *const c_char;
}

const RTLD_NOW: c_int = 2;

fn main() {
    let entry = unsafe {
        let library = dlopen("./solution.so\0".as_ptr().cast(), RTLD_NOW);
        if library.is_null() {
            Err(CStr::from_ptr(dlerror()).to_string_lossy().into_owned())
        } else {
            let symbol = dlsym(library, "eiplgrader_entry\0".as_ptr().cast());
            Ok(std::mem::transmute::<*mut c_void, eiplgrader::Entry>(symbol))
        }
    };
    eiplgrader::serve(entry);
}
