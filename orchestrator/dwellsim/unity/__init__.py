"""Unity and VirtualHome: the protocol, the links to a build, the plugin and its checks."""
