"""The compiled loop over agents. Every simulation in the library runs here."""
