-- Without GROUP BY there is one row, also over no rows.
FROM range(0) |> AGGREGATE count(*) AS n;
-- USING pads CHAR columns as ON does.
CREATE TABLE short_keys (k CHAR(3)) STORED AS PARQUET;
CREATE TABLE long_keys (k CHAR(5)) STORED AS PARQUET;
INSERT INTO short_keys VALUES ('a');
INSERT INTO long_keys VALUES ('a');
SELECT count(*) AS n FROM short_keys JOIN long_keys USING (k);
SELECT count(*) AS n FROM short_keys NATURAL JOIN long_keys;
-- HAVING sees the random value that is selected.
SELECT count(*) AS n FROM (SELECT id, rand() AS r FROM range(1000) GROUP BY id HAVING r > 0.5) WHERE r <= 0.5;
-- Two functions with the same text.
CREATE TEMPORARY FUNCTION difference(a INT, b INT) RETURNS INT RETURN a - b;
CREATE TEMPORARY FUNCTION reversed_difference(b INT, a INT) RETURNS INT RETURN a - b;
SELECT difference(5, 1) AS one, reversed_difference(5, 1) AS other;
-- IN over a NULL, in a function under NOT.
CREATE TEMPORARY FUNCTION is_listed(a INT) RETURNS BOOLEAN RETURN a IN (SELECT CAST(NULL AS INT));
SELECT id FROM range(1) WHERE NOT is_listed(1);
SELECT is_listed(1) AS listed;
