"""What a table shows about the candidates for each role. `evidence` gives each clue its points."""
