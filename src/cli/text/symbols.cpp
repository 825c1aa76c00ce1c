#include "cli/text/symbols.hpp"

#include "base/text.hpp"
#include "cli/text/cells.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace mathsolver::cli::math {
namespace {

// Each entry is `name=text`, or a name that stands for itself.
constexpr std::array<std::pair<Kind, std::string_view>, 8> names{{
    {Kind::letter,
     "alpha=α beta=β gamma=γ delta=δ epsilon=ε varepsilon=ε zeta=ζ eta=η theta=θ vartheta=ϑ "
     "iota=ι kappa=κ varkappa=ϰ lambda=λ mu=μ nu=ν xi=ξ omicron=ο pi=π varpi=ϖ rho=ρ varrho=ϱ "
     "sigma=σ varsigma=ς tau=τ upsilon=υ phi=ϕ varphi=φ chi=χ psi=ψ omega=ω Gamma=Γ Delta=Δ "
     "Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Upsilon=Υ Phi=Φ Psi=Ψ Omega=Ω infty=∞ partial=∂ nabla=∇ "
     "ell=ℓ hbar=ℏ aleph=ℵ wp=℘ imath=ı jmath=ȷ emptyset=∅ varnothing=∅ forall=∀ exists=∃ "
     "nexists=∄ neg=¬ lnot=¬ angle=∠ measuredangle=∡ triangle=△ square=□ Box=□ blacksquare=■ "
     "qed=∎ diamond=◇ top=⊤ bot=⊥ dagger=† checkmark=✓ ldots=… dots=… dotsc=… dotsb=⋯ cdots=⋯ "
     "vdots=⋮ ddots=⋱ pounds=£ euro=€ yen=¥ S=§ R=ℝ N=ℕ Z=ℤ Q=ℚ C=ℂ backslash=\\ vert=| Vert=‖ "
     "|=‖ $ # & _ clubsuit=♣ diamondsuit=♢ heartsuit=♡ spadesuit=♠"},
    {Kind::function,
     "sin cos tan cot sec csc arcsin arccos arctan arccot arcsec arccsc sinh cosh tanh coth sech "
     "csch ln log lg exp det dim ker deg gcd lcm arg hom Pr Re Im max min sup inf sgn tr rank"},
    {Kind::large, "sum=∑ prod=∏ coprod=∐ int=∫ iint=∬ iiint=∭ oint=∮ bigcup=⋃ bigcap=⋂ "
                  "bigoplus=⨁ bigotimes=⨂ bigvee=⋁ bigwedge=⋀ lim limsup liminf"},
    {Kind::binary, "cdot=· cdotp=· times=× div=÷ pm=± mp=∓ ast=* star=⋆ circ=∘ bullet=• cup=∪ "
                   "cap=∩ setminus=∖ smallsetminus=∖ oplus=⊕ ominus=⊖ otimes=⊗ odot=⊙ wedge=∧ "
                   "land=∧ vee=∨ lor=∨ sqcup=⊔ bmod=mod mod"},
    {Kind::relation,
     "le=≤ leq=≤ leqslant=≤ ge=≥ geq=≥ geqslant=≥ ne=≠ neq=≠ lt=< gt=> ll=≪ gg=≫ nleq=≰ ngeq=≱ "
     "lesssim=≲ gtrsim=≳ approx=≈ equiv=≡ sim=∼ simeq=≃ cong=≅ ncong=≇ propto=∝ doteq=≐ asymp=≍ "
     "coloneqq=≔ triangleq=≜ prec=≺ succ=≻ preceq=⪯ succeq=⪰ in=∈ notin=∉ ni=∋ subset=⊂ "
     "subseteq=⊆ subsetneq=⊊ nsubseteq=⊈ supset=⊃ supseteq=⊇ mid=| nmid=∤ parallel=∥ nparallel=∦ "
     "perp=⊥ vdash=⊢ models=⊨ to=→ rightarrow=→ longrightarrow=→ gets=← leftarrow=← "
     "longleftarrow=← leftrightarrow=↔ longleftrightarrow=↔ Rightarrow=⇒ Longrightarrow=⇒ "
     "implies=⇒ Leftarrow=⇐ Longleftarrow=⇐ impliedby=⇐ Leftrightarrow=⇔ Longleftrightarrow=⇔ "
     "iff=⇔ mapsto=↦ longmapsto=↦ hookrightarrow=↪ rightleftharpoons=⇌ uparrow=↑ downarrow=↓ "
     "nearrow=↗ searrow=↘ therefore=∴ because=∵ colon=:"},
    {Kind::open, "{ lbrace={ lbrack=[ langle=⟨ lfloor=⌊ lceil=⌈ lvert=| lVert=‖"},
    {Kind::close, "} rbrace=} rbrack=] rangle=⟩ rfloor=⌋ rceil=⌉ rvert=| rVert=‖"},
    {Kind::postfix, "% prime=′ degree=° textdegree=° permil=‰"},
}};

using Table = std::map<std::string_view, Symbol>;

Table make_table() {
    Table table;
    for (const auto& [kind, entries] : names) {
        for (const auto entry : base::split(entries, ' ')) {
            const auto equals = entry.find('=');
            table[entry.substr(0, equals)] = {
                equals == std::string_view::npos ? entry : entry.substr(equals + 1), kind};
        }
    }
    return table;
}

std::optional<std::string> translate(std::string_view text, std::wstring_view from,
                                     std::wstring_view to) {
    std::wstring result;
    for (const wchar_t code : widen(text)) {
        if (const auto at = from.find(code); at != std::wstring_view::npos) {
            result += to.at(at);
        } else {
            return std::nullopt;
        }
    }
    return narrow(result);
}

std::string with_capitals(std::string_view text, std::wstring_view capitals) {
    std::wstring wide = widen(text);
    for (wchar_t& code : wide) {
        code =
            code >= 'A' && code <= 'Z' ? capitals.at(static_cast<std::size_t>(code - 'A')) : code;
    }
    return narrow(wide);
}

} // namespace

