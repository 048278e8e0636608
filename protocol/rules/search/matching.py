"""The assignment problem, by shortest augmenting paths."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush

from protocol.errors import Budget


def best_seating(gains: Sequence[Mapping[int, int]], budget: Budget) -> list[int]:
    """A different seat for each guest, for the greatest total of `gains[guest][seat]`.

    Every guest needs one seat that nobody else wants. Ties go to free seats, then to low numbers.
    """
    price: defaultdict[int, int] = defaultdict(int)
    holder: dict[int, int] = {}
    seats = [-1] * len(gains)
    for newcomer in range(len(gains)):
        reached: dict[int, tuple[int, int]] = {}
        queue: list[tuple[int, bool, int, int]] = []
        guest, offset = newcomer, 0
        while True:
            budget.spend(len(gains[guest]))
            for seat, gain in gains[guest].items():
                if seat not in reached:
                    heappush(queue, (offset + price[seat] - gain, seat in holder, seat, guest))
            while queue[0][2] in reached:
                heappop(queue)
            cost, taken, seat, guest = heappop(queue)
            reached[seat] = cost, guest
            if not taken:
                break
            guest = holder[seat]
            offset = cost - price[seat] + gains[guest][seat]
        for visited, (cost_there, _) in reached.items():
            price[visited] += cost - cost_there
        while seat != -1:
            holder[seat] = guest = reached[seat][1]
            seats[guest], seat = seat, seats[guest]
    return seats
