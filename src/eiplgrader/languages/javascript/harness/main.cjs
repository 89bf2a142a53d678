// Runs one program's calls. Its input is a line of JSON that holds the program, then the calls
// as tokens; see languages/protocol.py for what it reports.
"use strict";

const { readFileSync, writeSync } = require("fs");
const { Program, Unusable } = require("./program.cjs");
const { renewRealm } = require("./realm.cjs");
const { Mismatch, Tokens, encode, gathered } = require("./values.cjs");

const RESULTS = 3;
const { stringify } = JSON;
const stop = process.reallyExit.bind(process, 0);

function write(line) {
  const bytes = Buffer.from(line + "\n");
  for (let done = 0; done < bytes.length; ) done += writeSync(RESULTS, bytes, done);
}

// A program may add to Object.prototype, which must not read as a field of the harness's data.
function withoutPrototype(_, value) {
  return value?.constructor === Object ? Object.setPrototypeOf(value, null) : value;
}

function failure(program, error) {
  if (error instanceof Mismatch) return `["mismatch",${stringify(error.message)}]`;
  if (!(error instanceof Unusable)) return `["error",${stringify(program.describe(error))}]`;
  const details = error.details === undefined ? "" : "," + stringify(error.details);
  return `["${error.kind}"${details}]`;
}

async function run(program, tokens) {
  tokens.length();
  const wantsArgument = tokens.value();
  tokens.value(); // a result's length, which only C needs
  const call = await program.freshFunction();
  const values = tokens.value({ __proto__: null, members: program.forms });
  const returned = encode(await gathered(await call(values)));
  return `["ok",${returned},${wantsArgument ? encode(values[0]) : null}]`;
}

async function main() {
  write('["ready"]');
  const input = readFileSync(0);
  const end = input.indexOf("\n");
  const program = new Program(JSON.parse(input.toString("utf8", 0, end), withoutPrototype));
  const tokens = new Tokens(input, end + 1);

  // The grader gives the calls that are left to a new process.
  const giveUp = (error) => stop(write(failure(program, error)));
  process.on("uncaughtException", giveUp);
  process.on("unhandledRejection", () => {});
  process.on("beforeExit", () => giveUp(new Error("the function's promise never settled")));

  for (let left = tokens.length(); left > 0; left--) {
    const next = tokens.endOfValue();
    try {
      write(await run(program, tokens));
    } catch (error) {
      write(failure(program, error));
    }
    tokens.position = next;
    if (left === 1 || !renewRealm()) break;
  }
  stop();
}

main();
