"""Readers: files in, arrays out."""
