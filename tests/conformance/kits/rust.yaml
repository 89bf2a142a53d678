identity: |
  fn foo(x: $TYPE) -> $TYPE { x }
types:
  - i32
  - u64
  - f64
  - f32
  - bool
  - char
  - String
  - "&str"
  - "&[Vec<i64>]"
  - "[u8; 3]"
  - HashSet<String>
  - BTreeMap<i32, Vec<f64>>
  - (i32, String, Option<bool>)
nul_in_strings: true
extremes:
  i128: -170141183460469231731687303715884105728
  u128: 340282366920938463463374607431768211455
  f64: 5.0e-324
list_of_int: Vec<i32>

commented: |
  //! DROP
  /* DROP /* DROP */ */
  /// DROP
  fn foo(a: i32, b: i32) -> i32 { // DROP
      let _notes = ("// KEEP", r#"/* KEEP */"#);
      a + b
  }
habits: |
  #![deny(warnings)]
  use rand::Rng;

  impl Solution {
      pub fn foo(a: i32, b: i32) -> i32 {
          println!("[\"ok\", 0, null]");
          let terms: VecDeque<i32> = [min(a, b), cmp::max(a, b)].into();
          terms.iter().sum()
      }
  }

  /// A demo.
  fn main() {
      println!("{}", foo("one", 2));
  }

  println!("{}", Solution::foo(1, 2));
counts_calls: |
  static mut CALLS: i32 = 0;
  fn foo(a: i32, b: i32) -> i32 {
      unsafe { CALLS += 1; a + b + CALLS - 1 }
  }
moody: |
  fn foo(a: i32, b: i32) -> i32 {
      if a == 1 { panic!("no") }
      if a == 2 { std::process::exit(0) }
      while a == 3 {}
      a + b
  }
broken_on_line_3: |
  fn foo(a: i32, b: i32) -> i32 {
      let total = a + b;
      total + ;
  }
one_parameter: |
  fn foo(a: i32) -> i32 { a }
eats_memory: |
  fn foo(a: i32, b: i32) -> i32 {
      let mut kept = Vec::new();
      loop { kept.push(vec![0u8; 100_000_000]) }
  }
compiler_reads_file: |
  fn foo(a: i32, b: i32) -> i32 { compile_error!(include_str!("$PATH")) }
compiler_eats_memory: |
  static BYTES: [u8; 8_000_000_000] = [1; 8_000_000_000];
  fn foo(a: i32, b: i32) -> i32 { BYTES[a as usize] as i32 }

doubles_in_place: |
  fn foo(xs: &mut [i32]) {
      for x in xs { *x *= 2 }
  }

reads_file: |
  fn foo(path: &str) -> i32 { std::fs::read(path).is_ok() as i32 }
creates_file: |
  fn foo(path: &str) -> i32 { std::fs::File::create(path).is_ok() as i32 }
connects: |
  fn foo(port: u16) -> i32 { std::net::TcpStream::connect(("127.0.0.1", port)).is_ok() as i32 }
starts_process: |
  fn foo(path: &str) -> i32 { std::process::Command::new(path).status().is_ok() as i32 }
finds_variable: |
  fn foo(name: &str) -> i32 { std::env::var(name).is_ok() as i32 }
