-- A scan unpacks 2,048 documents to read one. With an index, only that day's are kept in memory.
CREATE INDEX IF NOT EXISTS issued_plans_by_date ON issued_plans (date);
