"""A prefix-free code for the programs that `machines` runs.

A program is a string of words in prefix order, such as "if last then back not self else 1". Its code is the
codes of its words, one after another; "then" and "else" cost nothing. No word's code begins another's, and each
word has a fixed number of operands, so no program's code begins another's.
"""

# word: [code, operands]
WORDS = {
    "0": ["000", 0],
    "1": ["001", 0],
    "flip": ["010", 0],
    "last": ["011", 0],
    "not": ["100", 1],
    "back": ["101", 1],
    "if": ["110", 3],
    "empty": ["111000", 0],
    "self": ["111001", 0],
    "swap": ["111010", 1],
    "push0": ["111011", 1],
    "push1": ["111100", 1],
    "likely": ["111101", 1],
    "guess": ["1111100000", 0],
    "inductor": ["111111000000", 0],
}
SHORTEST_WORD = min(len(code) for code, operands in WORDS.values())

# A machine that alters a draw from the inductor doubles the digits of every prediction with each bit of history.
# So as an operand, "inductor" is padded to keep it out of the classes that are small enough to list.
INDUCTOR_PADDING = "0" * 12

def wordCode(word, isOperand):
    """The code of one word, as a string of 0s and 1s."""
    return WORDS[word][0] + (INDUCTOR_PADDING if word == "inductor" and isOperand else "")

def encode(program):
    """A program's code, as a list of bits."""
    parse(program)
    code = "".join(wordCode(word, position > 0) for position, word in enumerate(wordsOf(program)))
    return [digit == "1" for digit in code]

def decode(bits):
    """The program whose code is exactly these bits, or None if there is none."""
    assert kindOf(bits) == "list" and all(bit in [0, 1] for bit in bits), f"a code is a list of bits, not {bits!r}"
    words, missing, pending = [], 1, ""
    for bit in bits:
        if missing == 0:
            return None
        pending += "01"[bit]
        for word in WORDS:
            if pending == wordCode(word, words != []):
                words, missing, pending = words + [word], missing - 1 + WORDS[word][1], ""
    return spell(readTree(words)[0]) if missing == 0 else None

def randomProgram(maxLength):
    """A program whose code has at most maxLength bits, in proportion to 2^-length."""
    checkLength(maxLength)
    while True:
        tree, length = randomTree(maxLength, False)
        if tree is not None:
            return spell(tree)

def checkLength(maxLength):
    """Fail unless some code has at most maxLength bits."""
    assert kindOf(maxLength) == "number" and maxLength == floor(maxLength) and maxLength >= SHORTEST_WORD, (
        f"maxLength must be a whole number of at least {SHORTEST_WORD}, the shortest code, not {maxLength!r}")

def randomTree(room, isOperand):
    """Toss coins until they spell a tree: [tree, its length], or [None, None] if they spell none within room bits."""
    word = choose(wordChances(room, isOperand))
    if word is None:
        return [None, None]
    tree, length = [word], len(wordCode(word, isOperand))
    for later in reversed(range(WORDS[word][1])):
        operand, used = self(room - length - later * SHORTEST_WORD, True)
        if operand is None:
            return [None, None]
        tree, length = tree + [operand], length + used
    return [tree, length]

def wordChances(room, isOperand):
    """The chance that fair coins spell each word that fits in room bits. None has the rest."""
    lengths = {word: len(wordCode(word, isOperand)) for word in WORDS}
    chances = {word: 1 / 2 ** length for word, length in lengths.items() if length <= room}
    chances[None] = 1 - sum(chances.values())
    return chances

# A tree is [word, operand, ...], where each operand is a tree.

def parse(program):
    """A program's tree."""
    assert kindOf(program) == "string", f"a program is a string of words, such as \"not last\", not {program!r}"
    tree, rest = readTree(wordsOf(program))
    assert rest == [], f"the program is complete before the word {rest[0]!r}"
    return tree

def spell(tree):
    """A tree's program."""
    parts = [self(operand) for operand in tree[1:]]
    if tree[0] == "if":
        return f"if {parts[0]} then {parts[1]} else {parts[2]}"
    return " ".join([tree[0]] + parts)

def wordsOf(program):
    return [word for word in program.split() if word not in ["then", "else"]]

def readTree(words):
    """[the tree that words start with, the words after it]."""
    assert words != [], "the program ends where an operand should be"
    word, rest = words[0], words[1:]
    assert word in WORDS, f"{word!r} is not a word of the code; the words are {' '.join(WORDS.keys())}"
    tree = [word]
    for position in range(WORDS[word][1]):
        operand, rest = self(rest)
        tree += [operand]
    return [tree, rest]
