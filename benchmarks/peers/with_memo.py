"""usage: with_memo.py loop|scan N. The hidden Markov model, one step at a time from Python or inside a JAX scan."""

import sys

import jax

jax.config.update("jax_enable_x64", True)

import jax.numpy as jnp  # noqa: E402
from memo import memo  # noqa: E402
from workloads import readings  # noqa: E402

K = 8
States = jnp.arange(K)


@jax.jit
def sticky(a, b, stay):
    return jnp.where(a == b, stay, (1 - stay) / (K - 1))


@jax.jit
def entry(vector, index):
    return vector[index]


# memo reads this function as a language of its own.
# fmt: off
@memo
def filtered[state: States](belief: ..., reading):
    viewer: knows(state)
    viewer: thinks[
        chain: chooses(old in States, wpp=entry(belief, old)),
        chain: chooses(new in States, wpp=sticky(old, new, 0.7)),
    ]
    viewer: observes_event(wpp=sticky(chain.new, reading, 0.8))
    return viewer[Pr[chain.new == state]]
# fmt: on


belief, evidence = jnp.full(K, 1 / K), readings(int(sys.argv[2]), K)
if sys.argv[1] == "scan":
    belief, _ = jax.lax.scan(
        lambda belief, reading: (filtered(belief, reading), None), belief, jnp.array(evidence)
    )
else:
    for reading in evidence:
        belief = filtered(belief, reading)
print(belief[0].item())
