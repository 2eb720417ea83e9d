def outer():
    def inner():
        return late  # expect error: before it was made
    late = 1
    return inner()
outer()
