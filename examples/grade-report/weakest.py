def run(input):
    """Name the subject with the lowest score."""
    scores = input["scores"]
    return {"weakest": min(scores, key=scores.get)}
