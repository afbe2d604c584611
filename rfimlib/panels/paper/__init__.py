"""The learning paper's figures and tables. The page and `rfimlib figures` show the same panels."""
