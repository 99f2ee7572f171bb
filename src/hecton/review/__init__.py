"""Reviewing what a world did, under any host: recordings, captures, the fairness check and the story of a run."""
