"""From a scenario file to the runs that it asks for."""