std::optional<Symbol> find_symbol(std::string_view name) {
    static const Table table = make_table();
    const auto found = table.find(name);
    return found == table.end() ? std::nullopt : std::optional(found->second);
}

Kind kind_of(std::string_view character) {
    for (const auto& [kind, members] :
         {std::pair<Kind, std::string_view>(Kind::binary, "+-*/−±×·÷"),
          {Kind::relation, "=<>:≤≥≠≈→⇒∈"},
          {Kind::comma, ",;"},
          {Kind::open, "(["},
          {Kind::close, ")]"},
          {Kind::postfix, "!'.?%°"}}) {
        if (members.find(character) != std::string_view::npos) {
            return kind;
        }
    }
    return Kind::letter;
}

std::string_view accent_mark(std::string_view name) {
    static const std::map<std::string_view, std::string_view> marks{{"hat", "\u0302"},
                                                                    {"widehat", "\u0302"},
                                                                    {"tilde", "\u0303"},
                                                                    {"widetilde", "\u0303"},
                                                                    {"bar", "\u0304"},
                                                                    {"overline", "\u0305"},
                                                                    {"dot", "\u0307"},
                                                                    {"ddot", "\u0308"},
                                                                    {"check", "\u030C"},
                                                                    {"vec", "\u20D7"},
                                                                    {"overrightarrow", "\u20D7"},
                                                                    {"cancel", "\u0336"}};
    const auto found = marks.find(name);
    return found == marks.end() ? std::string_view() : found->second;
}

std::optional<std::string> raised(std::string_view text) {
    return translate(text, L"0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUW⊤θ",
                     L"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁᵂᵀᶿ");
}

std::optional<std::string> lowered(std::string_view text) {
    return translate(text, L"0123456789+-−=()aehijklmnoprstuvx",
                     L"₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ");
}

std::string double_struck(std::string_view text) {
    return with_capitals(text, L"𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ");
}

std::string calligraphic(std::string_view text) {
    return with_capitals(text, L"𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵");
}

} // namespace mathsolver::cli::math
