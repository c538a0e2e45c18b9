-- Release 0.1.0 projected a line that the journal holds twice as two rows.
DELETE FROM entries WHERE rowid NOT IN (SELECT min(rowid) FROM entries GROUP BY kind, entry_id);
DELETE FROM issued_plans
WHERE rowid NOT IN (SELECT min(rowid) FROM issued_plans GROUP BY daily_plan_id);
DELETE FROM recommendations
WHERE rowid NOT IN (SELECT min(rowid) FROM recommendations GROUP BY daily_plan_id, recommendation_id);

-- The notes on the derived tables have a new form, and the next reader makes them again.
DELETE FROM meta WHERE key <> 'journal';
