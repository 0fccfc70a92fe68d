"""Right and wrong answers to huber_derivative."""

import numpy as np


def huber_derivative__right_interpolation(x, delta=0.0, epsilon=0.5):
    return np.interp(x, [delta - epsilon, delta + epsilon], [0.0, 1.0])


def huber_derivative__right_python_loop(x, delta=0.0, epsilon=0.5):
    slopes = []
    for value in x.flat:
        t = value - delta
        if t < -epsilon:
            slopes.append(0)
        elif t > epsilon:
            slopes.append(1)
        else:
            slopes.append(0.5 + t / (2 * epsilon))
    return np.reshape(slopes, x.shape)


def huber_derivative__right_interpolation_otherwise(x, delta=0.0, epsilon=0.5):
    """Interpolates between the two joints."""
    return np.interp(x, [delta - epsilon, delta + epsilon], [0, 1])


def huber_derivative__right_interp(x, delta=0.0, epsilon=0.5):
    """Linear interpolation between the joints."""
    return np.interp(x, [delta - epsilon, delta + epsilon], [0.0, 1.0])


def huber_derivative__wrong_symmetric(x, delta=0.0, epsilon=0.5):
    """Differentiates the symmetric Huber loss of regression.

    Told: the slope for t < −ε should be zero, and is not
    """
    return np.clip(x - delta, -epsilon, epsilon)


def huber_derivative__wrong_no_denominator(x, delta=0.0, epsilon=0.5):
    """Never divides by 2ε, which is 1 at the default.

    Told: when epsilon goes from 0.5 to 3, the slope between the joints is 6 times too large, a
    factor of 2 · epsilon
    """
    t = x - delta
    return np.select([t >= epsilon, t > -epsilon], [1.0, t + epsilon])


def huber_derivative__wrong_lost_two(x, delta=0.0, epsilon=0.5):
    """Loses the 2 that comes down from the square.

    Told: the slope between the joints is 2 times too small.
    """
    t = x - delta
    return np.select([t >= epsilon, t > -epsilon], [1.0, (t + epsilon) / (4 * epsilon)])


def huber_derivative__wrong_adds_delta(x, delta=0.0, epsilon=0.5):
    """Shifts by Δ in the wrong direction.

    Told: when delta goes from 0 to 0.75, the slope for t < −ε should be zero, and is not
    """
    return np.clip((x + delta + epsilon) / (2 * epsilon), 0, 1)


def huber_derivative__wrong_gap_at_joint(x, delta=0.0, epsilon=0.5):
    """Leaves t = ε out of both masks.

    Told: the slope exactly at the joints t = ±ε is zero throughout, and should not be.
    """
    t = x - delta
    return (t > epsilon) + (np.abs(t) < epsilon) * (t + epsilon) / (2 * epsilon)


def huber_derivative__wrong_changes_x(x, delta=0.0, epsilon=0.5):
    """Subtracts Δ from x in place.

    Told: it changes its argument x.
    """
    x -= delta
    return np.clip((x + epsilon) / (2 * epsilon), 0, 1)


def huber_derivative__wrong_flattens(x, delta=0.0, epsilon=0.5):
    """Flattens x, and never restores its shape.

    Told: the result has shape (6,), where an array of shape (2, 3) belongs.
    """
    return np.clip((np.ravel(x) - delta + epsilon) / (2 * epsilon), 0, 1)


def huber_derivative__wrong_line_not_differentiated(x, delta=0.0, epsilon=0.5):
    """Keeps t on the rising piece, copied from the loss.

    Told: the slope for t > ε is wrong.
    """
    t = x - delta
    return np.where(t >= epsilon, t, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0.0))


def huber_derivative__wrong_clips_to_epsilon(x, delta=0.0, epsilon=0.5):
    """Clips the slope to [0, epsilon] instead of [0, 1].

    Told: the slope for t > ε is 2 times too small.
    """
    return np.clip((x - delta + epsilon) / (2 * epsilon), 0, epsilon)


