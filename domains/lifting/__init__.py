"""How each lift is going, its next step, and the routine that is due."""
