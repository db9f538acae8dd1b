"""What every kind needs: strict reading, expressions, families of graphs and the budget."""
