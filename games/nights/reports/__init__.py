"""What players send from their table: the score of a game that nobody scored live, and a call for the referee."""
