// Keeps one call's global state from the next.
//
// Programs run in Node's own realm, since in a `vm` context globals are many times slower and
// arrays from Node's modules are no `instanceof Array`.
"use strict";

const { ownKeys, getOwnPropertyDescriptor, deleteProperty } = Reflect;

const CLASSES = [Object, Function, Array, String, Number, Boolean, BigInt, Symbol];
CLASSES.push(Map, Set, WeakMap, RegExp, Date, Promise, Error);

/** Gives a function that removes new globals, and says whether all is now as it was. */
function watchRealm() {
  const globals = ownKeys(globalThis);
  const objects = [Math, JSON, ...CLASSES, ...CLASSES.map((kind) => kind.prototype)];
  const sizes = objects.map((object) => ownKeys(object).length);
  const members = CLASSES.map((kind) => [globalThis, kind.name, kind]);
  for (const object of objects) {
    for (const key of ownKeys(object)) {
      const { value, writable } = getOwnPropertyDescriptor(object, key);
      if (writable) members.push([object, key, value]);
    }
  }

  // Plain loops, since the program may have replaced any method.
  return function renew() {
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
  };
}

module.exports = { watchRealm };
