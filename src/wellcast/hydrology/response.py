"""Snow, soil and aquifer, in JAX so that the fit has exact gradients.

Every store passes on more when it is given more, and keeps more too. More rain therefore never lowers the
level, and more pumping never raises it, whatever the parameters.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax.nn import sigmoid, softplus

from wellcast.hydrology.parameters import WEATHER, by_name
from wellcast.records.steps import DAYS_A_YEAR

Array = Any  # NumPy's or JAX's


class Inputs(NamedTuple):
    """Series are (time,)."""

    rain: Array  # mm a day
    demand: Array  # potential evaporation, mm a day
    temperature: Array
    angle: Array  # of the year
    sources: Array  # (time, source): pumping with its sign turned, and river stage; zero before the record
    years: Array  # the length of a step
    usual_rain: Array


class Response(NamedTuple):
    """Series are (time,), and levels are in standard deviations."""

    level: Array
    recharge: Array  # in units of the usual rain
    states: Array  # (time, store)


@jax.jit
def respond(vector: Array, inputs: Inputs, usual_recharge: Array) -> Response:
    """The aquifer starts in balance with `usual_recharge`: a number, or (time,) weights that average the recharge."""
    return _respond(by_name(vector[: len(WEATHER)], vector[len(WEATHER) :]), inputs, usual_recharge)


@jax.jit
def level_gradient(vector: Array, inputs: Inputs, usual_recharge: Array) -> Array:
    """(time, parameter). In two parts, so that the sources' parameters are not carried through snow and soil."""

    def level(weather: Array, sources: Array) -> Array:
        return _respond(by_name(weather, sources), inputs, usual_recharge).level

    parts = jnp.split(vector, [len(WEATHER)])
    return jnp.column_stack([jax.jacfwd(level, number)(*parts) for number, part in enumerate(parts) if part.size])


def _respond(p: dict[str, Array], inputs: Inputs, usual_recharge: Array) -> Response:
    dt = inputs.years
    days = dt * DAYS_A_YEAR
    snow, water = _snow(p, inputs.rain * days, inputs.temperature, days)
    crop = jnp.exp(p["log_crop"] + p["crop_cos"] * jnp.cos(inputs.angle) + p["crop_sin"] * jnp.sin(inputs.angle))
    wetness, recharge = _soil(p, water, crop * inputs.demand * days)
    recharge /= inputs.usual_rain * days
    surplus = recharge - (usual_recharge @ recharge if usual_recharge.ndim else usual_recharge)
    percolation = _reservoir(surplus, p["delay"], dt)
    quick = _reservoir(surplus, p["quick_memory"], dt) * _amplifier(p["quick_memory"])
    slow = _reservoir(percolation, p["slow_memory"], dt) * _amplifier(p["slow_memory"])
    direct, shared = _sources(p, inputs)
    main = _drained(p, percolation * p["main_gain"] * _amplifier(p["main_memory"]) + shared, dt)
    level = p["datum"] + _bent(p, main + p["quick_gain"] * quick + p["slow_gain"] * slow + direct)
    return Response(level, recharge, jnp.column_stack([jnp.log1p(snow / 20), wetness, quick, main, slow]))


def _sources(p: dict[str, Array], inputs: Inputs) -> tuple[Array, Array]:
    """What pumps and rivers do to the storage directly, and what they add to the main reservoir's inflow."""
    if not inputs.sources.shape[1]:
        return 0.0, 0.0
    arriving = _reservoir(inputs.sources, p["source_delay"], inputs.years)
    own = p["prompt"] * arriving + (1 - p["prompt"]) * _reservoir(arriving, p["memory"], inputs.years)
    return own @ (p["gain"] * (1 - p["shared"])), arriving @ (p["gain"] * p["shared"])


def _snow(p: dict[str, Array], rain: Array, temperature: Array, days: Array) -> tuple[Array, Array]:
    """The snowpack, and the water that reaches the soil. Longer steps hide more of the temperature's range."""
    blur = 0.5 * days**0.35
    warmth = (temperature - p["freezing"]) / blur
    falling = rain * sigmoid(-warmth)

    def step(pack: Array, today: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array]]:
        melted = jnp.minimum(pack + today[0], today[1])
        return pack + today[0] - melted, (pack, melted)

    pack, melted = jax.lax.scan(step, 0.0, (falling, jnp.exp(p["log_melt"]) * blur * softplus(warmth) * days))[1]
    return pack, rain - falling + melted


def _soil(p: dict[str, Array], water: Array, demand: Array) -> tuple[Array, Array]:
    """How full the soil is, and the recharge net of what plants draw from the aquifer."""
    capacity, sharpness = jnp.exp(p["log_capacity"]), jnp.exp(p["log_sharpness"])

    def step(held: Array, today: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array, Array]]:
        wet = held + today[0]
        dried = wet * today[1] + 1e-9
        room = jnp.exp(-softplus(sharpness * jnp.log(dried)) / sharpness)
        return dried * room, (dried * room, dried * (1 - room), wet - dried)

    entering = (1 - p["bypass"]) * water / capacity, jnp.exp(-demand / capacity)
    held, spilt, evaporated = jax.lax.scan(step, 0.5, entering)[1]
    return held, p["bypass"] * water + capacity * spilt - p["uptake"] * (demand - capacity * evaporated)


def _kept(memory: Array, dt: Array) -> Array:
    return 1 / (1 + dt / jnp.exp(memory))


def _reservoir(inflow: Array, memory: Array, dt: Array) -> Array:
    kept = _kept(memory, dt)
    return jax.lax.scan(lambda level, now: (kept * level + now,) * 2, jnp.zeros_like(kept), (1 - kept) * inflow)[1]


def _amplifier(memory: Array) -> Array:
    """Offsets a reservoir's damping, so that its gain and its memory can be fitted apart."""
    return jnp.sqrt(1 + 25 * jnp.exp(memory))


def _drained(p: dict[str, Array], inflow: Array, dt: Array) -> Array:
    """A reservoir that empties faster once it reaches the ditches or springs."""
    kept, drained = _kept(p["main_memory"], dt), 1 - 1 / (1 + p["drain_rate"] * dt)

    def step(level: Array, now: Array) -> tuple[Array, Array]:
        level = kept * level + now
        return (level - drained * _ramp(level - p["drain_level"], 0.1),) * 2

    return jax.lax.scan(step, 0.0, (1 - kept) * inflow)[1]


def _bent(p: dict[str, Array], storage: Array) -> Array:
    """The same water lifts the level more or less, depending on the layer that it stands in."""
    storage += jnp.expm1(p["log_above"]) * _ramp(storage - p["ceiling"], 0.3)
    return storage - jnp.expm1(p["log_below"]) * _ramp(p["floor"] - storage, 0.3)


def _ramp(excess: Array, width: float) -> Array:
    return (excess + jnp.sqrt(excess**2 + width**2)) / 2
