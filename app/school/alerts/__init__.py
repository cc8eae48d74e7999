"""Telling an adult that a flag has been raised. An alert names the class, and never the student."""
