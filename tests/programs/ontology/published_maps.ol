# The maps that de Blanc prints, to three decimals, are not quite converged.
from ontology import corridor, divergence, translate, translateUtility

phi = [1, 0, 0, 0, 0; 0, 1, 0.503, 0, 0; 0, 0, 0.496, 1, 0; 0, 0, 0, 0, 1]
inverse = [1, 0.014, 0.001, 0; 0, 0.715, 0, 0; 0, 0.270, 0.283, 0; 0, 0, 0.715, 0; 0, 0, 0, 1]
print(f"{divergence(corridor(4), corridor(5), phi, inverse):.3f}")  # expect: 6.884
print(translateUtility([0, 0, 0, 1], phi))  # expect: [0, 0, 0, 0, 1]

# The extra cell can also go to the left end or to the right end.
ties = translate(corridor(4), corridor(5))["ties"]
print(sorted([round(u, 6) for u in translateUtility([0, 0, 0, 1], tie)] for tie in ties))
# expect: [[0, 0, 0, 0, 1], [0, 0, 0, 1/2, 1]]
