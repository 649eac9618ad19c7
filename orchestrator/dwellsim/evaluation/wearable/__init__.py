"""Measuring what synthetic IMU data is worth on real people."""
