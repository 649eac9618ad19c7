"""Measuring what synthetic data is worth on a real recording, as the papers do."""
