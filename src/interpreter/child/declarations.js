// Turns a script's top-level `const`, `let` and `class` into `var`, so that they can be declared
// again and are found by a snapshot.
//
// Patterns only propose places. Whether one is a top-level declaration, rather than part of a
// string, template, regular expression, comment or block, is asked of QuickJS's own parser: the
// text up to there must be a whole script when a declaration is put after it.

const NAME = String.raw`(?:[\p{ID_Start}$_]|\\u[\w{}]+)(?:[\p{ID_Continue}$]|\\u[\w{}]+)*`;
const GAP = String.raw`(?:\s|//.*(?![^\n\r\u2028\u2029])|/\*(?:[^*]|\*(?!/))*\*/)*`;
const KEYWORD = /\b(?:const|let|class)(?![\p{ID_Continue}$\\])/gu;
const WORD = new RegExp(NAME, "gu");
const BINDING = new RegExp(`${GAP}(${NAME}|[[{])`, "uy");
const INITIALISER = new RegExp(`${GAP}=`, "uy");
const PROBE = "$mathsolver$probe";

function compiles(source) {
  try {
    native.compile(source);
    return true;
  } catch {
    return false;
  }
}

function matchAt(pattern, source, position) {
  pattern.lastIndex = position;
  return pattern.exec(source);
}

/** Each with its keyword, its first name or bracket, and its text up to the next of them. */
function topLevelDeclarations(source) {
  const found = [];
  for (const { 0: keyword, index: start } of source.matchAll(KEYWORD)) {
    const name = matchAt(BINDING, source, start + keyword.length)?.[1];
    const before = source.slice(found.at(-1)?.start ?? 0, start);
    // Only in a line comment may anything at all follow.
    if (name && compiles(`${before}const ${PROBE} = 0`) && !compiles(`${before}@ @`)) {
      found.push({ keyword, name, start });
    }
  }
  return found.map((one, i) => ({ ...one, text: source.slice(one.start, found[i + 1]?.start) }));
}

function classAsVariable({ name, text }) {
  for (let end = 0; (end = text.indexOf("}", end) + 1) > 0; ) {
    if (compiles(text.slice(0, end))) {
      return `var ${name} = ${text.slice(0, end)};${text.slice(end)}`;
    }
  }
  return text;
}

/** `let x` makes x undefined, where `var x` would leave it an earlier script's value. */
function withInitialisers(text, isDefined) {
  return text.replace(WORD, (name, start) => {
    if (!isDefined(name) || matchAt(INITIALISER, text, start + name.length)) return name;
    const head = text.slice(0, start) + PROBE;
    const isDeclared = compiles(head) && !compiles(`${head}; var ${PROBE}`);
    // Ending in a bare name, as before, keeps the next line from going on with this one.
    return isDeclared ? `${name} = void 0, ${name}` : name;
  });
}

/** Keeps the numbers of lines. Throws the script's SyntaxError, if it has one. */
function rewriteDeclarations(source, isDefined) {
  native.compile(source);
  const declarations = topLevelDeclarations(source);
  const rewritten = declarations.map((one) => {
    if (one.keyword === "class") return classAsVariable(one);
    const text = one.keyword === "let" ? withInitialisers(one.text, isDefined) : one.text;
    return "var" + text.slice(one.keyword.length);
  });
  return source.slice(0, declarations[0]?.start) + rewritten.join("");
}
