"""Import and export. `importer` and `exporter` are the ways in; each format has an adapter."""
