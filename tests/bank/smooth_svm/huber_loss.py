"""Right and wrong answers to huber_loss."""

import numpy as np

from course_utils.reference import hinge_loss


def huber_loss__right_masks(x, delta=0.0, epsilon=0.5):
    t = x - delta
    loss = np.zeros_like(t)
    bend, line = np.abs(t) <= epsilon, t > epsilon
    loss[bend] = (t[bend] + epsilon) ** 2 / 4 / epsilon
    loss[line] = t[line]
    return loss


def huber_loss__right_hinge_plus_gap(x, delta=0.0, epsilon=0.5):
    t = x - delta
    return hinge_loss(t) + hinge_loss(epsilon - np.abs(t)) ** 2 / (4 * epsilon)


def huber_loss__right_python_loop(x, delta=0.0, epsilon=0.5):
    loss = np.zeros(x.shape)
    for index, value in np.ndenumerate(x):
        if value >= delta + epsilon:
            loss[index] = value - delta
        elif value > delta - epsilon:
            loss[index] = (value - delta + epsilon) ** 2 / (4 * epsilon)
    return loss


def huber_loss__right_difference_of_squares(x, delta=0.0, epsilon=0.5):
    """Writes the loss as a difference of two squared hinges."""
    t = x - delta
    return (np.maximum(t + epsilon, 0) ** 2 - np.maximum(t - epsilon, 0) ** 2) / (4 * epsilon)


def huber_loss__right_hinge_plus_bump(x, delta=0.0, epsilon=0.5):
    """The hinge plus a bump."""
    t = x - delta
    return hinge_loss(t) + hinge_loss(epsilon - np.abs(t)) ** 2 / (4 * epsilon)


def huber_loss__wrong_symmetric(x, delta=0.0, epsilon=0.5):
    """Pastes the symmetric Huber loss of regression.

    Told: the loss for t < −ε should be zero, and is not
    """
    t = np.abs(x - delta)
    return np.where(t <= epsilon, t**2 / 2, epsilon * (t - epsilon / 2))


def huber_loss__wrong_ignores_delta(x, delta=0.0, epsilon=0.5):
    """Never subtracts Δ.

    Told: delta has no effect on the result, but should.
    """
    return np.select([x >= epsilon, x > -epsilon], [x, (x + epsilon) ** 2 / (4 * epsilon)])


def huber_loss__wrong_unshifted_line(x, delta=0.0, epsilon=0.5):
    """Returns x instead of t on the rising piece.

    Told: when delta goes from 0 to 0.75, the loss for t > ε is too large by 0.75
    """
    t = x - delta
    return np.select([t >= epsilon, t > -epsilon], [x, (t + epsilon) ** 2 / (4 * epsilon)])


def huber_loss__wrong_fixed_denominator(x, delta=0.0, epsilon=0.5):
    """Divides the parabola by 2, which is 4ε only at the default.

    Told: when epsilon goes from 0.5 to 3, the loss between the joints is 6 times too large, a
    factor of 2 · epsilon
    """
    t = x - delta
    return np.select([t >= epsilon, t > -epsilon], [t, (t + epsilon) ** 2 / 2])


def huber_loss__wrong_gap_at_joint(x, delta=0.0, epsilon=0.5):
    """Leaves t = ε out of both masks.

    Told: the loss exactly at the joints t = ±ε is zero throughout, and should not be.
    """
    t = x - delta
    return (t > epsilon) * t + (np.abs(t) < epsilon) * (t + epsilon) ** 2 / (4 * epsilon)


def huber_loss__wrong_joint_twice(x, delta=0.0, epsilon=0.5):
    """Counts t = ε in both masks.

    Told: the loss exactly at the joints t = ±ε is 2 times too large.
    """
    t = x - delta
    return (t >= epsilon) * t + (np.abs(t) <= epsilon) * (t + epsilon) ** 2 / (4 * epsilon)


def huber_loss__wrong_changes_x(x, delta=0.0, epsilon=0.5):
    """Subtracts Δ from x in place.

    Told: it changes its argument x.
    """
    x -= delta
    return np.select([x >= epsilon, x > -epsilon], [x, (x + epsilon) ** 2 / (4 * epsilon)])


def huber_loss__wrong_flattens(x, delta=0.0, epsilon=0.5):
    """Flattens x, and never restores its shape.

    Told: the result has shape (6,), where an array of shape (2, 3) belongs.
    """
    t = np.ravel(x) - delta
    return np.select([t >= epsilon, t > -epsilon], [t, (t + epsilon) ** 2 / (4 * epsilon)])


def huber_loss__wrong_missing_brackets(x, delta=0.0, epsilon=0.5):
    """Writes / 4 * epsilon, which multiplies by epsilon.

    Told: the loss between the joints is 4 times too small.
    """
    t = x - delta
    return np.where(t >= epsilon, t, np.where(t > -epsilon, (t + epsilon) ** 2 / 4 * epsilon, 0.0))


