"""Numbers, symbols and messages, as people read them."""
