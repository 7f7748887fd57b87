"""What every widget is built from: settings, controls, the declaration, the cached pipeline and figures."""
