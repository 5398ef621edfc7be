"""Training a model on a project: `jobs.start` in the background, `trainer.train` in place."""
