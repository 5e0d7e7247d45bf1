-- A ledger of debits and credits, joined to a file of cards.
-- warodds audit ledger.csv cards.csv --query ledger.sql
WITH bets AS (
    SELECT
        round_id,
        -- Here a transaction's id starts with its round and then its seat.
        regexp_extract(txn_id, round_id || '(\d)', 1)::INT AS seat,
        bet_code,
        player_id,
        min(timestamp) AS time,
        sum(amount) FILTER (type = 'DEBIT') AS stake,
        coalesce(sum(amount) FILTER (type <> 'DEBIT'), 0) AS paid
    FROM ledger
    GROUP BY ALL
)
SELECT
    round_id AS round, seat, time, player_id, bet_code AS side, stake, paid,
    player_card, dealer_card, player_war_card, dealer_war_card
-- A full join keeps money that has no cards, and cards that have no money. The audit names them.
FROM bets FULL JOIN cards USING (round_id, seat)
ORDER BY round, seat, side
