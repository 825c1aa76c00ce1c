(() => {
  "use strict";

  for (const element of document.querySelectorAll(".math")) {
    const latex = element.textContent;
    try {
      katex.render(latex, element, {
        displayMode: element.classList.contains("display"),
        trust: false,
        strict: "ignore",
        maxSize: 20,
        maxExpand: 5000,
      });
    } catch (error) {
      element.textContent = latex;
      element.classList.add("source");
      element.title = error.message;
    }
  }

  // Paper cannot scroll, so a formula that cannot be broken is made to fit.
  function fitFormulas() {
    const lineInEms = 38;
    const scales = [...document.querySelectorAll(".math.display, .part")].map((formula) => {
      const widths = [...formula.querySelectorAll(".base")].map((part) => part.offsetWidth);
      const em = parseFloat(getComputedStyle(formula).fontSize);
      return [formula, (lineInEms * em) / Math.max(1, ...widths)];
    });
    for (const [formula, scale] of scales) {
      if (scale < 1) formula.style.setProperty("--fit", scale);
    }
  }

  addEventListener("beforeprint", fitFormulas);
})();
