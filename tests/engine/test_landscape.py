"""Contours, against J summed over the rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import engine


@pytest.mark.parametrize("scaling", engine.SCALINGS)
@pytest.mark.parametrize("ridge", [0, 5.0])
@pytest.mark.parametrize("pair", [(0, 1), (2, 1), (1, 4), "steepest and flattest"])
@pytest.mark.parametrize("stretch", [1, 1000])
def test_contours_are_level_sets(oracle, scaling, ridge, pair, stretch):
    X, y = oracle.sample(1)
    X = np.c_[X, 2 * X[:, 0]] * [stretch, 1, 1, stretch]  # Parameters 1 and 4 span a trough.
    problem, D = engine.prepare(X, y, scaling=scaling, ridge=ridge), oracle.design(X, scaling)
    if isinstance(pair, str):
        axes = problem.spectrum.directions[[0, engine.normal_equation(problem).flattest]]
        plane = engine.Plane.of(problem, axes)
    else:
        plane = engine.Plane.of_parameters(problem, *pair)
    theta = np.random.default_rng(1).normal(size=5)
    here, piece = plane.coordinates(theta), plane.through(theta, problem.cost(theta))

    def true_cost(point):
        return oracle.cost(D, y, plane.moved(theta, point), ridge)

    assert piece.costs(here) == pytest.approx(true_cost(here))
    assert piece.floor == pytest.approx(true_cost(piece.centre), rel=1e-6)
    rises = piece.rise(here) * np.array([0.5, 1, 4])
    half_size = np.array([2, 3]) * np.abs(here - piece.centre).max()
    for rise, polygon in zip(rises, piece.contours(rises, here, half_size), strict=True):
        assert len(polygon) > 50
        assert_allclose([true_cost(point) for point in polygon], piece.floor + rise, rtol=1e-7)
    slopes = [(true_cost(here + step) - true_cost(here - step)) / 2 for step in np.eye(2)]
    assert_allclose(plane.gradient(theta), slopes, atol=1e-9 * np.abs(slopes).max())


def test_a_plane_of_constant_terms_has_no_contours():
    problem = engine.prepare([[1, 2], [1, 2], [1, 2]], [1, 2, 4])
    piece = engine.Plane.of_parameters(problem, 1, 2).through(np.zeros(3), 3.5)
    assert piece.floor == 3.5
    assert [len(polygon) for polygon in piece.contours(np.ones(1), np.zeros(2), np.ones(2))] == [0]
