"""The allow-list: every command that a formula may hold."""

from typing import NamedTuple


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


LARGE_OPERATORS = _pairs(
    """sum ∑ prod ∏ coprod ∐ bigcup ⋃ bigcap ⋂ bigvee ⋁ bigwedge ⋀ bigoplus ⨁ bigotimes ⨂
    bigodot ⨀ bigsqcup ⨆ biguplus ⨄ int ∫ iint ∬ iiint ∭ oint ∮"""
)
BRACKETS = _pairs(
    """{ { } } langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ | ‖ lVert ‖ rVert ‖ lvert |
    rvert | backslash \\"""
)
SYMBOLS = (
    _pairs(
        """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ
        iota ι kappa κ varkappa ϰ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ
        varsigma ς tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ
        Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω

        aleph ℵ beth ℶ hbar ℏ ell ℓ wp ℘ Re ℜ Im ℑ imath ı jmath ȷ mho ℧ partial ∂ nabla ∇ infty ∞
        emptyset ∅ varnothing ∅ forall ∀ exists ∃ nexists ∄ neg ¬ top ⊤ perp ⟂ bot ⊥ angle ∠
        measuredangle ∡ triangle △ square □ blacksquare ■ lozenge ◊ prime ′ surd √ checkmark ✓
        complement ∁ dagger † ddagger ‡ clubsuit ♣ diamondsuit ♢ heartsuit ♡ spadesuit ♠ flat ♭
        sharp ♯ natural ♮ bigstar ★ blacktriangle ▲ triangledown ▽ ldots … dots … cdots ⋯ vdots ⋮
        ddots ⋱ therefore ∴ because ∵ % % $ $ # # & & _ _ colon :

        pm ± mp ∓ times × div ÷ cdot ⋅ ast ∗ star ⋆ circ ∘ bullet ∙ cap ∩ cup ∪ sqcap ⊓ sqcup ⊔
        uplus ⊎ vee ∨ wedge ∧ setminus ∖ oplus ⊕ ominus ⊖ otimes ⊗ oslash ⊘ odot ⊙ bigcirc ◯
        diamond ⋄ wr ≀ ltimes ⋉ rtimes ⋊ boxplus ⊞ boxtimes ⊠ intercal ⊺ veebar ⊻ amalg ⨿
        triangleleft ◁ triangleright ▷ circledast ⊛ dotplus ∔ eth ð gimel ℷ sphericalangle ∢

        leq ≤ le ≤ geq ≥ ge ≥ neq ≠ ne ≠ leqslant ⩽ geqslant ⩾ leqq ≦ geqq ≧ ll ≪ gg ≫ nless ≮
        ngtr ≯ nleq ≰ ngeq ≱ lesssim ≲ gtrsim ≳ equiv ≡ approx ≈ sim ∼ nsim ≁ simeq ≃ backsim ∽
        cong ≅ ncong ≇ asymp ≍ doteq ≐ triangleq ≜ propto ∝ prec ≺ succ ≻ preceq ⪯ succeq ⪰ in ∈
        notin ∉ ni ∋ subset ⊂ supset ⊃ subseteq ⊆ supseteq ⊇ subsetneq ⊊ supsetneq ⊋
        subsetneqq ⫋ supsetneqq ⫌ nsubseteq ⊈ nsupseteq ⊉ sqsubseteq ⊑ sqsupseteq ⊒ mid ∣ nmid ∤
        parallel ∥ nparallel ∦ vdash ⊢ dashv ⊣ models ⊨ nvdash ⊬ lhd ⊲ rhd ⊳ trianglelefteq ⊴
        trianglerighteq ⊵ bowtie ⋈ frown ⌢ smile ⌣ Subset ⋐ Supset ⋑ subseteqq ⫅ supseteqq ⫆
        sqsubset ⊏ sqsupset ⊐ lessgtr ≶ gtrless ≷ approxeq ≊ nprec ⊀ nsucc ⊁ preccurlyeq ≼
        succcurlyeq ≽ Vdash ⊩ nvDash ⊭ pitchfork ⋔

        rightarrow → to → leftarrow ← leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔
        longrightarrow ⟶ longleftarrow ⟵ longleftrightarrow ⟷ Longrightarrow ⟹ implies ⟹
        Longleftarrow ⟸ impliedby ⟸ Longleftrightarrow ⟺ iff ⟺ mapsto ↦ longmapsto ⟼ uparrow ↑
        downarrow ↓ updownarrow ↕ Uparrow ⇑ Downarrow ⇓ nearrow ↗ searrow ↘ nwarrow ↖ swarrow ↙
        hookrightarrow ↪ hookleftarrow ↩ twoheadrightarrow ↠ rightsquigarrow ⇝ nrightarrow ↛
        nRightarrow ⇏ nLeftrightarrow ⇎ rightleftharpoons ⇌ rightrightarrows ⇉ upharpoonright ↾
        rightharpoonup ⇀ leftharpoonup ↼ rightleftarrows ⇄ leftrightarrows ⇆ Updownarrow ⇕
        nleftarrow ↚ nLeftarrow ⇍ rightarrowtail ↣ curvearrowright ↷"""
    )
    | BRACKETS
    | LARGE_OPERATORS
)

