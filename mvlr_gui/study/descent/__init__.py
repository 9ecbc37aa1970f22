"""What the pictures of a descent show."""
