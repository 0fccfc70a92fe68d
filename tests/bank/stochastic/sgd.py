"""Answers to sgd."""

import numpy as np


def sgd__right_listed(grad, x0, batches, alphas, beta=0.0):
    path, v = [x0], 0
    for k in range(len(batches)):
        v = beta * v + grad(path[-1], batches[k])
        path.append(path[-1] - alphas[k] * v)
    return np.array(path)


def sgd__right_in_place_on_copies(grad, x0, batches, alphas, beta=0.0):
    x, v, path = x0.copy(), np.zeros(len(x0)), [x0]
    for alpha, batch in zip(alphas, batches, strict=True):
        v *= beta
        v += grad(x, batch)
        x -= alpha * v
        path.append(x.copy())
    return np.stack(path)


def sgd__wrong_no_momentum(grad, x0, batches, alphas, beta=0.0):
    """Ignores beta.

    Told: beta has no effect
    """
    path, v = [x0], 0
    for k in range(len(batches)):
        v = grad(path[-1], batches[k])
        path.append(path[-1] - alphas[k] * v)
    return np.array(path)


def sgd__wrong_damped(grad, x0, batches, alphas, beta=0.0):
    """Averages the gradients, as Adam does.

    Told: a factor of 1 − beta
    """
    path, v = [x0], 0
    for k in range(len(batches)):
        v = beta * v + (1 - beta) * grad(path[-1], batches[k])
        path.append(path[-1] - alphas[k] * v)
    return np.array(path)


def sgd__wrong_step_in_velocity(grad, x0, batches, alphas, beta=0.0):
    """Puts the step size into the velocity.

    Told: scales the whole velocity
    """
    path, v = [x0], 0
    for k in range(len(batches)):
        v = beta * v + alphas[k] * grad(path[-1], batches[k])
        path.append(path[-1] - v)
    return np.array(path)


def sgd__wrong_first_alpha(grad, x0, batches, alphas, beta=0.0):
    """Uses the first step size throughout.

    Told: Step k uses alphas[k]
    """
    path, v = [x0], 0
    for k in range(len(batches)):
        v = beta * v + grad(path[-1], batches[k])
        path.append(path[-1] - alphas[0] * v)
    return np.array(path)


def sgd__wrong_first_batch(grad, x0, batches, alphas, beta=0.0):
    """Uses the first batch throughout.

    Told: without momentum, what follows the first step is wrong
    """
    path, v = [x0], 0
    for k in range(len(batches)):
        v = beta * v + grad(path[-1], batches[0])
        path.append(path[-1] - alphas[k] * v)
    return np.array(path)


def sgd__wrong_look_ahead(grad, x0, batches, alphas, beta=0.0):
    """Takes Nesterov's gradient.

    Told: with momentum, what follows the first step is wrong
    """
    path, v = [x0], 0
    for k in range(len(batches)):
        v = beta * v + grad(path[-1] - alphas[k] * beta * v, batches[k])
        path.append(path[-1] - alphas[k] * v)
    return np.array(path)


def sgd__wrong_stale_velocity(grad, x0, batches, alphas, beta=0.0):
    """Steps before it updates the velocity.

    Told: the first step is zero
    """
    path, v = [x0], 0
    for k in range(len(batches)):
        old, v = v, beta * v + grad(path[-1], batches[k])
        path.append(path[-1] - alphas[k] * old)
    return np.array(path)


def sgd__wrong_aliased(grad, x0, batches, alphas, beta=0.0):
    """Appends one array again and again.

    Told: repeat one point
    """
    x, v, path = x0.copy(), 0, [x0]
    for alpha, batch in zip(alphas, batches, strict=True):
        v = beta * v + grad(x, batch)
        x -= alpha * v
        path.append(x)
    return np.array(path)
