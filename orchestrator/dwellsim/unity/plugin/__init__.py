"""Building the Unity plugin, adding it to a VirtualHome build, and checking that build."""
