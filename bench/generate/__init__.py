"""One model of a profiled program, and writers that put it in each format."""
