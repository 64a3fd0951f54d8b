"""The parts of api_tables.py."""
