"""Commands for maintainers: rebuilding the shipped models, benchmarks, and the docs' pictures."""
