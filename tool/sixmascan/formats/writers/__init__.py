"""Writers: results in, files out."""
