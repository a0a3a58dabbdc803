"""Import and export: records, logs, sheets and whole leagues."""
