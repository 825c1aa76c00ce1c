import pytest
import sympy as sp

from mathsolver_cas.numeric.evaluation import Unsupported
from mathsolver_cas.numeric.sampling import compare, value_at

x = sp.Symbol("x")


def test_the_edge_of_a_domain_is_exact():
    point = {x: sp.sqrt(2)}
    assert value_at(sp.sqrt(2 - x**2), point) == 0
    assert value_at(1 / (2 - x**2), point) is None
    assert value_at(sp.tan(x), {x: sp.pi / 2}) is None


def test_every_step_must_be_real_unless_complex_values_are_allowed():
    product, point = sp.sqrt(x) * sp.sqrt(x - 1), {x: sp.Integer(-1)}
    assert value_at(product, point) is None
    assert float(value_at(product, point, real=False)) == pytest.approx(-(2**0.5))


def test_an_odd_root_is_real():
    assert float(value_at(sp.cbrt(x), {x: sp.Integer(-8)})) == pytest.approx(-2)


def test_a_tiny_value_is_not_zero():
    assert float(value_at(sp.cos(x) - 1, {x: sp.Rational(1, 10**80)}) * 10**160) == pytest.approx(
        -0.5
    )


def test_cancellation_far_out_is_not_a_difference():
    assert compare(sp.cosh(20 * x) ** 2 - sp.sinh(20 * x) ** 2, sp.S.One).holds


def test_an_unknown_function_is_refused():
    with pytest.raises(Unsupported):
        value_at(sp.Function("f")(1))
