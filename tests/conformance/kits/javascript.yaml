identity: |
  function foo(x) { return x; }
types:
  - number
  - bigint
  - boolean
  - string
  - int[][]
  - Set<string>
  - Map<int, number[]>
  - Record<string, boolean>
  - "[int, string]"
  - string | null
  - Float32Array
nul_in_strings: true
extremes:
  int: -123456789012345678901234567890123456789012345678901234567890
  number: 9007199254740992
  double: 1.7976931348623157e+308
list_of_int: number[]

commented: |
  // DROP
  function foo(a, b) { /* DROP */
    const notes = ["// KEEP", `/* KEEP */`, /[/*]KEEP/];
    return a + b; // DROP
  }
habits: |
  #!/usr/bin/env node
  import _ from "lodash";
  export default async function foo(a, b) {
    console.log('["ok", 0, null]');
    assert.ok(true);
    return a + b;
  }
  const [a, b] = require("fs").readFileSync(0, "utf8").match(/\d+/g);
  console.log(await foo(a, b));
  process.exit(1);
counts_calls: |
  let calls = 0;
  function foo(a, b) {
    globalThis.seen = (globalThis.seen ?? 0) + 1;
    return a + b + calls++ + seen - 1;
  }
moody: |
  function foo(a, b) {
    if (a === 1) throw new Error("no");
    if (a === 2) process.exit(0);
    while (a === 3);
    return a + b;
  }
broken_on_line_3: |
  function foo(a, b) {
    const total = a + b;
    return total +;
  }
one_parameter: |
  function foo(a) { return a; }
eats_memory: |
  function foo(a, b) {
    const kept = [];
    while (true) kept.push(Buffer.alloc(100_000_000));
  }
compiler_reads_file: null
compiler_eats_memory: null

doubles_in_place: |
  function foo(xs) { xs.forEach((x, i) => { xs[i] = 2 * x; }); }

reads_file: |
  const foo = (file) => Number(require("fs").readFileSync(file).length > 0);
creates_file: |
  function foo(file) { require("fs").writeFileSync(file, ""); return 1; }
connects: |
  const foo = (port) => new Promise((resolve, reject) => {
    require("net").connect(port, "127.0.0.1", () => resolve(1)).on("error", reject);
  });
starts_process: |
  function foo(file) { require("child_process").execFileSync(file); return 1; }
finds_variable: |
  const foo = (name) => Number(name in process.env);
