# Death waits where a copy of you goes. Whichever city you settle on, the other is better,
# so the only stable decision is a mixed one.
LIFE = 1000
FARE = 100  # to flee to Aleppo

def utility(city):
    death = traveller()
    return LIFE * (city != death) - FARE * (city == "Aleppo")

def traveller():
    return argmax(["Damascus", "Aleppo"], utility)

# Staying with chance p makes the cities equal when 1000 (1 - p) = 1000 p - 100.
print(dist(traveller))  # expect: {"Aleppo": 9/20, "Damascus": 11/20}
for city in ["Damascus", "Aleppo"]:
    print(city, "is worth", expect(lambda: utility(city)))
# expect: Damascus is worth 450
# expect: Aleppo is worth 450
