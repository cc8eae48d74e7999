"""What a step uses to say how it is shown, on the sheet and in the outline of an essay."""