# The first name of each character.
NAME_OF = {character: name for name, character in reversed(SYMBOLS.items())}

# Other spellings, some of which only KaTeX or MathJax knows.
SYNONYMS = _pairs(
    r"""lt < gt > lbrace \{ rbrace \} lbrack [ rbrack ] vert | Vert \| lnot \neg land \wedge
    lor \vee gets \leftarrow owns \ni Box \square dotsc \ldots dotso \ldots dotsb \cdots
    dotsm \cdots dotsi \cdots cdotp \cdot centerdot \cdot smallsetminus \setminus vDash \models
    leadsto \rightsquigarrow bigtriangleup \triangle vartriangle \triangle degree ° textdegree °
    textdollar \$ textbackslash \backslash pounds £ euro € yen ¥ thinspace \, medspace \:
    thickspace \; enspace \; negthinspace \! > \: space ~ nobreakspace ~ bold \mathbf Bbb \mathbb
    bm \boldsymbol pmb \boldsymbol cfrac \dfrac dbinom \binom tbinom \binom stackrel \overset
    hdashline \hline bcancel \cancel xcancel \cancel mbox \text textrm \text textnormal \text
    textup \text textsf \text texttt \text hphantom \phantom bigl \big bigr \big bigm \big
    Bigl \Big Bigr \Big Bigm \Big biggl \bigg biggr \bigg biggm \bigg Biggl \Bigg Biggr \Bigg
    Biggm \Bigg newline \\ cr \\ − - · \cdot ’ ' ′ ' ∆ \Delta µ \mu"""
) | {letter: rf"\mathbb{{{letter}}}" for letter in "NZQRC"}
SYNONYMS |= {sign: SYNONYMS[letter] for sign, letter in zip("ℕℤℚℝℂ", "NZQRC", strict=True)}
SYNONYMS |= _pairs(
    r"""coloneqq := eqqcolon =: llbracket [\![ rrbracket ]\!] AA Å nleqslant \nleq ngeqslant \ngeq
    unlhd \trianglelefteq unrhd \trianglerighteq vartriangleleft \lhd vartriangleright \rhd
    restriction \upharpoonright hslash \hbar dag \dagger varlimsup \limsup varliminf \liminf
    argmax \operatorname*{arg\,max} argmin \operatorname*{arg\,min}"""
)
SYNONYMS |= {
    f"var{name}": rf"\mathit{{\{name}}}" for name in SYMBOLS if "Γ" <= SYMBOLS[name] <= "Ω"
}
SYNONYMS |= {
    name: rf"\operatorname{{{name}}}"
    for name in ("arccot", "arcsec", "arccsc", "sech", "csch", "sgn", "tr", "rank", "lcm")
}
# These do not grow with their labels.
LABELLED_ARROWS = _pairs(
    """xrightarrow ⟶ xleftarrow ⟵ xleftrightarrow ⟷ xRightarrow ⟹ xLeftarrow ⟸ xLeftrightarrow ⟺
    xmapsto ⟼ xlongequal ="""
)

FUNCTIONS = frozenset(
    """sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg arg deg dim
    hom ker""".split()  # noqa: SIM905
)
FUNCTIONS_WITH_LIMITS = frozenset(
    ("lim", "limsup", "liminf", "max", "min", "sup", "inf", "det", "gcd", "Pr")
)

# In em.
SPACES = {",": 0.17, ":": 0.22, ";": 0.28, " ": 0.33, "!": -0.17, "quad": 1.0, "qquad": 2.0}
SIZES = {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3.0}

# They change only the spacing.
IGNORED = frozenset(
    ("textstyle", "scriptstyle", "mathstrut", "strut", "allowbreak", "nonumber", "notag")
)
CLASSES = frozenset(
    ("mathrel", "mathbin", "mathord", "mathpunct", "mathopen", "mathclose", "mathclap", "smash")
)

