// Reads Markdown as viewers do. Takes a JSON array of texts on standard input, and prints for each
// the formulas that two parsers find in it, and the formulas that two typesetters reject.
const katex = require("katex");
const markdownIt = require("markdown-it");
const vscodeMath = require("@vscode/markdown-it-katex").default;
const { mathjax } = require("mathjax-full/js/mathjax.js");
const { TeX } = require("mathjax-full/js/input/tex.js");
const { SVG } = require("mathjax-full/js/output/svg.js");
const { liteAdaptor } = require("mathjax-full/js/adaptors/liteAdaptor.js");
const { RegisterHTMLHandler } = require("mathjax-full/js/handlers/html.js");
const { STATE } = require("mathjax-full/js/core/MathItem.js");
require("mathjax-full/js/input/tex/AllPackages.js");
const unified = require("unified");

RegisterHTMLHandler(liteAdaptor());
const mathjaxDocument = mathjax.document("", {
  InputJax: new TeX({
    packages: ["base", "ams", "boldsymbol", "cancel", "color"],
    formatError: (_, error) => { throw error; },
  }),
  OutputJax: new SVG(),
});
const vscode = markdownIt({ html: true, linkify: true }).use(vscodeMath, { enableBareBlocks: true });
// A parser from before CommonMark, as an editor's may be.
const remark = unified().use(require("remark-parse")).use(require("remark-math"));

const below = (nodes) => nodes.flatMap((node) => [node, ...below(node.children ?? [])]);

function rejects(typeset) {
  try {
    typeset();
    return false;
  } catch {
    return true;
  }
}

function read(text) {
  const tokens = below(vscode.parse(text, {}));
  const formulas = tokens.filter((token) => token.type.startsWith("math"));
  const latex = (token) => token.content.trim();
  const nodes = below([remark.parse(text)]);
  return {
    vscode: formulas.map(latex),
    remark: nodes.filter((node) => /math/i.test(node.type)).map((node) => node.value.trim()),
    html: [
      ...tokens.filter((token) => /^(html|image)/.test(token.type)).map((token) => token.content),
      ...nodes.filter((node) => /^(html|image)$/.test(node.type)).map((node) => node.value ?? ""),
    ],
    rejected: formulas.filter((token) => {
      const display = token.type !== "math_inline";
      const tex = latex(token);
      return rejects(() => katex.renderToString(tex, { displayMode: display, strict: "ignore" })) ||
        rejects(() => mathjaxDocument.convert(tex, { display, end: STATE.COMPILED }));
    }).map(latex),
  };
}

console.warn = () => {}; // KaTeX's, of characters that its fonts lack.
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(read)));
