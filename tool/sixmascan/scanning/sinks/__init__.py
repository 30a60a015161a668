"""What takes the sites of the stream: a file for each sink."""
