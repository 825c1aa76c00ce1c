// What the parent's requests do. This is the end of a function of `native` (see main.cpp) and
// `guest`, the scripts' global object.

const LONGEST_CALL = 4 << 20;

/** The script that is under way, if any. */
let script = null;
let tools;
let task;

function send(verb, content) {
  const encodable = (_, value) => {
    if (typeof value === "bigint") return String(value);
    return typeof value === "string" ? value.toWellFormed() : value;
  };
  const text = JSON.stringify(content, encodable);
  if (verb.startsWith("call") && text.length > LONGEST_CALL) {
    throw new builtIn.RangeError("The input of a call may take 4 MiB at most.");
  }
  native.send(`${verb} ${text}`);
}

function log(...values) {
  const excerpt = script?.console;
  if (!excerpt) return;
  values.forEach((value, i) => {
    if (i > 0) excerpt.add(" ");
    show(value, excerpt);
  });
  excerpt.add("\n");
  // At once, so that it is not lost if this process is killed.
  if (excerpt.text !== "") send("log", excerpt.text);
  excerpt.text = "";
}

function call(name, label, input, parses) {
  return new builtIn.Promise((resolve, reject) => {
    if (kindOf(input) !== "Object") {
      throw new builtIn.TypeError(`${label} takes one object, as its signature shows.`);
    }
    // The parent ends a script at the first call too many, and needs to hear of no more.
    const allowance = label === "task" ? "tasks" : "calls";
    if (!script || script[allowance] < 0) return;
    send(`call ${script.nextId} ${name}`, input);
    script[allowance]--;
    script.pending.set(script.nextId++, { resolve, reject, label, parses });
  });
}

function startTask(request) {
  const input = typeof request === "string" ? { description: request } : request;
  return call("task", "task", input, input?.responseSchema ? "always" : "never");
}

function bind(bindings) {
  tools = bindings.tools.length > 0 ? new builtIn.Object() : undefined;
  for (const { name, alias, parses } of bindings.tools) {
    define(tools, alias, (input = {}) => call(name, `tools.${alias}`, input, parses ? "data" : "never"));
  }
  Object.freeze(tools);
  task = bindings.tasks === null ? undefined : startTask;
}

// Not merely unwritable: `const task = …` has become `var`, and would then do nothing, silently.
function defineReadOnly(name, get) {
  const set = () => {
    throw new builtIn.TypeError(`"${name}" is read-only. Choose another name.`);
  };
  Object.defineProperty(guest, name, { get, set });
}

const guestConsole = new builtIn.Object();
for (const name of ["log", "info", "debug", "warn", "error"]) define(guestConsole, name, log);
define(guest, "console", guestConsole);
delete guest.performance;
defineReadOnly("tools", () => tools);
defineReadOnly("task", () => task);

const original = new Map(Object.getOwnPropertyNames(guest).map((name) => [name, guest[name]]));

function parsed(text, parses) {
  if (parses === "never" || (parses === "data" && !/^\s*[[{]/.test(text))) return text;
  try {
    return parseForGuest(text);
  } catch {
    return text;
  }
}

/** The error's name, and its message added to the excerpt. */
function showError(error, excerpt) {
  if (kindOf(error) !== "Error") {
    show(error, excerpt);
    return "Error";
  }
  const line = /\bscript:(\d+)/.exec(error.stack)?.[1];
  excerpt.add(String(error.message) + (line ? ` (line ${line})` : ""));
  return String(error.name).slice(0, 100);
}

function conclude({ value, failed }) {
  for (const reason of script.unhandled.values()) log("Unhandled rejection:", reason);
  const excerpt = new Excerpt(script.longest);
  let error = null;
  try {
    if (failed) error = showError(value, excerpt);
    else show(value, excerpt);
  } catch {
    excerpt.add("[Cannot be shown]");
    if (failed) error = "Error";
  }
  send("done", { text: excerpt.text, dropped: excerpt.dropped, exact: excerpt.isCountExact, error });
}

async function evaluate(own, code) {
  try {
    const source = rewriteDeclarations(code, (name) => Object.hasOwn(guest, name));
    const { value } = await native.run(source);
    own.outcome = { value: await value, failed: false };
  } catch (error) {
    own.outcome = { value: error, failed: true };
  }
}

return {
  run(request) {
    const { code, longest, calls, bindings } = JSON.parse(request);
    bind(bindings);
    script = { longest, calls, tasks: bindings.tasks, nextId: 0, pending: new Map(),
      console: new Excerpt(longest), unhandled: new Map() };
    evaluate(script, code);
  },

  answer(request) {
    const { id, text, failed } = JSON.parse(request);
    const { resolve, reject, label, parses } = script.pending.get(id);
    script.pending.delete(id);
    if (!failed) return resolve(parsed(text, parses));
    const error = new builtIn.Error(text);
    define(error, "name", label === "task" ? "TaskError" : "ToolError");
    reject(error);
  },

  /** After every request, once no job is left. A script that succeeds waits for all its calls. */
  settle() {
    if (script?.outcome && (script.outcome.failed || script.pending.size === 0)) {
      conclude(script.outcome);
    }
  },

  /** The promises that are pending never settle, so no more of the script runs. */
  end() {
    const { dropped, isCountExact } = script.console;
    script = null;
    send("cut", { dropped, exact: isCountExact });
  },

  save(room) {
    const writer = new SnapshotWriter(Number(room));
    for (const name of Object.getOwnPropertyNames(guest)) {
      const property = Object.getOwnPropertyDescriptor(guest, name);
      const isOriginal = original.has(name) && Object.is(original.get(name), property.value);
      if (!isOriginal) writer.addVariable(name, property);
    }
    const lost = writer.lost.slice(0, MOST_LOSSES_NAMED).map((text) => text.slice(0, 200));
    if (writer.lost.length > lost.length) lost.push(`${writer.lost.length - lost.length} more`);
    send("lost", lost);
    native.send(`state ${writer.text()}`);
  },

  restore(text) {
    for (const [name, value] of readSnapshot(text)) define(guest, name, value);
  },

  unhandled: (promise, reason) => void script?.unhandled.set(promise, reason),
  handled: (promise) => void script?.unhandled.delete(promise),
};
