"""Tables that score any labels. Labels here are codes from 0, one per area."""
