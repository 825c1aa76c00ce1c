"""The words of questions. Each entry gives a token's kind and value, and the ways to say it."""

_INSTRUCTIONS = {
    "evaluate": "evaluate|evaluating|求值",
    "simplify": "simplify|simplified|reduce|in simplest form|simplest form|化简|简化|约分",
    "factor": """factor|factorise|factorize|factorisation|factorization|factoring|factorising|
        prime factorisation|prime factorization|factored form|因式分解|分解因式|分解|分解质因数|
        质因数分解""",
    "expand": """expand|expansion|expanded form|multiply out|expand out|distribute|
        remove the brackets|展开|展开式""",
    "partial fractions": """partial fractions|partial fraction decomposition|
        partial fraction expansion|into partial fractions|部分分式|部分分式分解""",
    "complete the square": "complete the square|completed square form|vertex form|配方",
    "solve": """solve|solving|solution|solutions|solution set|general solution|
        particular solution|isolate|rearrange|the subject|解|求解|解出|解集|通解|特解|解方程|
        解方程组|解不等式组|解不等式""",
    "roots": "roots|root|zeros|zeroes|x-intercepts|x intercepts|根|零点",
    "differentiate": """differentiate|derivative|diff|differentiation|partial derivative|
        partially differentiate|导数|求导|导函数|偏导数|偏导|导""",
    "integrate": """integrate|integral|antiderivative|anti-derivative|primitive|integration|
        definite integral|indefinite integral|improper integral|积分|不定积分|定积分|原函数|
        反常积分|广义积分""",
    "limit": "limit|lim|极限",
    "taylor": """taylor|taylor series|taylor polynomial|taylor expansion|taylor approximation|
        taylor series expansion|power series|series expansion|power series expansion|泰勒|
        泰勒级数|泰勒多项式|泰勒公式|幂级数""",
    "maclaurin": """maclaurin|maclaurin series|maclaurin polynomial|maclaurin expansion|
        maclaurin series expansion|麦克劳林|麦克劳林级数|麦克劳林多项式|麦克劳林公式""",
    "series": "series|infinite series|级数",
    "sum": "sum|summation|add up|sum up|infinite sum|求和|的和|之和",
    "product": "product|infinite product|连乘积",
    "gcd": """gcd|hcf|gcf|greatest common divisor|greatest common factor|highest common factor|
        最大公约数|最大公因数""",
    "lcm": "lcm|least common multiple|lowest common multiple|最小公倍数",
    "determinant": "determinant|行列式",
    "inverse": "inverse|invert|inv|逆|逆矩阵",
    "rank": "rank|秩",
    "trace": "trace|迹",
    "transpose": "transpose|转置",
    "eigenvalues": "eigenvalues|eigenvalue|eigen values|eigenvals|特征值",
    "eigenvectors": "eigenvectors|eigenvector|eigen vectors|特征向量",
    "characteristic polynomial": "characteristic polynomial|特征多项式",
    "reduced row echelon form": "rref|reduced row echelon form|row reduce|row-reduce|行最简形",
    "null space": "null space|nullspace|kernel|零空间",
    "stationary points": "stationary points|stationary point|critical points|驻点",
    "turning points": """turning points|turning point|local extrema|relative extrema|
        local maxima and minima""",
    "plot": """plot|graph|draw|sketch|plots|graphs|visualise|visualize|画|画出|绘制|作出|画图|
        作图|图像|图象|图形""",
    "phase portrait": "phase portrait|phase plane|phase diagram|phase plot|相图|相平面|相轨线",
    "equilibria": """equilibria|equilibrium points|fixed points|平衡点""",
}

