observe(flip())  # expect error: sample
