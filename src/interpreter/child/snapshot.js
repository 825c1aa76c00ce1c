// Saves the scripts' variables as JSON, and restores them.
// docs/reference/interpreter.md has the format.
//
// A snapshot may come from a file, so it is only ever parsed as JSON and fed to the constructors
// named here. QuickJS's own format is byte code, which it trusts.

const ERRORS = ["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError",
  "URIError"];
const VIEWS = [...TYPED_ARRAYS, "DataView"];
const DATA = ["Object", "Array", "Map", "Set", "Date", "RegExp", "ArrayBuffer", ...ERRORS, ...VIEWS];
const MOST_LOSSES_NAMED = 50;

// Taken before a script can replace them.
const builtIn = Object.fromEntries([...DATA, "Promise"].map((name) => [name, guest[name]]));
const parseForGuest = guest.JSON.parse;
const PLAIN_PROTOTYPES = new Set([null, ...DATA.map((name) => builtIn[name].prototype)]);

function define(object, key, value) {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

class SnapshotWriter {
  variables = [];
  objects = [];
  lost = [];
  numbers = new Map();

  constructor(room) {
    this.room = room;
  }

  /** One that does not fit is left out whole, so that the others can still be kept. */
  addVariable(name, property) {
    const before = { room: this.room, objects: this.objects.length, lost: this.lost.length };
    this.queue = [];
    const value = this.property(property, { key: name });
    // Objects are listed, not nested, so that no depth or cycle is too much.
    for (let i = 0; i < this.queue.length && this.room >= 0; i++) {
      this.objects.push(this.node(this.queue[i]));
    }
    if (this.room < 0) {
      this.queue.forEach(({ object }) => this.numbers.delete(object));
      this.room = before.room;
      this.objects.length = before.objects;
      this.lost.length = before.lost;
      this.lose({ key: name }, "too large");
    } else if (value !== undefined) {
      this.variables.push(`[${JSON.stringify(name)},${value}]`);
    }
  }

  text() {
    return `{"variables":[${this.variables.join()}],"objects":[${this.objects.join()}]}`;
  }

  lose(place, why) {
    if (this.lost.length >= MOST_LOSSES_NAMED) return void this.lost.push("");
    let path = "";
    for (; place.owner; place = place.owner) {
      const step = /^\d+$/.test(place.key) ? `[${place.key}]` : `.${place.key}`;
      if (path.length < 60) path = step + path;
      else if (path[0] !== "…") path = "…" + path;
    }
    this.lost.push(`${place.key}${path} (${why})`);
  }

  spend(text) {
    this.room -= text.length + 1;
    return text;
  }

  property(property, place) {
    return "value" in property ? this.value(property.value, place) : this.lose(place, "getter");
  }

  /** Undefined if it cannot be kept. */
  value(value, place) {
    const kind = kindOf(value);
    if (this.room < 0) return undefined;
    if (kind === "undefined") return this.spend('["undefined"]');
    if (kind === "bigint") return this.spend(`["bigint","${value.toString(16)}"]`);
    if (kind === "number" && (!Number.isFinite(value) || Object.is(value, -0))) {
      return this.spend(`["number","${value === 0 ? "-0" : value}"]`);
    }
    if (["null", "boolean", "number", "string"].includes(kind)) {
      return this.spend(JSON.stringify(value));
    }
    if (!DATA.includes(kind)) return this.lose(place, kind);
    if (!this.numbers.has(value)) {
      this.numbers.set(value, this.numbers.size);
      this.queue.push({ object: value, ...place });
    }
    return this.spend(`["object",${this.numbers.get(value)}]`);
  }

  values(values, owner) {
    const { every, join } = Array.prototype;
    // Most large data are numbers, and built-ins do those several times as fast.
    if (every.call(values, Number.isFinite) && !hasNegativeZero(values)) {
      return this.spend(join.call(values));
    }
    const encode = (value, key) => this.value(value, { owner, key }) ?? '["undefined"]';
    return Array.from(values, encode).join();
  }

  fields(owner) {
    const fields = [];
    for (const key of Object.keys(owner.object)) {
      const property = Object.getOwnPropertyDescriptor(owner.object, key);
      const value = this.property(property, { owner, key });
      if (value !== undefined) fields.push(`[${this.spend(JSON.stringify(key))},${value}]`);
    }
    return fields.join();
  }

  node(place) {
    const { object } = place;
    const kind = kindOf(object);
    if (!PLAIN_PROTOTYPES.has(Object.getPrototypeOf(object))) {
      this.lose(place, "its class; the fields are kept");
    }
    const node = (items, fields) => {
      this.room -= kind.length + 10;
      return `["${kind}",[${items}],[${fields}]]`;
    };
    if (kind === "Array" && isDense(object)) return node(this.values(object, place), "");
    if (kind === "Array") {
      return node("", [this.fields(place), `["length",${object.length}]`].filter(Boolean).join());
    }
    if (kind === "ArrayBuffer") {
      this.room -= 2 * object.byteLength;
      return node(`"${this.room > 0 && object.byteLength > 0 ? native.toHex(object) : ""}"`, "");
    }
    const items = this.values(contentsOf(object, kind), place);
    return node(items, VIEWS.includes(kind) ? "" : this.fields(place));
  }
}

function hasNegativeZero(numbers) {
  for (let i = -1; (i = Array.prototype.indexOf.call(numbers, 0, i + 1)) >= 0; ) {
    if (1 / numbers[i] < 0) return true;
  }
  return false;
}

/** With no holes and no named fields. */
function isDense(array) {
  const { includes, reduce } = Array.prototype;
  return native.countKeys(array) === array.length &&
    (!includes.call(array, undefined) || reduce.call(array, (n) => n + 1, 0) === array.length);
}

function contentsOf(object, kind) {
  if (VIEWS.includes(kind)) {
    return [object.buffer, object.byteOffset, object.length ?? object.byteLength];
  }
  switch (kind) {
    case "Map": {
      const items = [];
      Map.prototype.forEach.call(object, (value, key) => items.push(key, value));
      return items;
    }
    case "Set": return [...Set.prototype.values.call(object)];
    case "Date": return [Date.prototype.getTime.call(object)];
    case "RegExp": return [object.source, object.flags];
    case "Error": return [String(object.name), String(object.message)];
    default: return [];
  }
}

/** The variables, as pairs of name and value. Throws if the text is not a snapshot. */
function readSnapshot(text) {
  const { variables, objects: nodes } = JSON.parse(text);
  const objects = [];

  function decode(value) {
    if (typeof value !== "object" || value === null) return value;
    const [tag, content] = value;
    if (tag === "undefined") return undefined;
    if (tag === "number") return Number(content);
    if (tag === "bigint") {
      return content[0] === "-" ? -BigInt(`0x${content.slice(1)}`) : BigInt(`0x${content}`);
    }
    if (tag === "object" && Number.isInteger(content) && content in objects) return objects[content];
    throw new TypeError("not a value");
  }

  function create(kind, items) {
    if (!DATA.includes(kind)) throw new TypeError("not a kind of data");
    if (kind === "ArrayBuffer") return native.fromHex(items[0]);
    if (kind === "Error") {
      const error = new builtIn[ERRORS.includes(items[0]) ? items[0] : "Error"](items[1]);
      return Object.defineProperty(error, "name", { value: items[0], writable: true, configurable: true });
    }
    const isFilledLater = ["Object", "Array", "Map", "Set"].includes(kind);
    return new builtIn[kind](...(isFilledLater ? [] : items.map(decode)));
  }

  // A view is made from its buffer, so the views come last.
  for (const wantsViews of [false, true]) {
    nodes.forEach(([kind, items], i) => {
      if (VIEWS.includes(kind) === wantsViews) objects[i] = create(kind, items);
    });
  }
  nodes.forEach(([kind, items, fields], i) => {
    const object = objects[i];
    if (kind === "Array") for (const item of items) object.push(decode(item));
    if (kind === "Set") for (const item of items) object.add(decode(item));
    for (let j = 0; kind === "Map" && j < items.length; j += 2) {
      object.set(decode(items[j]), decode(items[j + 1]));
    }
    for (const [key, value] of fields) {
      if (kind === "Array" && key === "length") object.length = value;
      else define(object, key, decode(value));
    }
  });
  return variables.map(([name, value]) => [name, decode(value)]);
}
