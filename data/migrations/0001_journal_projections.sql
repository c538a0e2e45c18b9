-- Projections of the journal. The assets' tables take their columns from their frames.

CREATE TABLE meta (key VARCHAR PRIMARY KEY, value VARCHAR NOT NULL);

-- Every journal entry but the issued plans. `seq` is its line in the journal.
CREATE TABLE entries (
    seq BIGINT NOT NULL,
    entry_id VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    date DATE NOT NULL,
    recorded_at VARCHAR NOT NULL,
    actor VARCHAR NOT NULL,
    supersedes VARCHAR,
    data VARCHAR NOT NULL
);

CREATE VIEW entry_history AS
SELECT *, entry_id IN (SELECT supersedes FROM entries WHERE supersedes IS NOT NULL) AS superseded
FROM entries;

-- `document` is the whole plan: signals, proposals, firings, breakers and recommendations.
CREATE TABLE issued_plans (
    seq BIGINT NOT NULL,
    daily_plan_id VARCHAR NOT NULL,
    date DATE NOT NULL,
    issued_at VARCHAR NOT NULL,
    supersedes VARCHAR,
    verdict VARCHAR,
    settings_hash VARCHAR,
    document VARCHAR NOT NULL
);

CREATE VIEW current_plans AS
SELECT * FROM issued_plans WHERE seq IN (SELECT max(seq) FROM issued_plans GROUP BY date);

CREATE TABLE recommendations (
    recommendation_id VARCHAR NOT NULL,
    daily_plan_id VARCHAR NOT NULL,
    date DATE NOT NULL,
    domain VARCHAR NOT NULL,
    action VARCHAR NOT NULL,
    confidence VARCHAR,
    review_event_id VARCHAR,
    review_at VARCHAR,
    review_question VARCHAR
);
