-- Some of the rows. Choose them by a label: rows that are chosen by their result are no fair sample.
-- warodds audit hands.csv --rules tie-bonus --query filter.sql
SELECT * FROM hands WHERE date >= '2027-03-02'
