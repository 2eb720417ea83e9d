"""How many cases the generated checks try. ORACLELANG_SCALE multiplies them all."""

import os
from random import Random

SCALE = float(os.environ.get("ORACLELANG_SCALE", "1"))


def scaled(count):
    return max(1, round(count * SCALE))


def seeded(count):
    return map(Random, range(scaled(count)))
