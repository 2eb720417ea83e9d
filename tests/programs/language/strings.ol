x, name = 5, "Ada"
print(f"{x=} {x = :>3} {name!r} {{}} {x != 3} { {1: 2}[1] }")  # expect: x=5 x =   5 "Ada" {} 1 2
print(f"{x:{'*'}^{x}} {255:#06x} {1234567:,} {1234:08,d}")  # expect: **5** 0x00ff 1,234,567 0,001,234
print(f"{1/3:.3f} {1/8:.2f} {3/8:.0%} {1234.5:.2e} {1/3:>5}")  # expect: 0.333 0.12 38% 1.23e+03   1/3
print(f"\N{BULLET}{x} \x41\u03b3", rf"\n{x}", "a" 'b')  # expect: •5 Aγ \n5 ab
print("a,b,c".split(",", 1), "a=b".partition("="), "-".join("abc"))  # expect: ["a", "b,c"] ["a", "=", "b"] a-b-c
print("aaa".replace("a", "b", 2), "abc".endswith(["x", "c"]), "abc"[::-1])  # expect: bba 1 cba
print(["tab\t", None, True], str([1/2, "a"]))  # expect: ["tab\t", None, 1] [1/2, "a"]
print(1, 2, sep="-", end="!\n")  # expect: 1-2!

# Extending a string changes no other name for it.
grown = "a" * 2
kept = [grown]
def seen():
    return grown
for letter in "bc":
    earlier = grown
    grown += letter
    grown += grown
print(kept, earlier, seen())  # expect: ["aa"] aabaab aabaabcaabaabc

def doubled(text):
    first = lambda: text
    text += text
    return [first(), text]
print(doubled(earlier), earlier)  # expect: ["aabaab", "aabaabaabaab"] aabaab
