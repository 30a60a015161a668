"""What is known to be 6mA and what is not: labelled windows and measured sites."""
