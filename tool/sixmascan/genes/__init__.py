"""Genes and their features: what an annotation says about each base, and counts for each gene."""
