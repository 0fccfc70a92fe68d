"""Right and wrong answers to hinge_loss."""

import numpy as np


def hinge_loss__right_average(x):
    return (x + np.abs(x)) / 2


def hinge_loss__right_mask_product(x):
    return x * (x > 0)


def hinge_loss__right_python_loop(x):
    return np.array([max(0.0, value) for value in x.flat]).reshape(x.shape)


def hinge_loss__right_mask_product_otherwise(x):
    """Multiplies by a mask, which leaves negative zeros."""
    return x * (x > 0)


def hinge_loss__right_heaviside(x):
    """Multiplies by the Heaviside function, which gives negative zeros."""
    return x * np.heaviside(x, 0.5)


def hinge_loss__wrong_classifier_hinge(x):
    """Uses the classifier's max(0, 1 − x).

    Told: that is the classifier's hinge, with its kink at 1.
    """
    return np.maximum(0, 1 - x)


def hinge_loss__wrong_flipped_sign(x):
    """Charges the negative entries.

    Told: the curve is mirrored: it is flat on the right instead of the left.
    """
    return np.maximum(0, -x)


def hinge_loss__wrong_reduces(x):
    """Calls np.max, which takes the 0 for an axis.

    Told: the result is one number, where an array of shape (4,) belongs.
    """
    return np.max(x, 0)


def hinge_loss__wrong_changes_x(x):
    """Zeroes the negative entries in x itself.

    Told: it changes its argument x.
    """
    x[x < 0] = 0
    return x


def hinge_loss__wrong_vectors_only(x):
    """Loops over the first axis, so it fails on a matrix.

    Told: it raised ValueError
    """
    return np.array([max(0.0, value) for value in x])


def hinge_loss__wrong_truncates(x):
    """Lets np.vectorize infer integers from a first result of 0.

    Told: the result holds integers, so its fractions are cut off.
    """
    return np.vectorize(lambda value: max(0, value))(x)


def hinge_loss__wrong_classification_hinge(x):
    """Returns the hinge of SVM classifiers, max(0, 1 − x).

    Told: that is the classifier's hinge, with its kink at 1.
    """
    return np.maximum(0, 1 - x)


def hinge_loss__wrong_filters_entries(x):
    """Drops the negative entries instead of setting them to zero.

    Told: the result has shape (3,), where an array of shape (4,) belongs.
    """
    return x[x >= 0]


def hinge_loss__wrong_loop_over_rows(x):
    """Loops over the first axis, so it handles vectors only.

    Told: it raised ValueError
    """
    return np.array([max(0.0, v) for v in x])


def hinge_loss__wrong_integer_buffer(x):
    """Fills an array of integers, which truncates the values.

    Told: the result holds integers, so its fractions are cut off.
    """
    out = np.full(x.shape, 0)
    out[x > 0] = x[x > 0]
    return out


def hinge_loss__wrong_view_copy(x):
    """Copies with x[:], which is a view, and so changes x.

    Told: it changes its argument x.
    """
    out = x[:]
    out[out < 0] = 0
    return out


def hinge_loss__wrong_clip_to_one(x):
    """Clips to [0, 1].

    Told: the result is cut off at 1.
    """
    return np.clip(x, 0, 1)


def hinge_loss__wrong_integer_vectorize(x):
    """np.vectorize with an integer 0 truncates when the first entry is negative.

    Told: the result holds integers, so its fractions are cut off.
    """
    return np.vectorize(lambda v: max(0, v))(x)


def hinge_loss__wrong_asarray_is_no_copy(x):
    """np.asarray does not copy, so the negative entries of the caller's x are overwritten.

    Told: it changes its argument x.
    """
    result = np.asarray(x, dtype=float)
    result[result < 0] = 0.0
    return result


def hinge_loss__wrong_vectorize_int_zero(x):
    """np.vectorize takes its dtype from the first result: if that is the int 0, all the results are
    truncated to integers.

    Told: the result holds integers, so its fractions are cut off.
    """
    hinge = np.vectorize(lambda v: v if v > 0 else 0)
    return hinge(x)


def hinge_loss__wrong_flattens_matrix(x):
    """Loops over the flattened array and never restores the shape.

    Told: the result has shape (6,), where an array of shape (2, 3) belongs.
    """
    out = []
    for value in np.ravel(x):
        out.append(max(0.0, value))
    return np.array(out)


def hinge_loss__wrong_clips_at_one(x):
    """np.clip has an upper bound of 1, so entries above 1 are cut off.

    Told: the result is cut off at 1.
    """
    return np.clip(x, 0, 1)
