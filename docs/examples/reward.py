"""A reward function for training a model on mathematics. It may be called from any thread."""

import mathsolver


def correctness(completions, answer, **other_columns):
    """1 for each completion whose final answer equals the data set's, else 0."""
    grades = mathsolver.grade_many(answer, response=completions, timeout=10)
    return [1.0 if grade.correct else 0.0 for grade in grades]


if __name__ == "__main__":
    completions = [
        r"Five of the eight, so $\boxed{0.625}$.",
        r"<think>Is it \boxed{5/8}?</think> The answer is 3/8.",
        [{"role": "assistant", "content": "Factoring, the answer is x = 4 or x = -1."}],
    ]
    print(correctness(completions, answer=[r"\frac{5}{8}", r"\frac{5}{8}", "-1, 4"]))
