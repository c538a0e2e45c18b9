"""What people and agents say, validated and recorded in the journal."""