# They act on the rest of their group.
SWITCHES = _pairs("rm mathrm bf mathbf it mathit cal mathcal displaystyle displaystyle")


class Form(NamedTuple):
    """A command with arguments, which are `{0}` and `{1}` in the two templates."""

    arguments: int
    typst: str
    outline: str  # See word_outline.py.


def _mark(typst: str, side: str, mark: str) -> Form:
    return Form(1, typst + "({0})", f"⦃{side}{mark}¦{{0}}⦄")


FORMS = {
    "frac": Form(2, "frac({0}, {1})", "⦃frac¦{0}¦{1}⦄"),
    "dfrac": Form(2, "display(frac({0}, {1}))", "⦃frac¦{0}¦{1}⦄"),
    "tfrac": Form(2, "inline(frac({0}, {1}))", "⦃frac¦{0}¦{1}⦄"),
    "binom": Form(2, "binom({0}, {1})", "(⦃stack¦{0}¦{1}⦄)"),
    "sqrt": Form(1, "sqrt({0})", "⦃root¦¦{0}⦄"),
    "root": Form(2, "root({0}, {1})", "⦃root¦{0}¦{1}⦄"),
    "overset": Form(2, "attach(limits({1}), t: {0})", "{1}⦃^{0}⦄"),
    "underset": Form(2, "attach(limits({1}), b: {0})", "{1}⦃_{0}⦄"),
    "xrightarrow": Form(1, "attach(limits(stretch(→, size: #150%)), t: {0})", "→⦃^{0}⦄"),
    "xleftarrow": Form(1, "attach(limits(stretch(←, size: #150%)), t: {0})", "←⦃^{0}⦄"),
    "boxed": Form(1, "boxed({0})", "⦃box¦{0}⦄"),
    "cancel": Form(1, "cancel({0})", "⦃cancel¦{0}⦄"),
    "phantom": Form(1, "#hide(${0}$) ", ""),
    "displaystyle": Form(1, "display({0})", "{0}"),
    "pmod": Form(1, r'#h(0.6em) \( op("mod") #h(0.3em) {0} \)', "(mod{0})"),
    "bmod": Form(0, 'class("binary", op("mod"))', "mod"),
    "mod": Form(0, '#h(0.8em) op("mod") #h(0.2em) ', "mod"),
    "hat": _mark("hat", "over", "^"),
    "widehat": _mark("hat", "over", "^"),
    "tilde": _mark("tilde", "over", "~"),
    "widetilde": _mark("tilde", "over", "~"),
    "bar": _mark("overline", "over", "-"),
    "overline": _mark("overline", "over", "-"),
    "underline": _mark("underline", "under", "-"),
    "vec": _mark("arrow", "over", "→"),
    "overrightarrow": _mark("arrow", "over", "→"),
    "overleftarrow": _mark("arrow.l", "over", "←"),
    "overleftrightarrow": _mark("arrow.l.r", "over", "↔"),
    "dot": _mark("dot", "over", "."),
    "ddot": _mark("dot.double", "over", ".."),
    "dddot": _mark("dot.triple", "over", "..."),
    "check": _mark("caron", "over", "v"),
    "breve": _mark("breve", "over", "u"),
    "acute": _mark("acute", "over", "/"),
    "grave": _mark("grave", "over", "`"),
    "mathring": _mark("circle", "over", "o"),
    "overbrace": _mark("overbrace", "over", "⏞"),
    "underbrace": _mark("underbrace", "under", "⏟"),
    "mathrm": Form(1, "upright({0})", "{0}"),
    "mathit": Form(1, "italic({0})", "{0}"),
    "mathsf": Form(1, "sans(upright({0}))", "{0}"),
    "mathtt": Form(1, "mono({0})", "{0}"),
    "mathbf": Form(1, "bold(upright({0}))", "{0}"),
    "boldsymbol": Form(1, "bold({0})", "{0}"),
    "mathbb": Form(1, "bb({0})", "{0}"),
    "mathcal": Form(1, "cal({0})", "{0}"),
    "mathscr": Form(1, "scr({0})", "{0}"),
    "mathfrak": Form(1, "frak({0})", "{0}"),
}

# Each with its delimiters.
MATRICES = {
    "matrix": ("", ""),
    "smallmatrix": ("", ""),
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": ("{", "}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": ("‖", "‖"),
    "cases": ("{", ""),
    "rcases": ("", "}"),
}
