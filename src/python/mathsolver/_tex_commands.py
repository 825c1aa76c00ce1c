"""The TeX commands that only typeset. None links, styles, hides, loads or defines anything."""

_NAMES = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu
    nu xi omicron pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma
    Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega aleph ell hbar imath jmath wp Re Im

    sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln lg lim limsup
    liminf max min sup inf det dim ker hom deg arg gcd Pr mod bmod pmod operatorname mathop

    frac dfrac tfrac cfrac binom dbinom tbinom choose over sqrt sum prod coprod int iint iiint oint
    bigcup bigcap bigoplus bigotimes bigvee bigwedge limits nolimits substack partial nabla infty

    cdot times div pm mp ast star circ bullet oplus ominus otimes odot cup cap sqcup setminus
    smallsetminus backslash wedge vee land lor neg lnot dagger prime top bot complement

    le leq leqslant ge geq geqslant lt gt ne neq ll gg nleq ngeq approx sim simeq cong ncong equiv
    propto doteq triangleq asymp prec succ preceq succeq lesssim gtrsim in notin ni not subset
    supset subseteq supseteq subsetneq nsubseteq mid nmid parallel nparallel perp models vdash

    to gets mapsto longmapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow
    Leftrightarrow longrightarrow longleftarrow longleftrightarrow Longrightarrow Longleftarrow
    Longleftrightarrow implies impliedby iff uparrow downarrow nearrow searrow hookrightarrow
    xrightarrow xleftarrow rightleftharpoons

    forall exists nexists emptyset varnothing therefore because angle measuredangle triangle
    square Box blacksquare diamond checkmark colon dots ldots cdots vdots ddots dotsb dotsc dotsm

    left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr langle rangle
    lfloor rfloor lceil rceil lvert rvert lVert rVert vert Vert lbrace rbrace lbrack rbrack

    hat widehat tilde widetilde bar overline underline vec overrightarrow overleftarrow
    overleftrightarrow dot ddot dddot check breve overbrace underbrace overset underset stackrel
    boxed cancel tag

    text textbf textit textrm textsf texttt mbox mathrm mathbf mathit mathsf mathtt mathbb mathcal
    mathscr mathfrak boldsymbol rm bf it displaystyle textstyle scriptstyle mathrel mathbin

    begin end hline quad qquad nonumber notag
"""
COMMANDS = frozenset(_NAMES.split())
