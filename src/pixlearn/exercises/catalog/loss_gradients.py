"""The gradients of the two losses: with respect to the scores, and then to the weights."""

import numpy as np

from pixlearn.exercises.catalog.gradients import LESSON
from pixlearn.exercises.catalog.hinge import MARGIN_IGNORED, hinge_cases, terms
from pixlearn.exercises.catalog.inputs import decimals
from pixlearn.exercises.catalog.softmax import (
    labelled_cases,
    overflow,
    probabilities_from,
    shift_mistakes,
    softmax,
)
from pixlearn.exercises.exercise import Cases, Exercise, Function

NOT_AVERAGED = (
    "The result is N times too large. The loss is a mean over N examples, so its gradient is "
    "divided by N as well."
)


def softmax_gradient(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The gradient of the mean softmax loss.

    scores: (N, C), which may be in the hundreds.
    labels: (N,) the true class of each row.
    Returns (N, C): a derivative for each score.
    """
    largest = scores.max(axis=1, keepdims=True)
    exps = np.exp(scores - largest)
    gradient = exps / exps.sum(axis=1, keepdims=True)
    gradient[np.arange(len(scores)), labels] -= 1
    return gradient / len(scores)


def gradient_from(shifted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The softmax gradient, from scores that are exponentiated as they are."""
    return (probabilities_from(shifted) - np.eye(shifted.shape[1])[labels]) / len(labels)


def hinge_gradient(scores: np.ndarray, labels: np.ndarray, margin: float) -> np.ndarray:
    """The gradient of the mean hinge loss.

    scores: (N, C).
    labels: (N,) the true class of each row.
    Returns (N, C): a derivative for each score.
    """
    rows = np.arange(len(scores))
    true_scores = scores[rows, labels]
    terms = scores - true_scores[:, None] + margin
    gradient = (terms > 0).astype(float)
    gradient[rows, labels] = 0
    gradient[rows, labels] = -gradient.sum(axis=1)
    return gradient / len(scores)


def softmax_weight_gradient(W: np.ndarray, X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The gradient of the mean softmax loss for W.

    W: (C, D) weights. X: (N, D) images.
    labels: (N,) the true class of each image.
    The scores are X @ W.T. Returns (C, D).
    """
    G = softmax_gradient(X @ W.T, labels)  # (N, C)
    return G.T @ X


def hinge_weight_gradient(
    W: np.ndarray, X: np.ndarray, labels: np.ndarray, margin: float
) -> np.ndarray:
    """The gradient of the mean hinge loss for W.

    W: (C, D) weights. X: (N, D) images.
    labels: (N,) the true class of each image.
    The scores are X @ W.T. Returns (C, D).
    """
    G = hinge_gradient(X @ W.T, labels, margin)  # (N, C)
    return G.T @ X


def weight_cases(rng: np.random.Generator) -> Cases:
    """One example to follow on paper, then batches, square and not."""
    yield np.zeros((2, 1)), np.array([[3.0]]), np.array([0])
    for n, c, d in [(1, 2, 2), (2, 2, 1), (2, 2, 2), (2, 3, 2), (3, 3, 3), (4, 3, 2), (9, 4, 5)]:
        yield decimals(rng, c, d), decimals(rng, n, d), rng.integers(0, c, n)


def hinge_weight_cases(rng: np.random.Generator) -> Cases:
    """The scores have two decimal places and the margins three, so no term is at its kink."""
    for case in [*weight_cases(rng), *weight_cases(rng)]:
        yield *case, float(rng.choice([0.125, 1.125, 5.125]))


def chain_rule_mistakes(weight_gradient: Function, score_gradient: Function) -> dict[str, Function]:
    """Ways to go wrong between the gradient of the scores and the gradient of W."""
    return {
        NOT_AVERAGED: lambda W, X, *rest: weight_gradient(W, X, *rest) * len(X),
        f"The result was divided by N twice: `{score_gradient.__name__}` has already done it.": (
            lambda W, X, *rest: weight_gradient(W, X, *rest) / len(X)
        ),
        "This is G, the gradient for the scores. One step of the chain rule remains: from the "
        "scores to W.": lambda W, X, *rest: score_gradient(X @ W.T, *rest),
    }


EXERCISES = [
    Exercise(
        solution=softmax_gradient,
        title="The gradient of the softmax loss",
        lesson=LESSON,
        statement="""
            Find the derivative of the mean softmax loss with respect to every score. For one
            example, the gradient is the predicted probabilities minus the one-hot label. A
            one-hot label has 1 for the true class and 0 for every other class. The formula writes
            it as `[c = y]`.
            """,
        formula=r"\frac{\partial L_i}{\partial s_c} = p_c - [\,c = y\,]",
        hints=[
            "Start from the probabilities. Compute them so that they cannot overflow.",
            "To subtract the one-hot labels, subtract 1 at `[np.arange(N), labels]`.",
            "The loss is a mean, so divide by N.",
        ],
        cases=labelled_cases,
        symptoms=[overflow(gradient_from)],
        mistakes={
            NOT_AVERAGED: lambda s, y: softmax_gradient(s, y) * len(s),
            "These are only the probabilities. Subtract 1 from that of the true class.": (
                lambda s, y: softmax(s) / len(s)
            ),
            "Every row lost 1 for every label in the batch. `[:, labels]` picks whole columns. "
            "Pair each row with its own label: `[np.arange(N), labels]`.": (
                lambda s, y: (softmax(s) - np.isin(np.arange(s.shape[1]), y)) / len(s)
            ),
            **shift_mistakes(gradient_from),
        },
    ),
    Exercise(
        solution=hinge_gradient,
        title="The gradient of the hinge loss",
        lesson=LESSON,
        statement="""
            Find the derivative of the mean hinge loss with respect to every score. Take the
            terms of the loss one at a time. Each term depends on two scores: that of a wrong
            class and that of the true class. A term that is 0 adds nothing to the gradient.
            """,
        hints=[
            "A term above 0 has the derivative +1 for the wrong class's score, and -1 for the "
            "true class's score.",
            "The true class is in every term of its row, so it gets -1 from each term that is "
            "above 0. Every row of the gradient then adds up to 0.",
            "The loss is a mean, so divide by N.",
        ],
        cases=hinge_cases,
        mistakes={
            NOT_AVERAGED: lambda s, y, m: hinge_gradient(s, y, m) * len(s),
            "The true class has a derivative of 0 here. A higher true score lowers every term "
            "that is above 0, so it gets −1 for each.": (
                lambda s, y, m: (terms(s, y, m) > 0) / len(s)
            ),
            "The true class got −1 only once. It gets −1 for each term that is above 0.": (
                lambda s, y, m: np.maximum(hinge_gradient(s, y, m), -1 / len(s))
            ),
            "The true class got −1 once too often, as if it had a term of its own. Each row "
            "should add up to 0.": lambda s, y, m: (
                hinge_gradient(s, y, m) - np.eye(s.shape[1])[y] / len(s)
            ),
            MARGIN_IGNORED: lambda s, y, m: hinge_gradient(s, y, 1),
        },
    ),
    Exercise(
        solution=softmax_weight_gradient,
        title="From the softmax loss to the weights",
        lesson=LESSON,
        statement="""
            Training changes the weights, so it needs the gradient with respect to W. Compute the
            scores, and then their gradient G. Then use the chain rule to go from G to W. There
            is no bias and no penalty here.
            """,
        formula=r"\frac{\partial L}{\partial W_{cd}} = \sum_i G_{ic} \, X_{id}",
        hints=[
            "Your `softmax_gradient` gives G, with shape (N, C). It has already divided by N.",
            "G is (N, C) and X is (N, D). Which matrix product of the two has shape (C, D)?",
        ],
        uses=["softmax_gradient"],
        cases=weight_cases,
        mistakes=chain_rule_mistakes(softmax_weight_gradient, softmax_gradient),
    ),
    Exercise(
        solution=hinge_weight_gradient,
        title="From the hinge loss to the weights",
        lesson=LESSON,
        statement="""
            Now find the gradient of the mean hinge loss with respect to W. Compare your answer
            with the one for softmax. Which step depends on the loss, and which step is the same?
            """,
        hints=[
            "Your `hinge_gradient` gives G, with shape (N, C). Pass `margin` to it.",
            "The step from G to W depends only on `scores = X @ W.T`, and not on the loss.",
        ],
        uses=["hinge_gradient"],
        cases=hinge_weight_cases,
        mistakes={
            **chain_rule_mistakes(hinge_weight_gradient, hinge_gradient),
            MARGIN_IGNORED: lambda W, X, y, margin: hinge_weight_gradient(W, X, y, 1),
        },
    ),
]
