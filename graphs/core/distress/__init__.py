"""The one check for distress, which serves every way in, and the help that it leads to."""
