identity: |
  static $TYPE foo($TYPE x) { return x; }
types:
  - long
  - double
  - float[]
  - boolean
  - char
  - String
  - int[][]
  - List<Integer>
  - Set<String>
  - Map<Integer, List<Double>>
  - Map.Entry<String, Byte>
  - Optional<String>
nul_in_strings: true
extremes:
  long: -9223372036854775808
  BigInteger: -123456789012345678901234567890123456789012345678901234567890
list_of_int: List<Integer>

commented: |
  /** DROP */
  static int foo(int a, /* DROP */ int b) { // DROP
      String note = "// KEEP /* KEEP */";
      return a + b;
  }
habits: |
  package com.example.sums;

  import org.junit.Test;

  public class Adder {
      int foo(int a, int b) {
          System.out.println("[\"ok\", 0, null]");
          return Stream.of(a, b).collect(Collectors.summingInt(n -> n));
      }

      public static void main(String[] args) {
          System.out.println(foo(new Scanner(System.in).nextInt()));
      }
  }

  System.out.println(new Adder().foo(1, 0) / 0);
counts_calls: |
  static int calls;
  static int foo(int a, int b) { return a + b + calls++; }
moody: |
  static int foo(int a, int b) {
      if (a == 1) throw new IllegalArgumentException("no");
      if (a == 2) System.exit(0);
      while (a == 3) {}
      return a + b;
  }
broken_on_line_3: |
  static int foo(int a, int b) {
      int total = a + b;
      return total + ;
  }
one_parameter: |
  static int foo(int a) { return a; }
eats_memory: |
  static int foo(int a, int b) {
      List<byte[]> kept = new ArrayList<>();
      while (true) kept.add(new byte[100_000_000]);
  }
compiler_reads_file: null
compiler_eats_memory: |
  static final String S0 = "0123456789abcdef0123456789abcdef";
  static final String S1 = S0 + S0 + S0 + S0 + S0 + S0 + S0 + S0;
  static final String S2 = S1 + S1 + S1 + S1 + S1 + S1 + S1 + S1;
  static final String S3 = S2 + S2 + S2 + S2 + S2 + S2 + S2 + S2;
  static final String S4 = S3 + S3 + S3 + S3 + S3 + S3 + S3 + S3;
  static final String S5 = S4 + S4 + S4 + S4 + S4 + S4 + S4 + S4;
  static final String S6 = S5 + S5 + S5 + S5 + S5 + S5 + S5 + S5;
  static final String S7 = S6 + S6 + S6 + S6 + S6 + S6 + S6 + S6;
  static final String S8 = S7 + S7 + S7 + S7 + S7 + S7 + S7 + S7;
  static final String S9 = S8 + S8 + S8 + S8 + S8 + S8 + S8 + S8;
  static int foo(int a, int b) { return S9.length(); }

doubles_in_place: |
  static void foo(int[] xs) {
      for (int i = 0; i < xs.length; i++) xs[i] *= 2;
  }

reads_file: |
  static int foo(String path) throws Exception { return new FileReader(path).read() > 0 ? 1 : 0; }
creates_file: |
  static int foo(String path) throws Exception { return new File(path).createNewFile() ? 1 : 0; }
connects: |
  static int foo(int port) throws Exception {
      return new java.net.Socket("127.0.0.1", port).isConnected() ? 1 : 0;
  }
starts_process: |
  static int foo(String path) throws Exception { return new ProcessBuilder(path).start().waitFor() + 1; }
finds_variable: |
  static int foo(String name) { return System.getenv(name) == null ? 0 : 1; }
