"""Questions beyond the scores: cuts, costs and breakdowns."""
