"""Setting scores against labels. Nothing here needs the `train` extra."""
