"""`certify separate`: the search for a wall across which a query's verdict flips."""
