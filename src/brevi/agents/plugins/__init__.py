"""The extension for pi and the plugin for OpenCode, which `brevi install` copies into place."""
