// Arguments from tokens (values/tokens.py), and results to JSON (values/wire.py).
"use strict";

const MAX_DEPTH = 100;
const PLAIN = { __proto__: null };

// A program may replace any of these.
const { BigInt, Map, Number, Object, Set, String, Symbol } = globalThis;
const { stringify } = JSON;
const { defineProperty, hasOwn, keys } = Object;
const { isSafeInteger } = Number;
const { toString } = Object.prototype;

class Mismatch extends Error {}

/** Builds values in the forms that parameters.py describes. */
class Tokens {
  constructor(bytes, position) {
    this.bytes = bytes;
    this.text = bytes.toString("latin1"); // one character a byte, and quick to slice
    this.position = position;
    this.named = new Map();
  }

  word() {
    const end = this.text.indexOf(" ", this.position);
    const word = this.text.slice(this.position, end);
    this.position = end + 1;
    return word;
  }

  length() {
    return Number(this.word().slice(1));
  }

  /** Where the next value ends, so that one which fails to build can be passed over. */
  endOfValue() {
    const start = this.position;
    for (let left = 1; left > 0; left--) {
      const kind = this.text[this.position];
      const length = this.length();
      if (kind === "s") this.position += length + 1;
      else if (kind === "l") left += length;
      else if (kind === "m") left += 2 * length;
    }
    const end = this.position;
    this.position = start;
    return end;
  }

  value(form = PLAIN) {
    if (form.again) form = this.named.get(form.again) ?? PLAIN;
    form.names?.forEach((name) => this.named.set(name, form));
    const word = this.word();
    const rest = word.slice(1);
    switch (word[0]) {
      case "n":
        return form.nothing === "undefined" ? undefined : null;
      case "t":
      case "f":
        return word === "t";
      case "i":
        return integer(rest, form.integer);
      case "d":
        if (form.integer !== "bigint") return Number(rest);
        if (Number.isInteger(Number(rest))) return BigInt(Number(rest));
        throw new Mismatch(`${rest} is no bigint`);
      case "s": {
        const start = this.position;
        this.position += Number(rest) + 1;
        return this.bytes.toString("utf8", start, this.position - 1);
      }
      case "l":
        return this.list(Number(rest), form);
      default:
        return form.map === "Map" ? this.map(Number(rest), form) : this.object(Number(rest), form);
    }
  }

  list(length, form) {
    const items = [];
    for (let i = 0; i < length; i++) items[i] = this.value(formOf(form, i));
    if (form.list === undefined || form.list === "Array") return items;
    const built = new globalThis[form.list](items);
    if (form.list !== "Set" && !form.list.startsWith("Float")) {
      const lost = items.findIndex((item, i) => item !== built[i]);
      if (lost >= 0) throw new Mismatch(`${items[lost]} does not fit ${form.list}`);
    }
    return built;
  }

  map(length, form) {
    const map = new Map();
    for (let i = 0; i < length; i++) {
      map.set(asKey(this.value(form.key), form.key), this.value(form.item));
    }
    return map;
  }

  object(length, form) {
    const object = {};
    for (let i = 0; i < length; i++) {
      const key = String(this.value());
      const value = this.value(formOf(form, key));
      // Plain assignment would take the key "__proto__" as an order.
      defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
    }
    return object;
  }
}

function formOf(form, key) {
  return form.members && hasOwn(form.members, key) ? form.members[key] : form.item;
}

/** A number where one holds the integer exactly, so that nothing is rounded on the way in. */
function integer(digits, wanted) {
  if (wanted === "bigint") return BigInt(digits);
  const number = Number(digits);
  if (isSafeInteger(number)) return number;
  const exact = Number.isFinite(number) && BigInt(number) === BigInt(digits);
  if (exact && wanted !== "either") return number;
  if (wanted === "number") throw new Mismatch(`a number cannot hold ${digits} exactly`);
  return BigInt(digits);
}

/** JSON has only strings for keys, also where the Map has numbers. */
function asKey(key, form) {
  if (typeof key !== "string" || !form?.integer) return key;
  if (/^-?\d+$/.test(key)) return integer(key, form.integer);
  return String(Number(key)) === key ? Number(key) : key;
}

function encodeNumber(number) {
  if (isSafeInteger(number)) return `${number}`;
  // Beyond 2^53 the shortest digits are not the exact integer, so they must be read as a float.
  const text = `${number}`;
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

function encodeAll(items, encodeItem) {
  let text = "";
  for (const item of items) text += (text && ",") + encodeItem(item);
  return `[${text}]`;
}

/** By what the value really is: no `toJSON` or `valueOf` of the program's has a say. */
function encode(value, depth = 0) {
  if (value === undefined || value === null) return "null";
  switch (typeof value) {
    case "number":
      return encodeNumber(value);
    case "bigint":
      return `{"int":"${value.toString(16)}"}`;
    case "boolean":
    case "string":
      return stringify(value);
    case "function":
    case "symbol":
      return `{"opaque":"${typeof value}"}`;
  }
  if (depth >= MAX_DEPTH) {
    throw new RangeError(`the result is nested more than ${MAX_DEPTH} deep, or holds itself`);
  }
  const inner = (item) => encode(item, depth + 1);
  const pair = (entry) => `[${inner(entry[0])},${inner(entry[1])}]`;
  const kind = toString.call(value).slice("[object ".length, -1);
  if (kind === "Float32Array") return encodeAll(value, (item) => `{"f32":${encodeNumber(item)}}`);
  if (value instanceof Map) return `{"map":${encodeAll(value, pair)}}`;
  if (value instanceof Set) return `{"set":${encodeAll(value, inner)}}`;
  if (["Number", "String", "Boolean"].includes(kind)) {
    return encode(globalThis[kind].prototype.valueOf.call(value));
  }
  if (Symbol.iterator in value) return encodeAll(value, inner);
  if (kind !== "Object") return `{"opaque":${stringify(kind)}}`;
  return `{"map":${encodeAll(keys(value), (key) => pair([key, value[key]]))}}`;
}

/** What an asynchronous generator yields, or any other value as it is. */
async function gathered(value) {
  if (!value?.[Symbol.asyncIterator]) return value;
  const items = [];
  for await (const item of value) items[items.length] = item;
  return items;
}

module.exports = { Mismatch, Tokens, encode, gathered };
