identity: |
  function foo(x: $TYPE): $TYPE { return x; }
types:
  - number
  - bigint
  - boolean
  - string
  - readonly number[][]
  - Set<string>
  - Map<bigint, Array<number>>
  - "{ [key: string]: boolean }"
  - "[number, string]"
  - string | undefined
  - Int32Array
nul_in_strings: true
extremes:
  bigint: -123456789012345678901234567890123456789012345678901234567890
  number: 9007199254740992
list_of_int: number[]

commented: |
  /** DROP */
  function foo(a: number, /* DROP */ b: number): number {
    // @ts-ignore KEEP
    const note: number = "// KEEP";
    return a + b; // DROP
  }
habits: |
  import * as _ from "lodash";
  import readline = require("readline");
  declare var process: any;
  export class Solution {
    public foo(a: number, b: number): string {
      console.log('["ok", 0, null]');
      return a + b;
    }
  }
  function main(): void { console.log(new Solution().foo(missing, 2)); }
  main();
  process.exit(1);
counts_calls: |
  class Counter { static calls: number = 0; }
  function foo(a: number, b: number): number { return a + b + Counter.calls++; }
moody: |
  function foo(a: number, b: number): number {
    if (a === 1) throw new Error("no");
    if (a === 2) process.exit(0);
    while (a === 3) {}
    return a + b;
  }
broken_on_line_3: |
  function foo(a: number, b: number): number {
    const total: number = a + b;
    return total +;
  }
one_parameter: |
  function foo(a: number): number { return a; }
eats_memory: |
  function foo(a: number, b: number): number {
    const kept: number[][] = [];
    while (true) kept.push(new Array(10_000_000).fill(0.5));
  }
compiler_reads_file: null # it transpiles the one file, and follows no import or reference
compiler_eats_memory: null # it evaluates no types

doubles_in_place: |
  function foo(xs: number[]): void { xs.forEach((x, i) => { xs[i] = 2 * x; }); }

reads_file: |
  import { readFileSync } from "node:fs";
  const foo = (file: string): number => Number(readFileSync(file).length > 0);
creates_file: |
  import * as fs from "fs";
  function foo(file: string): number { fs.writeFileSync(file, ""); return 1; }
connects: |
  import net from "net";
  const foo = (port: number) => new Promise<number>((resolve, reject) => {
    net.connect(port, "127.0.0.1", () => resolve(1)).on("error", reject);
  });
starts_process: |
  import { execFileSync } from "child_process";
  function foo(file: string): number { execFileSync(file); return 1; }
finds_variable: |
  const foo = (name: string): number => Number(name in process.env);
