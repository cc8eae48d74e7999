"""`ayumi doctor`: whether this installation works, and which settings suit its model's server."""
