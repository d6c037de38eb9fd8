"""All that goes to a provider of models."""
