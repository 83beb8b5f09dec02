"""The maximal overlap discrete wavelet packet transform (MODWPT), after Percival and Walden (2000)."""

from functools import cache

import numpy as np

from wellcast.arrays import Floats
from wellcast.errors import choose

# Nielsen's (2001) scaling filters, with the published figures.
_FEJER_KOROVKIN = {
    "fk4": (
        0.6539275555697651, 0.7532724928394872, 0.05317922877905981, -0.0461657148152177,
    ),
    "fk6": (
        0.4279150324223103, 0.8129196431369075, 0.3563695110701871, -0.1464386812725773, -0.07717775740697005,
        0.04062581442323794,
    ),
    "fk8": (
        0.3492381118637999, 0.7826836203840648, 0.4752651350794712, -0.09968332845057319, -0.1599780974340301,
        0.04310666810651625, 0.04258163167758178, -0.01900017885373592,
    ),
    "fk14": (
        0.2603717692913964, 0.6868914772395985, 0.6115546539595115, 0.05142165414211914, -0.2456139281621916,
        -0.04857533908585527, 0.1242825609215128, 0.02222673962246313, -0.06399737303914167, -0.00507437254997285,
        0.02977971159037902, -0.003297479152708717, -0.009270613374448239, 0.003514100970435962,
    ),
    "fk18": (
        0.2214515194360345, 0.6335563639152345, 0.6509831067841177, 0.1423451789259654, -0.2461979800493986,
        -0.1136225515492217, 0.127848450757352, 0.0707029232219453, -0.0752406228087067, -0.039723867895492,
        0.04593660448589165, 0.01869540067916261, -0.02663249564356005, -0.006157329255229687, 0.01363931324915134,
        -0.0003263608423390426, -0.004679884925355524, 0.001635793887541839,
    ),
    "fk22": (
        0.1938961077599566, 0.5894521909294277, 0.6700849629420265, 0.21562984913477, -0.2280288557715772,
        -0.1644657152688429, 0.11154914372207, 0.1101552649340661, -0.0660845167937792, -0.07184168192312605,
        0.04354236762555708, 0.04477521218440976, -0.02974288074927414, -0.02597087308902119, 0.02028448606667798,
        0.01296424941108978, -0.01288599056244363, -0.004838432636440189, 0.00717380316527169, 0.0003612855622194901,
        -0.002676991638581043, 0.000880577368638464,
    ),
}  # fmt: skip


def filter_names(longest: int = 1000) -> list[str]:
    """The Fejér-Korovkin filters and PyWavelets' orthogonal ones, shortest first."""
    import pywt

    others = [name for family in ("haar", "db", "sym", "coif") for name in pywt.wavelist(family)]
    names = [name for name in (*_FEJER_KOROVKIN, *others) if len(_coefficients(name)) <= longest]
    return sorted(names, key=lambda name: len(_coefficients(name)))


def scaling_filter(name: str) -> Floats:
    """Sums to the root of 2."""
    return np.array(_FEJER_KOROVKIN.get(name) or _coefficients(choose("wavelet filter", name, filter_names())))


def boundary_rows(name: str, level: int) -> int:
    """How many of the first coefficients wrap round to the record's end.

    >>> boundary_rows("fk18", 3)
    119
    """
    return (2**level - 1) * (len(scaling_filter(name)) - 1)


def modwpt(series: Floats, name: str, level: int) -> Floats:
    """(packet, time) from the lowest frequency band to the highest, with a periodic boundary."""
    smooth = scaling_filter(name) / np.sqrt(2)
    filters = np.stack([smooth, smooth[::-1] * (-1) ** np.arange(len(smooth))])
    packets = np.asarray(series, float)[None]
    for depth in range(level):
        children = np.zeros((len(packets), 2, packets.shape[1]))
        for tap, weights in enumerate(filters.T):
            children += weights[:, None] * np.roll(packets, tap * 2**depth, axis=1)[:, None]
        children[1::2] = children[1::2, ::-1]  # an odd band is mirrored, so its detail is its lower half
        packets = children.reshape(2 * len(packets), -1)
    return packets


def causal_packets(series: Floats, name: str, level: int) -> Floats:
    """`modwpt` with NaN in its boundary rows, so that no value depends on a later reading."""
    packets = modwpt(series, name, level)
    packets[:, : boundary_rows(name, level)] = np.nan
    return packets


@cache
def _coefficients(name: str) -> tuple[float, ...]:
    import pywt

    return _FEJER_KOROVKIN.get(name) or tuple(pywt.Wavelet(name).rec_lo)
