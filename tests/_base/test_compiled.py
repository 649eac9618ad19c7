from dwellsim._base import compiled
from dwellsim._base.compiled import kernel

STEP = 1


@kernel
def _inner(number):
    return number + STEP


@kernel
def _outer(number):
    return 2 * _inner(number)


def test_a_cached_kernel_follows_a_constant_that_its_callee_uses(monkeypatch):
    assert _outer(1) == 4 and compiled.is_cached(_outer)
    before = compiled._compiled(_outer).__qualname__
    monkeypatch.setitem(globals(), "STEP", 2)
    assert compiled._compiled.__wrapped__(_outer).__qualname__ != before
