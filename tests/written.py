"""Answers to three of the course's questions, for the tests and benchmarks of marking.

They are model-written, each in a voice of its own and none from another's words or from the model
answer. Most are right, since right answers are the hardest to tell from copies.
"""

import random

INDEPENDENT = {
    "never-grows": [
        "Backtracking only ever halves the step size, and the next search begins where the last one ended. So if we start at 0.001 we stay at 0.001 forever, because such a small step always satisfies the Armijo condition. I would multiply alpha by 2 before each search. This costs about one extra function evaluation per iteration.",
        "The line search can only make the step smaller, never larger. Since 0.001 already satisfies the Armijo condition it is accepted every time. A fix is to double the step size at the start of each iteration, so that it can grow. The cost is more function evaluations, because the doubled step is often rejected.",
        "Armijo is a one-sided test: it complains about overshooting and is perfectly happy with tiny progress. Nothing in the loop pushes $\\alpha$ upward. Resetting $\\alpha = 1$ in every iteration would help, at the price of roughly four wasted trials each time we call the search.",
        "because alpha never increases. the condition holds right away for 0.001 so no backtracking happens and it is just gradient descent with a tiny fixed step. could try 1.5*alpha first, then we need to evaluate f more often",
        "It does not rescue it because the line search only shrinks the step size. The small step size is always accepted, so it stays small for all iterations. We could increase the step size after each successful step, for example by a factor of two. This costs additional evaluations of the objective in each iteration.",
        "The initial value acts as an upper bound on all later steps, as we carry the accepted value over. With a bound that far under $2/L$ the search is idle. My proposal: whenever the first trial succeeds, keep expanding until the test fails, and take the last good one. Every expansion means computing the loss once more.",
        "The problem is that the step size can only decrease. With 0.001 the sufficient decrease condition is satisfied immediately, so the algorithm never tries a bigger step. One could start every line search from a large step size instead of the previous one. The downside is that we need more function evaluations per step.",
        "I think the gradient is too small near the optimum, so the method crawls no matter what the search does. Adding momentum would speed it up, because the velocity builds over many iterations. It needs one more vector in memory and another parameter to tune.",
        "Our search answers the question whether a step is too long, and never asks whether it is too short. Wolfe's curvature condition would rule out timid steps as well. Checking it takes a gradient at every trial point, which is dearer than the value alone.",
        "The line search only reduces alpha when the Armijo condition fails. For alpha = 0.001 the condition never fails, so alpha is never changed. To fix this we can pass 2 * alpha to the next line search. Then alpha grows until it is too large and is halved again, which costs one more function call in most iterations.",
        "Step sizes form a non-increasing sequence,\n$$\\alpha_{k+1} \\le \\alpha_k \\\\ \\alpha_0 = 10^{-3} \\ll 2/L,$$\nand so progress per iteration is capped from the outset. Let the trial value be $2\\alpha_k$. After a short warm-up, nearly each iteration will reject once, which doubles the number of objective calls.",
        "Backtracking means going back, it has no way forward. Starting too small, we are stuck with too small. I tried growing the step by ten percent after every accepted move and needed under a hundred steps. Now and then a trial is thrown away, so there are slightly more evaluations than steps.",
        "Since the step size is only ever decreased and 0.001 is already small enough to satisfy the Armijo condition, the line search accepts it in every iteration. We could let the step size grow, e.g. double it before every line search. This costs extra evaluations of f when the larger step is rejected.",
        "The step only shrinks. Double it first. More evaluations.",
        "The step only shrinks. Double it first. More evaluations.",
        "Each call of armijo_step is handed the previous result, and returns that or something smaller. The run from 0.001 therefore behaves exactly like the fixed step run. Restart from 1 every tenth iteration: cheap on average, although those iterations need several halvings.",
    ],
    "nu-property": [
        "From the table, every outlier has $\\alpha_i = 1/(n\\nu)$. The dual constraints say that the alphas are nonnegative and sum to one. If there were more than $n\\nu$ outliers, their sum alone would be larger than one, a contradiction. Every support vector contributes at most $1/(n\\nu)$, so we need at least $n\\nu$ of them to reach one.",
        "Let $O$ be the set of outliers and $S$ the set of support vectors. Then\n\\begin{align}\n1 = \\sum_i \\alpha_i &\\ge \\sum_{i \\in O} \\alpha_i = \\frac{|O|}{n\\nu} \\tag{1} \\\\\n1 = \\sum_{i \\in S} \\alpha_i &\\le \\frac{|S|}{n\\nu} \\tag{2}\n\\end{align}\nwhere (1) uses $\\alpha_i = \\frac{1}{n\\nu} \\text{ if $i \\in O$}$ and (2) uses the upper bound. Multiplying both lines by $n\\nu$ gives the claim.",
        "The alphas sum to 1 and each is at most $1/(n\\nu)$. So at least $n\\nu$ of them must be nonzero, and these are the support vectors. Outliers have alpha equal to the upper bound, so there can be at most $n\\nu$ of them, otherwise the sum would exceed 1.",
        "Think of a budget of one unit which has to be spent completely. An outlier always takes the largest allowed portion, and the budget pays for only $n\\nu$ such portions. Conversely nobody may take more than one portion, so spending everything needs that many recipients or more, and a recipient is exactly a support vector.",
        "We know that the sum of all alphas is 1. For outliers alpha is at the upper bound, so the number of outliers times the upper bound is at most 1. For support vectors alpha is positive and at most the upper bound, so the number of support vectors times the upper bound is at least 1. Rearranging gives both inequalities.",
        "Suppose fewer than $n\\nu$ multipliers were positive. With the box constraint their total stays strictly under one, violating the equality constraint. Suppose more than $n\\nu$ points lay outside. Complementary slackness pins each of them to the top of the box, and the total overshoots. Both cases are impossible.",
        "Outliers are a subset of the support vectors, so the left side is smaller than the right side. In the experiment the fraction $\\nu$ was always between the two curves, for each value that I tried on the slider, which shows that the statement is true.",
        "By the dual constraints we have $0 \\le \\alpha_i \\le 1/(n\\nu)$ and the sum of the alphas is one. Each outlier contributes exactly $1/(n\\nu)$ to the sum, so there are at most $n\\nu$ outliers. Each support vector contributes at most $1/(n\\nu)$ to the sum and all other points contribute nothing, so there are at least $n\\nu$ support vectors.",
        "Split the samples in three groups: inside (price zero), on the boundary (price anywhere in the interval), outside (full price). Dropping the boundary group from the sum can only lower it, which yields the first inequality. Raising the boundary group to full price can only increase it, which yields the second.",
        "The prices have to add up to one. An outlier pays the maximum price, so with $m$ outliers we get $m/(n\\nu) \\le 1$. The other samples with a positive price pay at most the maximum price, so with $s$ support vectors we get $s/(n\\nu) \\ge 1$. Together $m \\le n\\nu \\le s$.",
        "Since all $\\alpha_i$ are nonnegative and sum to one, the outliers, which all have $\\alpha_i = 1/(n\\nu)$, can contribute at most one. Hence there are at most $n\\nu$ outliers. Since only support vectors have $\\alpha_i > 0$ and each is at most $1/(n\\nu)$, there must be at least $n\\nu$ support vectors for the sum to be one.",
        "Rescale with $\\beta = n\\nu\\alpha$, so each entry lies in the unit interval and the entries total $n\\nu$. The indicator of being an outlier is below $\\beta_i$, and the indicator of being a support vector is above it. Summing this sandwich over all samples finishes the proof.",
    ],
    "unit-length": [
        "The score is linear in the image, so twice as much ink doubles the inner product and the image looks more normal, although the shape is the same. The raw detector therefore mostly measures the amount of ink. After scaling, the inner product is proportional to the cosine of the angle between w and x, so only the shape matters. A better solver would find the same optimum.",
        "If we double the ink, $\\langle w, x\\rangle$ doubles too, so the anomaly score goes down. Thick digits look normal and thin digits look anomalous, whatever digit they are. With unit length the inner product measures the cosine similarity between the image and w. This is a problem of the model and not of the optimization.",
        "A half-space that keeps the origin out contains every brighter version of its members. So a fat eight easily lands on the normal side of a detector for zeros. On the sphere brightness is gone and what remains is direction, i.e. which pixels are dark relative to the others. Optimizing harder cannot change which sets the model can express.",
        "Scaling makes the problem better conditioned, so the solver converges in fewer steps and gets closer to the minimum. With twice the ink the gradient is twice as large and the steps overshoot. After normalization all images have the same influence on the result.",
        "With twice as much ink the inner product is twice as large, so the score changes even though it is the same digit. The model confuses the amount of ink with being normal. When the norm is 1, the inner product only depends on the angle between x and w, so it compares shapes. No solver can fix this because the objective itself is the issue.",
        "w is roughly an average digit with positive entries. Pressing the pen harder increases the overlap with it for free. Once all vectors are equally long, the only way to overlap more is to actually resemble the template, so we get a correlation. The minimum on raw data was found correctly, it just is not useful.",
        "doubling x gives rho - 2<w,x>, lower score, so bold writing hides an anomaly and light writing causes false alarms. normalised: cosine (times the norm of w). the solver already converged so nothing to gain there",
        "The raw score depends on both the length and the direction of the image vector. The length is just how much ink was used and tells us little about which digit it is. Normalizing removes the length, so the score only depends on the direction. The solver only minimizes the objective we give it, so it cannot make up for bad features.",
        "Twice the ink means twice the dot product, and so a lower anomaly score for the same shape. So any digit with a lot of ink is classified as normal. For unit vectors the dot product is the length of w times the cosine of the angle, which measures how similar the shape is to the learned template. The optimum is the same for every solver.",
        "Garbage in, garbage out: the features decide what can be learned. Stroke width varies a lot between writers and swamps the signal in a linear score. Dividing by the norm builds in the invariance that we want, and the projection onto the weights then tells how well the pattern of strokes lines up.",
    ],
}  # fmt: skip


def reworded(text, share, rng):
    """Return `text` with its sentences shuffled, and `share` of its words replaced or dropped."""
    sentences = text.split(". ")
    rng.shuffle(sentences)
    words = ". ".join(sentences).split(" ")
    places = [place for place, word in enumerate(words) if word.isalpha()]
    for place in rng.sample(places, round(share * len(places))):
        words[place] = rng.choice(["", "thus", "really", "simply", "basically", "also"])
    return " ".join(filter(None, words))


def babbled(texts, seed, length=60):
    """Return a random walk over the pairs of words in `texts`: their vocabulary, and no sense."""
    rng = random.Random(seed)
    words = [word for text in texts for word in text.split() if word.strip(".,").isalpha()]
    following = {}
    for word, after in zip(words, words[1:] + words[:1], strict=True):
        following.setdefault(word, []).append(after)
    walk = [rng.choice(words)]
    while len(walk) < length:
        walk.append(rng.choice(following[walk[-1]] if rng.random() < 0.8 else words))
    return " ".join(walk)
