"""What crosses between the judge and a student's process arrives as it was sent."""

import functools
import socket
import threading
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra import numpy as arrays

from course_utils.checks.callbacks import formula, limited
from course_utils.guard import Endless
from course_utils.sandbox.wire import Broken, Peer


@pytest.fixture(scope="module")
def peer():
    ours, theirs = socket.socketpair()
    other = Peer(theirs)
    other.is_judge = False
    other.offered = {"echo": lambda x: x, "apply": lambda f, x: f(x), "clear": lambda x: x.fill(0)}
    other.offered["repeat"] = lambda f: [f(1.0) for _ in range(10)]

    def serve():
        with theirs, suppress(Broken):
            other.listen((), {})

    threading.Thread(target=serve, daemon=True).start()
    with ours:
        yield Peer(ours)


@settings(derandomize=True, deadline=None, database=None)
@given(
    arrays.arrays(
        arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_keep_type_shape_and_values(peer, array):
    found = peer.call("echo", array.T)
    assert found.dtype == array.dtype and found.flags.writeable
    assert np.array_equal(found, array.T, equal_nan=True)


@pytest.mark.parametrize(
    "value",
    [None, True, 3, 0.1, "ρ", b"a", 1 + 2j, np.float32(2), np.int64(7), np.True_, np.longdouble(3)]
    + [(1, [2.0, {"a": ()}]), {1, (2, 3)}, frozenset("a"), range(2, 9, 3), slice(None, 4)],
)
def test_plain_values_keep_their_type(peer, value):
    found = peer.call("echo", value)
    assert found == value and type(found) is type(value)


def test_functions_can_be_called_and_changes_come_back(peer):
    assert peer.call("apply", lambda x: x + 1, 2) == 3
    assert peer.call("apply", np.sign, -2.0) == -1
    peer.call("clear", array := np.ones(3))
    assert not array.any()


def test_a_formula_of_numbers_runs_on_the_other_side(peer):
    inner = limited(formula("lambda x: c * x", c=np.array([2.0, 3.0])), "Why?")
    handles = len(peer.offered)
    assert peer.call("apply", formula("lambda x: k + g(x).sum()", k=1, g=inner), 2.0) == 11
    assert len(peer.offered) == handles


def test_a_callback_that_keeps_count_stays_on_this_side(peer):
    seen, square = [], formula("lambda x: x * x")
    wrapper = functools.wraps(square)(lambda x: seen.append(x))
    for counting in [wrapper, limited(wrapper, ""), formula("lambda x: s.append(x)", s=seen)]:
        peer.call("apply", counting, 3)
    assert seen == [3, 3, 3]


def test_the_judge_follows_no_recipe():
    ours, theirs = socket.socketpair()
    with ours, theirs, pytest.raises(Broken):
        Peer(theirs)._send(["return", formula("lambda x: x"), {}])
        Peer(ours).listen((), {})


def test_an_endless_loop_is_named_wherever_its_callback_runs(peer):
    for function in [formula("lambda x: x"), lambda x: x]:
        with pytest.raises(Endless, match="keeps calling fun at the same points"):
            peer.call("repeat", limited(function, "Why?", calls=5, name="fun"))
