"""Body signals recorded beside a study. Needs the `sensors` extra."""
