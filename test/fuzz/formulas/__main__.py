"""The fuzzer of the formula grammar and the question reader. scripts/fuzz runs it."""

import argparse
import random
import re
import resource
import sys
import time
import traceback
from itertools import chain
from pathlib import Path

from generation import REPLAYED, SEEDS, formula, mutated, stretched
from rules import Broken, check_formula, check_question, check_syntax

from mathsolver_cas.time_limit import OutOfTime, time_limit

# A short formula can ask SymPy for any amount of work. The product's own time limit ends that.
SECONDS_FOR_SYMPY = 1


def next_input(chance, corpus):
    """A text, and its value if that is known."""
    kind = chance.random()
    if kind < 0.15:
        made = formula(chance, 4)
        return made.text, made.value
    text = mutated(chance, chance.choice(chance.choice([SEEDS, corpus])), corpus)
    return (stretched(chance, text, 9_500) if kind > 0.998 else text), None


def abridged(text):
    """As formulas.txt would have it."""
    return repr(re.sub(r"(.{1,40}?)\1{9,}", r"«\1»", text, flags=re.DOTALL)[:300])


def rule_of(error):
    if isinstance(error, Broken):
        return error.args[0]
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame.name for frame in frames if "mathsolver_cas" in frame.filename]
    return f"no {type(error).__name__} in {ours[-1] if ours else 'the fuzzer'}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("findings", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--runs", type=int, default=sys.maxsize)
    parser.add_argument("--seconds", type=float, default=float("inf"))
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    chance, corpus, seen, shortest = random.Random(options.seed), list(SEEDS), set(), {}
    runs = overruns = 0
    made = (next_input(chance, corpus) for _ in range(options.runs))
    for text, value in chain(((text, None) for text in REPLAYED), made):
        if time.process_time() > options.seconds:
            break
        runs += 1
        try:
            features = check_syntax(text)
            with time_limit(SECONDS_FOR_SYMPY):
                check_formula(text, value)
                features |= check_question(text)
        except (OutOfTime, MemoryError):
            overruns += 1
            print(f"left to the time limit: {abridged(text)}", flush=True)
        except Exception as error:
            rule = rule_of(error)
            if len(text) < shortest.get(rule, sys.maxsize):
                shortest[rule] = len(text)
                name = "formulas-" + re.sub(r"\W+", "_", rule)
                (options.findings / name).write_text(text, "utf-8")
                print(f"broken: {rule}: {abridged(text)}: {error!r:.300}", flush=True)
        else:
            if not features <= seen and len(text) < 200:
                seen |= features
                corpus.append(text)
    print(f"{overruns} left to the time limit\nstat::number_of_executed_units: {runs}")
    return bool(shortest)


sys.exit(main())
