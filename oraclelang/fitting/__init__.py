"""Maps between two finite state models, after de Blanc, Ontological Crises in Artificial Agents' Value
Systems (2011).

`fit` looks for the stochastic maps under which each model best simulates the other. The package depends on
NumPy alone and trusts its caller to have validated the models.

    fitter      the whole procedure, and the ranking of ties
    objective   the divergence, its gradient and the EM step
    symmetry    a label-free order of states, and exact isomorphisms
    proposals   starting points drawn from the models' structure
    search      the race between starting points
    polish      final convergence and exact zeros
"""

from .fitter import MAX_FITS, fit
from .model import Fit, Model

__all__ = ["MAX_FITS", "Fit", "Model", "fit"]