def huber_derivative__wrong_conditions_on_x(x, delta=0.0, epsilon=0.5):
    """Chooses the piece by x instead of x − delta.

    Told: when delta goes from 0 to 0.75, the slope for t < −ε should be zero, and is not
    """
    slope = (x - delta + epsilon) / (2 * epsilon)
    return np.where(x >= epsilon, 1.0, np.where(x > -epsilon, slope, 0.0))


def huber_derivative__wrong_vectorize_integers(x, delta=0.0, epsilon=0.5):
    """Lets np.vectorize infer integers from a first entry outside the bend.

    Told: the result holds integers, so its fractions are cut off.
    """

    def slope(t):
        if t >= epsilon:
            return 1
        if t <= -epsilon:
            return 0
        return (t + epsilon) / (2 * epsilon)

    return np.vectorize(slope)(x - delta)


def huber_derivative__wrong_clip_to_epsilon(x, delta=0.0, epsilon=0.5):
    """Clips the slope to ±epsilon, as in the symmetric Huber loss.

    Told: the slope for t < −ε should be zero, and is not
    """
    return np.clip((x - delta + epsilon) / (2 * epsilon), -epsilon, epsilon)


def huber_derivative__wrong_inner_derivative(x, delta=0.0, epsilon=0.5):
    """Differentiates t = x - delta as 1 - delta on the rising piece.

    Told: when delta goes from 0 to 0.75, the slope for t > ε is too low
    """
    t = x - delta
    return np.where(
        t >= epsilon, 1.0 - delta, np.where(t <= -epsilon, 0.0, (t + epsilon) / (2 * epsilon))
    )


def huber_derivative__wrong_joint_counted_twice(x, delta=0.0, epsilon=0.5):
    """Adds masks that both include the upper joint.

    Told: the slope exactly at the joints t = ±ε is 2 times too large.
    """
    t = x - delta
    return (t >= epsilon) * 1.0 + (np.abs(t) <= epsilon) * (t + epsilon) / (2 * epsilon)


def huber_derivative__wrong_clips_before_dividing(x, delta=0.0, epsilon=0.5):
    """Clips t + epsilon to [0, 1] before dividing by 2·epsilon; right only at epsilon = 0.5.

    Told: when epsilon goes from 0.5 to 3, the slope for t > ε is 6 times too small, a factor of 2
    · epsilon
    """
    return np.clip(x - delta + epsilon, 0, 1) / (2 * epsilon)


def huber_derivative__wrong_no_factor_from_square(x, delta=0.0, epsilon=0.5):
    """Loses the 2 from the square: the middle piece is (t + epsilon) / (4·epsilon).

    Told: the slope between the joints is 2 times too small.
    """

    def slope(t):
        if t <= -epsilon:
            return 0.0
        elif t >= epsilon:
            return 1.0
        return (t + epsilon) / (4 * epsilon)

    return np.vectorize(slope)(x - delta)


def huber_derivative__wrong_integer_result_array(x, delta=0.0, epsilon=0.5):
    """np.where(..., 1, 0) makes an integer array, so the slopes in the bend truncate to 0.

    Told: the result holds integers, so its fractions are cut off.
    """
    t = x - delta
    d = np.where(t >= epsilon, 1, 0)
    bend = (-epsilon < t) & (t < epsilon)
    d[bend] = (t[bend] + epsilon) / (2 * epsilon)
    return d


def huber_derivative__wrong_shifts_in_place_and_keeps_t(x, delta=0.0, epsilon=0.5):
    """Two mistakes: `x -= delta` changes the argument; the upper piece is t instead of 1.

    Told: the slope for t > ε is wrong.
    """
    x -= delta
    result = np.zeros_like(x)
    upper = x >= epsilon
    middle = np.abs(x) < epsilon
    result[upper] = x[upper]
    result[middle] = 2 * (x[middle] + epsilon) / (4 * epsilon)
    return result
