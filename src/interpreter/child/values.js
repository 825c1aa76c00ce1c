// Tells what kind a value is, and writes it for the model to read.

const TYPED_ARRAYS = [
  "Int8Array", "Uint8Array", "Uint8ClampedArray", "Int16Array", "Uint16Array", "Int32Array",
  "Uint32Array", "BigInt64Array", "BigUint64Array", "Float16Array", "Float32Array", "Float64Array",
].filter((name) => name in globalThis);

// By the engine's own classes, which neither a prototype nor a proxy can feign.
const KINDS = new Map(Object.entries({
  Object: {}, Array: [], Map: new Map(), Set: new Set(), Date: new Date(), RegExp: /./,
  Error: new Error(), ArrayBuffer: new ArrayBuffer(0), DataView: new DataView(new ArrayBuffer(0)),
  Promise: Promise.resolve(), Proxy: new Proxy({}, {}), WeakMap: new WeakMap(),
  WeakSet: new WeakSet(), Generator: (function* () {})(),
  ...Object.fromEntries(TYPED_ARRAYS.map((name) => [name, new globalThis[name](0)])),
}).map(([name, sample]) => [native.classOf(sample), name]));

function kindOf(value) {
  if (typeof value !== "object") return typeof value;
  return value === null ? "null" : KINDS.get(native.classOf(value)) ?? "built-in object";
}

/** Keeps the first `limit` characters of what it is given, and counts the rest. */
class Excerpt {
  text = "";
  dropped = 0;
  isCountExact = true;

  constructor(limit) {
    this.room = limit;
  }

  add(piece) {
    let end = 0;
    for (; this.room > 0 && end < piece.length; this.room--) {
      end += piece.codePointAt(end) > 0xffff ? 2 : 1;
    }
    this.text += piece.slice(0, end);
    this.dropped += piece.length - end;
    const pair = /[\ud800-\udbff][\udc00-\udfff]/g;
    for (pair.lastIndex = end; end < piece.length && pair.test(piece); ) this.dropped--;
  }
}

// Counting what is dropped is not worth a script's time beyond this many values.
const MOST_VALUES_DROPPED = 20000;
const DEEPEST = 64;

/** Adds a value to an Excerpt: a string as it is, plain data as JSON. Runs no getter. */
function show(value, excerpt) {
  const ancestors = [];
  let budget = excerpt.isCountExact ? MOST_VALUES_DROPPED : 0;

  function list(open, items, close, showItem) {
    excerpt.add(open);
    let separator = "";
    for (const item of items) {
      if (excerpt.room === 0 && --budget < 0) {
        excerpt.isCountExact = false;
        break;
      }
      excerpt.add(separator);
      separator = ",";
      showItem(item);
    }
    excerpt.add(close);
  }

  function showObject(object, kind) {
    if (kind === "Array") {
      list("[", Array.prototype.values.call(object), "]", showValue);
    } else if (TYPED_ARRAYS.includes(kind)) {
      list(`${kind} [`, Int8Array.prototype.values.call(object), "]", showValue);
    } else if (kind === "Set") {
      list("Set {", Set.prototype.values.call(object), "}", showValue);
    } else if (kind === "Map") {
      list("Map {", Map.prototype.entries.call(object), "}", ([key, item]) => {
        showValue(key);
        excerpt.add(" => ");
        showValue(item);
      });
    } else if (kind === "Object") {
      list("{", Object.keys(object), "}", (key) => {
        const property = Object.getOwnPropertyDescriptor(object, key);
        excerpt.add(JSON.stringify(key) + ":");
        if ("value" in property) showValue(property.value);
        else excerpt.add("[Getter]");
      });
    } else if (kind === "Date") {
      excerpt.add(JSON.stringify(object));
    } else {
      excerpt.add(kind === "RegExp" || kind === "Error" ? String(object) : `[${kind}]`);
    }
  }

  function showValue(item) {
    const kind = kindOf(item);
    if (kind === "function") {
      excerpt.add(`[Function ${item.name || "(anonymous)"}, arity ${item.length}]`);
    } else if (typeof item !== "object" || item === null) {
      excerpt.add(kind === "string" && ancestors.length > 0 ? JSON.stringify(item) : String(item));
    } else if (ancestors.includes(item) || ancestors.length >= DEEPEST) {
      excerpt.add(ancestors.includes(item) ? "[Circular]" : "[Too deep]");
    } else {
      ancestors.push(item);
      showObject(item, kind);
      ancestors.pop();
    }
  }

  showValue(value);
}
