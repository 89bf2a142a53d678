// Transpiles one program for each line of input. It runs none of them, and reads no file for them.
"use strict";

const { writeFileSync } = require("fs");
const { createInterface } = require("readline");

const ts = require(process.argv[2]);
const { compilerOptions } = require("./tsconfig.json");

const RESULTS = 3;
const HOST = {
  getCanonicalFileName: (name) => name,
  getCurrentDirectory: () => "",
  getNewLine: () => "\n",
};

function transpile(code) {
  try {
    const options = { compilerOptions, fileName: "solution.ts", reportDiagnostics: true };
    const { outputText, sourceMapText, diagnostics } = ts.transpileModule(code, options);
    const inTheProgram = diagnostics.filter((diagnostic) => diagnostic.file);
    const errors = ts.formatDiagnostics(inTheProgram, HOST);
    return { errors, javascript: outputText, sourceMap: sourceMapText };
  } catch (error) {
    return { errors: `the compiler gave up on this program: ${error.message}` };
  }
}

createInterface({ input: process.stdin }).on("line", (line) => {
  writeFileSync(RESULTS, JSON.stringify(transpile(JSON.parse(line))) + "\n");
});
