-- JSON with a round on each line, a list of seats in each round, and a list of bets in each seat.
-- warodds audit nested.jsonl --query nested.sql
SELECT
    id AS round,
    startedAt AS time,
    status,
    hand.seat,
    hand.playerId AS player_id,
    bet.code AS side,
    bet.stake,
    bet.payout AS paid,
    hand.cards[1] AS player_card,
    result.dealer.cards[1] AS dealer_card,
    hand.cards[2] AS player_war_card,
    result.dealer.cards[2] AS dealer_war_card
FROM nested, unnest(participants) AS hands(hand), unnest(hand.bets) AS bets(bet)
ORDER BY id, hand.seat, bet.code
