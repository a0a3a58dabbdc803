"""The practice table: one learner against bots, with simulated slams."""
