"""The made-up data of programs/hmm.ol and programs/game.ol, for the peers and for checking answers."""

from itertools import product


def readings(n: int, k: int) -> list[int]:
    number, made = 1, []
    for _ in range(n):
        number = (75 * number + 74) % 65537
        made.append(number % k)
    return made


def utilities(players: int, actions: int, seed: int) -> dict[tuple[int, ...], list[int]]:
    table = {}
    for moves in product(range(actions), repeat=players):
        numbers = [7919 * seed + who for who in range(players)]
        for move in moves:
            numbers = [(31 * number * number + 104729 * move + 17) % 1000003 for number in numbers]
        table[moves] = [number % 1000 for number in numbers]
    return table
