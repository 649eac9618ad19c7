"""The embedded engine as a simulator that speaks the protocol."""
