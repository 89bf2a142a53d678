// Loads a program afresh for each call, and finds its function.
"use strict";

const { isBuiltin, SourceMap } = require("module");
const { compileFunction } = require("vm");
const { isStandard, watch } = require("./realm.cjs");

const FILE = "solution.js";
const PLACE = /solution\.js:(\d+)(?::(\d+))?/;
const DEEPEST_NAMESPACE = 3;
const { apply } = Reflect;
const { hasOwn } = Object;

/** Why the program cannot be called, as one of the protocol's reports. */
class Unusable {
  constructor(kind, details) {
    this.kind = kind;
    this.details = details;
  }
}

// What is printed is thrown away, so it need not be formatted either.
const silence = () => {};
const SILENT_CONSOLE = new Proxy({}, { get: () => silence, set: () => true });

function requireBuiltin(name) {
  if (!isBuiltin(name)) throw new Unusable("import", String(name));
  return watch(require(name));
}

function surroundings(forgottenModules) {
  const module = { exports: {} };
  const names = {
    module,
    exports: module.exports,
    require: requireBuiltin,
    console: SILENT_CONSOLE,
    __filename: `/${FILE}`,
    __dirname: "/",
    $module: module,
    $require: requireBuiltin,
    $import: async (name) => ({ ...requireBuiltin(name), default: requireBuiltin(name) }),
    $meta: { url: `file:///${FILE}` },
  };
  for (const name of forgottenModules) names[name] = requireBuiltin(name);
  return names;
}

class Program {
  constructor(description) {
    Object.assign(this, description);
    this.standardGlobal = globalThis[this.name];
  }

  /** A function that takes the list of arguments. */
  async freshFunction() {
    const names = surroundings(this.forgottenModules);
    const load = (this.compiled ??= this.compile(Object.keys(names)));
    if (this.wrongArity !== null) throw new Unusable("arity", this.wrongArity);
    const { exit } = process;
    process.exit = () => {
      throw new Error("the program exited as it loaded");
    };
    try {
      const variables = await apply(load(...Object.values(names)), names.exports, []);
      const [owner, found] = this.find(variables, names.module.exports);
      return (values) => apply(found, owner, values);
    } finally {
      process.exit = exit;
    }
  }

  compile(names) {
    // The variable of an example that was taken out no longer exists.
    const values = this.variables.map((name) => `typeof ${name} === "undefined" ? 0 : ${name}`);
    const body = `return async function () {${this.source}\n;return [${values.join()}]}`;
    try {
      return compileFunction(body, names, { filename: FILE });
    } catch (error) {
      throw new Unusable("compile", this.describe(error));
    }
  }

  /** The function and its `this`: a variable, a global, an export, or a member of something. */
  find(variables, exported) {
    const { name } = this;
    const global = globalThis[name] === this.standardGlobal ? undefined : globalThis[name];
    for (const found of [variables[this.variables.indexOf(name)], global]) {
      if (typeof found === "function") return [undefined, found];
    }
    let holders = [exported, ...variables];
    for (let depth = 0; depth < DEEPEST_NAMESPACE; depth++) {
      holders = holders.filter(isOwnObject);
      for (const holder of holders) {
        const owner = hasOwn(holder, name) ? holder : instanceWith(holder, name);
        if (typeof owner?.[name] === "function") return [owner, owner[name]];
      }
      holders = holders.flatMap((holder) => Object.values(holder));
    }
    for (const found of [exported, exported?.default]) {
      if (typeof found === "function" && ["", name].includes(found.name)) return [undefined, found];
    }
    throw new Unusable("missing");
  }

  describe(error) {
    try {
      if (!(error instanceof Error)) return `Uncaught ${require("util").inspect(error)}`;
      const place = PLACE.exec(error.stack);
      const line = place && this.originalLine(Number(place[1]), Number(place[2] ?? Infinity));
      return `${error.name}: ${error.message}${line ? ` (line ${line})` : ""}`;
    } catch {
      return "an exception that cannot be shown";
    }
  }

  originalLine(line, column) {
    line = Math.min(line, this.source.trimEnd().split("\n").length); // a brace was left open
    if (this.sourceMap === null) return line;
    const map = new SourceMap(JSON.parse(this.sourceMap));
    return map.findEntry(line - 1, column - 1).originalLine + 1;
  }
}

/** So that `path.join` is not taken for the program's `join`. */
function isOwnObject(holder) {
  return Object(holder) === holder && !Array.isArray(holder) && !isStandard(holder);
}

/** An instance of a class that has this method, or that may have it as a field. */
function instanceWith(holder, name) {
  if (typeof holder !== "function" || !holder.prototype) return undefined;
  const source = Function.prototype.toString.call(holder);
  const mayBeField = source.startsWith("class") && source.includes(name);
  if (!mayBeField && !hasOwn(holder.prototype, name)) return undefined;
  try {
    return new holder();
  } catch {
    return Object.create(holder.prototype); // its constructor wants arguments
  }
}

module.exports = { Program, Unusable };
