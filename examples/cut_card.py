"""How many cards must stay behind the cut card, for each tie payout?"""

from sympy import Rational

import warodds

TOLERATED = Rational(1, 1000)  # the share of shoes in which the tie bet may favour the player

for pays in (10, 11, 12):
    game = warodds.analyse(warodds.load_rules("standard", tie_pays=pays))
    rows = warodds.depth(game, range(10, 240, 10)).rows
    safe = next(row.left for row in rows if row.probability < TOLERATED)
    print(f"At {pays} to 1, cut off {safe} cards.")
