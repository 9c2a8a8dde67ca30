"""The one pipeline: packets in, observations out, and a result from all of them."""
