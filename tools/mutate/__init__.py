"""`make mutate`: delete each condition of the rules in turn, and see whether a test fails."""
