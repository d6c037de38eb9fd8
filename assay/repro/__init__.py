"""A failed scenario as a folder that runs without assay."""