_WORDS = {
    # These ask for an answer or name its subject, and add nothing to what is asked.
    "FILLER": """the|of|please|pls|plz|thx|make|can you|could you|would you|help me|me|find|
        determine|compute|calculate|work out|obtain|give|get|take|what is|what are|what's|whats|
        how much is|what|which|show me|tell me|i need|i want|write|write down|express|state|
        list|perform|decompose|convert|put|classify|value|values|all|every|each|possible|
        following|this|these|given|given that|given by|let|suppose|suppose that|assume|consider|
        if|where|such that|so that|for which|with|subject to|that|satisfy|satisfies|satisfying|
        then|also|both|it|its|them|their|expression|function|functions|polynomial|equation|
        equations|inequality|inequalities|system|simultaneous|simultaneously|linear equation|
        linear equations|linear system|quadratic equation|cubic equation|differential equation|
        differential equations|ode|ivp|initial value problem|initial-value problem|
        boundary value problem|initial condition|initial conditions|boundary conditions|
        conditions|matrix|curve|curves|point|result|answer|fraction|by factoring|by factorising|
        by completing the square|completely|fully|exactly|exact|step by step|step-by-step|
        show your work|show your working|show the steps|show steps|with steps|in your head|
        by hand|without a calculator|thanks|thank you|on the same axes|on the same graph|
        together|your answer|enter|separated by commas|common fraction|in lowest terms|
        in simplest radical form|in radians|in interval notation|as far as possible|
        using the quadratic formula|by parts|by substitution|by elimination|
        using integration by parts|using the chain rule|using the product rule|
        using the quotient rule|一元二次方程|一元一次方程|二元一次方程组|线性方程组|请|帮我|
        请问|求|求出|计算|算|试求|的|下列|以下|下面|函数|方程|方程组|不等式|不等式组|微分方程|
        初值问题|初始条件|表达式|多项式|矩阵|曲线|系统|区间|已知|设|若|如果|其中|满足|使得|值|
        是多少|是什么|等于多少|等于几|多少|所有|全部|把|将|进行|一下|它|其|时|上|内|则|式|成|点|
        结果|分类|并且""",
    "AND": "and|和|与|及|并|且|以及",
    "USING": "in terms of",
    "IS": "is|does",
    "FOR": "for|当",
    "WHEN": "when|as",
    "WRT": "with respect to|wrt|w.r.t.|w.r.t|in terms of the variable|关于|对",
    "FROM": "from|goes from|going from|ranging from|runs from|从|由",
    "TO": "to|到|至",
    "BETWEEN": "between",
    "IN": """in the interval|on the interval|over the interval|in the range|over the range|in|
        on|over|within|在|属于""",
    "AT": """at|about|around|near|centred at|centered at|centred on|centered on|centered about|
        evaluated at""",
    "PLACE": "处|附近",
    "TENDS": """tends to|tend to|approaches|approaching|goes to|going to|tending to|
        tends towards|趋于|趋近于|趋向于|趋向|趋近""",
    "DEGREE": "degree|order|阶|次",
    "UPTO": "up to|upto|up to and including|through|as far as|展开到|展开至",
    "TERMS": "term|terms|nonzero terms|non-zero terms|项",
    "PLACES": "decimal places|decimal place|decimals|d.p.|位小数",
    "ROUND": "correct to|rounded to|round to|accurate to|保留|精确到",
    "DECIMAL": "decimal|numerically|numerical|numeric|approximate|approximately|小数|近似值",
}

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_CARDINALS = "one two three four five six seven eight nine ten"
_CHINESE_NUMERALS = "一二三四五六七八九十"

_VALUED = {
    "INSTRUCTION": _INSTRUCTIONS,
    "NUMBERS": {
        "real": "real|reals|real number|real numbers|is real|are real|ℝ|实|实数|实数范围|实数域",
        "complex": "complex|complex number|complex numbers|is complex|ℂ|复|复数|复数范围|复数域",
        "integer": "integer|integers|is an integer|ℤ|整数",
    },
    "SIGNED": {
        ">": "positive|is positive|正",
        "<": "negative|is negative|负",
        ">=": "non-negative|nonnegative|非负",
    },
    "PICK": {"largest": "largest|greatest|larger|最大", "smallest": "smallest|least|smaller|最小"},
    "SIDE": {
        "left": "from the left|from below|left-hand|left hand|左",
        "right": "from the right|from above|right-hand|right hand|右",
    },
    "NEAREST": {
        "0": "nearest integer|nearest whole number",
        "1": "nearest tenth",
        "2": "nearest hundredth",
        "3": "nearest thousandth",
    },
    "TIMES": {"2": "twice"},
    "ORDINAL": {str(n): word for n, word in enumerate(_ORDINALS.split(), start=1)},
    "NUMBER": {
        str(n): f"{word}|{_CHINESE_NUMERALS[n - 1]}" + "|两" * (n == 2)
        for n, word in enumerate(_CARDINALS.split(), start=1)
    },
    **{kind: {"": spellings} for kind, spellings in _WORDS.items()},
}

LEXICON = {
    spelling.strip(): (kind, value)
    for kind, entries in _VALUED.items()
    for value, spellings in entries.items()
    for spelling in spellings.split("|")
}
"""Each spelling, in lower case with single spaces, with its kind and value."""

SPOKEN_NOTATION = {
    r"\b(?:negative|minus) infinity\b|负无穷大?": "-∞",
    r"\b(?:positive|plus) infinity\b|正?无穷大?": "∞",
    r"(?<=\d)\s*(?:degrees\b|度)": "°",
    r"\b(\d) ?[x×] ?\1(?= matrix)": "",
    r"\bplus\b|加上?": "+",
    r"\bminus\b|减去?": "-",
    r"\btimes\b|\bmultiplied by\b|乘以": "*",
    r"\bdivided by\b|除以": "/",
    r"\b(?:is )?equal to\b|\bequals?\b|等于(?!多少|几)": "=",
    r"(?:(?<!\s)\s+)?(?:\bsquared\b|的平方(?!根))": "^2",
    r"(?:(?<!\s)\s+)?(?:\bcubed\b|的立方(?!根))": "^3",
    r"(?:(?<!\s)\s+)?\bto the power(?: of)?\s": "^",
    r"(?:\bthe )?\bsquare root of(?=\s*[\w.]+[\s.?]*$)": "√",
    r"(?:\bthe )?\bcube root of(?=\s*[\w.]+[\s.?]*$)": "∛",
    r"(?<=%) of (?=[\d.]+[\s.?]*$)": "*",
    r"\blog base (\w+) of\b": r"log_{\1}",
}
"""Patterns for notation said in words, each with a sign that is no longer than the words."""
