def model():
    observe(flip(0), "the sensor never fires")
print(dist(model))  # expect error: the sensor never fires
