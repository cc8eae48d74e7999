"""The pages that students and teachers use."""
