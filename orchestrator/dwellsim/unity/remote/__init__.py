"""Driving a simulator in another process: a Unity build, the editor or `dwellsim serve`."""