def huber_loss__wrong_masks_after_overwriting(x, delta=0.0, epsilon=0.5):
    """Zeroes the flat piece first, then takes those zeros for the bend.

    Told: the loss for t < −ε should be zero, and is not.
    """
    t = x - delta
    t[t <= -epsilon] = 0
    bend = np.abs(t) < epsilon
    t[bend] = (t[bend] + epsilon) ** 2 / (4 * epsilon)
    return t


def huber_loss__wrong_precedence(x, delta=0.0, epsilon=0.5):
    """Writes / 4 * epsilon without brackets.

    Told: the loss between the joints is 4 times too small.
    """
    t = x - delta
    return np.where(t >= epsilon, t, np.where(t <= -epsilon, 0.0, (t + epsilon) ** 2 / 4 * epsilon))


def huber_loss__wrong_masks_on_x(x, delta=0.0, epsilon=0.5):
    """Chooses the piece by x, but computes with t.

    Told: when delta goes from 0 to 0.75, the loss for t < −ε should be zero, and is not
    """
    t = x - delta
    return np.where(
        x >= epsilon, t, np.where(x <= -epsilon, 0.0, (t + epsilon) ** 2 / (4 * epsilon))
    )


def huber_loss__wrong_sequential_masks(x, delta=0.0, epsilon=0.5):
    """Overwrites t piece by piece, so the zeroed entries fall into the bend.

    Told: the loss for t < −ε should be zero, and is not.
    """
    t = x - delta
    t[t <= -epsilon] = 0
    bend = np.abs(t) < epsilon
    t[bend] = (t[bend] + epsilon) ** 2 / (4 * epsilon)
    return t


def huber_loss__wrong_integer_branch(x, delta=0.0, epsilon=0.5):
    """np.vectorize, with an integer 0 on the flat piece.

    Told: the result holds integers, so its fractions are cut off.
    """

    def one(t):
        return 0 if t <= -epsilon else t if t >= epsilon else (t + epsilon) ** 2 / (4 * epsilon)

    return np.vectorize(one)(x - delta)


def huber_loss__wrong_default_epsilon(x, delta=0.0, epsilon=1.0):
    """Changes the default of epsilon.

    Told: the default of epsilon is 1.0, not 0.5.
    """
    t = x - delta
    return np.where(t >= epsilon, t, np.where(t > -epsilon, (t + epsilon) ** 2 / (4 * epsilon), 0))


def huber_loss__wrong_denominator_precedence(x, delta=0.0, epsilon=0.5):
    """Writes / 4 * epsilon for / (4 * epsilon), multiplying the parabola by epsilon.

    Told: the loss between the joints is 4 times too small.
    """
    t = x - delta
    return np.piecewise(
        t,
        [t >= epsilon, (t > -epsilon) & (t < epsilon)],
        [lambda s: s, lambda s: (s + epsilon) ** 2 / 4 * epsilon, 0.0],
    )


def huber_loss__wrong_linear_piece_returns_x(x, delta=0.0, epsilon=0.5):
    """The linear piece returns x instead of t = x - delta.

    Told: when delta goes from 0 to 0.75, the loss for t > ε is too large by 0.75
    """
    t = x - delta
    bend = (t + epsilon) ** 2 / (4 * epsilon)
    return np.select([t <= -epsilon, t < epsilon], [0.0, bend], default=x)


def huber_loss__wrong_masks_see_overwritten_values(x, delta=0.0, epsilon=0.5):
    """Overwrites t piece by piece: the zeros of the flat piece then fall into the bend's mask and
    become epsilon / 4.

    Told: the loss for t < −ε should be zero, and is not.
    """
    t = x - delta
    t[t <= -epsilon] = 0
    middle = np.abs(t) < epsilon
    t[middle] = (t[middle] + epsilon) ** 2 / (4 * epsilon)
    return t


def huber_loss__wrong_second_if_is_not_elif(x, delta=0.0, epsilon=0.5):
    """The second `if` should be `elif`: its `else` overwrites the linear piece with 0.

    Told: the loss for t > ε is zero, and should not be.
    """
    out = np.empty(x.shape)
    for index, value in np.ndenumerate(x):
        t = value - delta
        if t >= epsilon:
            out[index] = t
        if -epsilon < t < epsilon:
            out[index] = (t + epsilon) ** 2 / (4 * epsilon)
        else:
            out[index] = 0
    return out


def huber_loss__wrong_adds_delta_and_misses_joint(x, delta=0.0, epsilon=0.5):
    """Two mistakes: t = x + delta; strict masks leave the joint t = epsilon at 0.

    Told: the loss exactly at the joints t = ±ε is zero throughout, and should not be.
    """
    t = x + delta
    linear = t > epsilon
    quadratic = np.abs(t) < epsilon
    return linear * t + quadratic * (t + epsilon) ** 2 / (4 * epsilon)
