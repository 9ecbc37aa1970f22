"""The files of a lab: the student copy, the handout and key, hand-ins and marks."""
