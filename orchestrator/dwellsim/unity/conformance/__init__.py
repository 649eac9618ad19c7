"""Checks that a simulator keeps to the protocol. Every engine must pass them."""
