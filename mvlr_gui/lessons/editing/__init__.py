"""Making a lesson, in a dock beside the plots."""
