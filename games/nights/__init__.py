"""Match nights."""
