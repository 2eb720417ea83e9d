"""Reflective Solomonoff induction (Fallenstein, Soares and Taylor 2015, section 3)."""

from likelihood import getProb, getStringProb

def rSI(prior):
    """Algorithm 2: a machine that guesses the next bit. `prior()` returns a random machine."""
    def predict(x):
        def attempt():
            M = sample(prior)
            # The paper's "repeat ... if flip(...)": a failed observation starts the attempt again.
            observe(flip(getStringProb(M, [], x)), "the prior rules out this history: none of its machines can produce it")
            return flip(getProb(M, x, 1))
        return sample(attempt)
    return predict
