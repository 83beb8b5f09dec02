"""JAX layers and the one training loop."""
