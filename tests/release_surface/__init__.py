"""What release 0.1.0 promised, as its users reach it. Nothing here may import a private name.

The lists were taken from the release itself. A later release may add to them, and never takes anything away.
"""
