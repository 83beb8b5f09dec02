import numpy as np
from examples import cleaned, course, readings

from wellcast.models.fitted import Fitted
from wellcast.models.packet_lstm import PacketLstm
from wellcast.models.validation import Validation

SMALL = PacketLstm(wavelet="haar", level=2, trees=3, layers=(8,), updates=60, learning_rate=0.03)


def test_a_falling_level_is_followed_below_all_that_was_seen():
    history = cleaned(readings(1, 240, trend=-1.0))
    level = Fitted.fit(SMALL, history, 3, 0).predict(history, 3, np.arange(1))[0]
    truth = course(readings(1, 243)["date"][-3:], trend=-1.0)
    assert np.abs(level - truth).mean() < 0.4 * np.abs(history.last_level - truth).mean()


def test_a_trial_keeps_to_the_levels_that_the_record_allows():
    validation = Validation.of(cleaned(readings(1, 240)), 1, SMALL.needs(cleaned(readings(1, 24)).step))
    (stage,) = PacketLstm(**vars(SMALL) | {"wavelet": "fk8", "level": 7}).stages(validation, 0)
    assert stage.found == {"level": 3}  # 49 boundary rows; level 4 has 105, over half of the 204 before validation
    assert np.isfinite(stage.levels).all()
