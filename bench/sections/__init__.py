"""The parts of the report. Each prints one or more tables."""
