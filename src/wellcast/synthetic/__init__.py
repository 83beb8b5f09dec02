"""Made-up aquifers: practice for the pooled network, and the demo district."""
