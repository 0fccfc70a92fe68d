"""Right and wrong answers to minimize_lbfgs."""

import numpy as np
from scipy.optimize import minimize


def minimize_lbfgs__right_two_cases(fun, x0, grad=None):
    settings = {"method": "l-bfgs-b", "options": {"gtol": 0.000001}}
    if grad is not None:
        settings["jac"] = grad
    result = minimize(fun=fun, x0=x0.copy(), **settings)
    print(result.message)
    return result


def minimize_lbfgs__right_value_and_gradient(fun, x0, grad=None):
    import scipy.optimize

    objective = fun if grad is None else lambda x: (fun(x), grad(x))
    return scipy.optimize.minimize(
        objective, x0, jac=grad is not None, method="L-BFGS-B", options={"gtol": 1e-6}
    )


def minimize_lbfgs__right_named_differences(fun, x0, grad=None):
    return minimize(fun, x0, method="L-BFGS-B", jac=grad or "2-point", options={"gtol": 1e-6})


def minimize_lbfgs__right_value_and_gradient_otherwise(fun, x0, grad=None):
    """Imports its own SciPy, and joins value and gradient with jac=True."""
    import scipy.optimize as opt

    target = fun if grad is None else lambda x: (fun(x), grad(x))
    return opt.minimize(
        target, list(x0), (), "l-bfgs-b", grad is not None, options={"gtol": 10**-6}
    )


def minimize_lbfgs__right_jac_true(fun, x0, grad=None):
    """Joins value and gradient with jac=True, through the module, in lower case."""
    import scipy.optimize as so

    both = fun if grad is None else lambda x: (fun(x), grad(x))
    return so.minimize(both, x0.copy(), (), "l-bfgs-b", grad is not None, options={"gtol": 1e-6})


def minimize_lbfgs__wrong_ignores_gradient(fun, x0, grad=None):
    """Uses finite differences even when it is given a gradient.

    Told: grad is never called, so SciPy falls back on finite differences.
    """
    return minimize(fun, x0, method="L-BFGS-B", options={"gtol": 1e-6})


def minimize_lbfgs__wrong_default_method(fun, x0, grad=None):
    """Names no method, and so gets BFGS.

    Told: the result is not one of L-BFGS-B. `method` must name it: the default is BFGS.
    """
    return minimize(fun, x0, jac=grad, options={"gtol": 1e-6})


def minimize_lbfgs__wrong_default_gtol(fun, x0, grad=None):
    """Leaves gtol at its default.

    Told: with grad, it stops at a gradient of
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad)


def minimize_lbfgs__wrong_tol(fun, x0, grad=None):
    """Passes tol, which sets ftol as well.

    Told: it stops early where f barely falls, as with an ftol looser than its default
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, tol=1e-6)


def minimize_lbfgs__wrong_point_only(fun, x0, grad=None):
    """Returns the minimizer instead of the whole result.

    Told: the result has the type ndarray.
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, options={"gtol": 1e-6}).x


def minimize_lbfgs__wrong_starts_at_zero(fun, x0, grad=None):
    """Takes only its length from x0.

    Told: it does not start from x0.
    """
    return minimize(fun, np.zeros(len(x0)), method="L-BFGS-B", jac=grad, options={"gtol": 1e-6})


def minimize_lbfgs__wrong_options_in_one_branch(fun, x0, grad=None):
    """Sets gtol only when it is given a gradient.

    Told: without grad, it stops at a gradient of
    """
    if grad is None:
        return minimize(fun, x0, method="L-BFGS-B")
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, options={"gtol": 1e-6})


def minimize_lbfgs__wrong_tol_for_gtol(fun, x0, grad=None):
    """Passes tol, which sets ftol as well as gtol.

    Told: it stops early where f barely falls, as with an ftol looser than its default
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, tol=1e-6)


def minimize_lbfgs__wrong_gradient_as_args(fun, x0, grad=None):
    """Passes grad by position, where minimize expects args.

    Told: it raised TypeError
    """
    return minimize(fun, x0, grad, method="L-BFGS-B", options={"gtol": 1e-6})


def minimize_lbfgs__wrong_old_option_name(fun, x0, grad=None):
    """Calls the option pgtol, as fmin_l_bfgs_b does, so it is ignored.

    Told: with grad, it stops at a gradient of
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, options={"pgtol": 1e-6})


def minimize_lbfgs__wrong_wraps_missing_gradient(fun, x0, grad=None):
    """Wraps grad in a lambda even when it is None.

    Told: it raised TypeError
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=lambda x: grad(x), options={"gtol": 1e-6})


def minimize_lbfgs__wrong_ten_e_minus_six(fun, x0, grad=None):
    """Writes 10e-6 for 1e-6.

    Told: with grad, it stops at a gradient of
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, options={"gtol": 10e-6})


def minimize_lbfgs__wrong_jac_evaluated_at_x0(fun, x0, grad=None):
    """The gradient wrapper always evaluates at x0.

    Told: with grad given, it misses the minimum of a plain bowl.
    """
    return minimize(
        fun,
        x0,
        method="L-BFGS-B",
        jac=None if grad is None else lambda x: grad(x0),
        options={"gtol": 1e-6},
    )


def minimize_lbfgs__wrong_options_one_branch(fun, x0, grad=None):
    """Sets gtol only in the branch with a gradient.

    Told: without grad, it stops at a gradient of
    """
    if grad is None:
        return minimize(fun, x0, method="L-BFGS-B")
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, options={"gtol": 1e-6})


def minimize_lbfgs__wrong_old_option_name_pgtol(fun, x0, grad=None):
    """Uses fmin_l_bfgs_b's name pgtol, which minimize ignores, so gtol stays at 1e-5.

    Told: with grad, it stops at a gradient of
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, options=dict(pgtol=1e-6))  # noqa: C408


def minimize_lbfgs__wrong_options_in_one_branch_only(fun, x0, grad=None):
    """Sets gtol only in the branch with a gradient.

    Told: without grad, it stops at a gradient of
    """
    if grad is None:
        res = minimize(fun, x0, method="L-BFGS-B")
    else:
        res = minimize(fun, x0, method="L-BFGS-B", jac=grad, options={"gtol": 1e-6})
    return res


def minimize_lbfgs__wrong_lambda_hides_none(fun, x0, grad=None):
    """Wraps grad in a lambda, so grad=None is called and raises TypeError.

    Told: it raised TypeError
    """
    return minimize(
        lambda x: fun(x), x0, jac=lambda x: grad(x), method="L-BFGS-B", options={"gtol": 1e-6}
    )


def minimize_lbfgs__wrong_default_method_and_ignores_grad(fun, x0, grad=None):
    """Two mistakes: no method is named, so SciPy runs BFGS; the conditional for jac is the wrong
    way round, so a given gradient is never used.

    Told: the result is not one of L-BFGS-B. `method` must name it: the default is BFGS.
    """
    jac = "2-point" if grad is not None else grad
    result = minimize(fun, x0, jac=jac, options={"gtol": 1e-6})
    return result


def minimize_lbfgs__wrong_tighter_ftol(fun, x0, grad=None):
    """Tightens ftol, which is to stay at its default.

    Told: as with an ftol below its default
    """
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, options={"gtol": 1e-6, "ftol": 1e-15})


def minimize_lbfgs__wrong_maxiter_hundred(fun, x0, grad=None):
    """Also sets maxiter to 100, which cuts off long runs.

    Told: a limit on the steps or the evaluations ends the run early.
    """
    opts = {"gtol": 1e-6, "maxiter": 100}
    return minimize(fun, x0, jac=grad, method="L-BFGS-B", options=opts)
