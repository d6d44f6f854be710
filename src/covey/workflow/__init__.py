"""The whole analysis, its model and the model's file."""
