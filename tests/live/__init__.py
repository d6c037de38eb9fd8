"""`assay live`, against small servers on loopback."""
