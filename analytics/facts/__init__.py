"""What one game adds to the statistics, worked out from its log alone."""
