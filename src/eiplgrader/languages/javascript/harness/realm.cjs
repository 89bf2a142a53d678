// Keeps one call's global state from the next.
//
// Programs run in Node's own realm, since in a `vm` context globals are many times slower and
// arrays from Node's modules are no `instanceof Array`.
"use strict";

const { ownKeys, getOwnPropertyDescriptor, deleteProperty } = Reflect;

const CLASSES = [Object, Function, Array, String, Number, Boolean, BigInt, Symbol];
CLASSES.push(Map, Set, WeakMap, RegExp, Date, Promise, Error);

const globals = ownKeys(globalThis);
const objects = [];
const sizes = [];
const members = CLASSES.map((kind) => [globalThis, kind.name, kind]);

function isStandard(object) {
  return objects.includes(object);
}

/** Notes how a standard object or module is, before a program can change it. */
function watch(object) {
  if (isStandard(object)) return object;
  const keys = ownKeys(object);
  objects.push(object);
  sizes.push(keys.length);
  for (const key of keys) {
    const { value, writable } = getOwnPropertyDescriptor(object, key);
    if (writable) members.push([object, key, value]);
  }
  return object;
}

/** Removes new globals, and says whether all is now as it was. */
function renewRealm() {
  // Plain loops, since the program may have replaced any method.
  for (let i = 0; i < objects.length; i++) {
    if (ownKeys(objects[i]).length !== sizes[i]) return false;
  }
  for (let i = 0; i < members.length; i++) {
    if (members[i][0][members[i][1]] !== members[i][2]) return false;
  }
  const now = ownKeys(globalThis);
  if (now.length !== globals.length) {
    for (const key of now) {
      if (!globals.includes(key) && !deleteProperty(globalThis, key)) return false;
    }
  }
  return process.getActiveResourcesInfo().length === 0; // a timer would fire in the next call
}

[Math, JSON, process.env, ...CLASSES, ...CLASSES.map((kind) => kind.prototype)].forEach(watch);

module.exports = { isStandard, renewRealm, watch };
