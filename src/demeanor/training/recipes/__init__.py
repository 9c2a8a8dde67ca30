"""One seeded recipe per shipped model. Each has `train(data, work, out)`."""
