import numpy as np

from hecton.scenery.dressing import uncrowded


def test_thinning_keeps_what_a_greedy_gardener_would():
    random = np.random.default_rng(3)
    points, radii = random.uniform(0, 9, (400, 3)) * (1, 0.1, 1), random.uniform(0.05, 0.6, 400)
    planted = []
    for n in np.argsort(-radii):
        if all(np.linalg.norm(points[n] - points[other]) >= radii[n] + radii[other] for other in planted):
            planted.append(n)
    assert 50 < len(planted) < 300 and np.flatnonzero(uncrowded(points, radii)).tolist() == sorted(planted)
    assert uncrowded(points[:0], radii[:0]).size == 0
